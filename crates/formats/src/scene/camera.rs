//! `[camera]`, or several as `[[camera]]`, and their `[[camera.shot]]`s.

use multiplane_core::{Camera, Director, Scaling, Shot, Target, hecs::Entity, presets};

use super::{
    behaviours,
    loader::Loader,
    value::{Table, Value},
};
use crate::problem::{Result, quoted};

const SCREEN_KEYS: &[&str] =
    &["pixels_per_unit", "fixed_height", "fixed_width", "fit", "pixel_art", "viewport", "background", "hide", "shot"];
const POSE_KEYS: &[&str] = &["name", "preset", "follow", "position", "zoom", "rotation"];
const CAMERA_LIMIT: usize = 64;

pub(super) fn add_all(loader: &mut Loader<'_>, root: &Table<'_>) -> Result<()> {
    let tables = at_most(root.tables("camera", &[SCREEN_KEYS, POSE_KEYS, behaviours::KEYS].concat())?)?;
    for (table, order) in tables.iter().zip(0..) {
        let camera = on_screen(loader, table)?.with_order(order);
        let entity = add(loader, table, camera)?;
        loader.scene.cameras.push(entity);

        let shots =
            at_most(table.tables("shot", &[&["priority", "blend_time"], POSE_KEYS, behaviours::KEYS].concat())?)?;
        if !shots.is_empty() {
            table.one_of(&["shot", "follow", "position", "group", "zoom", "rotation", "scroll"])?;
            loader.spawner.insert(entity, (Director::default(),));
        }
        for table in &shots {
            let mut shot = Shot::new(entity, table.get("priority", priority)?.unwrap_or(0));
            table.set("blend_time", &mut shot.blend_time, Value::amount)?;
            let virtual_camera = add(loader, table, Camera::default())?;
            loader.spawner.insert(virtual_camera, (shot,));
        }
    }
    if tables.is_empty() {
        let entity = loader.spawner.spawn((Camera::default(),));
        loader.scene.cameras.push(entity);
    }
    Ok(())
}

pub(super) fn priority(value: Value<'_>) -> Result<i32> {
    Ok(value.whole(-1_000_000..=1_000_000)? as i32)
}

pub(super) fn zoom(value: Value<'_>) -> Result<f64> {
    value.within(1e-4..=1e4)
}

fn at_most(tables: Vec<Table<'_>>) -> Result<Vec<Table<'_>>> {
    let extra =
        tables.get(CAMERA_LIMIT).map(|extra| extra.problem(format!("there can be at most {CAMERA_LIMIT} of these")));
    extra.map_or(Ok(tables), Err)
}

fn on_screen(loader: &mut Loader<'_>, table: &Table<'_>) -> Result<Camera> {
    let mut camera = Camera::default();
    table.set("viewport", &mut camera.viewport, |viewport| viewport.rect_of(Value::fraction))?;
    table.set("hide", &mut camera.hidden_layers, |names| names.list(|name| loader.layer_named(name)))?;
    camera.background = table.get("background", Value::color)?;
    camera.scaling = match table.one_of(&["pixels_per_unit", "fixed_height", "fixed_width", "fit", "pixel_art"])? {
        Some(("fixed_height", height)) => Scaling::FixedHeight(height.length()?),
        Some(("fixed_width", width)) => Scaling::FixedWidth(width.length()?),
        Some(("fit", size)) => Scaling::Fit(size.size()?),
        Some(("pixel_art", size)) => Scaling::Integer(size.pair(|side| side.count(1..=16_384))?),
        Some((_, pixels)) => Scaling::PixelsPerUnit(pixels.length()?),
        None => camera.scaling,
    };
    Ok(camera)
}

fn add(loader: &mut Loader<'_>, table: &Table<'_>, mut camera: Camera) -> Result<Entity> {
    table.one_of(&["follow", "position"])?;
    table.one_of(&["follow", "group"])?;
    table.set("position", &mut camera.position, Value::point)?;
    table.set("zoom", &mut camera.zoom, zoom)?;
    table.set("rotation", &mut camera.rotation, Value::angle)?;
    let preset =
        table.get("preset", |name| name.choice(&["platformer", "top_down", "runner"].map(|name| (name, name))))?;
    let entity = match (table.get("follow", |name| loader.sprite_named(name))?, preset) {
        (Some(hero), Some("platformer")) => loader.spawner.spawn(presets::platformer(camera, hero)),
        (Some(hero), Some("top_down")) => loader.spawner.spawn(presets::top_down(camera, hero)),
        (Some(hero), Some(_)) => loader.spawner.spawn(presets::runner(camera, hero)),
        (Some(hero), None) => loader.spawner.spawn((camera, Target(hero))),
        (None, Some(_)) => return Err(table.problem("a preset needs a sprite to follow")),
        (None, None) => loader.spawner.spawn((camera,)),
    };
    behaviours::add(loader, table, entity)?;
    if let Some(name) = table.get("name", Value::text)? {
        if loader.cameras_by_name.iter().any(|(other, _)| other == name) {
            return Err(table.problem(format!("there is a camera named {} already", quoted(name))));
        }
        loader.cameras_by_name.push((name.into(), entity));
    }
    Ok(entity)
}
