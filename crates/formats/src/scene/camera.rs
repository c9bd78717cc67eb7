//! Reads a scene's `[camera]` or `[[camera]]` tables, and their `[[camera.shot]]` tables.

use multiplane_core::{Behaviors, Camera, Director, Focus, Key, Scaling, Shot, Split};

use super::{CameraData, Reader, Table, Value, behaviors, direction, look, material};
use crate::problem::{Result, quoted};

const SCREEN_KEYS: &[&str] = &[
    "pixels_per_unit", "fixed_height", "fixed_width", "fit", "pixel_art", "viewport", "background", "hide", "shot",
    "dolly", "fog", "focus", "split", "sequence", "blend", "ambient", "grade", "effect", "to_image", "show",
    "repeats_hud", "fill",
];
const POSE_KEYS: &[&str] = &["name", "preset", "follow", "position", "zoom", "rotation"];
/// The behaviour keys that still have an effect on a camera that has shots.
const DIRECTOR_KEYS: &[&str] = &["bounds", "shake", "snap"];
type Preset = fn() -> Behaviors;
const PRESETS: &[(&str, Preset)] =
    &[("platformer", Behaviors::platformer), ("top_down", Behaviors::top_down), ("runner", Behaviors::runner)];
const CAMERA_LIMIT: usize = 64;
const IMAGE_SIDE_LIMIT: u32 = 2048;

/// Returns the cameras' tables, with those that draw on the screen first. Adds the images that the others draw into, so
/// that sprites can name them.
pub(super) fn tables<'a>(reader: &mut Reader<'_>, root: &Table<'a>) -> Result<Vec<Table<'a>>> {
    let mut tables = root.at_most(CAMERA_LIMIT, "camera", &[SCREEN_KEYS, POSE_KEYS, behaviors::KEYS].concat())?;
    tables.sort_by_key(|table| table.value("to_image").is_some());
    for (table, size) in tables.iter().filter_map(|table| Some((table, table.value("to_image")?))) {
        let image = reader.stage.textures.add_target(size.pair(|side| side.count(1..=IMAGE_SIDE_LIMIT))?);
        let image = image.map_err(|error| size.problem(error))?;
        reader.camera_images.insert(table.need("name", Value::text)?.into(), image);
    }
    Ok(tables)
}

pub(super) fn add_all(reader: &mut Reader<'_>, tables: &[Table<'_>]) -> Result<()> {
    if tables.iter().all(|table| table.value("to_image").is_some()) {
        let key = reader.take_keys(1);
        reader.scene.cameras.push(CameraData::new(key, Camera::default()));
    }
    for (table, order) in tables.iter().zip(0..) {
        let camera = on_screen(reader, table)?.with_order(order);
        let mut data = read(reader, table, camera)?;
        let director = data.key;

        let shot_keys = [&["priority", "blend_time"], POSE_KEYS, behaviors::KEYS].concat();
        let shots = table.at_most(CAMERA_LIMIT, "shot", &shot_keys)?;
        if !shots.is_empty() {
            table.one_of(&["shot", "follow", "position", "group", "zoom", "rotation", "scroll"])?;
            data.director = Some(Director::default());
            for key in behaviors::KEYS.iter().filter(|key| !DIRECTOR_KEYS.contains(key)) {
                let cause = format!("{key} does nothing on a camera that has shots; put it on a shot");
                reader.scene.warnings.extend(table.value(key).map(|value| value.problem(cause)));
            }
        }
        let has_focus = data.camera.lens.focus.is_some();
        if let Some((sequence, period)) =
            table.get("sequence", |value| direction::sequence(reader, value, has_focus))?
        {
            data.sequence = Some(sequence);
            data.sequence_period = period;
        }
        let index = reader.scene.cameras.len();
        reader.scene.cameras.push(data);
        if let Some((split, targets)) = table.get("split", |value| direction::split(value, reader))? {
            table.one_of(&["split", "follow", "position", "group", "shot"])?;
            add_second_half(reader, index, split, targets);
        }
        for table in &shots {
            let mut shot = Shot::new(director, table.get("priority", Value::priority)?.unwrap_or(0));
            table.set("blend_time", &mut shot.blend_time, Value::amount)?;
            let data = read(reader, table, Camera::default())?;
            reader.scene.cameras.push(CameraData { shot: Some(shot), ..data });
        }
        let rules = table.tables("blend", &["from", "to", "time", "curve"])?;
        if let Some(rule) = rules.first().filter(|_| shots.is_empty()) {
            return Err(rule.problem("a blend needs the camera to have shots"));
        }
        let rules = rules.iter().map(|rule| direction::blend(rule, reader)).collect::<Result<_>>()?;
        if let Some(director) = &mut reader.scene.cameras[index].director {
            director.blends = rules;
        }
    }
    Ok(())
}

/// Adds the second half of a split screen: a copy of the camera at `index`, which follows the other target.
fn add_second_half(reader: &mut Reader<'_>, index: usize, mut split: Split, targets: [Key; 2]) {
    let key = reader.take_keys(1);
    let first = &mut reader.scene.cameras[index];
    split.other = first.key;
    let second = CameraData { key, name: None, target: Some(targets[1]), split: Some(split), ..first.clone() };
    split.other = key;
    first.target = Some(targets[0]);
    first.split = Some(split);
    reader.scene.cameras.push(second);
}

/// Reads the keys that a camera has and a shot does not.
fn on_screen(reader: &mut Reader<'_>, table: &Table<'_>) -> Result<Camera> {
    let mut camera = Camera::default();
    table.set("viewport", &mut camera.viewport, |viewport| viewport.rect_of(Value::fraction))?;
    table.set("hide", &mut camera.hidden_layers, |names| names.list(|name| reader.layer_named(name)))?;
    table.set("show", &mut camera.shown_layers, |names| names.list(|name| reader.layer_named(name)))?;
    table.set("repeats_hud", &mut camera.repeats_hud, Value::flag)?;
    camera.background = table.get("background", Value::color)?;
    table.set("dolly", &mut camera.lens.dolly, Value::flag)?;
    camera.lens.fog = table.get("fog", look::fog)?;
    table.set("ambient", &mut camera.lens.ambient, Value::color)?;
    table.set("grade", &mut camera.lens.grade, |grade| look::grade(reader, grade))?;
    table.set("effect", &mut camera.effect, |name| material::named(reader, name))?;
    if table.value("to_image").is_some() {
        camera.target = reader.camera_images.get(table.need("name", Value::text)?).copied();
    }
    camera.lens.focus = table.get("focus", focus)?;
    camera.scaling =
        match table.one_of(&["pixels_per_unit", "fixed_height", "fixed_width", "fit", "fill", "pixel_art"])? {
            Some(("fixed_height", height)) => Scaling::FixedHeight(height.length()?),
            Some(("fixed_width", width)) => Scaling::FixedWidth(width.length()?),
            Some(("fit", size)) => Scaling::Fit(size.size()?),
            Some(("fill", size)) => Scaling::Fill(size.size()?),
            Some(("pixel_art", size)) => Scaling::Integer(size.pair(|side| side.count(1..=16_384))?),
            Some((_, pixels)) => Scaling::PixelsPerUnit(pixels.length()?),
            None => camera.scaling,
        };
    Ok(camera)
}

fn focus(value: Value<'_>) -> Result<Focus> {
    let table = value.table(&["depth", "blur"])?;
    Ok(Focus::new(table.get("depth", Value::depth)?.unwrap_or(1.0), table.need("blur", Value::amount)?))
}

/// Reads the keys that cameras and shots share.
fn read(reader: &mut Reader<'_>, table: &Table<'_>, mut camera: Camera) -> Result<CameraData> {
    table.one_of(&["follow", "position"])?;
    table.one_of(&["follow", "group"])?;
    table.set("position", &mut camera.position, Value::point)?;
    table.set("zoom", &mut camera.zoom, Value::zoom)?;
    table.set("rotation", &mut camera.rotation, Value::angle)?;
    let mut data = CameraData::new(reader.take_keys(1), camera);
    let preset = table.get("preset", |name| name.choice(PRESETS))?;
    data.target = table.get("follow", |name| reader.sprite_named(name))?;
    if let Some(preset) = preset {
        if data.target.is_none() && table.value("split").is_none() {
            return Err(table.problem("a preset needs a sprite to follow"));
        }
        data.behaviors = preset();
    }
    behaviors::read(reader, table, &mut data)?;
    if let Some(name) = table.get("name", Value::text)? {
        if reader.scene.cameras.iter().any(|other| other.name.as_deref() == Some(name)) {
            return Err(table.problem(format!("there is a camera named {} already", quoted(name))));
        }
        data.name = Some(name.into());
    }
    Ok(data)
}
