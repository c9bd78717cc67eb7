//! Reads a camera's `rail`, `split`, `sequence` and `blend` keys, and an event's `transition` key.

use multiplane_core::{
    BlendRule, Cue, Curve, Key, Look, Rail, RailPoint, Sequence, Split, Transition, TransitionShape,
};

use super::{Reader, Table, Value, look, zone::shot_named};
use crate::problem::Result;

const CUE_LIMIT: usize = 1024;

pub(super) fn rail(value: Value<'_>, reader: &Reader<'_>) -> Result<Rail> {
    let of_map = |name: Value<'_>| {
        let map =
            reader.scene.map.as_ref().ok_or_else(|| name.problem("a rail can be named only in a scene with a map"))?;
        map.rail_named(name.text()?).map_err(|problem| name.problem(problem.cause))
    };
    if value.text().is_ok() {
        return of_map(value);
    }
    let table = value.table(&["points", "curve", "from", "half_life", "speed"])?;
    let refused = |points: Value<'_>, error| points.problem(format!("in the rail, {error}"));
    let mut rail = match table.one_of(&["points", "curve", "from"])? {
        Some(("curve", points)) => Rail::curve(points.list(rail_point)?).map_err(|error| refused(points, error))?,
        Some(("from", name)) => of_map(name)?,
        _ => table
            .need("points", |points| Rail::new(points.list(Value::point)?).map_err(|error| refused(points, error)))?,
    };
    table.set("half_life", &mut rail.half_life, Value::amount)?;
    table.set("speed", &mut rail.speed, |speed| speed.number().map(Some))?;
    Ok(rail)
}

fn rail_point(value: Value<'_>) -> Result<RailPoint> {
    if !value.is_table() {
        return value.point().map(RailPoint::from);
    }
    let table = value.table(&["at", "zoom", "rotation"])?;
    let mut point = RailPoint::from(table.need("at", Value::point)?);
    table.set("zoom", &mut point.zoom, Value::zoom)?;
    table.set("rotation", &mut point.rotation, Value::angle)?;
    Ok(point)
}

/// Reads a split screen and its two targets. The caller fills in the key of the other half's camera.
pub(super) fn split(value: Value<'_>, reader: &Reader<'_>) -> Result<(Split, [Key; 2])> {
    let table = value.table(&["between", "reach", "line_color", "line_width"])?;
    let targets = table.need("between", |names| names.pair(|name| reader.sprite_named(name)))?;
    if targets[0] == targets[1] {
        return Err(value.problem("a split must be between two different sprites"));
    }
    let mut split = Split::new(0);
    table.set("reach", &mut split.reach, |reach| reach.within(0.01..=0.5))?;
    table.set("line_color", &mut split.line_color, Value::color)?;
    table.set("line_width", &mut split.line_width, |width| width.within(0.0..=1000.0))?;
    Ok((split, targets))
}

pub(super) fn blend(table: &Table<'_>, reader: &Reader<'_>) -> Result<BlendRule> {
    let shot = |name: Value<'_>| shot_named(reader, name.text()?).map_err(|cause| name.problem(cause));
    let seconds = table.need("time", Value::amount)?;
    let curve = table.get("curve", curve)?.unwrap_or_default();
    Ok(BlendRule::new(table.get("from", shot)?, table.get("to", shot)?, seconds, curve))
}

fn curve(value: Value<'_>) -> Result<Curve> {
    const CURVES: &[(&str, Curve)] = &[
        ("smooth", Curve::Smooth),
        ("linear", Curve::Linear),
        ("ease_in", Curve::EaseIn),
        ("ease_out", Curve::EaseOut),
    ];
    if !value.is_list() {
        return value.choice(CURVES);
    }
    match value.list(Ok)?[..] {
        [x1, y1, x2, y2] => {
            Ok(Curve::Bezier([x1.fraction()?, y1.within(-10.0..=10.0)?, x2.fraction()?, y2.within(-10.0..=10.0)?]))
        }
        _ => Err(value.must_be("a name, or [x1, y1, x2, y2]")),
    }
}

/// Reads a sequence, and the seconds after which the sequence repeats, if it does.
pub(super) fn sequence(reader: &mut Reader<'_>, value: Value<'_>, has_focus: bool) -> Result<(Sequence, Option<f64>)> {
    let table = value.table(&["time", "every", "free", "cues"])?;
    let steps = table.need("cues", |list| list.list_of_at_most(CUE_LIMIT, |step| cues(reader, step, has_focus)))?;
    if steps.is_empty() {
        return Err(value.problem("a sequence needs at least one cue"));
    }
    let mut sequence = Sequence::new(steps.concat());
    sequence.time = -table.get("time", Value::amount)?.unwrap_or(0.0);
    table.set("free", &mut sequence.free, Value::flag)?;
    let every = table.get("every", |every| every.within(sequence.duration().max(0.01)..=1e9))?;
    Ok((sequence, every))
}

/// Reads one step of a sequence as cues that play together. A step with only a time is a pause.
fn cues(reader: &mut Reader<'_>, value: Value<'_>, has_focus: bool) -> Result<Vec<Cue>> {
    let table = value.table(&[&["time", "curve", "go_to", "zoom", "focus", "shake", "back"], look::KEYS].concat())?;
    let seconds = table.need("time", Value::amount)?;
    let curve = table.get("curve", curve)?.unwrap_or_default();
    if let Some(focus) = table.value("focus").filter(|_| !has_focus) {
        return Err(focus.problem("focus needs the camera to have a focus"));
    }
    let moves = [
        table.get("back", Value::flag)?.unwrap_or(false).then(|| Cue::back(seconds)),
        table.get("go_to", Value::point)?.map(|point| Cue::go_to(point, seconds)),
        table.get("zoom", Value::zoom)?.map(|level| Cue::zoom(level, seconds)),
        table.get("focus", Value::depth)?.map(|depth| Cue::focus(depth, seconds)),
        Some(look::read(reader, &table)?).filter(|&look| look != Look::default()).map(|look| Cue::look(look, seconds)),
    ];
    let shake = table.get("shake", Value::fraction)?.map(|trauma| Cue::shake(trauma, seconds));
    let together = shake.into_iter().chain(moves.into_iter().flatten().map(|cue| cue.with_curve(curve)));
    Ok([Cue::hold(seconds)].into_iter().chain(together.map(Cue::together)).collect())
}

/// Reads a screen transition, with a start time of 0.
pub(super) fn transition(value: Value<'_>) -> Result<Transition> {
    let table = value.table(&["kind", "time", "hold", "color", "center", "angle", "height"])?;
    let center = table.get("center", |center| center.pair(Value::fraction))?.unwrap_or([0.5; 2]);
    let covers = [
        ("fade", TransitionShape::Fade),
        ("iris", TransitionShape::Iris(center)),
        ("wipe", TransitionShape::Wipe(table.get("angle", Value::angle)?.unwrap_or(0.0))),
        ("bars", TransitionShape::Bars(table.get("height", |height| height.within(0.0..=0.5))?.unwrap_or(0.12))),
    ];
    let mut transition = Transition::new(table.need("kind", |kind| kind.choice(&covers))?, 0.0, 0.5);
    table.set("time", &mut transition.seconds, |seconds| seconds.both(Value::amount))?;
    table.set("hold", &mut transition.hold, Value::amount)?;
    table.set("color", &mut transition.color, Value::color)?;
    Ok(transition)
}
