//! LDtk projects.

mod background;
mod entity;
mod layer;
mod list;
mod model;
mod stacks;
mod tiles;
mod tileset;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    path::Path,
};

use multiplane_core::{LayerId, Rect};
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::{
    list::List,
    model::{Definitions, Field, Level, Project, Uid, World},
    tileset::Tileset,
};
use super::{
    Builder, LevelData, Properties, Property,
    warnings::{Place, Warnings},
};
use crate::{
    fault::{Fault, FileFault},
    files::beside,
    problem::{Problem, Result, quoted},
};

/// The space left between worlds. LDtk never shows two together, so it gives them no places.
const WORLD_GAP: f64 = 256.0;
const LIMITS: [(usize, &str); 2] = [(8_000_000, "JSON objects"), (64_000_000, "JSON values")];

struct Reader<'r, 'a> {
    builder: &'r mut Builder<'a>,
    path: &'r Path,
    definitions: &'r Definitions,
    /// By uid. `None` for one that shows nothing.
    tilesets: HashMap<Uid, Option<Tileset>>,
    /// The layers of the floor that is being built, by definition. Levels share those that have no parallax.
    shared: HashMap<Uid, LayerId>,
    several_levels: bool,
    /// How many pieces the tiles of entities have been cut into.
    pieces: f64,
}

/// Limits JSON objects and values before parsing, since each takes far more memory than its text. `counted` is how
/// many of each the project's files have had so far.
fn parse<T: DeserializeOwned>(text: &str, counted: &mut [usize; 2]) -> std::result::Result<T, FileFault> {
    for ((count, mark), (limit, what)) in counted.iter_mut().zip(*b"{,").zip(LIMITS) {
        *count += text.bytes().filter(|&byte| byte == mark).count();
        if *count > limit {
            return Err(Fault::Limit(format!("an LDtk project can have at most {limit} {what}")).into());
        }
    }
    serde_json::from_str(text).map_err(|error| FileFault::bad_json(text, &error))
}

/// Turns a cause into a problem in a level, or in a `part` of it such as "the background of ".
fn in_level<'a>(path: &'a Path, part: &'a str, level: &'a Level) -> impl Fn(String) -> Problem + 'a {
    move |cause| Problem::new(path, format!("in {part}the level {}: {cause}", quoted(&level.identifier)))
}

pub(super) fn load(builder: &mut Builder<'_>, path: &Path, text: &str) -> Result<()> {
    let mut counted = [0; 2];
    let Project { defs, bg_color, default_grid_size, world_layout, levels, worlds } =
        parse(text, &mut counted).map_err(|fault| fault.into_problem(path))?;
    let place = &|cause| Problem::new(path, cause);
    defs.layers.report("defs.layers", &mut builder.warnings, place);
    defs.entities.report("defs.entities", &mut builder.warnings, place);
    defs.tilesets.report("defs.tilesets", &mut builder.warnings, place);
    worlds.report("worlds", &mut builder.warnings, place);
    let worlds = [World { world_layout, levels }].into_iter().chain(worlds.items);
    let mut levels = lay_out(worlds, &mut builder.warnings, place);
    if levels.is_empty() {
        let damage = builder.warnings.first_damage.take();
        return Err(
            damage.unwrap_or_else(|| Problem::new(path, "it has no levels; for a level file, open its project"))
        );
    }
    for level in &mut levels {
        if let Some(whole) = external_level(builder, path, level, &mut counted)? {
            *level = Level { world_x: level.world_x, world_y: level.world_y, ..whole };
        }
        let place = &in_level(path, "", level);
        if let Some(layers) = &level.layer_instances {
            layers.report("layerInstances", &mut builder.warnings, place);
        }
        builder.map.levels.push(LevelData {
            name: level.identifier.clone(),
            rect: builder.rect_on_stage(level.rect()),
            properties: fields(&level.field_instances, &mut builder.warnings, place),
            int_grids: BTreeMap::new(),
        });
    }
    builder.map.background = bg_color.and_then(|color| color.parse().ok());
    builder.map.tile_size = [default_grid_size.unwrap_or(16.0); 2];
    builder.map.extent = levels.iter().map(Level::rect).fold(levels[0].rect(), |all, level| all.union(&level));

    let mut reader = Reader {
        builder,
        path,
        definitions: &defs,
        tilesets: HashMap::new(),
        shared: HashMap::new(),
        several_levels: levels.len() > 1,
        pieces: 0.0,
    };
    let mut numbered: Vec<(usize, &Level)> = levels.iter().enumerate().collect();
    numbered.sort_by_key(|(_, level)| level.world_depth.0);
    numbered.chunk_by(|a, b| a.1.world_depth == b.1.world_depth).try_for_each(|floor| reader.floor(floor))
}

/// The level from its own file, if it has one that can be read. The project holds all of it but its layers.
fn external_level(
    builder: &mut Builder<'_>,
    path: &Path,
    level: &Level,
    counted: &mut [usize; 2],
) -> Result<Option<Level>> {
    let (None, Some(source)) = (&level.layer_instances, &level.external_rel_path) else { return Ok(None) };
    let source = beside(builder.files, path, source);
    let whole = builder.read(&source).map_err(FileFault::from).and_then(|text| parse(&text, counted));
    builder
        .warnings
        .warn_if_damaged(whole.map_err(|fault| fault.into_fault("file", &source)), &in_level(path, "", level))
}

/// Gives places to the levels of linear layouts, and puts each world below the last.
fn lay_out(worlds: impl Iterator<Item = World>, warnings: &mut Warnings, place: Place<'_>) -> Vec<Level> {
    let mut all: Vec<Level> = Vec::new();
    for World { world_layout, levels } in worlds {
        levels.report("levels", warnings, place);
        let mut levels = levels.items;
        const KNOWN: [&str; 4] = ["Free", "GridVania", "LinearHorizontal", "LinearVertical"];
        if let Some(layout) = world_layout.as_deref().filter(|layout| !KNOWN.contains(layout)) {
            warnings.add(place(format!("the world layout {} is unknown, and is taken as Free", quoted(layout))));
        }
        let mut along = 0.0;
        for level in &mut levels {
            match world_layout.as_deref() {
                Some("LinearHorizontal") => {
                    level.world_x = along;
                    level.world_y = 0.0;
                    along += level.px_wid;
                }
                Some("LinearVertical") => {
                    level.world_x = 0.0;
                    level.world_y = along;
                    along += level.px_hei;
                }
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

impl Reader<'_, '_> {
    /// Levels of one depth, each with its index in the map, layer by layer from the back.
    fn floor(&mut self, levels: &[(usize, &Level)]) -> Result<()> {
        let path = self.path;
        self.shared.clear();
        let backdrop = self.builder.add_layer("background", |_| {}).map_err(|error| Problem::new(path, error))?;
        let mut layers = Vec::new();
        for &(index, level) in levels {
            self.background(level, backdrop, &in_level(path, "the background of ", level))?;
            let own = level.layer_instances.as_deref().unwrap_or_default();
            layers.extend(own.iter().rev().map(|layer| (index, level, layer)));
        }

        let depths: HashMap<Uid, usize> =
            self.definitions.layers.iter().map(|definition| definition.uid).zip(0..).collect();
        layers.sort_by_key(|(_, _, layer)| Reverse(depths.get(&layer.layer_def_uid)));
        for (index, level, layer) in layers {
            let definition = depths.get(&layer.layer_def_uid).map(|&depth| &self.definitions.layers[depth]);
            let part = format!("the layer {} of ", quoted(&layer.identifier));
            if let Some(values) = self.layer(level, layer, definition, &in_level(path, &part, level))? {
                self.builder.map.levels[index].int_grids.insert(layer.identifier.clone(), values);
            }
        }
        Ok(())
    }
}

fn fields(fields: &List<Field>, warnings: &mut Warnings, place: Place<'_>) -> Properties {
    fields.report("fieldInstances", warnings, place);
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
        Value::String(text) => match text.parse() {
            Ok(color) if is_color => Property::Color(color),
            _ => Property::Text(text.clone()),
        },
        Value::Array(items) => Property::List(items.iter().map(|item| property(item, is_color)).collect()),
        Value::Object(entries) => {
            Property::Table(entries.iter().map(|(name, value)| (name.clone(), property(value, false))).collect())
        }
    }
}
