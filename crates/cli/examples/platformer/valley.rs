//! Streams the rooms, reloads a room when its file is saved, and gives the rooms' objects their sprites.

use std::path::Path;

use anyhow::Result;
use multiplane::{
    app::{FileWatcher, read_asset},
    formats::*,
    hecs::World,
    text::{Label, TextStyle},
    *,
};

use super::checkpoint::Checkpoint;

pub struct Valley {
    pub rooms: Streamer<Map>,
    /// The position of the map object of class `start`. Zero until that object's room has been loaded.
    pub start: [f64; 2],
    watcher: FileWatcher,
}

impl Valley {
    pub fn open(folder: &Path, world: &mut World, stage: &mut Stage) -> Result<Self> {
        load_map(folder.join("sky.tmx"), &read_asset, MapOptions::default(), world, stage)?;
        let options = MapOptions::default().with_shadows(true);
        let levels = LevelSet::open(folder.join("valley.world"), &read_asset, options, stage)?;
        Ok(Self {
            watcher: FileWatcher::new([levels.file()]),
            start: [0.0; 2],
            rooms: Streamer::new(levels, read_asset),
        })
    }

    pub fn update(&mut self, world: &mut World, stage: &mut Stage, art: &Sheet, progress: &Checkpoint) -> Result<()> {
        let mut events = Vec::new();
        if self.watcher.changed() {
            events = self.rooms.reload::<Transform>(world, stage)?;
        }
        events.extend(self.rooms.update::<Transform>(world, stage));
        if !events.is_empty() {
            self.watcher.switch_to(self.rooms.files());
        }
        for event in events {
            match event {
                LevelEvent::Loaded(room) => self.furnish(room, world, stage, art, progress)?,
                LevelEvent::Failed(_, problem) => log::warn!(target: "multiplane", "{problem}"),
                _ => {}
            }
        }
        Ok(())
    }

    fn furnish(
        &mut self,
        room: usize,
        world: &mut World,
        stage: &mut Stage,
        art: &Sheet,
        progress: &Checkpoint,
    ) -> Result<()> {
        let Some(map) = self.rooms.map(room) else { return Ok(()) };
        map.warnings.iter().for_each(|warning| log::warn!(target: "multiplane", "{warning}"));
        for layer in map.editor_layers.iter().rev() {
            if layer.properties.get("foreground") == Some(&Property::Bool(true)) {
                stage.layers.move_in_front_of(LayerId::ACTOR, layer.layer)?;
            }
        }
        let objects: Vec<_> = map.objects(world).map(|(entity, object)| (entity, MapObject::clone(&object))).collect();
        for (entity, object) in objects {
            if let (ObjectShape::Text(text), Some(style)) = (&object.shape, &object.text_style) {
                let label = Label::new(text).with_style(TextStyle::new(style.size).with_color(style.color));
                let sprite = Sprite::solid(Color::WHITE, [0.0; 2]).with_layer(object.layer).with_z(style.z);
                map.entities.push(world.spawn((Transform::at(object.bounds().center()), sprite, label)));
            }
            let is_done = progress.done.contains(&(object.level.clone(), object.id.clone()));
            let (clip, anchor) = match &*object.class {
                "spark" if !is_done => ("spark".into(), [0.5; 2]),
                "beetle" => ("beetle".into(), [0.5, 1.0]),
                fire @ ("shrine" | "beacon") => {
                    (format!("{fire}_{}", if is_done { "lit" } else { "dark" }), [0.5, 1.0])
                }
                "start" => {
                    self.start = object.bounds().center();
                    continue;
                }
                _ => continue,
            };
            let sprite = art.sprite(&clip)?.with_anchor(anchor).with_layer(object.layer);
            let sprite = if clip == "spark" { sprite.with_blend(Blend::Unlit) } else { sprite };
            world.insert(entity, (sprite, art.clip(&clip)?.clone()))?;
        }
        Ok(())
    }
}
