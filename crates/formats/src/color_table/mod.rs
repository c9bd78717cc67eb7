//! Reads colour tables (LUTs).

mod cube;
mod strip;

use std::path::Path;

use multiplane_core::ColorTable;

use crate::{Files, Problem, encoding, files::unreadable};

const FILE_LIMIT: usize = 32 << 20;

/// Reads a colour table from a `.cube` file, or from an image of a strip of slices.
///
/// A `.cube` file holds a 3D table of up to 65 levels, 1D curves, or both, with their input ranges. An image is a row
/// of square slices, such as 256 x 16, in which blue grows from slice to slice. Green may grow downward or upward.
///
/// ```
/// use multiplane_core::*;
///
/// let text = "LUT_1D_SIZE 2\n1 1 1\n0 0 0";
/// let files = |_: &std::path::Path| Ok(text.as_bytes().to_vec()); // or `Disk`
/// let negative = multiplane_formats::load_color_table("negative.cube", &files)?;
/// assert_eq!(negative.look_up([1.0, 0.0, 1.0]), [0.0, 1.0, 0.0]);
///
/// let mut stage = Stage::new([1280, 720]);
/// let lens = Lens::default().with_grade(Grade::default().with_table(stage.color_tables.add(negative)));
/// # Ok::<(), multiplane_formats::Problem>(())
/// ```
pub fn load_color_table(path: impl AsRef<Path>, files: &dyn Files) -> Result<ColorTable, Problem> {
    let path = path.as_ref();
    let bytes = files.read(path).map_err(|error| Problem::new(path, unreadable(&error)))?;
    if bytes.len() > FILE_LIMIT {
        return Err(Problem::new(path, format!("a colour table can be at most {} MiB", FILE_LIMIT >> 20)));
    }
    if image::guess_format(&bytes).is_ok() {
        strip::read(&bytes).map_err(|fault| Problem::new(path, fault))
    } else {
        // Only a title or a comment can have letters that an encoding would change.
        cube::read(&encoding::decode(path, &bytes, &mut Vec::new())).map_err(|fault| fault.into_problem(path))
    }
}
