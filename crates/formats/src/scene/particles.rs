//! Reads a scene's `[[weather]]` and `[[emitter]]` tables.

use multiplane_core::{Color, Emitter, LayerId, ParticleShape, ParticleStyle, Stops, Weather};

use super::{EmitterData, Reader, Table, Value, WeatherData, reader::BLENDS, sheet::Sheet};
use crate::problem::{Result, quoted};

const STYLE_KEYS: &[&str] = &[
    "preset", "layer", "seed", "velocity", "speed_variation", "shape", "image", "region", "sheet", "fps", "size",
    "size_variation", "color", "blend", "sway", "sway_rate", "spin", "tumble", "twinkle", "twinkle_rate", "stretch",
];
const WEATHER_KEYS: &[&str] = &["name", "count", "depth", "thickness", "fog", "zones"];
const EMITTER_KEYS: &[&str] = &[
    "position", "on", "area", "depth", "rate", "burst", "time", "life", "life_variation", "spread", "gravity", "drag",
    "size_over_life", "color_over_life",
];
type Preset<T> = (&'static str, fn() -> T);
const WEATHERS: &[Preset<Weather>] = &[
    ("snow", Weather::snow),
    ("rain", Weather::rain),
    ("leaves", Weather::leaves),
    ("petals", Weather::petals),
    ("dust", Weather::dust),
    ("fireflies", Weather::fireflies),
    ("embers", Weather::embers),
    ("stars", Weather::stars),
];
const EMITTERS: &[Preset<Emitter>] = &[("sparks", Emitter::sparks), ("smoke", Emitter::smoke)];
const SHAPES: &[(&str, ParticleShape)] = &[
    ("square", ParticleShape::Square),
    ("dot", ParticleShape::Dot),
    ("glow", ParticleShape::Glow),
    ("streak", ParticleShape::Streak),
    ("leaf", ParticleShape::Leaf),
    ("petal", ParticleShape::Petal),
    ("star", ParticleShape::Star),
];
const WEATHER_LIMIT: usize = 64;
const EMITTER_LIMIT: usize = 10_000;
/// The greatest speed, acceleration and size of a particle.
const MAX_AMOUNT: f64 = 1e6;

pub(super) fn add_all(reader: &mut Reader<'_>, root: &Table<'_>) -> Result<()> {
    for table in &root.at_most(WEATHER_LIMIT, "weather", &[STYLE_KEYS, WEATHER_KEYS].concat())? {
        let name = table.get("name", Value::text)?;
        if let Some(name) =
            name.filter(|&name| reader.scene.weather.iter().any(|other| other.name.as_deref() == Some(name)))
        {
            return Err(table.problem(format!("there is a weather named {} already", quoted(name))));
        }
        let weather = weather(reader, table)?;
        let key = reader.take_keys_for("weather", 1);
        reader.scene.weather.push(WeatherData { key, name: name.map(String::from), weather });
    }
    for table in &root.at_most(EMITTER_LIMIT, "emitter", &[STYLE_KEYS, EMITTER_KEYS].concat())? {
        let on = table.get("on", |name| reader.sprite_named(name))?;
        let layer = on
            .and_then(|sprite| reader.layer_of(sprite))
            .filter(|&layer| layer != LayerId::MAP && layer != LayerId::ACTOR);
        let emitter = emitter(reader, table, layer)?;
        let key = reader.take_keys(1);
        reader.scene.emitters.push(EmitterData { key, on, emitter });
    }
    Ok(())
}

fn weather(reader: &mut Reader<'_>, table: &Table<'_>) -> Result<Weather> {
    let mut weather = table.get("preset", |name| name.choice(WEATHERS))?.unwrap_or(Weather::default)();
    read_style(reader, table, &mut weather.style)?;
    table.set("layer", &mut weather.layer, |name| reader.layer_named(name))?;
    table.set("seed", &mut weather.seed, |seed| seed.count(0..=u32::MAX))?;
    table.set("speed_variation", &mut weather.speed_variation, Value::fraction)?;
    table.set("count", &mut weather.count, |count| count.within(0.0..=Weather::COUNT_LIMIT))?;
    table.set("depth", &mut weather.depth, |depth| depth.depths(Value::finite_depth))?;
    table.set("fog", &mut weather.fog, Value::flag)?;
    table.set("zones", &mut weather.obeys_zones, Value::flag)?;
    if let Some(velocity) = table.get("velocity", |velocity| downward(reader, velocity))? {
        weather = weather.with_velocity(velocity);
    }
    Ok(weather.with_thickness(table.get("thickness", Value::fraction)?.unwrap_or(1.0)))
}

/// Reads an emitter. `layer` is the layer of the sprite that the emitter rides on, if that is not the world's plane.
fn emitter(reader: &mut Reader<'_>, table: &Table<'_>, layer: Option<LayerId>) -> Result<Emitter> {
    let mut emitter = table.get("preset", |name| name.choice(EMITTERS))?.unwrap_or(Emitter::default)();
    read_style(reader, table, &mut emitter.style)?;
    emitter.layer = table.get("layer", |name| reader.layer_named(name))?.or(layer).unwrap_or(emitter.layer);
    emitter.seed = table.get("seed", |seed| seed.count(0..=u32::MAX))?.unwrap_or(reader.scene.emitters.len() as u32);
    emitter.depth = table.get("depth", Value::finite_depth)?;
    emitter.start = Some(reader.stage.time + table.get("time", Value::number)?.unwrap_or(0.0));
    table.set("position", &mut emitter.position, Value::point)?;
    table.set("area", &mut emitter.area, |area| area.both(Value::amount))?;
    table.set("life", &mut emitter.life, |life| life.within(1e-3..=3600.0))?;
    table.set("life_variation", &mut emitter.life_variation, Value::fraction)?;
    table.set("velocity", &mut emitter.velocity, |velocity| downward(reader, velocity))?;
    table.set("gravity", &mut emitter.gravity, |gravity| downward(reader, gravity))?;
    table.set("spread", &mut emitter.spread, |spread| spread.within(0.0..=360.0).map(f64::to_radians))?;
    table.set("speed_variation", &mut emitter.speed_variation, Value::fraction)?;
    table.set("drag", &mut emitter.drag, |drag| drag.within(0.0..=1e3))?;
    table.set("size_over_life", &mut emitter.size_over_life, |sizes| stops(sizes, |size| size.within(0.0..=1e3)))?;
    table.set("color_over_life", &mut emitter.color_over_life, |colors| stops(colors, Value::color))?;
    let limit = Emitter::COUNT_LIMIT;
    Ok(match table.one_of(&["rate", "burst"])? {
        Some(("burst", burst)) => emitter.with_burst(burst.count(1..=limit)?),
        Some((_, rate)) if rate.amount()? * emitter.life > f64::from(limit) => {
            return Err(rate.problem(format!("rate times life is over the limit of {limit} particles at once")));
        }
        Some((_, rate)) => emitter.with_rate(rate.amount()?),
        None => emitter,
    })
}

fn read_style(reader: &mut Reader<'_>, table: &Table<'_>, style: &mut ParticleStyle) -> Result<()> {
    table.one_of(&["shape", "image"])?;
    table.set("shape", &mut style.shape, |shape| shape.choice(SHAPES))?;
    let sheet = Sheet::read(reader, table)?;
    if let Some(sheet) = &sheet {
        style.shape = ParticleShape::Image(sheet.image, sheet.grid);
        // A preset's colours were chosen for its own white shape.
        style.color = Color::WHITE.into();
    }
    table
        .set("fps", &mut style.frame_rate, |fps| Sheet::of(sheet.as_ref(), fps).and_then(|_| fps.within(0.0..=1e3)))?;
    let rate = |rate: Value<'_>| rate.within(0.0..=1e3);
    table.set("size", &mut style.size, |size| size.within(1e-3..=MAX_AMOUNT))?;
    table.set("size_variation", &mut style.size_variation, Value::fraction)?;
    table.set("color", &mut style.color, |colors| stops(colors, Value::color))?;
    table.set("blend", &mut style.blend, |blend| blend.choice(BLENDS))?;
    table.set("sway", &mut style.sway, |sway| sway.both(|reach| reach.within(0.0..=MAX_AMOUNT)))?;
    table.set("sway_rate", &mut style.sway_rate, rate)?;
    table.set("spin", &mut style.spin, |spin| spin.within(0.0..=1e5).map(f64::to_radians))?;
    table.set("tumble", &mut style.tumble, rate)?;
    table.set("twinkle", &mut style.twinkle, Value::fraction)?;
    table.set("twinkle_rate", &mut style.twinkle_rate, rate)?;
    table.set("stretch", &mut style.stretch, |seconds| seconds.within(0.0..=10.0))
}

/// Reads a velocity or an acceleration in the world's axes, and returns it with y down the screen.
pub(super) fn downward(reader: &Reader<'_>, value: Value<'_>) -> Result<[f64; 2]> {
    let [x, y] = value.pair(|side| side.within(-MAX_AMOUNT..=MAX_AMOUNT))?;
    Ok([x, if reader.stage.y_up { -y } else { y }])
}

fn stops<'a, T: Copy>(value: Value<'a>, read: impl Fn(Value<'a>) -> Result<T>) -> Result<Stops<T>> {
    let values = if value.is_list() { value.list(read)? } else { vec![read(value)?] };
    Stops::new(&values).ok_or_else(|| value.must_be("one value, or a list of up to four"))
}
