//! The top level of a scene file, and the state that its parts share while it loads.

use std::{collections::HashMap, path::Path};

use multiplane_core::{
    Camera, Filter, Grid, GridCell, Grounded, LayerId, Rect, Scaling, Stage, Target, Transform, WorldWrap,
    hecs::{Entity, World},
};

use super::{
    Scene, camera, comments,
    event::{self, Event},
    layer,
    motion::Named,
    sprite,
    town::Town,
    value::{Source, Table, Value},
};
use crate::{
    Files, Problem, encoding,
    files::{beside, unreadable},
    images::Images,
    map::{Builder, MapOptions},
    problem::{Result, quoted, unknown},
    spawner::Spawner,
};

const VERSION: i64 = 1;
const KEYS: &[&str] = &[
    "version", "background", "filter", "world", "isometric", "camera", "layer", "grid", "sprite", "comments", "event",
    "shake_strength", "map",
];
pub(super) const FILTERS: &[(&str, Filter)] = &[("nearest", Filter::Nearest), ("linear", Filter::Linear)];
const TEXT_LIMIT: usize = 32 << 20;
const ENTITY_LIMIT: usize = 2_000_000;

pub(super) struct Loader<'a> {
    pub path: &'a Path,
    pub files: &'a dyn Files,
    pub spawner: Spawner<'a>,
    pub stage: Stage,
    pub scene: Scene,
    pub images: Images,
    sprites_by_name: HashMap<String, Entity>,
    pub cameras_by_name: Vec<(String, Entity)>,
    /// Each grid's name, with its cells' entities.
    pub grids: Vec<(String, Vec<Entity>)>,
}

impl<'a> Loader<'a> {
    pub fn new(path: &'a Path, files: &'a dyn Files, world: &'a mut World, stage: Stage) -> Self {
        let (scene, images, sprites_by_name, cameras_by_name, grids) = Default::default();
        Self {
            path,
            files,
            spawner: Spawner::new(world),
            stage,
            scene,
            images,
            sprites_by_name,
            cameras_by_name,
            grids,
        }
    }

    pub fn load(&mut self) -> Result<()> {
        let bytes = self.files.read(self.path).map_err(|error| Problem::new(self.path, unreadable(&error)))?;
        if bytes.len() > TEXT_LIMIT {
            return Err(Problem::new(self.path, format!("a scene file can be at most {} MiB", TEXT_LIMIT >> 20)));
        }
        let text = encoding::decode(self.path, &bytes, &mut self.scene.warnings);
        let source = Source { path: self.path, text: &text };
        let document = source.parse()?;
        check_version(source.root(&document))?;
        let root = source.root(&document).table(KEYS)?;

        self.settings(&root)?;
        root.get("map", |value| self.map(value))?;
        let layers = root.tables("layer", layer::KEYS)?;
        layers.iter().try_for_each(|table| layer::add(self, table))?;
        let grids = root.tables("grid", &["name", "size", "cell", "center", "margin", "follow"])?;
        let grid_entities = grids.iter().map(|table| self.grid(table)).collect::<Result<Vec<_>>>()?;
        let sprites = root.tables("sprite", sprite::KEYS)?;
        let sprite_entities = sprites.iter().map(|table| sprite::add(self, table)).collect::<Result<Vec<_>>>()?;
        camera::add_all(self, &root)?;
        if root.value("background").is_none() {
            self.show_map_background();
        }
        root.tables("comments", comments::KEYS)?.iter().try_for_each(|table| comments::add(self, table))?;

        self.scene.events =
            root.tables("event", event::KEYS)?.iter().map(|table| Event::read(table, self)).collect::<Result<_>>()?;

        // What follows may name things that come later in the file.
        layers.iter().try_for_each(|table| layer::measure(self, table))?;
        sprites.iter().zip(sprite_entities).try_for_each(|(table, entities)| sprite::link(self, table, &entities))?;
        for (table, grid) in grids.iter().zip(grid_entities) {
            let target = table.get("follow", |name| self.sprite_named(name))?;
            self.spawner.insert(grid, (Target(target.unwrap_or(self.scene.cameras[0])),));
        }
        Ok(())
    }

    fn settings(&mut self, root: &Table<'_>) -> Result<()> {
        root.set("background", &mut self.stage.background, Value::color)?;
        root.set("shake_strength", &mut self.stage.shake_strength, |strength| strength.within(0.0..=10.0))?;
        root.set("filter", &mut self.stage.filter, |filter| filter.choice(FILTERS))?;
        if let Some(world) = root.get("world", |world| world.table(&["wrap", "y_up"]))? {
            world.set("wrap", &mut self.stage.wrap, |wrap| wrap.pair(Value::period).map(WorldWrap::new))?;
            world.set("y_up", &mut self.stage.y_up, Value::flag)?;
        }
        self.scene.town = root.get("isometric", |table| Town::read(table, self.stage.y_up))?;
        Ok(())
    }

    /// The names of the scene's sprites beat those of the map's objects.
    fn map(&mut self, value: Value<'_>) -> Result<()> {
        let (mut options, mut file) = (MapOptions::default(), value);
        if value.is_table() {
            let table = value.table(&["file", "add_parallax_origin"])?;
            table.set("add_parallax_origin", &mut options.add_parallax_origin, Value::flag)?;
            file = table.need("file", Ok)?;
        }
        let builder = Builder::new(self.files, &mut self.spawner, &mut self.stage, &mut self.images);
        let mut map = builder
            .load(&beside(self.files, self.path, file.text()?), options)
            .map_err(|problem| file.problem(problem))?;
        self.scene.warnings.append(&mut map.warnings);
        self.scene.map = Some(map);
        Ok(())
    }

    /// The stage's background is also the colour of the bars round pixel art, so there the map's goes to the cameras.
    fn show_map_background(&mut self) {
        let Some(color) = self.scene.map.as_ref().and_then(|map| map.background) else { return };
        let mut covered: Vec<Rect> = Vec::new();
        for &entity in &self.scene.cameras {
            let Ok(mut camera) = self.spawner.world.get::<&mut Camera>(entity) else { continue };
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

    fn grid(&mut self, table: &Table<'_>) -> Result<Entity> {
        let name = table.need("name", Value::text)?;
        if self.grids.iter().any(|(other, _)| other == name) {
            return Err(table.problem(format!("there is a grid named {} already", quoted(name))));
        }
        let size = table.get("size", |size| size.pair(|side| side.count(1..=256)))?.unwrap_or([3, 3]);
        let grid = Grid::new(size.map(|side| side as u16), table.need("cell", Value::size)?)
            .with_center(table.get("center", Value::point)?.unwrap_or_default())
            .with_margin(table.get("margin", Value::amount)?.unwrap_or_default());
        self.make_room(table, 1 + size[0] as usize * size[1] as usize)?;
        let entity = self.spawner.spawn((grid.clone(),));
        let cell = |cell| (Transform::at(grid.cell_center(cell)), GridCell::new(entity, cell));
        let cells = grid.cells().map(|at| self.spawner.spawn(cell(at))).collect();
        self.grids.push((name.into(), cells));
        Ok(entity)
    }

    pub fn make_room(&self, table: &Table<'_>, count: usize) -> Result<()> {
        let fits = self.spawner.count().saturating_add(count) <= ENTITY_LIMIT;
        fits.then_some(()).ok_or_else(|| table.problem(format!("a scene can have at most {ENTITY_LIMIT} sprites")))
    }

    pub fn name_sprite(&mut self, name: Value<'_>, entity: Entity) -> Result<()> {
        let text = name.text()?;
        if self.sprites_by_name.insert(text.into(), entity).is_some() {
            return Err(name.problem(format!("there is a sprite named {} already", quoted(text))));
        }
        self.scene.names.push((text.into(), entity));
        self.spawner.insert(entity, (Named, Grounded(true)));
        Ok(())
    }

    pub fn sprite_named(&self, name: Value<'_>) -> Result<Entity> {
        let (text, known) = (name.text()?, self.scene.names().map(|(name, _)| name));
        let object = || {
            self.scene
                .map
                .as_ref()?
                .objects(self.spawner.world)
                .find(|(_, object)| object.name == text)
                .map(|(entity, _)| entity)
        };
        self.sprites_by_name
            .get(text)
            .copied()
            .or_else(object)
            .ok_or_else(|| name.problem(unknown("sprite", text, known)))
    }

    pub fn layer_named(&self, name: Value<'_>) -> Result<LayerId> {
        let (text, known) = (name.text()?, self.stage.layers.iter().map(|(_, layer)| layer.name()));
        self.stage.layers.find(text).map_err(|_| name.problem(unknown("layer", text, known)))
    }
}

/// It comes before the check for unknown keys, which a newer format would be full of.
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
