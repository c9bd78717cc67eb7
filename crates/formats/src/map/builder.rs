//! Collects what the Tiled and LDtk readers find. They work with y down; it is flipped here if the stage has y up.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use multiplane_core::{
    Animation, CameraZone, Color, Drift, Image, Key, Layer, LayerError, LayerId, Layers, Mosaic, Rect, Sprite, TileMap,
    Transform,
};

use super::{
    Item, MapData, MapLayer, MapObject,
    bounds::CAMERA_BOUNDS,
    draft::Draft,
    property::{bytes_of, number_in},
    shared_layers::SharedLayers,
};
use crate::{
    Files, encoding,
    images::Images,
    problem::{Fault, Place, Problem, Result, Warnings, quoted},
};

const ITEM_LIMIT: usize = 1_000_000;
const CELL_BYTE_LIMIT: usize = 1 << 30;
const DETAIL_BYTE_LIMIT: usize = 1 << 29;

/// Its methods fail only when the map goes past a limit, and then reading stops. Damage becomes a warning.
pub(super) struct Builder<'a> {
    pub files: &'a dyn Files,
    pub map: MapData,
    pub warnings: Warnings,
    pub images: Images,
    pub layers: SharedLayers,
    /// The id of the level that is being read.
    pub level: String,
    y_up: bool,
    empty_stage: Layers,
    /// The same paths as the map's `files`, for finding them quickly.
    named_files: HashSet<PathBuf>,
    /// Those that could not be read, so that each is warned of once.
    lost_images: HashSet<PathBuf>,
    cell_bytes: usize,
    detail_bytes: usize,
    /// Whether it has found anything but empty tile maps.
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
            y_up,
            empty_stage: Layers::default(),
            named_files: HashSet::new(),
            lost_images: HashSet::new(),
            cell_bytes: 0,
            detail_bytes: 0,
            has_content: false,
        }
    }

    /// An error if damage has left nothing.
    pub fn finish(mut self) -> Result<Draft> {
        let damage = self.warnings.first_damage.take();
        if !self.has_content
            && let Some(damage) = damage
        {
            return Err(damage);
        }
        self.map.extent = self.rect_on_stage(self.map.extent);
        self.map.warnings.extend(self.warnings.into_list(&self.map.file));
        // A camera ignores unusable bounds and keeps to the whole map, so only this warning reveals the mistake.
        if self.map.objects().any(|(_, object)| object.is_called(CAMERA_BOUNDS)) {
            self.map.warnings.extend(self.map.bounds_named(CAMERA_BOUNDS).err());
        }
        Ok(Draft { map: self.map, layers: self.layers, empty_stage: self.empty_stage, images: self.images, damage })
    }

    pub fn read(&mut self, path: &Path) -> std::result::Result<String, Fault> {
        self.note_file(path);
        let bytes = self.files.read(path).map_err(|error| Fault::unreadable(&error))?;
        let text = encoding::decode(path, &bytes, &mut self.map.warnings);
        if text.trim_start().is_empty() { Err("the file is empty".into()) } else { Ok(text) }
    }

    /// `None` if it cannot be read. Pixels of the colour `key` become transparent.
    pub fn image(&mut self, path: PathBuf, key: Option<Color>, place: Place<'_>) -> Result<Option<Image>> {
        if self.lost_images.contains(&path) {
            return Ok(None);
        }
        self.note_file(&path);
        let image = self.warnings.warn_if_damaged(self.images.of_map(self.files, &path, key), place)?;
        if image.is_none() {
            self.lost_images.insert(path);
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

    /// The level's next layer toward the front.
    pub fn add_layer(&mut self, mut layer: Layer) -> std::result::Result<LayerId, LayerError> {
        layer.parallax.origin = self.point_on_stage(layer.parallax.origin);
        layer.parallax.autoscroll = self.point_on_stage(layer.parallax.autoscroll);
        layer.shown_within = self.rect_on_stage(layer.shown_within);
        self.layers.next(layer, &mut self.empty_stage)
    }

    /// It gets the items from the one with the index `first` on.
    pub fn add_editor_layer(&mut self, mut layer: MapLayer, first: usize) -> std::result::Result<(), String> {
        (layer.level, layer.items) = (self.level.clone(), first..self.map.items.len());
        let texts = layer.groups.iter().chain([&layer.name, &layer.class, &layer.level]);
        let text_bytes: usize = texts.map(|text| size_of::<String>() + text.len()).sum();
        self.count_details(size_of::<MapLayer>() + text_bytes + bytes_of(&layer.properties) + layer.details.bytes())?;
        self.map.editor_layers.push(layer);
        Ok(())
    }

    /// The next item, with nothing in it yet. `transform` has y down.
    fn new_item(&self, transform: Transform) -> std::result::Result<Item, String> {
        if self.map.items.len() == ITEM_LIMIT {
            return Err(format!("a map can have at most {ITEM_LIMIT} objects"));
        }
        let position = self.point_on_stage(transform.position);
        let rotation = if self.y_up { -transform.rotation } else { transform.rotation };
        Ok(Item::new(Key(self.map.items.len() as u64), Transform { position, rotation, ..transform }))
    }

    /// Call it as tile maps grow, so that scattered cells cannot take memory without end.
    pub fn check_room(&self, cell_bytes: usize) -> std::result::Result<(), String> {
        if self.cell_bytes + cell_bytes > CELL_BYTE_LIMIT {
            return Err(format!("the map's tiles need more than {} MiB", CELL_BYTE_LIMIT >> 20));
        }
        Ok(())
    }

    /// Counts names, outlines and properties, since a small file can have a template copied into a million objects.
    pub fn count_details(&mut self, bytes: usize) -> std::result::Result<(), String> {
        self.detail_bytes += bytes;
        if self.detail_bytes > DETAIL_BYTE_LIMIT {
            let limit = DETAIL_BYTE_LIMIT >> 20;
            return Err(format!("the map's names, shapes and properties need more than {limit} MiB"));
        }
        Ok(())
    }

    /// Returns the index of the new item.
    pub fn add_tiles(&mut self, transform: Transform, tiles: TileMap) -> std::result::Result<usize, String> {
        self.check_room(tiles.cell_bytes())?;
        self.has_content |= tiles.extent().is_some();
        self.cell_bytes += tiles.cell_bytes();
        self.map.items.push(Item { tiles: Some(Box::new(tiles)), ..self.new_item(transform)? });
        Ok(self.map.items.len() - 1)
    }

    pub fn add_sprite(&mut self, transform: Transform, sprite: Sprite) -> std::result::Result<(), String> {
        self.has_content = true;
        self.map.items.push(Item { sprite: Some(sprite), still: true, ..self.new_item(transform)? });
        Ok(())
    }

    pub fn add_object(
        &mut self,
        transform: Transform,
        mut object: MapObject,
        appearance: Option<(Sprite, Option<Animation>, Option<Mosaic>)>,
    ) -> std::result::Result<(), String> {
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
        // A game finds the objects that it moves by name or class, so one with neither is scenery.
        item.still = object.name.is_empty() && object.class.is_empty();
        item.object = Some(object);
        self.has_content = true;
        self.map.items.push(item);
        Ok(())
    }

    fn drift_of(&mut self, object: &MapObject) -> Option<Drift> {
        let [x, y, zone_x, zone_y, half_life] =
            ["drift_x", "drift_y", "drift_zone_x", "drift_zone_y", "drift_half_life"].map(|key| {
                number_in(&object.properties, key, |cause| {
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

/// An object's outline on its layer. `corners` are relative to its position, before rotation.
pub(super) fn outline(
    transform: &Transform,
    corners: impl IntoIterator<Item = [f64; 2]>,
) -> std::sync::Arc<[[f64; 2]]> {
    corners.into_iter().map(|corner| on_layer(transform, corner)).collect()
}

pub(super) fn on_layer(transform: &Transform, [x, y]: [f64; 2]) -> [f64; 2] {
    let ((sin, cos), [left, top]) = (transform.rotation.sin_cos(), transform.position);
    [left + x * cos - y * sin, top + x * sin + y * cos]
}

/// The corners of a box that has `anchor`, in fractions of it, at the origin.
pub(super) fn box_corners(size: [f64; 2], anchor: [f64; 2]) -> [[f64; 2]; 4] {
    [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
        .map(|[x, y]| [(x - anchor[0]) * size[0], (y - anchor[1]) * size[1]])
}
