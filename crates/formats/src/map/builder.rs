//! What both formats spawn. They work with y down, and everything is turned over here if the stage has y up.

use std::path::Path;

use multiplane_core::{
    Animation, CameraZone, DebugOutline, Drift, Layer, LayerError, LayerId, Mosaic, Rect, Sprite, Stage, Still,
    TileMap, Transform,
    hecs::{DynamicBundle, EntityBuilder},
};

use super::{
    Map, MapObject, MapOptions, ObjectShape, ldtk,
    object::{bytes_of, number_in},
    tiled,
};
use crate::{
    Files, Problem, encoding,
    files::unreadable,
    images::Images,
    kind,
    problem::{Result, quoted},
    spawner::Spawner,
};

const WARNING_LIMIT: usize = 100;
const ENTITY_LIMIT: usize = 1_000_000;
pub(super) const CELL_BYTE_LIMIT: usize = 1 << 30;
const DETAIL_BYTE_LIMIT: usize = 1 << 29;

pub(crate) struct Builder<'a, 'w> {
    pub files: &'a dyn Files,
    pub stage: &'a mut Stage,
    pub images: &'a mut Images,
    pub map: Map,
    spawner: &'a mut Spawner<'w>,
    cell_bytes: usize,
    detail_bytes: usize,
}

impl<'a, 'w> Builder<'a, 'w> {
    pub fn new(
        files: &'a dyn Files,
        spawner: &'a mut Spawner<'w>,
        stage: &'a mut Stage,
        images: &'a mut Images,
    ) -> Self {
        Self { files, stage, images, map: Map::default(), spawner, cell_bytes: 0, detail_bytes: 0 }
    }

    pub fn load(mut self, path: &Path, options: MapOptions) -> Result<Map> {
        let text = self.read(path).map_err(|cause| Problem::new(path, cause))?;
        self.map.file = path.into();
        if kind::is_ldtk(&text) {
            ldtk::load(&mut self, path, &text)
        } else {
            tiled::load(&mut self, path, text, options)
        }?;
        self.map.extent = self.turned_rect(self.map.extent);
        Ok(self.map)
    }

    pub(super) fn read(&mut self, path: &Path) -> std::result::Result<String, String> {
        let text =
            encoding::decode(path, &self.files.read(path).map_err(|error| unreadable(&error))?, &mut self.map.warnings);
        if text.trim_start().is_empty() { Err("the file is empty".into()) } else { Ok(text) }
    }

    fn turned(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x, if self.stage.y_up { -y } else { y }]
    }

    pub(super) fn turned_rect(&self, rect: Rect) -> Rect {
        if self.stage.y_up { Rect::new([rect.min[0], -rect.max[1]], [rect.max[0], -rect.min[1]]) } else { rect }
    }

    /// Editors let layers share a name, so later ones are numbered.
    pub(super) fn add_layer(
        &mut self,
        name: &str,
        set_up: impl FnOnce(&mut Layer),
    ) -> std::result::Result<LayerId, LayerError> {
        let numbered = || format!("{name} ({})", self.stage.layers.iter().len() - 4);
        let mut layer = Layer::new(if self.stage.layers.find(name).is_ok() { numbered() } else { name.into() });
        set_up(&mut layer);
        (layer.parallax.origin, layer.parallax.autoscroll) =
            (self.turned(layer.parallax.origin), self.turned(layer.parallax.autoscroll));
        layer.shown_within = self.turned_rect(layer.shown_within);
        let id = self.stage.layers.add(layer)?;
        self.map.layers.push(id);
        Ok(id)
    }

    fn spawn(&mut self, parts: impl DynamicBundle) -> std::result::Result<(), String> {
        self.map.entities.push(self.spawner.spawn(parts));
        (self.map.entities.len() <= ENTITY_LIMIT)
            .then_some(())
            .ok_or_else(|| format!("a map can have at most {ENTITY_LIMIT} objects"))
    }

    fn place(&self, transform: Transform) -> Transform {
        Transform {
            position: self.turned(transform.position),
            rotation: self.turned([0.0, transform.rotation])[1],
            ..transform
        }
    }

    /// Call it as a tile map grows, so that scattered cells cannot take memory without end.
    pub(super) fn check_room(&self, tiles: &TileMap) -> std::result::Result<(), String> {
        let fits = self.cell_bytes + tiles.cell_bytes() <= CELL_BYTE_LIMIT;
        fits.then_some(()).ok_or_else(|| format!("the map's tiles need more than {} MiB", CELL_BYTE_LIMIT >> 20))
    }

    /// Counts names, outlines and properties, since a small file can have a template copied into a million objects.
    pub(super) fn count_details(&mut self, bytes: usize) -> std::result::Result<(), String> {
        self.detail_bytes += bytes;
        (self.detail_bytes <= DETAIL_BYTE_LIMIT).then_some(()).ok_or_else(|| {
            format!("the map's names, shapes and properties need more than {} MiB", DETAIL_BYTE_LIMIT >> 20)
        })
    }

    pub(super) fn add_tiles(&mut self, transform: Transform, tiles: TileMap) -> std::result::Result<(), String> {
        self.check_room(&tiles)?;
        self.cell_bytes += tiles.cell_bytes();
        self.spawn((self.place(transform), tiles))
    }

    pub(super) fn add_sprite(&mut self, transform: Transform, sprite: Sprite) -> std::result::Result<(), String> {
        self.spawn((self.place(transform), sprite, Still))
    }

    pub(super) fn add_object(
        &mut self,
        transform: Transform,
        mut object: MapObject,
        look: Option<(Sprite, Option<Animation>, Option<Mosaic>)>,
    ) -> std::result::Result<(), String> {
        let text = if let ObjectShape::Text(text) = &object.shape { text } else { "" };
        let words = [&object.id, &object.name, &object.class].map(String::len).iter().sum::<usize>() + text.len();
        self.count_details(words + size_of_val(&*object.outline) + bytes_of(&object.properties))?;
        let (transform, mut parts) = (self.place(transform), EntityBuilder::new());
        (object.outline, object.rotation) =
            (object.outline.iter().map(|&point| self.turned(point)).collect(), transform.rotation);
        if let Some(drift) = self.drift_of(&object) {
            parts.add(drift);
        }
        match look {
            Some((sprite, Some(animation), _)) => parts.add_bundle((sprite, animation)),
            Some((sprite, None, Some(mosaic))) => parts.add_bundle((sprite, mosaic)),
            Some((sprite, None, None)) => parts.add(sprite),
            None => parts.add(DebugOutline::new(
                object.layer,
                object.outline.clone(),
                object.shape != ObjectShape::Polyline,
            )),
        };
        // A game moves the objects that it can tell apart. The rest are scenery, and cost nothing out of view.
        if object.name.is_empty() && object.class.is_empty() {
            parts.add(Still);
        }
        self.spawn(parts.add_bundle((transform, object)).build())
    }

    fn drift_of(&mut self, object: &MapObject) -> Option<Drift> {
        let Map { file, warnings, .. } = &mut self.map;
        let [x, y, zone_x, zone_y, half_life] =
            ["drift_x", "drift_y", "drift_zone_x", "drift_zone_y", "drift_half_life"].map(|key| {
                number_in(&object.properties, key, |cause| {
                    let problem = Problem::new(file, format!("in the object {}: {cause}", quoted(&object.id)));
                    warnings.extend((warnings.len() < WARNING_LIMIT).then_some(problem));
                })
            });
        let pair = |x: Option<f64>, y: Option<f64>| x.or(y).map(|_| [x, y].map(Option::unwrap_or_default));
        let zone = pair(zone_x, zone_y).map_or(CameraZone::InSight(object.size), CameraZone::Fixed);
        Some(Drift::new(pair(x, y)?, zone).with_half_life(half_life.unwrap_or(0.0)))
    }
}

/// `corners` are from an object's position, before it is turned.
pub(super) fn outline(
    transform: &Transform,
    corners: impl IntoIterator<Item = [f64; 2]>,
) -> std::sync::Arc<[[f64; 2]]> {
    let ((sin, cos), [left, top]) = (transform.rotation.sin_cos(), transform.position);
    corners.into_iter().map(|[x, y]| [left + x * cos - y * sin, top + x * sin + y * cos]).collect()
}

/// The corners of a box that has `anchor`, in fractions of it, at the origin.
pub(super) fn box_corners(size: [f64; 2], anchor: [f64; 2]) -> [[f64; 2]; 4] {
    [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
        .map(|[x, y]| [(x - anchor[0]) * size[0], (y - anchor[1]) * size[1]])
}
