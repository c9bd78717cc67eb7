//! The light and the colour of a camera's picture, and how a day, zones and sequences change them.

mod color_table;
mod day;
mod mix;
mod settings;

pub(crate) use self::mix::LookMix;
pub use self::{
    color_table::{ColorTable, ColorTableId, ColorTables},
    day::Day,
    settings::{Fog, Grade, Look},
};
