//! The keys by which a sprite moves by itself: `velocity` and `path`, and the `moving` and `faces` that go with them.

use std::sync::Arc;

use multiplane_core::Animation;

use super::{
    isometric::WalkableGrid,
    value::{Table, Value},
};
use crate::problem::Result;

#[derive(Clone, Debug)]
pub(crate) enum Movement {
    Velocity([f64; 2]),
    Path(Path),
}

#[derive(Clone, Debug)]
pub(crate) struct Path {
    pub stops: Arc<[Stop]>,
    pub speed: f64,
    /// Whether it goes back to where the sprite started, and round again.
    pub loops: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stop {
    pub to: [f64; 2],
    /// The height of the arc on the way here.
    pub jump: f64,
    /// The seconds of rest here.
    pub wait: f64,
}

/// How a sprite's picture follows its motion.
#[derive(Clone, Debug)]
pub(crate) struct MotionLook {
    pub faces_right: Option<bool>,
    pub standing: Option<Animation>,
    pub moving: Option<Animation>,
}

impl Movement {
    /// `None` for a sprite that never moves.
    pub(super) fn read(table: &Table<'_>, walkable: Option<&WalkableGrid>) -> Result<Option<Self>> {
        Ok(match table.one_of(&["velocity", "path"])? {
            Some(("path", path)) => Some(Self::Path(Path::read(path, walkable)?)),
            Some((_, velocity)) => Some(Self::Velocity(velocity.point()?)),
            None if table.value("control").is_some() => Some(Self::Velocity([0.0; 2])),
            None => None,
        })
    }
}

impl Path {
    fn read(value: Value<'_>, walkable: Option<&WalkableGrid>) -> Result<Self> {
        let table = value.table(&["points", "cells", "speed", "loop"])?;
        let (key, list) =
            table.one_of(&["points", "cells"])?.ok_or_else(|| table.problem("a path needs points or cells"))?;
        let place =
            |point: Value<'_>| if key == "cells" { WalkableGrid::point(walkable, point) } else { point.point() };
        let stops = list.list(|stop| {
            if !stop.is_table() {
                return Ok(Stop { to: place(stop)?, ..Stop::default() });
            }
            let stop = stop.table(&["to", "jump", "wait"])?;
            let (jump, wait) = (stop.get("jump", Value::amount)?, stop.get("wait", Value::amount)?);
            Ok(Stop { to: stop.need("to", place)?, jump: jump.unwrap_or(0.0), wait: wait.unwrap_or(0.0) })
        })?;
        let loops = table.get("loop", Value::flag)?.unwrap_or(true);
        Ok(Self { stops: stops.into(), loops, speed: table.need("speed", Value::length)? })
    }
}
