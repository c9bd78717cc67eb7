//! `[[layer]]`

use multiplane_core::{Layer, LayerId, Transform, repeat_content};

use super::{
    loader::Loader,
    value::{Table, Value},
};
use crate::problem::{Result, quoted};

pub(super) const KEYS: &[&str] = &[
    "name", "in_front_of", "parallax", "origin", "autoscroll", "limits", "repeat", "mirror", "screen_anchor", "y_sort",
    "visible", "pickable", "tint",
];
const STANDARD: [LayerId; 5] = [LayerId::MAP, LayerId::ACTOR, LayerId::EFFECT, LayerId::TIP, LayerId::DEBUG];

pub(super) fn add(loader: &mut Loader<'_>, table: &Table<'_>) -> Result<()> {
    let name = table.need("name", Value::text)?;
    let anchor = table.get("in_front_of", |other| loader.layer_named(other))?;
    let in_other_case = |other: &&str| *other != name && other.to_lowercase() == name.to_lowercase();
    if let Some(other) = loader.stage.layers.iter().map(|(_, layer)| layer.name()).find(in_other_case)
        && loader.stage.layers.find(name).is_err()
    {
        let cause = format!("this adds a layer {}; to change {}, spell it so", quoted(name), quoted(other));
        loader.scene.warnings.push(table.problem(cause));
    }
    let (layers, of_map) = (&mut loader.stage.layers, loader.scene.map.as_ref().map_or(&[][..], |map| &map.layers));
    let id = match (layers.find(name).ok().filter(|id| STANDARD.contains(id) || of_map.contains(id)), anchor) {
        (Some(_), Some(_)) => {
            return Err(table.problem("the standard layers and a map's keep their order; remove in_front_of"));
        }
        (Some(standard), None) => Ok(standard),
        (None, Some(anchor)) => layers.add_in_front_of(anchor, Layer::new(name)),
        (None, None) => layers.add_behind(of_map.first().copied().unwrap_or(LayerId::MAP), Layer::new(name)),
    };
    let layer = &mut layers[id.map_err(|error| table.problem(error))?];
    table.set("parallax", &mut layer.parallax.factor, |factor| factor.both(|factor| factor.within(-1e3..=1e3)))?;
    table.set("origin", &mut layer.parallax.origin, Value::point)?;
    table.set("autoscroll", &mut layer.parallax.autoscroll, Value::point)?;
    table.set("limits", &mut layer.parallax.limits, Value::open_rect)?;
    table.set("repeat", &mut layer.repeat.period, |repeat| Ok(periods(repeat)?.map(Option::unwrap_or_default)))?;
    table.set("mirror", &mut layer.repeat.mirror, |mirror| mirror.both(Value::flag))?;
    table.set("screen_anchor", &mut layer.screen_anchor, |anchor| anchor.pair(Value::fraction).map(Some))?;
    table.set("y_sort", &mut layer.y_sort, Value::flag)?;
    table.set("visible", &mut layer.visible, Value::flag)?;
    table.set("pickable", &mut layer.pickable, Value::flag)?;
    table.set("tint", &mut layer.tint, Value::color)
}

/// `None` stands for `"auto"`.
fn periods(repeat: Value<'_>) -> Result<[Option<f64>; 2]> {
    repeat.pair(|side| if side.text().is_ok() { side.choice(&[("auto", None)]) } else { side.period().map(Some) })
}

/// Takes automatic periods, and the place of the mirrors, from the layer's sprites.
pub(super) fn measure(loader: &mut Loader<'_>, table: &Table<'_>) -> Result<()> {
    let Some(repeat) = table.value("repeat") else { return Ok(()) };
    let (id, automatic) =
        (table.need("name", |name| loader.layer_named(name))?, periods(repeat)?.map(|side| side.is_none()));
    if automatic == [false; 2] && loader.stage.layers[id].repeat.mirror == [false; 2] {
        return Ok(());
    }
    match repeat_content::<Transform>(loader.spawner.world, &mut loader.stage, id, automatic) {
        Some(content) => loader.stage.layers[id].repeat.start = content.min,
        None => loader.scene.warnings.push(repeat.problem("the layer has nothing to repeat")),
    }
    Ok(())
}
