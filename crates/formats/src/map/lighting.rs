//! Makes lights of a map's objects, and occluders of its solid tiles.

use std::path::Path;

use multiplane_core::{Color, LayerId, Light, Occluder, Transform};

use super::{
    Item, LayerKind, MapData, MapObject,
    settings::{Settings, problem},
    solid_outline,
};
use crate::Problem;

const LIGHT: &str = "scene_light";
/// The radius of a light whose object is a point.
const DEFAULT_RADIUS: f64 = 128.0;
/// The values of an LDtk IntGrid layer are solid if the layer's name has one of these words.
const SOLID_WORDS: [&str; 3] = ["collision", "solid", "wall"];

/// Gives an item its light, if the item is a visible object whose name or class is `scene_light`.
pub(super) fn add_light(item: &mut Item, file: &Path, y_up: bool) -> Result<(), Problem> {
    if let Some(object) = item.object.as_ref().filter(|object| object.visible && object.has_name_or_class(LIGHT)) {
        let light = read_light(object, &item.transform, y_up).map_err(|cause| problem(object, file, &cause))?;
        item.light = Some(light.with_seed(item.key.0 as u32).into());
    }
    Ok(())
}

fn read_light(object: &MapObject, pose: &Transform, y_up: bool) -> Result<Light, String> {
    let settings = Settings(&object.properties);
    let own_radius = Some(object.size[0].max(object.size[1]) / 2.0).filter(|&radius| radius > 0.0);
    let radius = settings.number("radius", 1e-3..=1e9)?.or(own_radius).unwrap_or(DEFAULT_RADIUS);
    let mut light = Light::new(settings.color("color")?.unwrap_or(Color::WHITE), radius).with_layer(object.layer);
    // The light is in the middle of its object, and rides on the object's transform.
    let [x, y] = [0, 1].map(|axis| object.bounds().center()[axis] - pose.position[axis]);
    let (sin, cos) = pose.rotation.sin_cos();
    light.position = [(x * cos + y * sin) / pose.scale[0], (y * cos - x * sin) / pose.scale[1]];

    // Editors measure angles clockwise.
    let clockwise = |degrees: Option<f64>| degrees.unwrap_or(0.0).to_radians() * if y_up { -1.0 } else { 1.0 };
    light.direction = clockwise(settings.number("direction", -1e6..=1e6)?);
    light.spin = clockwise(settings.number("spin", -1e5..=1e5)?);
    light.cone = settings.number("cone", 1.0..=360.0)?.map_or(light.cone, f64::to_radians);
    light.intensity = settings.number("intensity", 0.0..=100.0)?.unwrap_or(light.intensity);
    light.reach = settings.number("reach", 0.0..=1e6)?.unwrap_or(light.reach);
    light.flicker = settings.number("flicker", 0.0..=1.0)?.unwrap_or(light.flicker);
    light.shadows = settings.flag("shadows")?;
    Ok(light)
}

/// Gives each tile map that has solid tiles an occluder. `choice` may say that all or none of a layer's tiles are
/// solid.
pub(crate) fn add_occluders(map: &mut MapData, y_up: bool, choice: impl Fn(LayerId) -> Option<bool>) {
    for layer in &map.editor_layers {
        let settings = Settings(&layer.properties);
        let name = layer.name.to_lowercase();
        let by_name = layer.kind == LayerKind::IntGrid && SOLID_WORDS.iter().any(|word| name.contains(word));
        let by_property = settings.get("casts_shadow").and(settings.flag("casts_shadow").ok());
        let is_solid = choice(layer.layer).or(by_property).or(by_name.then_some(true));
        for item in &mut map.items[layer.items.clone()] {
            let Some(tiles) = &item.tiles else { continue };
            let placed = tiles.placed(&Transform::default(), y_up);
            let loops = solid_outline(&placed, |_, shape| is_solid.unwrap_or(shape.is_some()));
            item.occluder = (!loops.is_empty()).then(|| Occluder::outline(tiles.layer, loops));
        }
    }
}
