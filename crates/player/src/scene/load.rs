//! Spawns a scene's data into a hecs world.

use std::{mem, path::Path};

use multiplane_core::{
    Attached, GridCell, Grounded, Group, Parent, ReadTransform, Shot, Stage, Target, Transform, Wraps, Zone, Zones,
    hecs::{Entity, World},
    repeat_content,
};
use multiplane_formats::{
    CameraData, Files, GridData, Placement, Problem, SceneData, Spawner, SpriteData, read_scene_among,
};

use super::{
    CommentSource, Scene,
    control::Controller,
    event::{Replays, ScheduledEvent, ShakesOnLanding},
    motion::{Motion, Named},
    scatter::Scattered,
};

/// Reads a scene file into a world and a stage. An error leaves both unchanged.
///
/// The scene's entities have core's own [`Transform`].
///
/// ```
/// use multiplane_core::{hecs::World, *};
///
/// let text = "version = 1\n[[sprite]]\nname = 'hero'\ncolor = '#fff'\nsize = [8, 8]\nvelocity = [30, 0]";
/// let files = |_: &std::path::Path| Ok(text.as_bytes().to_vec()); // or `Disk`
/// let (mut world, mut stage) = (World::new(), Stage::new([1280, 720]));
/// let mut scene = multiplane_player::load_scene("level.toml", &files, &mut world, &mut stage)?;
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
    // With no axis to repeat on, `repeat_content` only measures the layer's existing content.
    let existing = |stage: &mut Stage, layer| repeat_content::<T>(world, stage, layer, [false; 2]);
    let mut data = read_scene_among(path, files, stage, &existing)?;

    let mut spawner = Spawner::new::<T>(world, data.key_count);
    let map = data.map.take().map(|map| spawner.insert_map(map));
    for grid in &data.grids {
        spawn_grid(grid, &mut spawner);
    }
    for sprite in mem::take(&mut data.sprite_tables) {
        spawn_copies(&sprite, &data.grids, &mut spawner);
    }
    let mut cameras = Vec::new();
    for camera in data.cameras.drain(..) {
        let is_shot = camera.shot.is_some();
        let entity = spawn_camera(camera, &mut spawner);
        if !is_shot {
            cameras.push(entity);
        }
    }
    for display in data.displays.drain(..) {
        spawner.components.add(display.display).add(CommentSource::new(display.file, display.feed));
        spawner.insert(display.key);
    }
    spawn_zones(&mem::take(&mut data.zones), &mut spawner);
    spawn_space(&mut data, &mut spawner);
    let events = data.events.drain(..).map(ScheduledEvent::new).collect();
    Ok(Scene { entities: spawner.finish(), data, cameras, map, events, ..Scene::default() })
}

fn spawn_space(data: &mut SceneData, spawner: &mut Spawner<'_>) {
    for (key, floor) in data.floors.drain(..) {
        spawner.components.add(floor);
        spawner.insert(key);
    }
    for data in data.weather.drain(..) {
        spawner.components.add(data.weather);
        spawner.insert(data.key);
    }
    for data in data.emitters.drain(..) {
        if let Some(sprite) = data.on {
            let parent = Parent::new(spawner.entity(sprite));
            spawner.add_transform(Transform::default());
            spawner.components.add(parent.with_position_only(true));
        }
        spawner.components.add(data.emitter);
        spawner.insert(data.key);
    }
    for data in data.lights.drain(..) {
        if let Some(sprite) = data.on {
            let parent = Parent::new(spawner.entity(sprite));
            spawner.add_transform(Transform::default());
            spawner.components.add(parent);
        }
        spawner.components.add(data.light);
        spawner.insert(data.key);
    }
}

fn spawn_grid(data: &GridData, spawner: &mut Spawner<'_>) {
    let target = Target(spawner.entity(data.target));
    spawner.components.add(data.grid.clone()).add(target);
    let entity = spawner.insert(data.key);
    for (index, cell) in data.grid.cells().enumerate() {
        spawner.add_transform(Transform::at(data.grid.cell_center(cell)));
        spawner.components.add(GridCell::new(entity, cell));
        spawner.insert(data.cell_key(index));
    }
}

/// Each zone has an entity, by which camera events name the zone. The last zone's entity holds the whole set.
fn spawn_zones(zones: &Zones, spawner: &mut Spawner<'_>) {
    let Some(last) = zones.iter().last() else { return };
    let with_entities = |mut zone: Zone| {
        zone.key = spawner.entity(zone.key).into();
        zone.shot = zone.shot.map(|shot| spawner.entity(shot).into());
        zone
    };
    let zones = Zones::new(zones.iter().cloned().map(with_entities));
    spawner.components.add(zones);
    spawner.insert(last.key);
}

fn spawn_copies(sprite: &SpriteData, grids: &[GridData], spawner: &mut Spawner<'_>) {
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
            spawner
                .components
                .add(Motion::new(movement, item.transform.position, item.depth))
                .add(sprite.animation.clone());
        }
        if sprite.wraps {
            spawner.components.add(Wraps);
        }
        if sprite.name.is_some() {
            spawner.components.add(Named).add(Grounded(true));
        }
        if let Some(control) = sprite.control {
            let marker = control.marker.map(|marker| spawner.entity(marker));
            spawner.components.add(Controller::new(control, marker));
        }
        spawner.insert_item(item);
    }
}

/// Spawns a camera or a shot, and replaces the scene keys in its components with entities.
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
    spawner.insert(data.key)
}
