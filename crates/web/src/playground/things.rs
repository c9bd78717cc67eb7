//! The sliders of a scene's weather, floors, lights and day. The editor calls each such table a *thing*.

use multiplane_core::{Floor, Light, Weather, hecs::Component};
use multiplane_player::Player;
use serde::Serialize;
use toml_edit::{DocumentMut, TableLike, Value};

use crate::text::{self, number};

/// The names of the tables that the editor lists. A zone has no sliders, and is listed so that it can be removed.
const TABLES: [&str; 5] = ["weather", "floor", "light", "day", "zone"];

/// One table of the scene: the `index`th of those named `table`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Thing {
    pub table: &'static str,
    pub index: usize,
    pub name: String,
}

/// A number in a thing's table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Count,
    Size,
    Velocity(usize),
    Height,
    Reflect,
    Ripple,
    Radius,
    Intensity,
    Reach,
    Flicker,
    DayLength,
    DayStart,
}

/// Lists the things of a scene's text.
pub fn things(document: &mut DocumentMut) -> Vec<Thing> {
    let mut all: Vec<Thing> = Vec::new();
    for table in TABLES {
        for (index, keys) in document.get_mut(table).map(text::tables).unwrap_or_default().into_iter().enumerate() {
            let written = ["name", "preset"].into_iter().find_map(|key| keys.get(key)?.as_str());
            let kind = written.unwrap_or(if keys.contains_key("reflect") { "water" } else { table });
            let numbered = (1..).map(|count| if count == 1 { kind.into() } else { format!("{kind} {count}") });
            let name = numbered.into_iter().find(|name| all.iter().all(|other| other.name != *name));
            all.push(Thing { table, index, name: name.unwrap_or_default() });
        }
    }
    all
}

impl Field {
    /// The fields that a table of this name can have.
    pub fn all_of(table: &str) -> &'static [Self] {
        match table {
            "weather" => &[Self::Count, Self::Size, Self::Velocity(0), Self::Velocity(1)],
            "floor" => &[Self::Height, Self::Reflect, Self::Ripple],
            "light" => &[Self::Radius, Self::Intensity, Self::Reach, Self::Flicker],
            "day" => &[Self::DayLength, Self::DayStart],
            _ => &[],
        }
    }

    /// The slider's label, range and skew, for a view that is `height` units high.
    pub fn slider(self, height: f64) -> (&'static str, [f64; 2], f64) {
        match self {
            Self::Count => ("Count", [0.0, (2e9 / height.powi(2)).min(Weather::COUNT_LIMIT)], 2.5),
            Self::Size => ("Size", [height / 1000.0, height / 15.0], 2.0),
            Self::Velocity(0) => ("Wind", [-height, height], 1.0),
            Self::Velocity(_) => ("Fall", [-height / 2.0, height * 1.5], 1.0),
            Self::Height => ("Height", [-height, height], 1.0),
            Self::Reflect => ("Reflection", [0.0, 1.0], 1.0),
            Self::Ripple => ("Ripple", [0.0, height / 40.0], 1.5),
            Self::Radius => ("Radius", [height / 50.0, height * 1.5], 1.5),
            Self::Intensity => ("Intensity", [0.0, 4.0], 1.5),
            Self::Reach => ("Reach", [0.0, 10.0], 2.0),
            Self::Flicker => ("Flicker", [0.0, 1.0], 1.0),
            Self::DayLength => ("Length", [2.0, 600.0], 3.0),
            Self::DayStart => ("Start", [0.0, 1.0], 1.0),
        }
    }

    /// The greatest value that a scene may give the field.
    pub fn limit(self) -> f64 {
        if self == Self::Intensity { 100.0 } else { 1e6 }
    }

    /// Passes the field's value in the playing scene through `change`, and returns the new value. Returns `None` if the
    /// thing lacks the field.
    pub fn update(self, player: &mut Player, table: &str, index: usize, change: impl Fn(f64) -> f64) -> Option<f64> {
        let apply = |value: &mut f64| {
            *value = change(*value);
            Some(*value)
        };
        // A scene's velocities are in the world's axes, and the weather's are in the screen's.
        let signs = [1.0, if player.stage().y_up { -1.0 } else { 1.0 }];
        let place = (table, index);
        match self {
            Self::Count => each(player, place, |weather: &mut Weather| apply(&mut weather.count)),
            Self::Size => each(player, place, |weather: &mut Weather| apply(&mut weather.style.size)),
            Self::Velocity(axis) => each(player, place, |weather: &mut Weather| {
                let mut velocity = weather.velocity_at(0.0);
                let value = change(velocity[axis] * signs[axis]);
                if value != velocity[axis] * signs[axis] {
                    velocity[axis] = value * signs[axis];
                    *weather = weather.clone().with_velocity(velocity);
                }
                Some(value)
            }),
            Self::Height => each(player, place, |floor: &mut Floor| apply(&mut floor.y)),
            Self::Reflect => each(player, place, |floor: &mut Floor| apply(&mut floor.water.as_mut()?.reflect)),
            Self::Ripple => each(player, place, |floor: &mut Floor| apply(&mut floor.water.as_mut()?.ripple)),
            Self::Radius => each(player, place, |light: &mut Light| apply(&mut light.radius)),
            Self::Intensity => each(player, place, |light: &mut Light| apply(&mut light.intensity)),
            Self::Reach => each(player, place, |light: &mut Light| apply(&mut light.reach)),
            Self::Flicker => each(player, place, |light: &mut Light| apply(&mut light.flicker)),
            Self::DayLength => apply(&mut player.world_and_stage_mut().1.day.as_mut()?.length),
            Self::DayStart => apply(&mut player.world_and_stage_mut().1.day.as_mut()?.start),
        }
    }

    /// Writes the field's value in the playing scene into the thing's table.
    pub fn write(self, keys: &mut dyn TableLike, player: &mut Player, table: &str, index: usize) -> Option<()> {
        let mut read = |field: Self| field.update(player, table, index, |value| value).map(number);
        let key = match self {
            Self::Count => "count",
            Self::Size => "size",
            Self::Velocity(_) => "velocity",
            Self::Height => "y",
            Self::Reflect => "reflect",
            Self::Ripple => "ripple",
            Self::Radius => "radius",
            Self::Intensity => "intensity",
            Self::Reach => "reach",
            Self::Flicker => "flicker",
            Self::DayLength => "length",
            Self::DayStart => "start",
        };
        let value = match self {
            Self::Velocity(_) => Value::from_iter([read(Self::Velocity(0))?, read(Self::Velocity(1))?]),
            _ => read(self)?,
        };
        text::set(keys, key, value);
        Some(())
    }
}

/// Visits a component of each entity that a table made, and returns the last result.
fn each<T: Component>(
    player: &mut Player,
    (table, index): (&str, usize),
    mut visit: impl FnMut(&mut T) -> Option<f64>,
) -> Option<f64> {
    let entities = player.scene().entities_of_tables(table).nth(index)?;
    entities.iter().filter_map(|&entity| visit(&mut *player.world().get::<&mut T>(entity).ok()?)).last()
}
