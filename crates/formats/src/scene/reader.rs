//! The top level of a scene file, and the state that its parts share while it loads.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

use multiplane_core::{Filter, Key, LayerId, Rect, Scaling, Stage, WorldWrap};

use super::{
    ExistingContent, SceneData, camera, comments,
    event::{self, Event},
    grid,
    isometric::WalkableGrid,
    layer,
    layered::LayeredFiles,
    material, sprite, syntax,
    value::{Source, Table, Value},
    zone,
};
use crate::{
    Files, Problem, encoding,
    files::{beside, unreadable},
    images::Images,
    map::{MapOptions, read_draft},
    problem::{Result, quoted, unknown},
};

const VERSION: i64 = 1;
const KEYS: &[&str] = &[
    "version", "background", "filter", "world", "isometric", "camera", "layer", "grid", "sprite", "comments", "event",
    "shake_strength", "map", "material", "caption", "zone", "motion",
];
pub(super) const FILTERS: &[(&str, Filter)] =
    &[("nearest", Filter::Nearest), ("linear", Filter::Linear), ("sharp", Filter::Sharp)];
const TEXT_LIMIT: usize = 32 << 20;
const ENTITY_LIMIT: usize = 2_000_000;

pub(super) struct Reader<'a> {
    pub path: &'a Path,
    pub files: &'a dyn Files,
    /// A copy of the host's, which takes its place only if the whole file can be read.
    pub stage: Stage,
    pub scene: SceneData,
    pub images: Images,
    pub layered: LayeredFiles,
    pub materials_by_name: BTreeMap<String, multiplane_core::MaterialId>,
    sprites_by_name: HashMap<String, Key>,
    /// The layers that it and its map have added. The stage numbers a name that another load has taken, and the file
    /// must still find its own.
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
            sprites_by_name: HashMap::new(),
            layers_by_name: HashMap::new(),
        }
    }

    pub fn read(&mut self, existing: ExistingContent<'_>) -> Result<()> {
        let bytes = self.files.read(self.path).map_err(|error| Problem::new(self.path, unreadable(&error)))?;
        if bytes.len() > TEXT_LIMIT {
            return Err(Problem::new(self.path, format!("a scene file can be at most {} MiB", TEXT_LIMIT >> 20)));
        }
        let text = encoding::decode(self.path, &bytes, &mut self.scene.warnings);
        let source = Source { path: self.path, text: &text };
        let document = syntax::parse(source)?;
        check_version(source.root(&document))?;
        let root = source.root(&document).table(KEYS)?;

        self.settings(&root)?;
        root.get("map", |value| self.map(value))?;
        for table in &root.tables("material", material::KEYS)? {
            material::add(self, table)?;
        }
        let layers = root.tables("layer", layer::KEYS)?;
        for table in &layers {
            layer::add(self, table)?;
        }
        let grids = root.tables("grid", grid::KEYS)?;
        for table in &grids {
            grid::add(self, table)?;
        }
        let sprites = root.tables("sprite", sprite::KEYS)?;
        for table in &sprites {
            sprite::add(self, table)?;
        }
        camera::add_all(self, &root)?;
        if root.value("background").is_none() {
            self.show_map_background();
        }
        for table in &root.tables("comments", comments::KEYS)? {
            comments::add(self, table)?;
        }
        zone::add_all(self, &root.tables("zone", zone::KEYS)?)?;
        for table in &root.tables("event", event::KEYS)? {
            let events = Event::read(table, self)?;
            self.scene.events.extend(events);
        }

        // These need all the sprites and cameras, wherever in the file those are.
        for table in &layers {
            layer::fit_repeat(self, table, existing)?;
        }
        for (index, table) in sprites.iter().enumerate() {
            sprite::add_control(self, table, index)?;
        }
        for (index, table) in grids.iter().enumerate() {
            let target = table.get("follow", |name| self.sprite_named(name))?;
            self.scene.grids[index].target = target.unwrap_or(self.scene.cameras[0].key);
        }
        Ok(())
    }

    fn settings(&mut self, root: &Table<'_>) -> Result<()> {
        self.scene.caption = root.get("caption", Value::text)?.map(String::from);
        root.set("background", &mut self.stage.background, Value::color)?;
        root.set("shake_strength", &mut self.stage.shake_strength, |strength| strength.within(0.0..=10.0))?;
        root.set("motion", &mut self.stage.motion, Value::fraction)?;
        root.set("filter", &mut self.stage.filter, |filter| filter.choice(FILTERS))?;
        if let Some(world) = root.get("world", |world| world.table(&["wrap", "y_up"]))? {
            world.set("wrap", &mut self.stage.wrap, |wrap| wrap.pair(Value::period).map(WorldWrap::new))?;
            world.set("y_up", &mut self.stage.y_up, Value::flag)?;
        }
        self.scene.walkable = root.get("isometric", |table| WalkableGrid::read(table, self.stage.y_up))?;
        Ok(())
    }

    fn map(&mut self, value: Value<'_>) -> Result<()> {
        let (mut options, mut file) = (MapOptions::default(), value);
        if value.is_table() {
            let table = value.table(&["file", "add_parallax_origin"])?;
            options.add_parallax_origin = table.get("add_parallax_origin", Value::flag)?;
            file = table.need("file", Ok)?;
        }
        let path = beside(self.files, self.path, file.text()?);
        let draft = read_draft(&path, self.files, options, self.stage.y_up).map_err(|problem| file.problem(problem))?;
        let names = draft.layer_names();
        // No sprite has been read yet, so the map's images are the first.
        let mut map;
        (map, self.images) = draft.install(&mut self.stage).map_err(|problem| file.problem(problem))?;
        self.layers_by_name.extend(names.into_iter().zip(map.layers.iter().copied()));
        self.scene.warnings.append(&mut map.warnings);
        self.take_keys(map.items.len());
        self.scene.map = Some(map);
        Ok(())
    }

    /// Puts the map's colour behind the scene. The stage's background also fills the bars round pixel art, so such a
    /// camera gets the colour as its own background instead.
    fn show_map_background(&mut self) {
        let Some(color) = self.scene.map.as_ref().and_then(|map| map.background) else { return };
        let mut covered: Vec<Rect> = Vec::new();
        for data in self.scene.cameras.iter_mut().filter(|data| data.shot.is_none()) {
            let camera = &mut data.camera;
            // A camera that is drawn over another must not hide it.
            if !covered.iter().any(|viewport| viewport.overlaps(&camera.viewport)) {
                if matches!(camera.scaling, Scaling::Integer(_)) {
                    camera.background.get_or_insert(color);
                } else {
                    self.stage.background = color;
                }
            }
            covered.push(camera.viewport);
        }
    }

    pub fn next_key(&self) -> Key {
        Key(self.scene.key_count as u64)
    }

    /// Gives out `count` keys in a row, and returns the first.
    pub fn take_keys(&mut self, count: usize) -> Key {
        let first = self.next_key();
        self.scene.key_count += count;
        first
    }

    /// An error if `count` more things would take the scene past its limit.
    pub fn check_room(&self, table: &Table<'_>, count: usize) -> Result<()> {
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

    /// The scene's sprite with this name, or else the map's object.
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

    pub fn layer_named(&self, name: Value<'_>) -> Result<LayerId> {
        let (text, known) = (name.text()?, self.stage.layers.iter().map(|(_, layer)| layer.name()));
        self.find_layer(text).ok_or_else(|| name.problem(unknown("layer", text, known)))
    }

    pub fn find_layer(&self, name: &str) -> Option<LayerId> {
        self.layers_by_name.get(name).copied().or_else(|| self.stage.layers.find(name).ok())
    }
}

/// This comes before the check for unknown keys, so that a newer file is called newer and not misspelt.
fn check_version(root: Value<'_>) -> Result<()> {
    let Some(version) = root.any_table()?.value("version") else {
        root.table(KEYS)?;
        return Err(root.problem(format!("a scene file starts with the line: version = {VERSION}")));
    };
    match version.whole(1..=u32::MAX.into()).map_err(|_| version.must_be(VERSION))? {
        VERSION => Ok(()),
        newer => {
            Err(version.problem(format!("version {newer} needs a newer Multiplane; this one reads version {VERSION}")))
        }
    }
}
