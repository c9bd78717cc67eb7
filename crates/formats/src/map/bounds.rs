//! Builds camera bounds from a map's objects.

use std::path::Path;

use multiplane_core::Bounds;

use super::{ObjectShape, object::Objects};
use crate::Problem;

/// The name or class of the objects that bound the camera by default.
pub(crate) const CAMERA_BOUNDS: &str = "camera_bounds";

/// Builds camera bounds from the objects with this name or class. `objects` are all the objects of the map in `file`.
pub(crate) fn of_objects(objects: impl Objects, name: &str, file: &Path) -> Result<Bounds, Problem> {
    match &objects.called(name, file)?[..] {
        [only] if only.shape == ObjectShape::Rectangle && only.rotation == 0.0 => Ok(only.bounds().into()),
        [only] => Bounds::polygon(only.outline.iter().copied())
            .map_err(|error| Problem::new(file, format!("in the object \"{name}\", {error}"))),
        several => Ok(Bounds::rooms(several.iter().map(|object| object.bounds()))),
    }
}
