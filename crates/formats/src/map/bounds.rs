//! Camera bounds from a map's objects or levels.

use std::{ops::Deref, path::Path};

use multiplane_core::{Bounds, Rect};

use super::{MapData, MapObject, ObjectShape};
use crate::{Problem, problem::unknown};

/// The name or class of the objects that bound the camera by default.
pub(crate) const CAMERA_BOUNDS: &str = "camera_bounds";

pub(crate) fn of_whole_map(levels: impl ExactSizeIterator<Item = Rect>, extent: Rect) -> Bounds {
    if levels.len() == 0 { extent.into() } else { Bounds::rooms(levels) }
}

/// Bounds from the objects with this name or class. `objects` lists all the objects of the map in `file`.
pub(crate) fn of_objects<I>(objects: impl Fn() -> I, name: &str, file: &Path) -> Result<Bounds, Problem>
where
    I: Iterator<Item: Deref<Target = MapObject>>,
{
    match &objects().filter(|object| object.is_called(name)).collect::<Vec<_>>()[..] {
        [] => {
            let named: Vec<_> = objects().filter(|object| !object.name.is_empty()).collect();
            Err(Problem::new(file, unknown("object", name, named.iter().map(|object| object.name.as_str()))))
        }
        [only] if only.shape == ObjectShape::Rectangle && only.rotation == 0.0 => Ok(only.bounds().into()),
        [only] => Bounds::polygon(only.outline.iter().copied())
            .map_err(|error| Problem::new(file, format!("in the object \"{name}\", {error}"))),
        several => Ok(Bounds::rooms(several.iter().map(|object| object.bounds()))),
    }
}

/// Why a map's `camera_bounds` cannot be used, if it has any. The camera then keeps to the whole map.
pub(super) fn fault_of(map: &MapData) -> Option<Problem> {
    map.objects().find(|(_, object)| object.is_called(CAMERA_BOUNDS))?;
    map.bounds_named(CAMERA_BOUNDS).err()
}

impl MapObject {
    /// Whether this is its name or its class, in any letter case.
    pub(super) fn is_called(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name) || self.class.eq_ignore_ascii_case(name)
    }
}
