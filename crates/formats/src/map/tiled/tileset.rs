use std::{
    collections::BTreeMap,
    f64::consts::{FRAC_PI_2, FRAC_PI_3},
    path::Path,
    rc::Rc,
};

use multiplane_core::{Animation, Image, Tile};

use super::{Reading, node::Node, properties};
use crate::{Properties, Property, files::beside};

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const DIAGONAL: u32 = 1 << 29;
const THIRD_TURN: u32 = 1 << 28;
const ID: u32 = THIRD_TURN - 1;

/// A tileset that is built into Tiled. Its tiles mark automapping rules, and are no part of a picture.
const AUTOMAPPING_MARKS: &str = ":/automap-tiles.tsx";

#[derive(Default)]
pub(super) struct Tileset {
    sheet: Option<Image>,
    tile: [u32; 2],
    margin: u32,
    spacing: u32,
    pub offset: [f64; 2],
    /// Where a tile object's position is on its picture, in fractions.
    pub alignment: Option<[f64; 2]>,
    fills_grid: bool,
    keeps_aspect: bool,
    images: BTreeMap<u32, Image>,
    animations: BTreeMap<u32, Animation>,
    pub properties: BTreeMap<u32, Properties>,
}

/// The tilesets of a map or a template, each with its first id, in order of that.
#[derive(Clone, Default)]
pub(super) struct Tilesets(pub Vec<(u32, Rc<Tileset>)>);

/// A tile as a global id names it.
pub(super) struct Found<'a> {
    pub set: &'a Tileset,
    pub image: Image,
    pub animation: Option<Animation>,
    pub properties: Option<&'a Properties>,
    /// It is mirrored so, and then given a quarter turn if it is `diagonal`.
    pub flip: [bool; 2],
    pub diagonal: bool,
}

impl Tilesets {
    pub fn find(&self, gid: u32, hexagonal: bool) -> Result<Found<'_>, String> {
        let (id, flip) = (gid & ID, [gid & FLIP_X != 0, gid & FLIP_Y != 0]);
        // Swapping x and y is a quarter turn of the mirrored picture.
        let diagonal = gid & DIAGONAL != 0 && !hexagonal;
        let flip = if diagonal { [flip[1], !flip[0]] } else { flip };
        let found = self.0[..self.0.partition_point(|(first, _)| *first <= id)].last().and_then(|(first, set)| {
            let local = id - first;
            Some(Found {
                set,
                image: set.image(local)?,
                animation: set.animations.get(&local).cloned(),
                properties: set.properties.get(&local),
                flip,
                diagonal,
            })
        });
        found.ok_or_else(|| format!("the tile id {id} is in no tileset"))
    }

    /// What a cell with this id shows. `None` for an empty one, which may still have flags set.
    pub fn tile(&self, gid: u32, cell: [f64; 2], hexagonal: bool) -> Result<Option<Tile>, String> {
        if gid & ID == 0 {
            return Ok(None);
        }
        let Found { set, image, animation, flip, diagonal, .. } = self.find(gid, hexagonal)?;
        let (mut tile, natural) = (Tile::new(image), image.size().map(f64::from));
        let mut room = if set.fills_grid { cell } else { natural };
        (tile.id, tile.animation, tile.flip, tile.size) = (gid & ID, animation, flip, set.fitted(natural, room));
        if hexagonal {
            tile.rotation = FRAC_PI_3 * (f64::from(gid & DIAGONAL != 0) + 2.0 * f64::from(gid & THIRD_TURN != 0));
        } else if diagonal {
            tile.rotation = FRAC_PI_2;
            room.reverse();
        }
        let offset = [0, 1].map(|axis| set.offset[axis] * tile.size[axis] / natural[axis]);
        tile.center = [offset[0] + room[0] / 2.0, offset[1] - room[1] / 2.0];
        Ok(Some(tile))
    }
}

impl Tileset {
    pub fn fitted(&self, natural: [f64; 2], room: [f64; 2]) -> [f64; 2] {
        let scale = (room[0] / natural[0]).min(room[1] / natural[1]);
        if self.keeps_aspect { natural.map(|side| side * scale) } else { room }
    }

    fn image(&self, id: u32) -> Option<Image> {
        self.images.get(&id).copied().or_else(|| {
            let (sheet, pitch) = (self.sheet?, self.tile.map(|side| side + self.spacing));
            let columns = (sheet.size()[0] + self.spacing).checked_sub(self.margin)?.checked_div(pitch[0])?;
            let [x, y] = [(id.checked_rem(columns)?, pitch[0]), (id / columns, pitch[1])]
                .map(|(index, pitch)| index.saturating_mul(pitch).saturating_add(self.margin));
            sheet.region([x, y], self.tile)
        })
    }
}

impl Reading<'_, '_, '_> {
    /// Those that a map or a template lists.
    pub fn tilesets_of(&mut self, owner: &Node, path: &Path) -> crate::problem::Result<Tilesets> {
        let mut sets = Vec::new();
        for entry in owner.all(&["tileset", "tilesets"]) {
            let first =
                entry.whole("firstgid", 1..=ID.into(), Some(1)).map_err(super::at(path, entry, "a tileset"))? as u32;
            let Some(source) = entry.get("source") else {
                sets.push((first, Rc::new(self.tileset(entry, path)?)));
                continue;
            };
            if source == AUTOMAPPING_MARKS {
                sets.push((first, Rc::new(self.unseen_marks().map_err(super::at(path, entry, "a tileset"))?)));
                continue;
            }
            let source = beside(self.builder.files, path, source);
            if !self.tilesets.contains_key(&source) {
                let node = self.open(&source, "tileset", (path, entry))?;
                let set = Rc::new(self.tileset(&node, &source)?);
                self.tilesets.insert(source.clone(), set);
            }
            sets.push((first, self.tilesets[&source].clone()));
        }
        sets.sort_by_key(|(first, _)| *first);
        Ok(Tilesets(sets))
    }

    fn unseen_marks(&mut self) -> Result<Tileset, String> {
        const COUNT: u32 = 5;
        let sheet = self.builder.stage.textures.add([COUNT, 1], &[0; 4 * COUNT as usize]);
        Ok(Tileset { sheet: Some(sheet.map_err(|error| error.to_string())?), tile: [1; 2], ..Tileset::default() })
    }

    fn tileset(&mut self, node: &Node, path: &Path) -> crate::problem::Result<Tileset> {
        let what = format!("the tileset \"{}\"", node.get("name").unwrap_or_default());
        let mut set = self.tileset_settings(node, path).map_err(super::at(path, node, &what))?;
        // Before Tiled 1.2, JSON had one object of tiles with their ids as keys.
        let listed = node
            .all(&["tile", "tiles"])
            .flat_map(|tile| if tile.get("id").is_some() { std::slice::from_ref(tile) } else { &tile.children });
        let id_of = |tile: &Node| tile.whole("id", 0..=ID.into(), tile.name.parse().ok()).map(|id| id as u32);
        for tile in listed.clone() {
            let mut read = || {
                if let Some(image) = self.image_of(tile, path)? {
                    let side = |key: &str, default: u32| {
                        tile.whole(key, 0..=65_535, Some(default.into())).map(|side| side as u32)
                    };
                    let part = image.region(
                        [side("x", 0)?, side("y", 0)?],
                        [side("width", image.size()[0])?, side("height", image.size()[1])?],
                    );
                    set.images.insert(id_of(tile)?, part.ok_or("a tile's rectangle is outside its image")?);
                }
                let mut own = properties::read(tile);
                own.extend(
                    tile.get("class").or(tile.get("type")).map(|class| ("class".into(), Property::Text(class.into()))),
                );
                set.properties.extend((!own.is_empty()).then_some((id_of(tile)?, own)));
                Ok(())
            };
            read().map_err(super::at(path, tile, &what))?;
        }
        for tile in listed {
            let frames = tile
                .all(&["animation"])
                .flat_map(|entry| if entry.line.is_some() { &entry.children } else { std::slice::from_ref(entry) });
            let frame = |frame: &Node| {
                let id = frame.whole("tileid", 0..=ID.into(), None)? as u32;
                Ok((
                    set.image(id).ok_or(format!("an animation names the tile {id}, which it lacks"))?,
                    frame.number("duration", 0.0)? / 1000.0,
                ))
            };
            let frames =
                frames.map(frame).collect::<Result<Vec<_>, String>>().and_then(|frames| Ok((id_of(tile)?, frames)));
            let (id, frames) = frames.map_err(super::at(path, tile, &what))?;
            set.animations.extend((!frames.is_empty()).then(|| (id, Animation::timed(frames))));
        }
        Ok(set)
    }

    fn tileset_settings(&mut self, node: &Node, path: &Path) -> Result<Tileset, String> {
        let side = |key: &str| node.whole(key, 0..=65_535, Some(0)).map(|side| side as u32);
        let alignment = node.get("objectalignment").filter(|&name| name != "unspecified").map(|name| {
            [["left", "right"], ["top", "bottom"]].map(|[low, high]| {
                if name.contains(low) {
                    0.0
                } else if name.contains(high) {
                    1.0
                } else {
                    0.5
                }
            })
        });
        Ok(Tileset {
            sheet: self.image_of(node, path)?,
            tile: [side("tilewidth")?, side("tileheight")?],
            margin: side("margin")?,
            spacing: side("spacing")?,
            offset: node.child("tileoffset").map_or(Ok([0.0; 2]), |offset| offset.pair(["x", "y"], 0.0))?,
            alignment,
            fills_grid: node.get("tilerendersize") == Some("grid"),
            keeps_aspect: node.get("fillmode") == Some("preserve-aspect-fit"),
            images: BTreeMap::new(),
            animations: BTreeMap::new(),
            properties: BTreeMap::new(),
        })
    }

    /// The image of a tileset, a tile or an image layer, if it has one.
    pub fn image_of(&mut self, owner: &Node, path: &Path) -> Result<Option<Image>, String> {
        let (source, key) = match owner.child("image") {
            Some(image) if image.child("data").is_some() => {
                return Err("its image is embedded; save it as a file".into());
            }
            Some(image) => (image.get("source"), image.get("trans")),
            None => (owner.get("image"), owner.get("transparentcolor")),
        };
        let Some(source) = source.filter(|source| !source.is_empty()) else { return Ok(None) };
        let key = key.and_then(|key| properties::color(&format!("#{}", key.trim_start_matches('#'))));
        let builder = &mut *self.builder;
        builder
            .images
            .load_keyed(builder.files, &beside(builder.files, path, source), key, &mut builder.stage.textures)
            .map(Some)
    }
}
