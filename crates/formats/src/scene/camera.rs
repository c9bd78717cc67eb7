//! `[camera]`, or several as `[[camera]]`

use multiplane_core::{Bounds, Camera, Follow, Scaling, Target};

use super::{
    loader::Loader,
    value::{Table, Value},
};
use crate::problem::Result;

const KEYS: &[&str] = &[
    "follow", "position", "zoom", "rotation", "pixels_per_unit", "fixed_height", "fixed_width", "fit", "viewport",
    "background", "hide", "half_life", "offset", "dead_zone", "look_ahead", "bounds",
];
const CAMERA_LIMIT: usize = 64;

pub(super) fn add_all(loader: &mut Loader<'_>, root: &Table<'_>) -> Result<()> {
    let tables = root.tables("camera", KEYS)?;
    if let Some(extra) = tables.get(CAMERA_LIMIT) {
        return Err(extra.problem(format!("a scene can have at most {CAMERA_LIMIT} cameras")));
    }
    for (table, order) in tables.iter().zip(0..) {
        let entity = loader.spawner.spawn((camera(loader, table)?.with_order(order), follow(table)?));
        loader.scene.cameras.push(entity);
        if let Some(target) = table.get("follow", |name| loader.sprite_named(name))? {
            loader.spawner.insert(entity, (Target(target),));
        }
        if let Some(rect) = table.get("bounds", Value::open_rect)? {
            loader.spawner.insert(entity, (Bounds::from(rect),));
        }
    }
    if tables.is_empty() {
        let entity = loader.spawner.spawn((Camera::default(),));
        loader.scene.cameras.push(entity);
    }
    Ok(())
}

fn camera(loader: &Loader<'_>, table: &Table<'_>) -> Result<Camera> {
    table.one_of(&["follow", "position"])?;
    let mut camera = Camera::at(table.get("position", Value::point)?.unwrap_or_default());
    table.set("zoom", &mut camera.zoom, |zoom| zoom.within(1e-4..=1e4))?;
    table.set("rotation", &mut camera.rotation, Value::angle)?;
    table.set("viewport", &mut camera.viewport, |viewport| viewport.rect_of(Value::fraction))?;
    table.set("hide", &mut camera.hidden_layers, |names| names.list(|name| loader.layer_named(name)))?;
    camera.background = table.get("background", Value::color)?;
    camera.scaling = match table.one_of(&["pixels_per_unit", "fixed_height", "fixed_width", "fit"])? {
        Some(("fixed_height", height)) => Scaling::FixedHeight(height.length()?),
        Some(("fixed_width", width)) => Scaling::FixedWidth(width.length()?),
        Some(("fit", size)) => Scaling::Fit(size.size()?),
        Some((_, pixels)) => Scaling::PixelsPerUnit(pixels.length()?),
        None => camera.scaling,
    };
    Ok(camera)
}

fn follow(table: &Table<'_>) -> Result<Follow> {
    let mut follow = Follow::default();
    table.set("half_life", &mut follow.half_life, |seconds| seconds.both(Value::amount))?;
    table.set("offset", &mut follow.offset, Value::point)?;
    table.set("dead_zone", &mut follow.dead_zone, |zone| zone.both(Value::fraction))?;
    table.set("look_ahead", &mut follow.look_ahead, |seconds| seconds.both(Value::amount))?;
    Ok(follow)
}
