//! Colour tables (3D LUTs), which grade a picture.

use std::{collections::BTreeMap, fmt, sync::Arc};

use glam::Vec3;

/// A 3D lookup table (LUT) from sRGB colours to sRGB colours. `multiplane_formats::load_color_table` reads one from a
/// `.cube` file or a PNG strip. Clones share their colours.
#[derive(Clone, PartialEq, Eq)]
pub struct ColorTable {
    side: u32,
    colors: Arc<[[u8; 3]]>,
}

impl ColorTable {
    /// The most levels of one channel.
    pub const SIDE_LIMIT: u32 = 65;

    /// Makes a table with `side` levels of each channel, which is clamped between 2 and the limit. `color_of` gives the
    /// colour that replaces a colour. Channels go from 0 to 1.
    pub fn new(side: u32, mut color_of: impl FnMut([f32; 3]) -> [f32; 3]) -> Self {
        let side = side.clamp(2, Self::SIDE_LIMIT);
        let color = |index: u32| {
            let levels = [index % side, index / side % side, index / side / side];
            color_of(levels.map(|level| level as f32 / (side - 1) as f32)).map(|channel| (channel * 255.0 + 0.5) as u8)
        };
        Self { side, colors: (0..side.pow(3)).map(color).collect() }
    }

    /// The number of levels of each channel.
    pub fn side(&self) -> u32 {
        self.side
    }

    /// The colour that replaces a colour, by trilinear interpolation. Channels go from 0 to 1.
    pub fn look_up(&self, color: [f32; 3]) -> [f32; 3] {
        let place = Vec3::from(color).clamp(Vec3::ZERO, Vec3::ONE) * (self.side - 1) as f32;
        let low = place.floor().min(Vec3::splat((self.side - 2) as f32));
        let (part, low) = (place - low, low.to_array().map(|level| level as u32));
        let at = |red: u32, green: u32, blue: u32| {
            let index = low[0] + red + self.side * (low[1] + green + self.side * (low[2] + blue));
            Vec3::from(self.colors[index as usize].map(f32::from))
        };
        let in_row = |green: u32, blue: u32| at(0, green, blue).lerp(at(1, green, blue), part.x);
        let in_slice = |blue: u32| in_row(0, blue).lerp(in_row(1, blue), part.y);
        (in_slice(0).lerp(in_slice(1), part.z) / 255.0).into()
    }
}

impl fmt::Debug for ColorTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ColorTable").field("side", &self.side).finish_non_exhaustive()
    }
}

/// The id of a colour table. The id comes from the table's colours, so a saved camera finds its table in a later run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct ColorTableId(u64);

/// The colour tables of a [`Stage`](crate::Stage).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ColorTables {
    /// Each table, with the number of times that it has been added and not removed.
    tables: BTreeMap<ColorTableId, (ColorTable, usize)>,
}

impl ColorTables {
    /// Adds a table. Equal tables get the same id.
    pub fn add(&mut self, table: ColorTable) -> ColorTableId {
        // This is the FNV-1a hash, without the top bit, which TOML's integers lack.
        let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        let id = ColorTableId(table.colors.as_flattened().iter().fold(0xcbf2_9ce4_8422_2325, mix) >> 1);
        self.tables.entry(id).or_insert((table, 0)).1 += 1;
        id
    }

    /// Undoes one [`add`](Self::add). A grade whose table is gone has no table.
    pub fn remove(&mut self, id: ColorTableId) {
        self.tables.entry(id).and_modify(|(_, count)| *count -= 1);
        self.tables.retain(|_, (_, count)| *count > 0);
    }

    /// The table with this id.
    pub fn get(&self, id: ColorTableId) -> Option<&ColorTable> {
        self.tables.get(&id).map(|(table, _)| table)
    }
}
