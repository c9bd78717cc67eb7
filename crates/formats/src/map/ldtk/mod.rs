//! LDtk projects.

mod entity;
mod layer;
mod model;
mod stacks;

use std::{collections::HashMap, path::Path};

use multiplane_core::{Color, Image, LayerId, Rect, Sprite, Transform};
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::model::{Definitions, Field, Level, Project, World};
use super::{Builder, Properties, Property};
use crate::{
    files::beside,
    problem::{Problem, Result, quoted},
};

/// Between worlds, which LDtk never shows together.
const WORLD_GAP: f64 = 256.0;
const LIMITS: [(usize, &str); 2] = [(8_000_000, "JSON objects"), (64_000_000, "JSON values")];

struct Reading<'r, 'a, 'w> {
    builder: &'r mut Builder<'a, 'w>,
    path: &'r Path,
    definitions: Definitions,
    /// The layers of the floor that is being built, by definition. Levels share those that have no parallax.
    shared: HashMap<i64, LayerId>,
    several_levels: bool,
    /// How many pieces the tiles of entities have been cut into.
    pieces: f64,
}

/// `counted` is how many objects and values the project's files have had so far. Each takes far more memory than text.
fn parse<T: DeserializeOwned>(path: &Path, text: &str, counted: &mut [usize; 2]) -> Result<T> {
    for ((count, mark), (limit, what)) in counted.iter_mut().zip(*b"{,").zip(LIMITS) {
        *count += text.bytes().filter(|&byte| byte == mark).count();
        if *count > limit {
            return Err(Problem::new(path, format!("an LDtk project can have at most {limit} {what}")));
        }
    }
    serde_json::from_str(text).map_err(|error| Problem {
        line: Some(error.line()),
        ..Problem::new(path, format!("this is not a valid LDtk file: {error}"))
    })
}

pub(super) fn load(builder: &mut Builder<'_, '_>, path: &Path, text: &str) -> Result<()> {
    let mut counted = [0; 2];
    let Project { defs, bg_color, default_grid_size, world_layout, levels, worlds } = parse(path, text, &mut counted)?;
    let mut levels = lay_out([World { world_layout, levels }].into_iter().chain(worlds), |layout| {
        let cause = format!("the world layout {} is unknown, and is taken as Free", quoted(layout));
        builder.map.warnings.push(Problem::new(path, cause));
    });
    if levels.is_empty() {
        return Err(Problem::new(path, "it has no levels; for a level file, open its project"));
    }
    for level in levels.iter_mut().filter(|level| level.layer_instances.is_none()) {
        let Some(source) = level.external_rel_path.as_ref().map(|source| beside(builder.files, path, source)) else {
            continue;
        };
        let text = builder
            .read(&source)
            .map_err(|cause| Problem::new(path, format!("cannot read the level \"{}\": {cause}", source.display())))?;
        *level = Level { world_x: level.world_x, world_y: level.world_y, ..parse(&source, &text, &mut counted)? };
    }
    builder.stage.background = bg_color.and_then(|color| color.parse().ok()).unwrap_or(builder.stage.background);
    builder.map.tile_size = [default_grid_size.unwrap_or(16.0); 2];
    builder.map.extent = levels.iter().map(Level::rect).fold(levels[0].rect(), |all, level| all.union(&level));
    let room = |level: &Level| super::Level {
        name: level.identifier.clone(),
        rect: builder.turned_rect(level.rect()),
        properties: fields(&level.field_instances),
    };
    builder.map.levels = levels.iter().map(room).collect();

    let mut reading = Reading {
        builder,
        pieces: 0.0,
        path,
        definitions: defs,
        shared: HashMap::new(),
        several_levels: levels.len() > 1,
    };
    levels.sort_by_key(|level| level.world_depth);
    levels.chunk_by(|a, b| a.world_depth == b.world_depth).try_for_each(|floor| reading.floor(floor))
}

/// Gives places to the levels of linear layouts, and puts each world below the last.
fn lay_out(worlds: impl Iterator<Item = World>, mut on_unknown: impl FnMut(&str)) -> Vec<Level> {
    let mut all: Vec<Level> = Vec::new();
    for World { world_layout, mut levels } in worlds {
        const KNOWN: [&str; 4] = ["Free", "GridVania", "LinearHorizontal", "LinearVertical"];
        world_layout.as_deref().into_iter().filter(|layout| !KNOWN.contains(layout)).for_each(&mut on_unknown);
        let mut along = 0.0;
        for level in &mut levels {
            match world_layout.as_deref() {
                Some("LinearHorizontal") => (level.world_x, level.world_y, along) = (along, 0.0, along + level.px_wid),
                Some("LinearVertical") => (level.world_x, level.world_y, along) = (0.0, along, along + level.px_hei),
                _ => {}
            }
        }
        let top = levels.iter().map(|level| level.world_y).fold(f64::INFINITY, f64::min);
        let shift =
            all.iter().map(|level| level.rect().max[1]).reduce(f64::max).map_or(0.0, |bottom| bottom + WORLD_GAP - top);
        all.extend(levels.into_iter().map(|level| Level { world_y: level.world_y + shift, ..level }));
    }
    all
}

impl Level {
    fn rect(&self) -> Rect {
        Rect::new([self.world_x, self.world_y], [self.world_x + self.px_wid, self.world_y + self.px_hei])
    }
}

impl Reading<'_, '_, '_> {
    /// Levels of one depth, layer by layer from the back.
    fn floor(&mut self, levels: &[Level]) -> Result<()> {
        let path = self.path;
        let fail = |level: &Level, what: &str, cause: String| {
            Problem::new(path, format!("in {what} of the level {}: {cause}", quoted(&level.identifier)))
        };
        self.shared.clear();
        let backdrop = self.builder.add_layer("background", |_| {}).map_err(|error| Problem::new(path, error))?;
        levels.iter().try_for_each(|level| {
            self.background(level, backdrop).map_err(|cause| fail(level, "the background", cause))
        })?;

        let depths: HashMap<i64, usize> =
            self.definitions.layers.iter().map(|definition| definition.uid).zip(0..).collect();
        let mut layers: Vec<_> = levels
            .iter()
            .flat_map(|level| level.layer_instances.iter().flatten().rev().map(move |layer| (level, layer)))
            .collect();
        layers.sort_by_key(|(_, layer)| std::cmp::Reverse(depths.get(&layer.layer_def_uid)));
        layers.into_iter().try_for_each(|(level, layer)| {
            self.layer(level, layer, depths.get(&layer.layer_def_uid).copied())
                .map_err(|cause| fail(level, &format!("the layer {}", quoted(&layer.identifier)), cause))
        })
    }

    fn image(&mut self, source: &str) -> std::result::Result<Image, String> {
        let builder = &mut *self.builder;
        builder.images.load(builder.files, &beside(builder.files, self.path, source), &mut builder.stage.textures)
    }

    fn background(&mut self, level: &Level, layer: LayerId) -> std::result::Result<(), String> {
        let Rect { min: [left, top], .. } = level.rect();
        if let Some(color) = level.bg_color.as_ref().and_then(|color| color.parse::<Color>().ok()) {
            self.builder.add_sprite(
                Transform::at([left, top]),
                Sprite::solid(color, level.rect().size()).with_anchor([0.0; 2]).with_layer(layer),
            )?;
        }
        let Some((source, place)) = level.bg_rel_path.as_ref().zip(level.bg_place.as_ref()) else { return Ok(()) };
        let (image, [x, y, width, height]) = (self.image(source)?, place.crop_rect);
        let mut add = |at: [f64; 2], origin: [f64; 2], texels: [f64; 2], scale: [f64; 2]| {
            let size = [0, 1]
                .map(|axis| (texels[axis].round() as u32).min(image.size()[axis].saturating_sub(origin[axis] as u32)));
            let Some(part) = image.region(origin.map(|side| side as u32), size) else { return Ok(()) };
            let sprite = Sprite::new(part)
                .with_size([texels[0] * scale[0], texels[1] * scale[1]])
                .with_anchor([0.0; 2])
                .with_layer(layer);
            self.builder.add_sprite(Transform::at([left + at[0], top + at[1]]), sprite)
        };
        if level.bg_mode.as_deref() != Some("Repeat") {
            return add(place.top_left_px, [x, y], [width, height], place.scale);
        }
        // One copy has its pivot on the level's. Each piece is its place, its start within the image and its length.
        let pieces = |length: f64, pivot: f64, step: f64| {
            let first = -((step - length) * pivot).round().rem_euclid(step);
            (0..((length - first) / step).ceil().min(4096.0) as u32).map(move |index| {
                let start = first + f64::from(index) * step;
                [start.max(0.0), (-start).max(0.0), (start + step).min(length) - start.max(0.0)]
            })
        };
        let [across, down] = image.size().map(f64::from);
        for [y, top, height] in pieces(level.px_hei, level.bg_pivot_y, down) {
            for [x, left, width] in pieces(level.px_wid, level.bg_pivot_x, across) {
                add([x, y], [left, top], [width, height], [1.0; 2])?;
            }
        }
        Ok(())
    }
}

fn fields(fields: &[Field]) -> Properties {
    fields
        .iter()
        .map(|field| (field.identifier.clone(), property(&field.value, field.kind.contains("Color"))))
        .collect()
}

fn property(value: &Value, is_color: bool) -> Property {
    match value {
        Value::Null => Property::None,
        Value::Bool(flag) => Property::Bool(*flag),
        Value::Number(number) => number.as_f64().map_or(Property::None, Property::Number),
        Value::String(text) => {
            text.parse().ok().filter(|_| is_color).map_or_else(|| Property::Text(text.clone()), Property::Color)
        }
        Value::Array(items) => Property::List(items.iter().map(|item| property(item, is_color)).collect()),
        Value::Object(entries) => {
            Property::Table(entries.iter().map(|(name, value)| (name.clone(), property(value, false))).collect())
        }
    }
}
