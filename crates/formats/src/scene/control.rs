//! `control`: a sprite that keys and clicks can take over.

use multiplane_core::{Key, Rect};

use super::{reader::Reader, value::Value};
use crate::problem::Result;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Control {
    pub player: u32,
    pub speed: f64,
    /// The height of its jump. A sprite that can jump is seen from the side, and does not walk up or down.
    pub jump: Option<f64>,
    pub area: Rect,
    /// The sprite that shows where a click has sent it.
    pub marker: Option<Key>,
    /// The sign of y that points up.
    pub up: f64,
}

impl Control {
    pub(super) fn read(value: Value<'_>, reader: &Reader<'_>) -> Result<Self> {
        let table = value.table(&["speed", "jump", "area", "marker", "player"])?;
        Ok(Self {
            marker: table.get("marker", |name| reader.sprite_named(name))?,
            player: table.get("player", |player| player.count(1..=16))?.unwrap_or(1),
            speed: table.need("speed", Value::length)?,
            jump: table.get("jump", Value::amount)?,
            area: table.get("area", Value::open_rect)?.unwrap_or(Rect::EVERYTHING),
            up: if reader.stage.y_up { 1.0 } else { -1.0 },
        })
    }
}
