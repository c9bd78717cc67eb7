//! Reads LDtk projects.

mod background;
mod canvas;
mod entity;
mod fields;
mod layer;
mod level;
mod list;
mod model;
mod reader;
mod stacks;
mod tiles;
mod tileset;
mod values;

use std::{
    cmp::Reverse,
    collections::HashMap,
    path::{Path, PathBuf},
};

use multiplane_core::{Color, Layer};
use serde::de::DeserializeOwned;

use self::{
    model::{Definitions, ProjectFile, StoredLevel, Uid, World},
    reader::Reader,
};
use super::{Builder, Level};
use crate::{
    files::beside,
    problem::{Fault, FileFault, Problem, Result, quoted},
};

const LIMITS: [(usize, &str); 2] = [(8_000_000, "JSON objects"), (64_000_000, "JSON values")];

/// A parsed LDtk project file. External level files are read later, on demand.
#[derive(Debug)]
pub(super) struct Project {
    path: PathBuf,
    definitions: Definitions,
    background: Option<Color>,
    grid_size: f64,
    /// The levels of all the project's worlds, with their final positions.
    levels: Vec<StoredLevel>,
    /// The numbers of JSON objects and JSON values in the project file, which count toward the [`LIMITS`].
    counted: [usize; 2],
}

/// Parses JSON after checking the limits on objects and values, which take far more memory than their text. `counted`
/// holds the running totals over the project's files.
fn parse<T: DeserializeOwned>(text: &str, counted: &mut [usize; 2]) -> Result<T, FileFault> {
    for ((count, mark), (limit, what)) in counted.iter_mut().zip(*b"{,").zip(LIMITS) {
        *count += text.bytes().filter(|&byte| byte == mark).count();
        if *count > limit {
            return Err(Fault::Limit(format!("an LDtk project can have at most {limit} {what}")).into());
        }
    }
    serde_json::from_str(text).map_err(|error| FileFault::bad_json(text, &error))
}

/// Returns a function that makes a problem whose message names a level. `part` is a prefix for the level's name, such
/// as "the background of ".
fn in_level<'a>(path: &'a Path, part: &'a str, level: &'a StoredLevel) -> impl Fn(String) -> Problem + 'a {
    move |cause| Problem::new(path, format!("in {part}the level {}: {cause}", quoted(&level.identifier)))
}

impl Project {
    pub fn open(builder: &mut Builder<'_>, path: &Path, text: &str) -> Result<Self> {
        let mut counted = [0; 2];
        let ProjectFile { defs, bg_color, default_grid_size, world_layout, levels, worlds } =
            parse(text, &mut counted).map_err(|fault| fault.into_problem(path))?;
        let place = &|cause| Problem::new(path, cause);
        defs.layers.report("defs.layers", &mut builder.warnings, place);
        defs.entities.report("defs.entities", &mut builder.warnings, place);
        defs.tilesets.report("defs.tilesets", &mut builder.warnings, place);
        worlds.report("worlds", &mut builder.warnings, place);
        let worlds = [World { world_layout, levels }].into_iter().chain(worlds.items);
        let levels = level::lay_out(worlds, &mut builder.warnings, place);
        if levels.is_empty() {
            let damage = builder.warnings.first_damage.take();
            return Err(damage.unwrap_or_else(|| place("it has no levels; for a level file, open its project".into())));
        }
        let background = bg_color.and_then(|color| color.parse().ok());
        let grid_size = default_grid_size.unwrap_or(16.0);
        Ok(Self { path: path.into(), definitions: defs, background, grid_size, levels, counted })
    }

    pub fn levels(&self, builder: &mut Builder<'_>) -> Vec<Level> {
        self.levels.iter().map(|level| level.data(builder, &in_level(&self.path, "", level))).collect()
    }

    /// Reads the level with this index, or all the levels if `index` is `None`.
    pub fn build(&self, builder: &mut Builder<'_>, index: Option<usize>) -> Result<()> {
        let path = &*self.path;
        let listed = index.map_or(&self.levels[..], |index| &self.levels[index..=index]);
        let mut counted = self.counted;
        let external = listed.iter().map(|level| external_level(builder, path, level, &mut counted));
        let external = external.collect::<Result<Vec<_>>>()?;
        let levels: Vec<&StoredLevel> =
            external.iter().zip(listed).map(|(own, level)| own.as_ref().unwrap_or(level)).collect();
        for level in &levels {
            let place = &in_level(path, "", level);
            if let Some(layers) = &level.layer_instances {
                layers.report("layerInstances", &mut builder.warnings, place);
            }
            let data = level.data(builder, place);
            builder.map.levels.push(data);
        }
        builder.map.background = self.background;
        builder.map.tile_size = [self.grid_size; 2];
        builder.map.extent = levels.iter().fold(levels[0].rect(), |all, level| all.union(&level.rect()));

        let mut reader = Reader {
            builder,
            path,
            definitions: &self.definitions,
            tilesets: HashMap::new(),
            values: HashMap::new(),
            shared: HashMap::new(),
            several_levels: self.levels.len() > 1,
            pieces: 0.0,
        };
        let mut numbered: Vec<(usize, &StoredLevel)> = levels.into_iter().enumerate().collect();
        numbered.sort_by_key(|(_, level)| level.world_depth.0);
        numbered.chunk_by(|a, b| a.1.world_depth == b.1.world_depth).try_for_each(|group| reader.build_depth(group))
    }
}

/// Reads a level from its external file. Returns `None` if the level is inline, or if its file is unreadable.
fn external_level(
    builder: &mut Builder<'_>,
    path: &Path,
    level: &StoredLevel,
    counted: &mut [usize; 2],
) -> Result<Option<StoredLevel>> {
    let Some(source) = level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none()) else {
        return Ok(None);
    };
    let source = beside(builder.files, path, source);
    let whole = builder.read(&source).map_err(FileFault::from).and_then(|text| parse(&text, counted));
    let placed = whole.map(|whole| StoredLevel { world_x: level.world_x, world_y: level.world_y, ..whole });
    let placed = placed.map_err(|fault| fault.into_fault("file", &source));
    builder.warnings.warn_if_damaged(placed, in_level(path, "", level))
}

impl Reader<'_, '_> {
    /// Builds the levels of one world depth, layer by layer from the back. Each level comes with its index in the map.
    fn build_depth(&mut self, levels: &[(usize, &StoredLevel)]) -> Result<()> {
        let path = self.path;
        self.shared.clear();
        let backdrop = self.builder.add_layer(Layer::new("background")).map_err(|error| Problem::new(path, error))?;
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
            self.builder.level = level.id();
            if let Some(values) = self.layer(level, layer, definition, &in_level(path, &part, level))? {
                self.builder.map.levels[index].int_grids.insert(layer.identifier.clone(), values);
            }
        }
        Ok(())
    }
}
