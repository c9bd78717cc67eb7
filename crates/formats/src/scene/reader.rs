//! The state that the readers of a scene's tables share: the data so far, the stage, and the names and keys in use.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use multiplane_core::{Blend, ColorTableId, Filter, Image, Key, LayerId, Stage};

use super::{SceneData, Table, Value};
use crate::{
    Files,
    art::Document,
    images::Images,
    problem::{Result, quoted, unknown},
    texel_budget::TexelBudget,
};

pub(super) const FILTERS: &[(&str, Filter)] =
    &[("nearest", Filter::Nearest), ("linear", Filter::Linear), ("sharp", Filter::Sharp)];
pub(super) const BLENDS: &[(&str, Blend)] =
    &[("normal", Blend::Normal), ("add", Blend::Add), ("multiply", Blend::Multiply), ("screen", Blend::Screen)];
const ENTITY_LIMIT: usize = 2_000_000;

pub(super) struct Reader<'a> {
    pub path: &'a Path,
    pub files: &'a dyn Files,
    /// A copy of the host's stage, which replaces the original only if the whole file can be read.
    pub stage: Stage,
    pub scene: SceneData,
    pub images: Images,
    pub layered: LayeredFiles,
    pub materials_by_name: BTreeMap<String, multiplane_core::MaterialId>,
    pub color_tables: HashMap<PathBuf, ColorTableId>,
    /// The images that cameras draw into, by the cameras' names.
    pub camera_images: BTreeMap<String, Image>,
    /// The `casts_shadow` of each layer that has that key.
    pub casts_shadow: HashMap<LayerId, bool>,
    sprites_by_name: HashMap<String, Key>,
    /// The layers that the scene and its map have added, by their names in the file. On the stage, a layer has a number
    /// appended if another load has taken its name.
    pub layers_by_name: HashMap<String, LayerId>,
}

impl<'a> Reader<'a> {
    pub fn new(path: &'a Path, files: &'a dyn Files, stage: Stage) -> Self {
        Self {
            path,
            files,
            stage,
            scene: SceneData::default(),
            images: Images::default(),
            layered: LayeredFiles::default(),
            materials_by_name: BTreeMap::new(),
            color_tables: HashMap::new(),
            camera_images: BTreeMap::new(),
            casts_shadow: HashMap::new(),
            sprites_by_name: HashMap::new(),
            layers_by_name: HashMap::new(),
        }
    }

    pub fn next_key(&self) -> Key {
        Key(self.scene.key_count as u64)
    }

    /// Allocates `count` consecutive keys, and returns the first key.
    pub fn take_keys(&mut self, count: usize) -> Key {
        let first = self.next_key();
        self.scene.key_count += count;
        first
    }

    /// Allocates keys as [`take_keys`](Self::take_keys) does, and records that they come from a table of this name.
    pub fn take_keys_for(&mut self, table: &'static str, count: usize) -> Key {
        let first = self.scene.key_count;
        self.scene.table_keys.push((table, first..first + count));
        self.take_keys(count)
    }

    /// Returns an error if `count` more keys would take the scene past its limit.
    pub fn check_key_limit(&self, table: &Table<'_>, count: usize) -> Result<()> {
        if self.scene.key_count.saturating_add(count) > ENTITY_LIMIT {
            return Err(table.problem(format!("a scene can have at most {ENTITY_LIMIT} sprites")));
        }
        Ok(())
    }

    pub fn name_sprite(&mut self, name: Value<'_>, key: Key) -> Result<()> {
        let text = name.text()?;
        if self.sprites_by_name.insert(text.into(), key).is_some() {
            return Err(name.problem(format!("there is a sprite named {} already", quoted(text))));
        }
        self.scene.names.push((text.into(), key));
        Ok(())
    }

    /// Returns the key of the scene's sprite with this name, or else the key of the map object with this name.
    pub fn sprite_named(&self, name: Value<'_>) -> Result<Key> {
        let text = name.text()?;
        if let Some(&key) = self.sprites_by_name.get(text) {
            return Ok(key);
        }
        if let Some(map) = &self.scene.map
            && let Some((item, _)) = map.objects().find(|(_, object)| object.name == text)
        {
            return Ok(item.key);
        }
        Err(name.problem(unknown("sprite", text, self.scene.names.iter().map(|(name, _)| name.as_str()))))
    }

    /// The layer of the sprite or map object with this key.
    pub fn layer_of(&self, key: Key) -> Option<LayerId> {
        if let Some(item) = self.scene.map.as_ref().and_then(|map| map.items.get(key.0 as usize)) {
            return item.object.as_ref().map(|object| object.layer);
        }
        self.scene.sprite_tables.iter().rfind(|table| table.first_key <= key).map(|table| table.sprite.layer)
    }

    pub fn layer_named(&self, name: Value<'_>) -> Result<LayerId> {
        let text = name.text()?;
        let known = self.stage.layers.iter().map(|(_, layer)| layer.name());
        self.find_layer(text).ok_or_else(|| name.problem(unknown("layer", text, known)))
    }

    pub fn find_layer(&self, name: &str) -> Option<LayerId> {
        self.layers_by_name.get(name).copied().or_else(|| self.stage.layers.find(name).ok())
    }
}

/// A cache of the layered art files that one scene uses, so that each file is read once.
#[derive(Default)]
pub(super) struct LayeredFiles {
    pub documents: HashMap<PathBuf, Document>,
    /// The loaded images by file and layer name, each with the anchor at the centre of the file's canvas.
    pub images: HashMap<(PathBuf, Option<String>), (Image, [f32; 2])>,
    pub decoded: TexelBudget,
    pub composed: TexelBudget,
}
