use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::Path,
};

use anyhow::Result;
use multiplane_core::{CommentKind, LayerId, Sprite, Stage, TileMap, hecs::World};
use multiplane_formats::{FileKind, MapOptions, Problem, load_comments, load_map, read_art};
use multiplane_player::{Input, Loader, Options, Player, load_scene};
use serde_json::{Value, json};

use crate::{cli::Check, load, progress::WatchedDisk, terminal};

pub fn check(args: &Check) -> Result<()> {
    let path = &args.input;
    let loader = Loader::new(&WatchedDisk);
    let (mut report, warnings) = match loader.kind(path)? {
        FileKind::Comments => comments(path, &loader)?,
        FileKind::Map => map(path, &loader)?,
        FileKind::Art => art(path, &loader)?,
        _ => scene(path, &loader)?,
    };
    terminal::warn_all(&warnings);
    let mut out = io::stdout().lock();
    if args.json {
        report["warnings"] = warnings.iter().map(ToString::to_string).collect();
        return Ok(writeln!(out, "{}", terminal::json(&report))?);
    }
    for (key, value) in report.as_object().into_iter().flatten() {
        writeln!(out, "{key}: {}", terminal::escape_controls(&in_words(value)))?;
    }
    Ok(())
}

fn in_words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(in_words).collect::<Vec<_>>().join(", "),
        Value::Object(counts) => {
            counts.iter().map(|(key, count)| format!("{count} {}", mode_in_words(key))).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}

/// Describes one of Bilibili's mode numbers, which the comments of all sites are given.
fn mode_in_words(mode: &str) -> String {
    let words = match mode {
        "1" | "2" | "3" => "scrolling",
        "4" => "at the bottom",
        "5" => "at the top",
        "6" => "scrolling in reverse",
        "7" => "positioned",
        _ => "not shown",
    };
    format!("{words} (mode {mode})")
}

fn scene(path: &Path, loader: &Loader<'_>) -> Result<(Value, Vec<Problem>)> {
    let mut world = World::new();
    let mut stage = Stage::new([1, 1]);
    let scene = load_scene(path, loader, &mut world, &mut stage)?;
    load::check_materials(&stage)?;
    let layers: Vec<&str> = stage.layers.iter().map(|(_, layer)| layer.name()).collect();
    let sprites = world.query_mut::<&Sprite>().into_iter().len();
    let report = json!({"kind": "scene", "layers": layers, "sprites": sprites, "cameras": scene.cameras().len()});
    Ok((report, scene.warnings().into()))
}

fn art(path: &Path, loader: &Loader<'_>) -> Result<(Value, Vec<Problem>)> {
    let size = read_art(path, loader)?.size();
    let mut options = Options::default();
    options.inputs.push(Input::File(path.into()));
    let player = Player::open(options, loader)?;
    let planes = player.stage().layers.iter().take_while(|&(id, _)| id != LayerId::MAP);
    let layers: Vec<&str> = planes.filter(|(_, layer)| layer.visible).map(|(_, layer)| layer.name()).collect();
    Ok((json!({"kind": "art", "size": size, "layers": layers}), loader.take_warnings()))
}

fn comments(path: &Path, loader: &Loader<'_>) -> Result<(Value, Vec<Problem>)> {
    let file = load_comments(path, loader)?;
    let mut modes = BTreeMap::<u32, usize>::new();
    let (notices, comments): (Vec<_>, Vec<_>) = file.records.iter().partition(|record| record.is_notice());
    for record in &comments {
        *modes.entry(record.mode).or_default() += 1;
    }
    let mut report = json!({"kind": "comments", "records": comments.len(), "modes": modes});
    let paid = notices.iter().filter(|notice| matches!(notice.comment.kind, CommentKind::Paid(_))).count();
    let extras = [("paid", paid), ("gifts", notices.len() - paid), ("emotes", file.emotes.len())];
    extras.into_iter().filter(|&(_, count)| count > 0).for_each(|(key, count)| report[key] = count.into());
    let times = file.records.iter().map(|record| record.comment.time);
    if let Some((first, last)) = times.clone().reduce(f64::min).zip(times.reduce(f64::max)) {
        report["start_seconds"] = first.into();
        report["end_seconds"] = last.into();
    }
    Ok((report, file.warnings))
}

fn map(path: &Path, loader: &Loader<'_>) -> Result<(Value, Vec<Problem>)> {
    let mut world = World::new();
    let mut stage = Stage::new([1, 1]);
    let map = load_map(path, loader, MapOptions::default(), &mut world, &mut stage)?;
    let layers: Vec<&str> = map.layers.iter().map(|&id| stage.layers[id].name()).collect();
    let levels: Vec<&str> = map.levels.iter().map(|level| &*level.name).collect();
    let objects = map.objects(&world).count();
    let tile_bytes: usize = world.query_mut::<&TileMap>().into_iter().map(TileMap::cell_bytes).sum();
    let report = json!({
        "kind": "map", "size": map.extent.size(), "layers": layers, "levels": levels, "objects": objects,
        "tile_bytes": tile_bytes,
    });
    Ok((report, map.warnings))
}
