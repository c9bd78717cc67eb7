//! The boxes by which props, lights and zones are dragged in the picture.

use multiplane_core::{
    Depth, Layer, LayerId, LayerView, Light, Rect, Sprite, Still, Transform, Zones, hecs::Entity, parallax::LayerCopy,
};
use multiplane_player::Player;
use serde::Serialize;
use toml_edit::{DocumentMut, Item, TableLike, Value};

use crate::text::{self, number, tidy};

/// A table with one of these keys is not placed by a position that could be dragged.
const PLACED_OTHERWISE: [&str; 8] = ["scatter", "cell", "cells", "grid", "path", "velocity", "control", "on"];
/// A sprite that is wider than this share of the view is scenery, and dragging it moves the view instead.
const WIDEST_PROP: f64 = 0.75;
const HANDLE_LIMIT: usize = 200;

/// Something in the scene that can be dragged.
#[derive(Clone, Debug)]
pub struct Movable {
    table: &'static str,
    index: usize,
    /// The index among the table's `positions`.
    place: usize,
    name: String,
    entity: Entity,
}

/// One copy of a [`Movable`] in the picture.
#[derive(Clone, Debug, Serialize)]
pub struct Handle {
    /// A name for this copy that stays the same from frame to frame.
    pub key: String,
    kind: &'static str,
    name: String,
    /// The left, top, right and bottom, in pixels.
    edges: [f64; 4],
    #[serde(skip)]
    copy: LayerCopy,
    #[serde(skip)]
    movable: Movable,
}

/// A drag that is under way.
#[derive(Debug)]
pub struct Drag {
    handle: Handle,
    /// The point that the pointer took hold of, in the coordinates of the table's positions.
    grip: [f64; 2],
    moved: [f64; 2],
}

/// Where a [`Movable`] is.
struct Placement {
    view: LayerView,
    /// The factor from the table's positions to the layer's coordinates.
    scale: f64,
    /// The box around the thing, on the layer.
    bounds: Rect,
}

/// Lists what can be dragged in a scene.
pub fn movables(document: &mut DocumentMut, player: &Player) -> Vec<Movable> {
    let mut all = Vec::new();
    for table in ["zone", "sprite", "light"] {
        let written = document.get_mut(table).map(text::tables).unwrap_or_default();
        for (index, (keys, entities)) in written.into_iter().zip(player.scene().entities_of_tables(table)).enumerate() {
            if PLACED_OTHERWISE.iter().all(|key| !keys.contains_key(key)) {
                let name = ["name", "image_layer", "image"].into_iter().find_map(|key| keys.get(key)?.as_str());
                let name = name.and_then(|name| name.rsplit('/').next()).unwrap_or(table);
                let movable = |(place, &entity)| Movable { table, index, place, name: name.into(), entity };
                all.extend(entities.iter().enumerate().map(movable));
            }
        }
    }
    all
}

/// The handles that are in view, with the smaller ones last, so that they lie on top.
pub fn handles(movables: &[Movable], player: &Player, drag: Option<&Drag>) -> Vec<Handle> {
    let mut all = Vec::new();
    for movable in movables {
        let Some(Placement { view, mut bounds, .. }) = movable.placement(player) else { continue };
        // A zone moves only when it is let go, because the scene's zones are indexed together.
        if let Some(drag) = drag.filter(|drag| drag.handle.movable.entity == movable.entity && movable.table == "zone")
        {
            let [min, max] = [bounds.min, bounds.max].map(|corner| [0, 1].map(|axis| corner[axis] + drag.moved[axis]));
            bounds = Rect::new(min, max);
        }
        let room = view.visible();
        let near = Rect::centered(room.center(), room.size().map(|side| side * 1.1));
        for copy in view.copies(bounds).take(HANDLE_LIMIT - all.len()) {
            let [a, b] = [bounds.min, bounds.max].map(|corner| view.layer_to_screen(near.clamp(copy.apply(corner))));
            all.push(Handle {
                key: format!("{} {:.0} {:.0}", movable.entity.id(), copy.offset[0] + 0.0, copy.offset[1] + 0.0),
                kind: movable.table,
                name: movable.name.clone(),
                edges: [a[0].min(b[0]), a[1].min(b[1]), a[0].max(b[0]), a[1].max(b[1])],
                copy,
                movable: movable.clone(),
            });
        }
    }
    let area = |Handle { edges: [left, top, right, bottom], .. }: &Handle| ((right - left) * (bottom - top)) as u64;
    all.sort_by_key(|handle| std::cmp::Reverse(area(handle)));
    all
}

/// The point of a layer's content that one of its copies shows at `point`.
pub fn original_of(copy: &LayerCopy, point: [f64; 2]) -> [f64; 2] {
    [0, 1].map(|axis| (point[axis] - copy.offset[axis]) * if copy.mirrored[axis] { -1.0 } else { 1.0 })
}

impl Movable {
    fn placement(&self, player: &Player) -> Option<Placement> {
        let (world, stage) = (player.world(), player.stage());
        let place = |id: LayerId, depth: Option<f64>, bounds: Rect| {
            let layer = stage.layers.get(id).filter(|layer| layer.visible)?;
            let view = player.view().layer(&depth.map_or_else(|| layer.clone(), |at| Layer::new("").with_depth(at)));
            let scale = depth.map_or(1.0, f64::recip);
            let [min, max] = [bounds.min, bounds.max].map(|corner| corner.map(|side| side * scale));
            Some(Placement { view, scale, bounds: Rect::new(min, max) })
        };
        if let Ok(light) = world.get::<&Light>(self.entity) {
            return place(light.layer, light.depth, Rect::centered(light.position, [1e-3; 2]));
        }
        if let Ok(sprite) = world.get::<&Sprite>(self.entity) {
            let y_up = stage.y_up && stage.layers.get(sprite.layer)?.screen_anchor.is_none();
            let bounds = sprite.bounds(&*world.get::<&Transform>(self.entity).ok()?, y_up);
            let depth = world.get::<&Depth>(self.entity).ok().map(|depth| depth.0);
            let is_prop = |own: &Placement| own.bounds.size()[0] < WIDEST_PROP * own.view.visible().size()[0];
            return place(sprite.layer, depth, bounds).filter(is_prop);
        }
        let mut sets = world.query::<&Zones>();
        let zone = sets.iter().flat_map(Zones::iter).find(|zone| zone.key.entity() == Some(self.entity))?;
        Some(Placement { view: player.view().layer(&Layer::new("")), scale: 1.0, bounds: zone.bounds() })
    }
}

impl Drag {
    /// Takes hold of a handle at a pixel.
    pub fn start(handle: Handle, pixel: [f64; 2], player: &mut Player) -> Option<Self> {
        // A sprite that is marked as still is drawn from a cache.
        let _ = player.world_and_stage_mut().0.remove_one::<Still>(handle.movable.entity);
        Some(Self { grip: point_under(&handle, pixel, player)?, handle, moved: [0.0; 2] })
    }

    /// Puts the point that is held under a pixel, as the camera sees the layer now.
    pub fn follow(&mut self, pixel: [f64; 2], player: &Player) -> Option<()> {
        let point = point_under(&self.handle, pixel, player)?;
        let moved = [0, 1].map(|axis| point[axis] - self.grip[axis]);
        let shift =
            |position: &mut [f64; 2]| *position = [0, 1].map(|axis| position[axis] + moved[axis] - self.moved[axis]);
        let entity = self.handle.movable.entity;
        match player.world().get::<&mut Light>(entity) {
            Ok(mut light) => shift(&mut light.position),
            Err(_) => {
                player.world().get::<&mut Transform>(entity).into_iter().for_each(|mut own| shift(&mut own.position))
            }
        }
        self.moved = moved;
        Some(())
    }

    /// Writes the move into the scene's text.
    pub fn write(&self, document: &mut DocumentMut, player: &Player) -> Option<()> {
        if self.moved == [0.0; 2] {
            return None;
        }
        if let Ok(sprite) = player.world().get::<&Sprite>(self.handle.movable.entity) {
            fix_repetition(document, player.stage().layers.get(sprite.layer)?);
        }
        let Movable { table, index, place, .. } = self.handle.movable;
        let keys = text::tables(document.get_mut(table)?).into_iter().nth(index)?;
        if table == "zone" {
            for key in ["min", "max", "center", "polygon"] {
                value_of(keys, key).into_iter().for_each(|points| shift_points(points, self.moved));
            }
        } else if let Some(points) = value_of(keys, "positions") {
            shift_points(points.as_array_mut()?.get_mut(place)?, self.moved);
        } else {
            shift_points(keys.entry("position").or_insert(Value::from_iter([0, 0]).into()).as_value_mut()?, self.moved);
        }
        Some(())
    }
}

/// Writes out the repetition that a layer takes from the size of its content, so that moving a prop does not change it.
fn fix_repetition(document: &mut DocumentMut, layer: &Layer) -> Option<()> {
    let keys = text::layer(document, Some(layer).filter(|layer| layer.repeat.period != [0.0; 2])?.name())?;
    if keys.get("repeat")?.as_array()?.iter().any(Value::is_str) {
        text::set(keys, "repeat", Value::from_iter(layer.repeat.period.map(number)));
    }
    if layer.repeat.mirror != [false; 2] {
        text::set(keys, "mirror_from", Value::from_iter(layer.repeat.start.map(number)));
    }
    Some(())
}

fn point_under(handle: &Handle, pixel: [f64; 2], player: &Player) -> Option<[f64; 2]> {
    let Placement { view, scale, .. } = handle.movable.placement(player)?;
    Some(original_of(&handle.copy, view.screen_to_layer(pixel)).map(|side| side / scale))
}

fn value_of<'a>(table: &'a mut dyn TableLike, key: &str) -> Option<&'a mut Value> {
    table.get_mut(key).and_then(Item::as_value_mut)
}

/// Moves a point `[x, y]`, or each point of a list.
fn shift_points(points: &mut Value, by: [f64; 2]) {
    for (value, &step) in points.as_array_mut().into_iter().flat_map(|list| list.iter_mut()).zip(by.iter().cycle()) {
        match text::number_in(value) {
            Some(old) => text::replace(value, tidy(old + step)),
            None => shift_points(value, by),
        }
    }
}
