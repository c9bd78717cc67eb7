//! Object layers.

use std::f64::consts::TAU;

use multiplane_core::{Blend, Color, Image, LayerId, Look, Sprite, Transform};

use super::{
    Reader, at,
    node::Node,
    templates::ResolvedObject,
    tile_ids::{FoundTile, unknown_id},
};
use crate::{
    MapObject, ObjectShape, Properties, Property,
    fault::Fault,
    map::{
        builder::{box_corners, outline},
        warnings::Place,
    },
    problem::{self, quoted},
};

impl Reader<'_, '_> {
    pub fn object_layer(
        &mut self,
        node: &Node,
        what: &str,
        layer: LayerId,
        offset: [f64; 2],
        blend: Blend,
    ) -> problem::Result<()> {
        let path = self.path;
        let objects: Vec<&Node> = node.all(&["object", "objects"]).collect();
        let screen_y = |object: &&Node| self.grid.project(object.pair(["x", "y"], 0.0).unwrap_or_default())[1];
        let mut order: Vec<(f64, usize)> = objects.iter().map(screen_y).zip(0..).collect();
        if node.get("draworder") != Some("index") {
            order.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        let mut depths = vec![0.0; objects.len()];
        for (depth, &(_, index)) in order.iter().enumerate() {
            depths[index] = depth as f32;
        }
        for (object, z) in objects.into_iter().zip(depths) {
            let place = &|cause| {
                let which = object.get("id").map_or("an object".into(), |id| format!("the object {}", quoted(id)));
                at(path, object, &format!("{which} of {what}"))(cause)
            };
            let Some(resolved) = self.resolve(object, path, &mut Vec::new(), place)? else { continue };
            let plain = Sprite::solid(Color::WHITE, [0.0; 2]).with_layer(layer).with_z(z).with_blend(blend);
            let added = self.object(resolved, plain, offset, place);
            self.builder.warnings.warn_if_damaged(added, place)?;
        }
        Ok(())
    }

    /// `plain` has what the layer decides of a tile object's sprite.
    fn object(
        &mut self,
        resolved: ResolvedObject,
        plain: Sprite,
        offset: [f64; 2],
        place: Place<'_>,
    ) -> Result<(), Fault> {
        let ResolvedObject { node, mut properties, tilesets } = resolved;
        let grid = self.grid;
        let [x, y] = grid.project(node.pair(["x", "y"], 0.0)?);
        let transform = Transform::at([x + grid.origin_x + offset[0], y + offset[1]])
            .with_rotation(node.number("rotation", 0.0)?.to_radians());
        let mut size = node.pair(["width", "height"], 0.0)?;
        let gid = node.whole("gid", 0..=u32::MAX.into(), Some(0))? as u32;
        let mut class = node.get("class").or(node.get("type")).unwrap_or_default().to_string();

        let mut look = None;
        let mut turn = 0.0;
        let (shape, corners) = if gid == 0 {
            let (shape, corners) = shape_of(&node, size)?;
            (shape, corners.into_iter().map(|corner| grid.project(corner)).collect())
        } else {
            let mut alignment = [if grid.isometric { 0.5 } else { 0.0 }, 1.0];
            if let Some(tile) = tilesets.as_deref().unwrap_or(&self.map_tilesets).find(gid, grid.hexagonal) {
                let natural = tile.image.map_or(tile.set.tile, |image| image.size()).map(f64::from);
                size = [0, 1].map(|axis| if size[axis] > 0.0 { size[axis] } else { natural[axis] });
                alignment = tile.set.alignment.unwrap_or(alignment);
                inherit_from_tile(&tile, &mut class, &mut properties);
                if let Some(image) = tile.image {
                    let mut sprite = tile_sprite(plain, &tile, image, size, alignment);
                    sprite.visible = node.flag("visible", true);
                    sprite.color.a = (node.number("opacity", 1.0)?.clamp(0.0, 1.0) * 255.0).round() as u8;
                    turn = if tile.diagonal { TAU / 4.0 } else { 0.0 };
                    look = Some((sprite, tile.animation, None));
                }
            } else {
                self.builder.warnings.add_damage(place(unknown_id(gid)));
            }
            // With no picture it is still there for the game, as a rectangle.
            let shape = if look.is_some() { ObjectShape::Tile } else { ObjectShape::Rectangle };
            (shape, Vec::from(box_corners(size, alignment)))
        };
        let [id, name] = ["id", "name"].map(|key| node.get(key).unwrap_or_default().to_string());
        let object = MapObject {
            id,
            name,
            class,
            layer: plain.layer,
            shape,
            size,
            rotation: 0.0,
            outline: outline(&transform, corners),
            properties,
        };
        self.builder.add_object(transform.with_rotation(transform.rotation + turn), object, look).map_err(Fault::Limit)
    }
}

/// An object's own class and properties beat its tile's.
fn inherit_from_tile(tile: &FoundTile<'_>, class: &mut String, properties: &mut Properties) {
    for (name, value) in tile.properties.into_iter().flatten() {
        if let ("class", Property::Text(inherited)) = (name.as_str(), value) {
            if class.is_empty() {
                class.clone_from(inherited);
            }
        } else if !properties.contains_key(name) {
            properties.insert(name.clone(), value.clone());
        }
    }
}

fn tile_sprite(plain: Sprite, tile: &FoundTile<'_>, image: Image, size: [f64; 2], alignment: [f64; 2]) -> Sprite {
    let natural = image.size().map(f64::from);
    let drawn = tile.set.fitted(natural, size);
    // Tiled mirrors and turns a picture in place, and a sprite does so about its anchor.
    let [x, y] =
        [0, 1].map(|axis| (0.5 - alignment[axis]) * size[axis] + tile.set.offset[axis] * drawn[axis] / natural[axis]);
    let lean = (size[1] - size[0]) / 2.0;
    let middle = if tile.diagonal { [y + lean, -x - lean] } else { [x, y] };
    let anchor =
        [0, 1].map(|axis| (0.5 - middle[axis] / drawn[axis] * if tile.flip[axis] { -1.0 } else { 1.0 }) as f32);
    let mut sprite = plain.with_size(drawn).with_anchor(anchor).with_flip(tile.flip);
    sprite.look = Look::Image(image);
    sprite
}

fn shape_of(node: &Node, size: [f64; 2]) -> Result<(ObjectShape, Vec<[f64; 2]>), String> {
    let is = |kind: &str| node.child(kind).is_some() || node.flag(kind, false);
    let points = |kind: &str| match node.child(kind).and_then(|list| list.get("points")) {
        None => node.all(&[kind]).map(|point| point.pair(["x", "y"], 0.0)).collect(),
        Some(list) => {
            let side = |text: &str| text.parse().ok().filter(|side: &f64| side.is_finite());
            let point = |pair: &str| {
                pair.split_once(',')
                    .and_then(|(x, y)| Some([side(x)?, side(y)?]))
                    .ok_or(format!("a {kind} has a bad point"))
            };
            list.split_whitespace().map(point).collect::<Result<Vec<_>, _>>()
        }
    };
    let rim = |step: u32| (f64::from(step) / 32.0 * TAU).sin_cos();
    Ok(match node.child("text") {
        Some(text) => {
            (ObjectShape::Text(text.get("text").unwrap_or(&text.text).into()), box_corners(size, [0.0; 2]).into())
        }
        None if is("polygon") => (ObjectShape::Polygon, points("polygon")?),
        None if is("polyline") => (ObjectShape::Polyline, points("polyline")?),
        None if is("point") => (ObjectShape::Point, vec![[0.0; 2]]),
        None if is("ellipse") => (
            ObjectShape::Ellipse,
            (0..32).map(rim).map(|(y, x)| [(x + 1.0) * size[0] / 2.0, (y + 1.0) * size[1] / 2.0]).collect(),
        ),
        None if is("capsule") => {
            let radius = size[0].min(size[1]) / 2.0;
            // Each quarter of a circle goes round its own corner, and has both its ends.
            let point = |step: u32| {
                let (quarter, (y, x)) = (step / 9, rim(step - step / 9));
                let beyond = |far: bool, side: f64| if far { side - radius } else { radius };
                [beyond(quarter % 3 == 0, size[0]) + x * radius, beyond(quarter < 2, size[1]) + y * radius]
            };
            (ObjectShape::Capsule, (0..36).map(point).collect())
        }
        None => (ObjectShape::Rectangle, box_corners(size, [0.0; 2]).into()),
    })
}
