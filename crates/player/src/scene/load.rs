//! Spawns a scene.

use std::path::Path;

use multiplane_core::{
    Attached, CameraEvent, GridCell, Grounded, Group, Key, ReadTransform, Shot, Stage, Target, Transform, Wraps, Zones,
    hecs::{Entity, World},
    repeat_content,
};

use super::{
    Map, map,
    playback::{CommentSource, Controller, Motion, Named, Replays, Scattered, ScheduledEvent, ShakesOnLanding},
    spawner::Spawner,
};
use crate::{
    CameraData, CommentIntake, Files, GridData, Problem,
    additions::Additions,
    scene::{isometric::WalkableGrid, placement::Placement, read_among, sprite::SpriteDefinition},
};

/// Reads a scene file into a world and a stage. After an error, both are as they were.
///
/// Its entities have core's own [`Transform`].
///
/// ```
/// use multiplane_core::{hecs::World, *};
///
/// let text = "version = 1\n[[sprite]]\nname = 'hero'\ncolor = '#fff'\nsize = [8, 8]\nvelocity = [30, 0]";
/// let files = |_: &std::path::Path| Ok(text.as_bytes().to_vec()); // or `Disk`
/// let (mut world, mut stage) = (World::new(), Stage::new([1280, 720]));
/// let mut scene = multiplane_formats::load_scene("level.toml", &files, &mut world, &mut stage)?;
///
/// scene.advance(&mut world, &mut stage, 2.0);
/// assert_eq!(world.get::<&Transform>(scene.find("hero").unwrap()).unwrap().position, [60.0, 0.0]);
/// # Ok::<(), multiplane_formats::Problem>(())
/// ```
pub fn load_scene(
    path: impl AsRef<Path>,
    files: &dyn Files,
    world: &mut World,
    stage: &mut Stage,
) -> Result<Scene, Problem> {
    load_scene_as::<Transform>(path, files, world, stage)
}

/// As [`load_scene`], with your own transform `T` in place of core's.
///
/// Run the systems yourself, with `T`. [`Scene::advance`] plays only a scene that has core's transform.
pub fn load_scene_as<T: ReadTransform + From<Transform>>(
    path: impl AsRef<Path>,
    files: &dyn Files,
    world: &mut World,
    stage: &mut Stage,
) -> Result<Scene, Problem> {
    // With no axis named, `repeat_content` only measures.
    let existing = |stage: &mut Stage, layer| repeat_content::<T>(world, stage, layer, [false; 2]);
    let data = read_among(path.as_ref(), files, stage, &existing)?;

    // This is the order in which the reader gave out keys.
    let mut spawner = Spawner::new::<T>(world, data.key_count);
    let map = data.map.map(|map| map::spawn(map, &mut spawner));
    for grid in &data.grids {
        spawn_grid(grid, &mut spawner);
    }
    for sprite in &data.sprites {
        spawn_copies(sprite, &data.grids, &mut spawner);
    }
    let mut cameras = Vec::new();
    for camera in data.cameras {
        let is_shot = camera.shot.is_some();
        let entity = spawn_camera(camera, &mut spawner);
        if !is_shot {
            cameras.push(entity);
        }
    }
    for display in data.displays {
        spawner.components.add(display.display).add(CommentSource::new(display.file, display.feed));
        spawner.spawn();
    }

    // A zone is an entity so that it has a key. The last holds the set.
    for _ in &data.zone_names {
        spawner.spawn();
    }
    if data.zones.iter().len() > 0 {
        let zones = data.zones.iter().cloned().map(|mut zone| {
            (zone.key, zone.shot) =
                (spawner.entity(zone.key).into(), zone.shot.map(|shot| spawner.entity(shot).into()));
            zone
        });
        let (zones, holder) = (Zones::new(zones), data.zones.iter().last().map_or(Key(0), |zone| zone.key));
        spawner.insert(holder, zones);
    }

    // Grids and controls can refer to what is spawned after them.
    for grid in &data.grids {
        spawner.insert(grid.key, Target(spawner.entity(grid.target)));
    }
    for sprite in &data.sprites {
        let Some(control) = sprite.control else { continue };
        let marker = control.marker.map(|marker| spawner.entity(marker));
        for key in sprite.keys() {
            spawner.insert(key, Controller::new(control, marker));
        }
    }
    Ok(Scene {
        caption: data.caption,
        comment_intake: CommentIntake::default(),
        camera_events: Vec::new(),
        zone_names: data.zone_names.into_iter().flatten().map(|(name, key)| (name, spawner.entity(key))).collect(),
        cameras,
        names: data.names.into_iter().map(|(name, key)| (name, spawner.entity(key))).collect(),
        warnings: data.warnings,
        map,
        walkable: data.walkable,
        events: data.events.into_iter().map(ScheduledEvent::new).collect(),
        entities: spawner.finish(),
        additions: data.additions,
    })
}

fn spawn_grid(GridData { grid, .. }: &GridData, spawner: &mut Spawner<'_>) {
    spawner.components.add(grid.clone());
    let entity = spawner.spawn();
    for cell in grid.cells() {
        spawner.add_transform(Transform::at(grid.cell_center(cell)));
        spawner.components.add(GridCell::new(entity, cell));
        spawner.spawn();
    }
}

fn spawn_copies(sprite: &SpriteDefinition, grids: &[GridData], spawner: &mut Spawner<'_>) {
    let per_cell = sprite.placement.count();
    for (index, item) in sprite.copies(grids).enumerate() {
        if let Some(grid) = sprite.grid {
            let cell = spawner.entity(grids[grid].cell_key(index / per_cell));
            spawner.components.add(Attached(cell));
            if let Placement::Scatter(scatter) = &sprite.placement {
                spawner.components.add(Scattered { scatter: scatter.clone(), number: (index % per_cell) as u32 });
            }
        }
        if let Some(movement) = &sprite.movement {
            spawner.components.add(Motion::new(movement, item.transform.position)).add(sprite.look.clone());
        }
        if sprite.wraps {
            spawner.components.add(Wraps);
        }
        if sprite.is_named {
            spawner.components.add(Named).add(Grounded(true));
        }
        spawner.add_item(item);
        spawner.spawn();
    }
}

/// The scene's keys in its target, group and shot become entities.
fn spawn_camera(mut data: CameraData, spawner: &mut Spawner<'_>) -> Entity {
    if let Some(group) = &mut data.behaviors.group {
        *group = Group::new(group.zoom_range)
            .with_zoom_half_life(group.zoom_half_life)
            .with_margin(group.margin)
            .with_fade_time(group.fade_time);
        for member in &data.members {
            group.join(spawner.entity(member.sprite), member.weight, member.radius);
        }
    }
    let target = data.target.map(|target| Target(spawner.entity(target)));
    let shot =
        data.shot.map(|shot| Shot::new(spawner.entity(shot.director), shot.priority).with_blend_time(shot.blend_time));
    spawner.components.add(data.camera);
    data.behaviors.add_to(&mut spawner.components);
    spawner.add_optional(target);
    spawner.add_optional(shot);
    for rule in data.director.iter_mut().flat_map(|director| &mut director.blends) {
        [rule.from, rule.to] = [rule.from, rule.to].map(|shot| shot.map(|shot| spawner.entity(shot).into()));
    }
    spawner.add_optional(data.director);
    data.split.iter_mut().for_each(|split| split.other = spawner.entity(split.other).into());
    spawner.add_optional(data.split);
    spawner.add_optional(data.sequence);
    spawner.add_optional(data.sequence_period.map(Replays));
    spawner.add_optional(data.landing_trauma.map(ShakesOnLanding::new));
    spawner.spawn()
}

/// What a scene file spawned, and the simple motion that it describes.
#[derive(Debug, Default)]
pub struct Scene {
    /// What [`deliver_comments`](Self::deliver_comments) leaves out, and how it shifts and names the rest.
    pub comment_intake: CommentIntake,
    /// Indexed by key.
    pub(super) entities: Vec<Entity>,
    caption: Option<String>,
    pub(super) camera_events: Vec<(Entity, CameraEvent)>,
    zone_names: Vec<(String, Entity)>,
    cameras: Vec<Entity>,
    names: Vec<(String, Entity)>,
    warnings: Vec<Problem>,
    map: Option<Map>,
    pub(super) walkable: Option<WalkableGrid>,
    pub(super) events: Vec<ScheduledEvent>,
    additions: Additions,
}

impl Scene {
    /// Despawns its entities, and takes its layers and images off the stage, with those of its map.
    ///
    /// The settings that it gave the stage and the standard layers stay, since what remains may rely on them.
    pub fn unload(self, world: &mut World, stage: &mut Stage) {
        map::despawn(&self.entities, world);
        self.additions.remove_from(stage);
    }

    /// All its entities.
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// A line that says what it shows.
    pub fn caption(&self) -> Option<&str> {
        self.caption.as_deref()
    }

    /// Its cameras, in the file's order. There is at least one.
    pub fn cameras(&self) -> &[Entity] {
        &self.cameras
    }

    /// Its named sprites, in the file's order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = (&str, Entity)> {
        self.names.iter().map(|(name, entity)| (name.as_str(), *entity))
    }

    /// The sprite with this name.
    pub fn find(&self, name: &str) -> Option<Entity> {
        self.names().find(|&(other, _)| other == name).map(|(_, entity)| entity)
    }

    /// The `[[zone]]` with this name. Events have this entity as the zone's key, or for a map's zone, its object.
    pub fn find_zone(&self, name: &str) -> Option<Entity> {
        self.zone_names.iter().find(|(other, _)| other == name).map(|&(_, entity)| entity)
    }

    /// The map that it includes.
    pub fn map(&self) -> Option<&Map> {
        self.map.as_ref()
    }

    /// What was odd in the files, but did not stop them loading.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}
