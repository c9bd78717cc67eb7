//! Reads Tiled's tree of groups and layers, including image layers.

use multiplane_core::{Blend, Color, Image, Layer, Parallax, Sprite, TileMap, Transform};

use super::{Node, Reader, at};
use crate::{
    map::{CustomProperties, LayerKind, MapLayer, property},
    problem::{Place, Result, quoted},
};

/// The settings that a layer inherits from its enclosing groups.
#[derive(Clone, Default)]
pub(super) struct Inherited {
    offset: [f64; 2],
    parallax: Parallax,
    /// The red, green, blue and opacity factors, each from 0 to 1.
    tint: [f64; 4],
    visible: bool,
    groups: Vec<String>,
    class: String,
    custom: CustomProperties,
}

impl Inherited {
    pub fn outermost(offset: [f64; 2], parallax: Parallax) -> Self {
        Self { offset, parallax, tint: [1.0; 4], visible: true, ..Self::default() }
    }
}

impl Reader<'_, '_> {
    pub fn layers(&mut self, parent: &Node, outer: &Inherited) -> Result<()> {
        for node in parent.all(&["layer", "objectgroup", "imagelayer", "group", "layers"]) {
            let name = node.get("name").unwrap_or_default();
            let what = format!("the layer {}", quoted(name));
            let place = &at(self.path, node, &what);
            let mut own = self.inherit(node, outer.clone(), place);
            if let Some(class) = node.get("class").filter(|class| !class.is_empty()) {
                own.class = class.into();
            }
            let kind = if node.name == "layers" { node.get("type").unwrap_or_default() } else { &node.name };
            if kind == "group" {
                // Each nested group holds a copy of the inherited names and properties, so the copies count toward the
                // memory limit.
                own.groups.push(name.into());
                let names: usize = own.groups.iter().map(String::len).sum();
                let bytes = names + own.class.len() + property::bytes_of(&own.custom.properties);
                self.builder.count_details(bytes).map_err(place)?;
                self.layers(node, &own)?;
            } else {
                self.layer(node, kind, own, &what)?;
            }
        }
        Ok(())
    }

    fn layer(&mut self, node: &Node, kind: &str, own: Inherited, what: &str) -> Result<()> {
        let place = &at(self.path, node, what);
        let blend = self.blend_of(node, place);
        let image = if kind == "imagelayer" { self.picture_of(node, self.path, place)?.image() } else { None };
        let layer = self.stage_layer(node, &own, image);
        let layer = self.builder.add_layer(layer).map_err(|error| place(error.to_string()))?;
        let first = self.builder.map.items.len();
        let kind = match kind {
            "layer" | "tilelayer" => {
                let tiles = TileMap::new(self.grid.layout).with_layer(layer).with_blend(blend);
                self.tile_layer(node, tiles, own.offset, place)?;
                LayerKind::Tiles
            }
            "objectgroup" => {
                let base = Sprite::solid(Color::WHITE, [0.0; 2]).with_layer(layer).with_blend(blend);
                self.object_layer(node, what, base, own.offset)?;
                LayerKind::Objects
            }
            "imagelayer" => {
                if let Some(image) = image {
                    let sprite = Sprite::new(image).with_anchor([0.0; 2]).with_layer(layer).with_blend(blend);
                    self.builder.add_sprite(Transform::at(own.offset), sprite).map_err(place)?;
                }
                LayerKind::Image
            }
            _ => {
                self.builder.warnings.add_damage(place(format!("the type {} is unknown", quoted(kind))));
                return Ok(());
            }
        };
        let editor_layer = MapLayer {
            class: own.class,
            groups: own.groups,
            properties: own.custom.properties,
            details: own.custom.details,
            tiles: Some(self.tiles.clone()),
            ..MapLayer::new(node.get("name").unwrap_or_default(), kind, layer)
        };
        self.builder.add_editor_layer(editor_layer, first).map_err(place)
    }

    fn stage_layer(&self, node: &Node, own: &Inherited, image: Option<Image>) -> Layer {
        let mut layer = Layer::new(node.get("name").unwrap_or_default()).with_parallax(own.parallax);
        layer.visible = own.visible;
        layer.tint = own.tint.map(|part| (part * 255.0).round() as u8).into();
        for (axis, key) in ["repeatx", "repeaty"].into_iter().enumerate() {
            if let Some(image) = image
                && node.flag(key, false)
            {
                layer.repeat.period[axis] = image.size()[axis].into();
            }
        }
        // A parallax or repeating layer is limited to its own map, or the layer would cover the rest of the world.
        if layer.parallax.factor != [1.0; 2] || layer.repeat.period != [0.0; 2] {
            layer.parallax.origin = [0, 1].map(|axis| layer.parallax.origin[axis] + self.location.corner[axis]);
            layer.shown_within = self.location.room;
        }
        layer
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
        // Before Tiled 0.15, an image layer had a position in place of an offset. Tiled still reads the position, in
        // XML only.
        let is_old_image_layer = node.name == "imagelayer" && node.get("offsetx").is_none();
        let offset_keys = if is_old_image_layer { ["x", "y"] } else { ["offsetx", "offsety"] };
        let mut custom = self.properties_of(node, place);
        let keys = [[offset_keys[0], "parallaxx", "autoscroll_x"], [offset_keys[1], "parallaxy", "autoscroll_y"]];
        for (axis, [offset, factor, speed]) in keys.into_iter().enumerate() {
            own.offset[axis] += self.number_or(node, offset, 0.0, place);
            own.parallax.factor[axis] *= self.number_or(node, factor, 1.0, place);
            let warn = |cause| self.builder.warnings.add(place(cause));
            own.parallax.autoscroll[axis] += property::number_in(&custom.properties, speed, warn).unwrap_or(0.0);
        }
        let tint = self.color_of(node, "tintcolor", place).unwrap_or(Color::WHITE);
        for (part, level) in own.tint.iter_mut().zip(<[u8; 4]>::from(tint)) {
            *part *= f64::from(level) / 255.0;
        }
        own.tint[3] *= self.number_or(node, "opacity", 1.0, place).clamp(0.0, 1.0);
        own.visible &= node.flag("visible", true);
        custom.inherit(&own.custom.properties, &own.custom.details);
        Inherited { custom, ..own }
    }
}
