//! Reads Tiled's tilesets, whether inline or in separate files.

use std::{path::Path, sync::Arc};

use multiplane_core::{Animation, Image};

use super::{
    Node, Reader, at,
    shapes::{ShapePlane, tile_shape},
    tile_ids::{ID, Tilesets},
    tileset::{Picture, Tileset},
};
use crate::{
    files::beside,
    map::{CustomProperties, TileData},
    problem::{Place, RepeatedDamage, Result, quoted},
};

/// The path of Tiled's built-in automapping tileset. Its tiles mark automapping rules, and are drawn transparent.
const AUTOMAPPING_MARKS: &str = ":/automap-tiles.tsx";
/// The cache name of the transparent image that replaces an unreadable animation frame.
const BLANK_FRAME: &str = ":/lost-frame";

impl Reader<'_, '_> {
    /// Reads the tilesets that a map or a template lists.
    pub fn tilesets_of(&mut self, owner: &Node, path: &Path) -> Result<Tilesets> {
        let mut sets = Vec::new();
        for entry in owner.all(&["tileset", "tilesets"]) {
            let place = &at(path, entry, "a tileset");
            let first = entry.whole("firstgid", 1..=ID.into(), Some(1));
            let Some(first) = self.builder.warnings.warn_if_damaged(first, place)? else { continue };
            let set = match entry.get("source") {
                None => Arc::new(self.tileset(entry, path)?),
                Some(AUTOMAPPING_MARKS) => Arc::new(self.automapping_marks().map_err(place)?),
                Some(source) => self.external_tileset(&beside(self.builder.files, path, source), place)?,
            };
            sets.push((first as u32, set));
        }
        sets.sort_by_key(|(first, _)| *first);
        Ok(Tilesets(sets))
    }

    fn external_tileset(&mut self, path: &Path, named_at: Place<'_>) -> Result<Arc<Tileset>> {
        if let Some(known) = self.cache.tilesets.get(path) {
            return Ok(known.clone());
        }
        let opened = self.open(path, "tileset");
        let set = Arc::new(match self.builder.warnings.warn_if_damaged(opened, named_at)? {
            Some(node) => self.tileset(&node, path)?,
            None => Tileset::unreadable(),
        });
        self.cache.tilesets.insert(path.into(), set.clone());
        Ok(set)
    }

    fn automapping_marks(&mut self) -> Result<Tileset, String> {
        let sheet = self.builder.images.blank(AUTOMAPPING_MARKS, [5, 1]);
        let sheet = Picture::Image(sheet.map_err(|error| error.to_string())?);
        Ok(Tileset::of_sheet(sheet, [1; 2]))
    }

    fn tileset(&mut self, node: &Node, path: &Path) -> Result<Tileset> {
        let what = format!("the tileset {}", quoted(node.get("name").unwrap_or_default()));
        let place = &at(path, node, &what);
        let Some(mut set) = self.builder.warnings.warn_if_damaged(Tileset::with_settings(node), place)? else {
            return Ok(Tileset::unreadable());
        };
        set.sheet = self.picture_of(node, path, place)?;

        // Before Tiled 1.2, JSON had one object of tiles with their ids as keys.
        let listed = node
            .all(&["tile", "tiles"])
            .flat_map(|tile| if tile.get("id").is_some() { std::slice::from_ref(tile) } else { &tile.children });
        let mut tiles = Vec::new();
        for tile in listed {
            let id = tile.whole("id", 0..=ID.into(), tile.name.parse().ok());
            if let Some(id) = self.builder.warnings.warn_if_damaged(id, at(path, tile, &what))? {
                tiles.push((id as u32, tile));
            }
        }
        let in_tile = |id: u32, tile: &Node, cause| at(path, tile, &format!("the tile {id} of {what}"))(cause);
        for &(id, tile) in &tiles {
            self.add_tile(&mut set, id, tile, path, &|cause| in_tile(id, tile, cause))?;
        }
        // Animations need a second pass, since a frame may be a tile that is listed later.
        for &(id, tile) in &tiles {
            self.add_animation(&mut set, id, tile, &|cause| in_tile(id, tile, cause))?;
        }
        Ok(set)
    }

    fn add_tile(&mut self, set: &mut Tileset, id: u32, tile: &Node, path: &Path, place: Place<'_>) -> Result<()> {
        let mut picture = self.picture_of(tile, path, place)?;
        if let Picture::Image(whole) = picture {
            let part = self.builder.warnings.warn_if_damaged(part_of(whole, tile), place)?;
            picture = part.map_or(Picture::Unreadable, Picture::Image);
        }
        if picture != Picture::None {
            set.pictures.insert(id, picture);
        }
        let CustomProperties { properties, details } = self.properties_of(tile, place);
        let class = tile.get("class").or(tile.get("type")).unwrap_or_default().into();
        let image_height = picture.image().map_or(set.tile, |image| image.size())[1].into();
        let plane = ShapePlane { diamond: set.diamond, image_height };
        let objects = self.objects_on_tile(tile, plane, path, place)?;
        if !objects.is_empty() {
            set.shapes.insert(id, objects.iter().map(tile_shape).collect());
        }
        let data = TileData { class, properties, details, objects, ..TileData::default() };
        if data != TileData::default() {
            set.data.insert(id, data);
        }
        Ok(())
    }

    /// Reads a tile's animation. An unreadable frame is blank and keeps its duration, as in Tiled, so the animation
    /// stays in step with other tiles.
    fn add_animation(&mut self, set: &mut Tileset, id: u32, tile: &Node, place: Place<'_>) -> Result<()> {
        let listed = tile
            .all(&["animation"])
            .flat_map(|entry| if entry.line.is_some() { &entry.children } else { std::slice::from_ref(entry) });
        let mut frames = Vec::new();
        let mut bad_frames = RepeatedDamage::default();
        for frame in listed {
            let image = frame_image(set, frame).map_err(|cause| bad_frames.add(|| cause));
            let milliseconds = frame.number("duration", 0.0).map_err(|cause| bad_frames.add(|| cause));
            frames.push((image.unwrap_or_default(), milliseconds.unwrap_or_default() / 1000.0));
        }
        bad_frames.report(&mut self.builder.warnings, place);
        if frames.iter().all(|(image, _)| image.is_none()) {
            return Ok(());
        }
        let mut blank = || self.builder.images.blank(BLANK_FRAME, [1, 1]).map_err(|fault| place(fault.to_string()));
        let frames = frames.into_iter().map(|(image, seconds)| Ok((image.map_or_else(&mut blank, Ok)?, seconds)));
        set.animations.insert(id, Animation::timed(frames.collect::<Result<Vec<_>>>()?));
        Ok(())
    }
}

/// Crops a tile's own image to the sub-rectangle that the tile specifies.
fn part_of(image: Image, tile: &Node) -> Result<Image, String> {
    let side = |key: &str, default: u32| tile.whole(key, 0..=65_535, Some(default.into())).map(|side| side as u32);
    let [width, height] = image.size();
    let part = image.region([side("x", 0)?, side("y", 0)?], [side("width", width)?, side("height", height)?]);
    part.ok_or_else(|| "its rectangle is outside its image".into())
}

/// The image of an animation's frame, or `None` if the image could not be read.
fn frame_image(set: &Tileset, frame: &Node) -> Result<Option<Image>, String> {
    let id = frame.whole("tileid", 0..=ID.into(), None)? as u32;
    match set.picture(id) {
        Picture::None => Err(format!("its animation names the tile {id}, which the tileset lacks")),
        Picture::Unreadable => Ok(None),
        Picture::Image(image) => Ok(Some(image)),
    }
}
