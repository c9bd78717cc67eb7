//! `control`: a sprite that keys and clicks can take over.

use multiplane_core::Rect;

use super::{SpriteControl, reader::Reader, value::Value};
use crate::problem::Result;

impl SpriteControl {
    pub(super) fn read(value: Value<'_>, reader: &Reader<'_>) -> Result<Self> {
        let table = value.table(&["speed", "jump", "area", "marker", "player"])?;
        Ok(Self {
            marker: table.get("marker", |name| reader.sprite_named(name))?,
            player: table.get("player", |player| player.count(1..=16))?.unwrap_or(1),
            speed: table.need("speed", Value::length)?,
            jump: table.get("jump", Value::amount)?,
            area: table.get("area", Value::open_rect)?.unwrap_or(Rect::EVERYTHING),
        })
    }
}
