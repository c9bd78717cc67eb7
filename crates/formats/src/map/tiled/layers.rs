//! The tree of groups and layers, and image layers.

use multiplane_core::{Blend, Color, Parallax, Sprite, Transform};

use super::{Reader, at, node::Node};
use crate::{
    map::{object::number_in, warnings::Place},
    problem::{Result, quoted},
};

/// What a layer takes from the groups that it is in.
#[derive(Clone, Copy)]
pub(super) struct Inherited {
    offset: [f64; 2],
    parallax: Parallax,
    /// Red, green, blue and opacity.
    tint: [f64; 4],
    visible: bool,
}

impl Inherited {
    pub fn outermost(parallax: Parallax) -> Self {
        Self { offset: [0.0; 2], parallax, tint: [1.0; 4], visible: true }
    }
}

impl Reader<'_, '_> {
    pub fn layers(&mut self, parent: &Node, outer: Inherited) -> Result<()> {
        for node in parent.all(&["layer", "objectgroup", "imagelayer", "group", "layers"]) {
            let name = node.get("name").unwrap_or_default();
            let what = format!("the layer {}", quoted(name));
            let place = &at(self.path, node, &what);
            let own = self.inherit(node, outer, place);
            let kind = if node.name == "layers" { node.get("type").unwrap_or_default() } else { &node.name };
            if kind == "group" {
                self.layers(node, own)?;
                continue;
            }
            let blend = self.blend_of(node, place);
            let image = if kind == "imagelayer" { self.picture_of(node, self.path, place)?.image() } else { None };
            let layer = self.builder.add_layer(name, |layer| {
                layer.parallax = own.parallax;
                layer.visible = own.visible;
                layer.tint = own.tint.map(|part| (part * 255.0).round() as u8).into();
                for (axis, key) in ["repeatx", "repeaty"].into_iter().enumerate() {
                    if let Some(image) = image
                        && node.flag(key, false)
                    {
                        layer.repeat.period[axis] = image.size()[axis].into();
                    }
                }
            });
            let layer = layer.map_err(|error| place(error.to_string()))?;
            match (kind, image) {
                ("layer" | "tilelayer", _) => self.tile_layer(node, layer, own.offset, blend, place)?,
                ("objectgroup", _) => self.object_layer(node, &what, layer, own.offset, blend)?,
                (_, Some(image)) => {
                    let sprite = Sprite::new(image).with_anchor([0.0; 2]).with_layer(layer).with_blend(blend);
                    self.builder.add_sprite(Transform::at(own.offset), sprite).map_err(place)?;
                }
                ("imagelayer", None) => {}
                _ => self.builder.warnings.add_damage(place(format!("the type {} is unknown", quoted(kind)))),
            }
        }
        Ok(())
    }

    fn blend_of(&mut self, node: &Node, place: Place<'_>) -> Blend {
        match node.get("mode").unwrap_or("normal") {
            "normal" => Blend::Normal,
            "add" => Blend::Add,
            "multiply" => Blend::Multiply,
            "screen" => Blend::Screen,
            other => {
                self.builder.warnings.add(place(format!("the blend mode {} is drawn as normal", quoted(other))));
                Blend::Normal
            }
        }
    }

    fn inherit(&mut self, node: &Node, mut own: Inherited, place: Place<'_>) -> Inherited {
        // Before Tiled 0.15, an image layer had a position in place of an offset. Tiled still reads that, in XML only.
        let is_old_image_layer = node.name == "imagelayer" && node.get("offsetx").is_none();
        let offset_keys = if is_old_image_layer { ["x", "y"] } else { ["offsetx", "offsety"] };
        let custom = self.properties_of(node, place);
        let keys = [[offset_keys[0], "parallaxx", "autoscroll_x"], [offset_keys[1], "parallaxy", "autoscroll_y"]];
        for (axis, [offset, factor, speed]) in keys.into_iter().enumerate() {
            own.offset[axis] += self.number_or(node, offset, 0.0, place);
            own.parallax.factor[axis] *= self.number_or(node, factor, 1.0, place);
            let warn = |cause| self.builder.warnings.add(place(cause));
            own.parallax.autoscroll[axis] += number_in(&custom, speed, warn).unwrap_or(0.0);
        }
        let tint = self.color_of(node, "tintcolor", place).unwrap_or(Color::WHITE);
        for (part, level) in own.tint.iter_mut().zip(<[u8; 4]>::from(tint)) {
            *part *= f64::from(level) / 255.0;
        }
        own.tint[3] *= self.number_or(node, "opacity", 1.0, place).clamp(0.0, 1.0);
        own.visible &= node.flag("visible", true);
        own
    }
}
