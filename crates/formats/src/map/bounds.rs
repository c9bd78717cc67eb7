//! Camera bounds from a map's objects.

use std::{ops::Deref, path::Path};

use multiplane_core::Bounds;

use super::{MapObject, ObjectShape};
use crate::{Problem, problem::unknown};

/// The name or class of the objects that bound the camera by default.
pub(crate) const CAMERA_BOUNDS: &str = "camera_bounds";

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
