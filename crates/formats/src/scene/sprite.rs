//! `[[sprite]]`: how it looks, and which other parts it has.

use multiplane_core::{
    Animation, Blend, CameraZone, Drift, Image, Playback, Sprite, Still, Transform, Wraps,
    hecs::{Entity, EntityBuilder},
};

use super::{
    control::Control,
    loader::{FILTERS, Loader},
    motion::{Gait, Motion},
    placement,
    value::{Table, Value},
};
use crate::{files::beside, problem::Result};

pub(super) const KEYS: &[&str] = &[
    "name", "layer", "image", "region", "sheet", "frame", "animation", "moving", "faces", "color", "size", "anchor",
    "flip", "rotation", "scale", "z", "blend", "filter", "visible", "sub_pixel", "position", "positions", "cell",
    "cells", "blocks", "scatter", "grid", "velocity", "path", "control", "drift",
];

/// An image cut into equal frames.
pub(super) struct Sheet {
    image: Image,
    grid: [u32; 2],
}

/// Spawns every copy of one sprite.
pub(super) fn add(loader: &mut Loader<'_>, table: &Table<'_>) -> Result<Vec<Entity>> {
    let sheet = Sheet::read(loader, table)?;
    let animation = |value: Value<'_>| Sheet::of(sheet.as_ref(), value)?.animation(value);
    let (standing, moving) = (table.get("animation", animation)?, table.get("moving", animation)?);
    let frame = table.get("frame", |frame| Sheet::of(sheet.as_ref(), frame)?.frame(frame))?;
    let frame = frame.or_else(|| sheet.as_ref()?.cell(0));
    let sprite = appearance(loader, table, frame)?;

    let mut transform = Transform::default();
    table.set("rotation", &mut transform.rotation, Value::angle)?;
    table.set("scale", &mut transform.scale, |scale| scale.both(|factor| factor.within(-1e6..=1e6)))?;
    let size = [0, 1].map(|axis| (sprite.size[axis] * transform.scale[axis]).abs());
    let drift = table.get("drift", |drift| read_drift(drift, size))?;
    let motion = Motion::read(table, loader.scene.town.as_ref())?;
    let faces_right = table.get("faces", |side| side.choice(&[("left", false), ("right", true)]))?;
    let gait = Gait { faces_right, standing: standing.clone(), moving };

    // Wrapping at a layer's own period would throw a camera that follows the sprite.
    let wraps = motion.is_some() && loader.stage.layers[sprite.layer].repeat.period == [0.0; 2];

    let (mut entities, mut parts) = (Vec::new(), EntityBuilder::new());
    for place in placement::read(loader, table, sheet.as_ref(), transform, sprite)? {
        place.add_to(&mut parts);
        if let Some(animation) = &standing {
            parts.add(animation.clone().with_start(-place.phase * animation.duration()));
        }
        if let Some(drift) = drift {
            parts.add(drift);
        }
        match &motion {
            Some(motion) => parts.add_bundle((motion.starting_at(place.transform.position), gait.clone())),
            None => parts.add(Still),
        };
        if wraps {
            parts.add(Wraps);
        }
        entities.push(loader.spawner.spawn(parts.build()));
    }
    if let Some(name) = table.value("name") {
        let &[only] = entities.as_slice() else {
            return Err(name.problem("only a sprite with one place can have a name"));
        };
        loader.name_sprite(name, only)?;
    }
    Ok(entities)
}

/// Adds the parts that name other sprites.
pub(super) fn link(loader: &mut Loader<'_>, table: &Table<'_>, entities: &[Entity]) -> Result<()> {
    if let Some(control) = table.get("control", |control| Control::read(control, loader))? {
        entities.iter().for_each(|&entity| loader.spawner.insert(entity, (control.clone(),)));
    }
    Ok(())
}

fn appearance(loader: &Loader<'_>, table: &Table<'_>, image: Option<Image>) -> Result<Sprite> {
    const BLENDS: &[(&str, Blend)] =
        &[("normal", Blend::Normal), ("add", Blend::Add), ("multiply", Blend::Multiply), ("screen", Blend::Screen)];
    let mut sprite = match (image, table.get("color", Value::color)?, table.get("size", Value::size)?) {
        (Some(image), ..) => Sprite::new(image),
        (None, Some(color), Some(size)) => Sprite::solid(color, size),
        // With no look at all it is a point for cameras to follow.
        (None, None, None) if table.value("name").is_some() => Sprite::solid([0; 4].into(), [0.0; 2]),
        _ => return Err(table.problem("a sprite needs an image, or a color and a size")),
    };
    table.set("layer", &mut sprite.layer, |name| loader.layer_named(name))?;
    table.set("color", &mut sprite.color, Value::color)?;
    table.set("size", &mut sprite.size, Value::size)?;
    table.set("anchor", &mut sprite.anchor, |anchor| anchor.pair(|side| Ok(side.within(-1e3..=1e3)? as f32)))?;
    table.set("flip", &mut sprite.flip, |flip| flip.pair(Value::flag))?;
    table.set("z", &mut sprite.z, |z| Ok(z.number()? as f32))?;
    table.set("blend", &mut sprite.blend, |blend| blend.choice(BLENDS))?;
    table.set("visible", &mut sprite.visible, Value::flag)?;
    table.set("sub_pixel", &mut sprite.sub_pixel, Value::flag)?;
    sprite.filter = table.get("filter", |filter| filter.choice(FILTERS))?;
    Ok(sprite)
}

fn read_drift(value: Value<'_>, sprite_size: [f64; 2]) -> Result<Drift> {
    let table = value.table(&["move_zone", "camera_zone", "half_life"])?;
    let zone = table.get("camera_zone", |zone| zone.pair(Value::amount))?;
    let drift = Drift::new(
        table.need("move_zone", Value::point)?,
        zone.map_or(CameraZone::InSight(sprite_size), CameraZone::Fixed),
    );
    Ok(drift.with_half_life(table.get("half_life", Value::amount)?.unwrap_or_default()))
}

impl Sheet {
    fn read(loader: &mut Loader<'_>, table: &Table<'_>) -> Result<Option<Self>> {
        let Some(name) = table.value("image") else {
            return table
                .value("region")
                .or(table.value("sheet"))
                .map_or(Ok(None), |value| Self::of(None, value).map(|_| None));
        };
        let path = beside(loader.files, loader.path, name.text()?);
        let whole =
            loader.images.load(loader.files, &path, &mut loader.stage.textures).map_err(|cause| name.problem(cause))?;
        let region = |value: Value<'_>| {
            let inside = match value.list(|side| side.count(0..=Image::SIDE_LIMIT))?[..] {
                [x, y, width, height] => whole.region([x, y], [width, height]),
                _ => None,
            };
            let [width, height] = whole.size();
            inside.ok_or_else(|| value.must_be(format!("[x, y, width, height] inside the {width} x {height} image")))
        };
        let image = table.get("region", region)?.unwrap_or(whole);
        let grid = |value: Value<'_>| {
            let [columns, rows] = value.pair(Ok)?;
            Ok([columns.count(1..=image.size()[0])?, rows.count(1..=image.size()[1])?])
        };
        let (grid, [width, height]) = (table.get("sheet", grid)?.unwrap_or([1, 1]), image.size());
        if let Some(sheet) = table.value("sheet").filter(|_| width % grid[0] != 0 || height % grid[1] != 0) {
            let cause = format!("{width} x {height} pixels do not divide into these frames; the rest is left out");
            loader.scene.warnings.push(sheet.problem(cause));
        }
        Ok(Some(Self { image, grid }))
    }

    pub fn of<'s>(sheet: Option<&'s Self>, needed_by: Value<'_>) -> Result<&'s Self> {
        sheet.ok_or_else(|| needed_by.problem("this key needs the sprite to have an image"))
    }

    fn cell(&self, number: u32) -> Option<Image> {
        let size = [0, 1].map(|axis| self.image.size()[axis] / self.grid[axis]);
        self.image.region([number % self.grid[0] * size[0], number / self.grid[0] * size[1]], size)
    }

    pub fn frame(&self, number: Value<'_>) -> Result<Image> {
        let cell = self.cell(number.count(0..=self.grid[0] * self.grid[1] - 1)?);
        cell.ok_or_else(|| number.must_be("a frame of the sheet"))
    }

    fn animation(&self, value: Value<'_>) -> Result<Animation> {
        const MOST_FRAMES: usize = 4096;
        const PLAYBACKS: &[(&str, Playback)] =
            &[("loop", Playback::Loop), ("once", Playback::Once), ("ping_pong", Playback::PingPong)];
        let table = value.table(&["frames", "fps", "playback"])?;
        let frames = table.get("frames", |frames| frames.list(|frame| self.frame(frame)))?;
        let frames = frames.unwrap_or_else(|| self.image.cells(self.grid).take(MOST_FRAMES + 1).collect());
        if !(1..=MOST_FRAMES).contains(&frames.len()) {
            return Err(value.problem(format!("an animation needs from 1 to {MOST_FRAMES} frames")));
        }
        let playback = table.get("playback", |playback| playback.choice(PLAYBACKS))?.unwrap_or_default();
        Ok(Animation::new(frames, table.need("fps", |fps| fps.within(1e-3..=1e3))?).with_playback(playback))
    }
}
