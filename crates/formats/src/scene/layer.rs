//! Reads a scene's `[[layer]]` tables.

use multiplane_core::{Layer, LayerError, LayerId, LayerMask, Rect, Stage};

use super::{Reader, SceneData, Table, Value, floor, material};
use crate::{
    Item,
    map::free_name,
    problem::{Result, quoted},
};

pub(super) const KEYS: &[&str] = &[
    "name", "in_front_of", "parallax", "origin", "autoscroll", "limits", "repeat", "mirror", "screen_anchor",
    "world_units", "y_sort", "visible", "pickable", "tint", "depth", "fog", "blur", "material", "reflected", "lit",
    "casts_shadow", "effect", "mask", "holes", "over_comments", "cover", "mirror_from",
];
const STANDARD: [LayerId; 5] = [LayerId::MAP, LayerId::ACTOR, LayerId::EFFECT, LayerId::TIP, LayerId::DEBUG];

/// Returns the bounding box of the content that the host already has on a layer.
pub(super) type ExistingContent<'a> = &'a dyn Fn(&mut Stage, LayerId) -> Option<Rect>;

pub(super) fn add(reader: &mut Reader<'_>, table: &Table<'_>) -> Result<()> {
    let name = table.need("name", Value::text)?;
    let anchor = table.get("in_front_of", |other| reader.layer_named(other))?;
    let in_other_case = |other: &&str| *other != name && other.to_lowercase() == name.to_lowercase();
    if let Some(other) = reader.stage.layers.iter().map(|(_, layer)| layer.name()).find(in_other_case)
        && reader.stage.layers.find(name).is_err()
    {
        let cause = format!("this adds a layer {}; to change {}, match its spelling", quoted(name), quoted(other));
        reader.scene.warnings.push(table.problem(cause));
    }
    let id = find_or_add(reader, name, anchor).map_err(|cause| table.problem(cause))?;
    let material = table.get("material", |name| material::named(reader, name))?;
    let effect = table.get("effect", |name| material::named(reader, name))?;
    reader.casts_shadow.extend(table.get("casts_shadow", Value::flag)?.map(|casts| (id, casts)));
    let layer = &mut reader.stage.layers[id];
    if let Some(depth) = table.get("depth", Value::depth)? {
        *layer = layer.clone().with_depth(depth);
    }
    layer.material = material.unwrap_or(layer.material);
    layer.effect = effect.unwrap_or(layer.effect);
    table.set("over_comments", &mut layer.over_comments, Value::flag)?;
    table.set("lit", &mut layer.lit, Value::flag)?;
    table.set("fog", &mut layer.fog, Value::flag)?;
    table.set("blur", &mut layer.blur, Value::flag)?;
    table.set("reflected", &mut layer.reflected, Value::flag)?;
    layer.water = floor::water(table)?.or(layer.water);
    table.set("parallax", &mut layer.parallax.factor, |factor| factor.both(|factor| factor.within(-1e3..=1e3)))?;
    table.set("origin", &mut layer.parallax.origin, Value::point)?;
    table.set("autoscroll", &mut layer.parallax.autoscroll, Value::point)?;
    table.set("limits", &mut layer.parallax.limits, Value::open_rect)?;
    table.set("repeat", &mut layer.repeat.period, |repeat| Ok(periods(repeat)?.map(Option::unwrap_or_default)))?;
    table.set("mirror", &mut layer.repeat.mirror, |mirror| mirror.both(Value::flag))?;
    table.set("screen_anchor", &mut layer.screen_anchor, |anchor| anchor.pair(Value::fraction).map(Some))?;
    table.set("world_units", &mut layer.world_units, Value::flag)?;
    table.set("y_sort", &mut layer.y_sort, Value::flag)?;
    table.set("visible", &mut layer.visible, Value::flag)?;
    table.set("pickable", &mut layer.pickable, Value::flag)?;
    table.set("tint", &mut layer.tint, Value::color)
}

/// Reads a layer's `mask` or `holes`.
pub(super) fn add_mask(reader: &mut Reader<'_>, table: &Table<'_>) -> Result<()> {
    let Some((key, name)) = table.one_of(&["mask", "holes"])? else { return Ok(()) };
    let (id, other) = (table.need("name", |name| reader.layer_named(name))?, reader.layer_named(name)?);
    if id == other {
        return Err(name.problem("a layer cannot mask itself"));
    }
    reader.stage.layers[id].mask =
        Some(if key == "mask" { LayerMask::Inside(other) } else { LayerMask::Outside(other) });
    Ok(())
}

/// Finds the standard layer or map layer with this name, or else adds a new layer.
fn find_or_add(reader: &mut Reader<'_>, name: &str, anchor: Option<LayerId>) -> Result<LayerId, String> {
    let of_map = reader.scene.map.as_ref().map_or(&[][..], |map| &map.layers);
    if let Some(id) = reader.find_layer(name).filter(|id| STANDARD.contains(id) || of_map.contains(id)) {
        let cause = "the standard layers and a map's keep their order; remove in_front_of";
        return if anchor.is_some() { Err(cause.into()) } else { Ok(id) };
    }
    if reader.layers_by_name.contains_key(name) {
        return Err(LayerError::Duplicate(name.into()).to_string());
    }
    let layers = &mut reader.stage.layers;
    let layer = Layer::new(free_name(name, layers));
    let added = match anchor {
        Some(anchor) => layers.add_in_front_of(anchor, layer),
        None => layers.add_behind(of_map.first().copied().unwrap_or(LayerId::MAP), layer),
    };
    let id = added.map_err(|error| error.to_string())?;
    reader.layers_by_name.insert(name.into(), id);
    Ok(id)
}

/// Reads the repeat period on each axis. `None` stands for `"auto"`.
fn periods(repeat: Value<'_>) -> Result<[Option<f64>; 2]> {
    repeat.pair(|side| if side.text().is_ok() { side.choice(&[("auto", None)]) } else { side.period().map(Some) })
}

/// Reads the keys that depend on the size of a layer's content.
pub(super) fn fit_to_content(reader: &mut Reader<'_>, table: &Table<'_>, existing: ExistingContent<'_>) -> Result<()> {
    let id = table.need("name", |name| reader.layer_named(name))?;
    let measure = |reader: &mut Reader<'_>, needed_by: Value<'_>, warning: &str| {
        let y_up = reader.stage.y_up && reader.stage.layers[id].screen_anchor.is_none();
        let boxes = content_boxes(&reader.scene, id, y_up).chain(existing(&mut reader.stage, id));
        let finite = boxes.filter(|bounds| bounds.size().iter().all(|side| side.is_finite()));
        let content = finite.reduce(|all, bounds| all.union(&bounds));
        reader.scene.warnings.extend(content.is_none().then(|| needed_by.problem(warning)));
        content
    };

    if let Some(value) = table.value("repeat") {
        let automatic = periods(value)?.map(|side| side.is_none());
        let is_needed = automatic != [false; 2] || reader.stage.layers[id].repeat.mirror != [false; 2];
        if is_needed && let Some(content) = measure(reader, value, "the layer has nothing to repeat") {
            let repeat = &mut reader.stage.layers[id].repeat;
            repeat.fit_to(content, automatic);
            repeat.start = content.min;
        }
    }
    table.set("mirror_from", &mut reader.stage.layers[id].repeat.start, Value::point)?;

    let Some(("cover", value)) = table.one_of(&["limits", "cover"])? else { return Ok(()) };
    let area = match value.is_table() {
        true => match value.open_rect()? {
            area if area.size().iter().all(|&side| side > 0.0) => Some(area),
            _ => return Err(value.must_be("a rectangle with a width and a height")),
        },
        false if value.flag()? => measure(reader, value, "the layer has nothing to cover the view with"),
        false => None,
    };
    if let Some(mut area) = area {
        // A layer has no edge along an axis on which it repeats.
        for (axis, _) in reader.stage.wrap_on(id).size.into_iter().enumerate().filter(|&(_, period)| period > 0.0) {
            [area.min[axis], area.max[axis]] = [f64::NEG_INFINITY, f64::INFINITY];
        }
        let parallax = &mut reader.stage.layers[id].parallax;
        *parallax = parallax.with_limits(area).with_cover(true);
    }
    Ok(())
}

/// The bounding box of each sprite and tile map on a layer.
fn content_boxes(scene: &SceneData, layer: LayerId, y_up: bool) -> impl Iterator<Item = Rect> {
    let bounds = move |item: &Item| match (&item.sprite, &item.tiles) {
        (Some(sprite), _) if sprite.layer == layer => Some(sprite.bounds(&item.transform, y_up)),
        (_, Some(tiles)) if tiles.layer == layer => tiles.bounds(&item.transform, y_up),
        _ => None,
    };
    let of_map = scene.map.iter().flat_map(|map| &map.items).filter_map(bounds);
    let on_layer = scene.sprite_tables.iter().filter(move |table| table.sprite.layer == layer);
    let copies = on_layer.flat_map(|table| table.copies(&scene.grids));
    of_map.chain(copies.filter_map(move |item| bounds(&item)))
}
