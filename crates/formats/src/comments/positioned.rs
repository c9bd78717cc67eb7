//! Reads the positioned comments (mode 7) of Bilibili and AcFun, whose text is a script that places and moves the
//! visible text.

use multiplane_core::{CommentKind, comment::Keyframe, comment::Positioning};
use serde_json::Value;

use super::{CommentRecord, POSITIONED, number, parse_number, text};

/// The default lifetime of a positioned comment on Bilibili, in seconds.
const BILIBILI_LIFETIME: f64 = 4.5;
const ACFUN_LIFETIME: f64 = 3.0;
/// An eased move is approximated by this many linear moves.
const EASING_STEPS: u32 = 12;
const MOST_POINTS: usize = 256;
const LARGEST_FONT: u32 = 512;

/// Parses Bilibili's script into the record. A record of another mode, or with an invalid script, is left unchanged.
pub(super) fn read_bilibili(record: &mut CommentRecord, script: &str) {
    if record.mode == POSITIONED {
        attach(record, bilibili(&values(script)));
    }
}

pub(super) fn read_acfun(record: &mut CommentRecord, script: &str) {
    if record.mode == POSITIONED {
        attach(record, serde_json::from_str(script).ok().and_then(|script| acfun(&script)));
    }
}

fn attach(record: &mut CommentRecord, art: Option<Positioning>) {
    if let Some(mut art) = art {
        art.font_size = record.size.min(LARGEST_FONT).into();
        record.comment.kind = CommentKind::Positioned(art.into());
    }
}

/// Splits a script's list into the text of each value. The list is often invalid JSON, since servers truncate scripts
/// and viewers type unescaped quotes.
fn values(script: &str) -> Vec<String> {
    let mut values = Vec::new();
    let mut rest = script.trim().strip_prefix('[').unwrap_or_default();
    while values.len() < 15 {
        rest = rest.trim_start();
        let Some(quoted) = rest.strip_prefix('"') else {
            let Some((bare, after)) = rest.split_once([',', ']']) else { break };
            values.push(bare.trim().into());
            rest = after;
            continue;
        };
        let is_end = |&(at, _): &(usize, &str)| {
            let after = quoted[at + 1..].trim_start();
            let backslashes = quoted[..at].bytes().rev().take_while(|&byte| byte == b'\\');
            after.is_empty() || after == "]" || after.starts_with(',') && backslashes.count() % 2 == 0
        };
        let end = quoted.match_indices('"').find(is_end).map(|(at, _)| at);
        let inside = &quoted[..end.unwrap_or(quoted.len())];
        match end {
            Some(_) => values.push(serde_json::from_str(&format!("\"{inside}\"")).unwrap_or_else(|_| inside.into())),
            // Value 14 is the path. The last point of a truncated path may lack digits, so that point is dropped.
            None if values.len() == 14 => values.extend(inside.rsplit_once('L').map(|(whole, _)| whole.into())),
            None if values.len() == 4 => values.push(inside.into()),
            None => {}
        }
        rest = end.map_or("", |end| quoted[end + 1..].trim_start().trim_start_matches([',', ']']));
    }
    values
}

fn bilibili(values: &[String]) -> Option<Positioning> {
    let word = |index: usize| values.get(index).map_or("", String::as_str);
    let point = |index: usize| Some([coordinate(word(index), 0)?, coordinate(word(index + 1), 1)?]);
    let shown = values.get(4)?.replace("/n", "\n");
    let lifetime = parse_number(word(3)).filter(|&seconds| seconds > 0.0).unwrap_or(BILIBILI_LIFETIME);
    let (from, to) = word(2).split_once('-').unwrap_or((word(2), word(2)));
    let [from, to] = [from, to].map(|opacity| parse_number(opacity).unwrap_or(1.0));

    let mut path = points(word(14));
    if path.is_empty() {
        let start = [0, 1].map(|axis| coordinate(word(axis), axis).unwrap_or(0.0));
        path = vec![start, point(7).unwrap_or(start)];
    }
    let [travel, delay] =
        [9, 10].map(|index| parse_number(word(index)).map(|milliseconds| milliseconds.max(0.0) / 1000.0));
    let moves = timed(&path, word(13) == "0");
    let moves =
        moves.iter().map(|&(part, position)| (delay.unwrap_or(0.0) + travel.unwrap_or(lifetime) * part, position));
    let keyframe = |(age, position)| Keyframe { age, position, opacity: from + (to - from) * age / lifetime };
    let mut art = Positioning::new(shown, 0.0, lasting(lifetime, moves).into_iter().map(keyframe).collect());
    [art.rotation, art.yaw] = [5, 6].map(|index| parse_number(word(index)).unwrap_or(0.0).to_radians());
    art.outlined = !matches!(word(11), "false" | "0");
    Some(art)
}

/// Parses a coordinate. A number up to 1 with a decimal point, such as `0.5`, is a fraction of the video player's size.
/// Other numbers, such as `1` and `1.5`, are pixels.
fn coordinate(word: &str, axis: usize) -> Option<f64> {
    parse_number(word)
        .map(|value| if word.contains('.') && value.abs() <= 1.0 { value * Positioning::PLAYER[axis] } else { value })
}

fn points(path: &str) -> Vec<[f64; 2]> {
    let point = |pair: &str| pair.split_once(',').and_then(|(x, y)| Some([parse_number(x)?, parse_number(y)?]));
    path.trim_start_matches('M').split('L').map_while(point).take(MOST_POINTS).collect()
}

/// Pairs each point of a path with the fraction of the travel time at which the point is reached. The path must not be
/// empty.
fn timed(path: &[[f64; 2]], eases_out: bool) -> Vec<(f64, [f64; 2])> {
    let length = |ends: &[[f64; 2]]| (ends[1][0] - ends[0][0]).hypot(ends[1][1] - ends[0][1]);
    let total: f64 = path.windows(2).map(length).sum();
    let mut timed = vec![(0.0, path[0])];
    let mut gone = 0.0;
    let steps = if eases_out && path.len() == 2 { EASING_STEPS } else { 1 };
    for ends in path.windows(2).filter(|ends| length(ends) > 0.0) {
        for step in 1..=steps {
            // The steps of an eased move take equal times, so each step covers less distance than the step before.
            let part = 1.0 - (1.0 - f64::from(step) / f64::from(steps)).powi(2);
            let distance = ((gone + length(ends) * part) / total).min(1.0);
            let time = if eases_out { 1.0 - (1.0 - distance).sqrt() } else { distance };
            timed.push((time, between(ends[0], ends[1], part)));
        }
        gone += length(ends);
    }
    timed
}

/// Extends or truncates a list of `(age, position)` pairs, so that the list runs from age 0 to `lifetime`.
fn lasting(lifetime: f64, mut moves: impl Iterator<Item = (f64, [f64; 2])>) -> Vec<(f64, [f64; 2])> {
    let Some(first) = moves.next() else { return Vec::new() };
    let mut all = Vec::new();
    let mut last = (0.0, first.1);
    for (age, position) in std::iter::once(first).chain(moves) {
        if age >= lifetime {
            all.extend([last, (lifetime, between(last.1, position, (lifetime - last.0) / (age - last.0)))]);
            return all;
        }
        all.extend(Some(last).filter(|&last| last != (age, position)));
        last = (age, position);
    }
    all.extend([last, (lifetime, last.1)]);
    all
}

fn between(from: [f64; 2], to: [f64; 2], part: f64) -> [f64; 2] {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * part)
}

/// Parses AcFun's script. The comment stands at `p` for `l` seconds, and then makes each move in the list `z`.
/// Positions are in thousandths of the video player's size.
fn acfun(script: &Value) -> Option<Positioning> {
    let place = |object: &Value, before: [f64; 2]| {
        let given = [number(&object["x"]), number(&object["y"])];
        [0, 1].map(|axis| given[axis].map_or(before[axis], |at| at * Positioning::PLAYER[axis] / 1000.0))
    };
    let moves = script["z"].as_array().map_or(&[][..], Vec::as_slice);
    let seconds = |object: &Value, usual: f64| number(&object["l"]).unwrap_or(usual).max(0.0);
    let opacity = number(&script["a"]).unwrap_or(1.0);
    let mut last = Keyframe { age: 0.0, position: place(&script["p"], [0.0; 2]), opacity };
    let mut keyframes = vec![last];
    last.age = seconds(script, ACFUN_LIFETIME);
    keyframes.push(last);
    for step in moves.iter().take(MOST_POINTS) {
        let opacity = number(&step["t"]).unwrap_or(last.opacity);
        last = Keyframe { age: last.age + seconds(step, 0.0), position: place(step, last.position), opacity };
        keyframes.push(last);
    }
    let mut art = Positioning::new(text(script.get("n")?), 0.0, keyframes);
    let anchor = number(&script["c"]).map_or(0, |anchor| (anchor as u32).min(8));
    art.anchor = [anchor % 3, anchor / 3].map(|halves| f64::from(halves) / 2.0);
    [art.rotation, art.yaw] = ["r", "k"].map(|key| number(&script[key]).unwrap_or(0.0).to_radians());
    art.outlined = script["b"] != false;
    Some(art)
}
