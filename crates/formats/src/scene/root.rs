//! Reads the top level of a scene file: the version, the settings and the map, and then each kind of table in order.

use multiplane_core::{Rect, Scaling, WorldWrap};

use super::{
    Reader, SceneEvent, Table, Value, WalkableGrid, camera, comments, event, floor, grid, layer, light, look, material,
    particles, reader::FILTERS, sprite, syntax, value::Source, zone,
};
use crate::{
    encoding,
    files::{beside, unreadable},
    map::{MapOptions, read_draft},
    problem::{Problem, Result},
};

const VERSION: i64 = 1;
const KEYS: &[&str] = &[
    "version", "background", "filter", "world", "isometric", "camera", "layer", "grid", "sprite", "comments", "event",
    "shake_strength", "map", "material", "caption", "zone", "motion", "floor", "weather", "emitter", "light", "day",
];
const TEXT_LIMIT: usize = 32 << 20;

impl Reader<'_> {
    pub fn read(&mut self, existing: layer::ExistingContent<'_>) -> Result<()> {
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
        let layers = root.tables("layer", &[layer::KEYS, floor::WATER_KEYS].concat())?;
        for table in &layers {
            layer::add(self, table)?;
        }
        let grids = root.tables("grid", grid::KEYS)?;
        for table in &grids {
            grid::add(self, table)?;
        }
        let cameras = camera::tables(self, &root)?;
        let sprites = root.tables("sprite", sprite::KEYS)?;
        for table in &sprites {
            sprite::add(self, table)?;
        }
        camera::add_all(self, &cameras)?;
        if root.value("background").is_none() {
            self.show_map_background();
        }
        for table in &root.tables("comments", comments::KEYS)? {
            comments::add(self, table)?;
        }
        zone::add_all(self, &root.tables("zone", &[zone::KEYS, look::KEYS].concat())?)?;
        floor::add_all(self, &root)?;
        particles::add_all(self, &root)?;
        light::add_all(self, &root)?;
        if let Some(day) = root.get("day", |day| look::day(self, day))? {
            self.stage.day = Some(day);
        }
        for table in &root.tables("event", event::KEYS)? {
            let events = SceneEvent::read(table, self)?;
            self.scene.events.extend(events);
        }

        // These keys are read last, since they can refer to a layer, sprite or camera anywhere in the file.
        for table in &layers {
            layer::fit_to_content(self, table, existing)?;
            layer::add_mask(self, table)?;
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
        let mut options = MapOptions::default();
        let mut file = value;
        if value.is_table() {
            let table = value.table(&["file", "add_parallax_origin"])?;
            options.add_parallax_origin = table.get("add_parallax_origin", Value::flag)?;
            file = table.need("file", Ok)?;
        }
        let path = beside(self.files, self.path, file.text()?);
        let draft = read_draft(&path, self.files, options, self.stage.y_up).map_err(|problem| file.problem(problem))?;
        let names = draft.layer_names();
        // No sprite has been read yet, so the map's image cache can replace the reader's empty cache.
        let (mut map, images) = draft.install(&mut self.stage).map_err(|problem| file.problem(problem))?;
        self.images = images;
        self.layers_by_name.extend(names.into_iter().zip(map.layers.iter().copied()));
        self.scene.warnings.append(&mut map.warnings);
        self.take_keys(map.items.len());
        self.scene.map = Some(map);
        Ok(())
    }

    /// Uses the map's background colour as the scene's background. The stage's background also fills the letterbox
    /// around a pixel-art camera, so such a camera gets the colour as its own background instead.
    fn show_map_background(&mut self) {
        let Some(color) = self.scene.map.as_ref().and_then(|map| map.background) else { return };
        let mut covered: Vec<Rect> = Vec::new();
        for data in self.scene.cameras.iter_mut().filter(|data| data.shot.is_none() && data.camera.target.is_none()) {
            let camera = &mut data.camera;
            // A camera that overlaps an earlier camera gets no background, which would hide the earlier camera's
            // picture.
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
}

/// Checks the file's `version`. This check comes before the check of keys, so that a newer file's keys are not reported
/// as misspelt.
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
