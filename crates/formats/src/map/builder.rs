//! Collects the output of the Tiled and LDtk readers. The readers work with y down, and the builder flips y if the
//! stage has y up.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use multiplane_core::{
    Animation, CameraZone, Color, Drift, Image, Key, Layer, LayerError, LayerId, Layers, Mosaic, Rect, Sprite, TileMap,
    Transform,
};

use super::{Draft, Item, MapData, MapLayer, MapObject, SharedLayers, bounds::CAMERA_BOUNDS, lighting, property};
use crate::{
    Files, encoding,
    images::Images,
    problem::{Fault, Place, Problem, Result, Warnings, quoted},
};

const ITEM_LIMIT: usize = 1_000_000;
const CELL_BYTE_LIMIT: usize = 1 << 30;
const DETAIL_BYTE_LIMIT: usize = 1 << 29;

/// A map that is being read. A method fails only when the map exceeds a limit, which stops the load. Damage in the file
/// becomes a warning.
pub(super) struct Builder<'a> {
    pub files: &'a dyn Files,
    pub map: MapData,
    pub warnings: Warnings,
    pub images: Images,
    pub layers: SharedLayers,
    /// The id of the level that is being read.
    pub level: String,
    /// Whether solid tiles cast shadows even if the map has no light with shadows.
    pub has_shadows: bool,
    y_up: bool,
    empty_stage: Layers,
    /// The paths in `map.files`, as a set, so that the check for duplicates is quick.
    named_files: HashSet<PathBuf>,
    /// The paths of the images that could not be read, so that each image gets only one warning.
    unreadable_images: HashSet<PathBuf>,
    cell_bytes: usize,
    detail_bytes: usize,
    /// Whether the map has any object, sprite or tile map that is not empty.
    has_content: bool,
}

impl<'a> Builder<'a> {
    pub fn new(path: &Path, files: &'a dyn Files, images: Images, y_up: bool) -> Self {
        Self {
            files,
            map: MapData { file: path.into(), ..MapData::default() },
            warnings: Warnings::default(),
            images,
            layers: SharedLayers::default(),
            level: String::new(),
            has_shadows: false,
            y_up,
            empty_stage: Layers::default(),
            named_files: HashSet::new(),
            unreadable_images: HashSet::new(),
            cell_bytes: 0,
            detail_bytes: 0,
            has_content: false,
        }
    }

    /// Completes the map. If damage has left the map with no content, returns the first damage as an error.
    pub fn finish(mut self) -> Result<Draft> {
        let damage = self.warnings.first_damage.take();
        if !self.has_content
            && let Some(damage) = damage
        {
            return Err(damage);
        }
        self.map.extent = self.rect_on_stage(self.map.extent);
        for item in &mut self.map.items {
            if let Err(problem) = lighting::add_light(item, &self.map.file, self.y_up) {
                self.warnings.add_damage(problem);
            }
            self.has_shadows |= item.light.as_ref().is_some_and(|light| light.shadows);
        }
        self.map.warnings.extend(self.warnings.into_list(&self.map.file));
        // A camera ignores unusable bounds and keeps to the whole map, so only this warning reveals the mistake.
        if self.map.objects().any(|(_, object)| object.has_name_or_class(CAMERA_BOUNDS)) {
            self.map.warnings.extend(self.map.bounds_named(CAMERA_BOUNDS).err());
        }
        let Self { map, layers, empty_stage, images, has_shadows, .. } = self;
        Ok(Draft { map, layers, empty_stage, images, has_shadows, damage })
    }

    pub fn read(&mut self, path: &Path) -> Result<String, Fault> {
        self.note_file(path);
        let bytes = self.files.read(path).map_err(|error| Fault::unreadable(&error))?;
        let text = encoding::decode(path, &bytes, &mut self.map.warnings);
        if text.trim_start().is_empty() { Err("the file is empty".into()) } else { Ok(text) }
    }

    /// Loads an image, or warns and returns `None` if the image is unreadable. Pixels of the colour `key` become
    /// transparent.
    pub fn image(&mut self, path: PathBuf, key: Option<Color>, place: Place<'_>) -> Result<Option<Image>> {
        if self.unreadable_images.contains(&path) {
            return Ok(None);
        }
        self.note_file(&path);
        let image = self.warnings.warn_if_damaged(self.images.of_map(self.files, &path, key), place)?;
        if image.is_none() {
            self.unreadable_images.insert(path);
        }
        Ok(image)
    }

    fn note_file(&mut self, path: &Path) {
        if self.named_files.insert(path.into()) {
            self.map.files.push(path.into());
        }
    }

    fn point_on_stage(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x, if self.y_up { -y } else { y }]
    }

    pub fn rect_on_stage(&self, rect: Rect) -> Rect {
        if self.y_up { Rect::new([rect.min[0], -rect.max[1]], [rect.max[0], -rect.min[1]]) } else { rect }
    }

    /// Adds a layer in front of the current level's previous layer, or reuses a matching layer of another level.
    pub fn add_layer(&mut self, mut layer: Layer) -> Result<LayerId, LayerError> {
        layer.parallax.origin = self.point_on_stage(layer.parallax.origin);
        layer.parallax.autoscroll = self.point_on_stage(layer.parallax.autoscroll);
        layer.shown_within = self.rect_on_stage(layer.shown_within);
        self.layers.next(layer, &mut self.empty_stage)
    }

    /// Records an editor layer, which holds all the items that have been added since the index `first`.
    pub fn add_editor_layer(&mut self, mut layer: MapLayer, first: usize) -> Result<(), String> {
        layer.level.clone_from(&self.level);
        layer.items = first..self.map.items.len();
        let texts = layer.groups.iter().chain([&layer.name, &layer.class, &layer.level]);
        let text_bytes: usize = texts.map(|text| size_of::<String>() + text.len()).sum();
        let property_bytes = property::bytes_of(&layer.properties) + layer.details.bytes();
        self.count_details(size_of::<MapLayer>() + text_bytes + property_bytes)?;
        self.map.editor_layers.push(layer);
        Ok(())
    }

    /// Makes an empty item with the next key. `transform` has y down, and is converted to the stage's y direction.
    fn new_item(&self, transform: Transform) -> Result<Item, String> {
        if self.map.items.len() == ITEM_LIMIT {
            return Err(format!("a map can have at most {ITEM_LIMIT} objects"));
        }
        let position = self.point_on_stage(transform.position);
        let rotation = if self.y_up { -transform.rotation } else { transform.rotation };
        Ok(Item::new(Key(self.map.items.len() as u64), Transform { position, rotation, ..transform }))
    }

    /// Fails if `cell_bytes` more would exceed the memory limit for tiles. Call this while a tile map grows, because
    /// scattered cells can take unbounded memory.
    pub fn check_tile_memory(&self, cell_bytes: usize) -> Result<(), String> {
        if self.cell_bytes + cell_bytes > CELL_BYTE_LIMIT {
            return Err(format!("the map's tiles need more than {} MiB", CELL_BYTE_LIMIT >> 20));
        }
        Ok(())
    }

    /// Charges the memory of names, outlines and properties against a limit, since a small file can have a template
    /// copied into a million objects.
    pub fn count_details(&mut self, bytes: usize) -> Result<(), String> {
        self.detail_bytes += bytes;
        if self.detail_bytes > DETAIL_BYTE_LIMIT {
            let limit = DETAIL_BYTE_LIMIT >> 20;
            return Err(format!("the map's names, shapes and properties need more than {limit} MiB"));
        }
        Ok(())
    }

    /// Adds a tile map as an item, and returns the item's index.
    pub fn add_tiles(&mut self, transform: Transform, tiles: TileMap) -> Result<usize, String> {
        self.check_tile_memory(tiles.cell_bytes())?;
        self.has_content |= tiles.extent().is_some();
        self.cell_bytes += tiles.cell_bytes();
        self.map.items.push(Item { tiles: Some(Box::new(tiles)), ..self.new_item(transform)? });
        Ok(self.map.items.len() - 1)
    }

    pub fn add_sprite(&mut self, transform: Transform, sprite: Sprite) -> Result<(), String> {
        self.has_content = true;
        self.map.items.push(Item { sprite: Some(sprite), still: true, ..self.new_item(transform)? });
        Ok(())
    }

    pub fn add_object(
        &mut self,
        transform: Transform,
        mut object: MapObject,
        appearance: Option<(Sprite, Option<Animation>, Option<Mosaic>)>,
    ) -> Result<(), String> {
        object.level.clone_from(&self.level);
        self.count_details(object.bytes())?;

        let mut item = self.new_item(transform)?;
        object.outline = object.outline.iter().map(|&point| self.point_on_stage(point)).collect();
        for point in object.details.points_mut().chain(object.shapes.iter_mut().flat_map(|shape| &mut shape.points)) {
            *point = self.point_on_stage(*point);
        }
        object.rotation = item.transform.rotation;
        if let Some((sprite, animation, mosaic)) = appearance {
            item.sprite = Some(sprite);
            item.animation = animation;
            item.mosaic = mosaic.map(Box::new);
        }
        item.drift = self.drift_of(&object).map(Box::new);
        // A game finds the objects that it moves by name or class, so an object with neither is static scenery.
        item.still = object.name.is_empty() && object.class.is_empty();
        item.object = Some(object);
        self.has_content = true;
        self.map.items.push(item);
        Ok(())
    }

    fn drift_of(&mut self, object: &MapObject) -> Option<Drift> {
        let [x, y, zone_x, zone_y, half_life] =
            ["drift_x", "drift_y", "drift_zone_x", "drift_zone_y", "drift_half_life"].map(|key| {
                property::number_in(&object.properties, key, |cause| {
                    let cause = format!("in the object {}: {cause}", quoted(&object.id));
                    self.warnings.add(Problem::new(&self.map.file, cause));
                })
            });
        let pair =
            |x: Option<f64>, y: Option<f64>| (x.is_some() || y.is_some()).then(|| [x.unwrap_or(0.0), y.unwrap_or(0.0)]);
        let zone = pair(zone_x, zone_y).map_or(CameraZone::InSight(object.size), CameraZone::Fixed);
        Some(Drift::new(pair(x, y)?, zone).with_half_life(half_life.unwrap_or(0.0)))
    }
}

/// Converts an object's corners to layer coordinates. `corners` are relative to the object's position, before rotation.
pub(super) fn outline(transform: &Transform, corners: impl IntoIterator<Item = [f64; 2]>) -> Arc<[[f64; 2]]> {
    corners.into_iter().map(|corner| on_layer(transform, corner)).collect()
}

pub(super) fn on_layer(transform: &Transform, [x, y]: [f64; 2]) -> [f64; 2] {
    let (sin, cos) = transform.rotation.sin_cos();
    let [left, top] = transform.position;
    [left + x * cos - y * sin, top + x * sin + y * cos]
}

/// The four corners of a box, relative to the box's anchor. `anchor` is in fractions of the box's size.
pub(super) fn box_corners(size: [f64; 2], anchor: [f64; 2]) -> [[f64; 2]; 4] {
    [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
        .map(|[x, y]| [(x - anchor[0]) * size[0], (y - anchor[1]) * size[1]])
}
