//! Reads Tiled's object layers.

use std::f64::consts::TAU;

use multiplane_core::{Appearance, Image, Sprite, Transform, scene::TileShape};

use super::{
    Node, Reader, ResolvedObject, at,
    shapes::shape_of,
    tile_ids::{FoundTile, unknown_id, with_points},
};
use crate::{
    map::{MapObject, ObjectShape, Property, builder},
    problem::{Fault, Place, Result, quoted},
};

impl Reader<'_, '_> {
    /// Adds a layer's objects to the map. `base` is a blank sprite with the layer and blend mode for tile objects.
    pub fn object_layer(&mut self, node: &Node, what: &str, base: Sprite, offset: [f64; 2]) -> Result<()> {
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
            let added = self.object(resolved, base.with_z(z), offset, place);
            self.builder.warnings.warn_if_damaged(added, place)?;
        }
        Ok(())
    }

    /// Adds one object to the map. `base` is a blank sprite with the layer, z and blend mode for a tile object.
    fn object(
        &mut self,
        mut resolved: ResolvedObject,
        base: Sprite,
        offset: [f64; 2],
        place: Place<'_>,
    ) -> Result<(), Fault> {
        let ResolvedObject { node, custom, tilesets } = &mut resolved;
        let grid = self.grid;
        let [x, y] = grid.project(node.pair(["x", "y"], 0.0)?);
        let transform = Transform::at([x + grid.origin_x + offset[0], y + offset[1]])
            .with_rotation(node.number("rotation", 0.0)?.to_radians());
        let mut size = node.pair(["width", "height"], 0.0)?;
        let gid = node.whole("gid", 0..=u32::MAX.into(), Some(0))? as u32;

        let mut appearance = None;
        let mut turn = 0.0;
        let mut shapes = Box::default();
        let mut class = String::new();
        let (shape, corners) = if gid == 0 {
            let (shape, corners) = shape_of(node, size)?;
            (shape, corners.into_iter().map(|corner| grid.project(corner)).collect())
        } else {
            let mut alignment = [if grid.isometric { 0.5 } else { 0.0 }, 1.0];
            if let Some(tile) = tilesets.as_deref().unwrap_or(&self.tiles.sets).find(gid, grid.hexagonal) {
                let natural = tile.image.map_or(tile.set.tile, |image| image.size()).map(f64::from);
                size = [0, 1].map(|axis| if size[axis] > 0.0 { size[axis] } else { natural[axis] });
                alignment = tile.set.alignment.unwrap_or(alignment);
                if let Some(data) = tile.data {
                    let is_set = custom.properties.contains_key("class");
                    custom.inherit(&data.properties, &data.details);
                    class.clone_from(&data.class);
                    // Before Tiled gave tiles a class, authors kept the class in a custom property named "class".
                    if !is_set && let Some(Property::Text(text)) = data.properties.get("class") {
                        class = if class.is_empty() { text.clone() } else { class };
                        custom.properties.remove("class");
                    }
                }
                if let Some(image) = tile.image {
                    let mut sprite = tile_sprite(base, &tile, image, size, alignment);
                    sprite.visible = node.flag("visible", true);
                    sprite.color.a = (node.number("opacity", 1.0)?.clamp(0.0, 1.0) * 255.0).round() as u8;
                    turn = if tile.diagonal { TAU / 4.0 } else { 0.0 };
                    shapes = placed_shapes(&tile, image, &sprite, transform.with_rotation(transform.rotation + turn));
                    appearance = Some((sprite, tile.animation, None));
                }
            } else {
                self.builder.warnings.add_damage(place(unknown_id(gid)));
            }
            // A tile object whose image is missing stays in the map as a rectangle, so that the game can still find it.
            let shape = if appearance.is_some() { ObjectShape::Tile } else { ObjectShape::Rectangle };
            (shape, Vec::from(builder::box_corners(size, alignment)))
        };
        let text_style = node.child("text").map(|text| Box::new(self.text_style(text, base.z, place)));
        let blank = MapObject::new(base.layer, shape, builder::outline(&transform, corners));
        let object = resolved.describe(MapObject { class, size, shapes, text_style, ..blank });
        let transform = transform.with_rotation(transform.rotation + turn);
        self.builder.add_object(transform, object, appearance).map_err(Fault::Limit)
    }
}

/// Converts a tile's collision shapes to layer coordinates, to match the sprite that shows the tile.
fn placed_shapes(tile: &FoundTile<'_>, image: Image, sprite: &Sprite, transform: Transform) -> Box<[TileShape]> {
    let from_anchor = |point: [f64; 2]| {
        [0, 1].map(|axis| {
            let share = point[axis] / f64::from(image.size()[axis]) - f64::from(sprite.anchor[axis]);
            share * sprite.size[axis] * if sprite.flip[axis] { -1.0 } else { 1.0 }
        })
    };
    let on_layer = |point| builder::on_layer(&transform, from_anchor(point));
    tile.shapes.iter().map(|shape| with_points(shape, on_layer)).collect()
}

fn tile_sprite(base: Sprite, tile: &FoundTile<'_>, image: Image, size: [f64; 2], alignment: [f64; 2]) -> Sprite {
    let natural = image.size().map(f64::from);
    let drawn = tile.set.fitted(natural, size);
    // Tiled mirrors and rotates an image in place, but a sprite does so about its anchor, so the anchor must
    // compensate.
    let [x, y] =
        [0, 1].map(|axis| (0.5 - alignment[axis]) * size[axis] + tile.set.offset[axis] * drawn[axis] / natural[axis]);
    let lean = (size[1] - size[0]) / 2.0;
    let middle = if tile.diagonal { [y + lean, -x - lean] } else { [x, y] };
    let anchor =
        [0, 1].map(|axis| (0.5 - middle[axis] / drawn[axis] * if tile.flip[axis] { -1.0 } else { 1.0 }) as f32);
    let mut sprite = base.with_size(drawn).with_anchor(anchor).with_flip(tile.flip);
    sprite.appearance = Appearance::Image(image);
    sprite
}
