//! Reads `velocity`, `path` and `control`, the keys that make a sprite move by itself or under a player's control.

use multiplane_core::Rect;

use super::{Movement, Reader, SpriteControl, Table, Value, WalkPath, WalkableGrid, Waypoint};
use crate::problem::Result;

impl Movement {
    /// Reads a sprite's `velocity` or `path`. Returns `None` for a sprite that never moves.
    pub(super) fn read(table: &Table<'_>, walkable: Option<&WalkableGrid>) -> Result<Option<Self>> {
        Ok(match table.one_of(&["velocity", "path"])? {
            Some(("path", path)) => Some(Self::Path(WalkPath::read(path, walkable)?)),
            Some((_, velocity)) => Some(Self::Velocity(velocity.point()?)),
            None if table.value("control").is_some() => Some(Self::Velocity([0.0; 2])),
            None => None,
        })
    }
}

impl WalkPath {
    fn read(value: Value<'_>, walkable: Option<&WalkableGrid>) -> Result<Self> {
        let table = value.table(&["points", "cells", "speed", "loop"])?;
        let (key, list) =
            table.one_of(&["points", "cells"])?.ok_or_else(|| table.problem("a path needs points or cells"))?;
        let place =
            |point: Value<'_>| if key == "cells" { WalkableGrid::point(walkable, point) } else { point.point() };
        let waypoints = list.list(|waypoint| {
            if !waypoint.is_table() {
                return Ok(Waypoint { to: place(waypoint)?, ..Waypoint::default() });
            }
            let waypoint = waypoint.table(&["to", "jump", "wait", "depth"])?;
            let jump = waypoint.get("jump", Value::amount)?.unwrap_or(0.0);
            let wait = waypoint.get("wait", Value::amount)?.unwrap_or(0.0);
            let depth = waypoint.get("depth", Value::finite_depth)?;
            Ok(Waypoint { to: waypoint.need("to", place)?, jump, wait, depth })
        })?;
        let loops = table.get("loop", Value::flag)?.unwrap_or(true);
        Ok(Self { waypoints: waypoints.into(), loops, speed: table.need("speed", Value::length)? })
    }
}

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
