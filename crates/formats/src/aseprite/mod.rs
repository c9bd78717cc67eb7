//! Reads Aseprite files: the first frame alone as [`Aseprite`], or every frame, tag and slice as [`Timeline`].
//!
//! The `aseprite_loader` crate parses the chunks. That crate's high-level loader is not used, since it ignores groups,
//! tilemaps and the z-order of cels, and refuses large palettes.

mod cel;
mod chunks;
mod flatten;
mod palette;
mod slices;
mod tags;
mod timeline;

use std::collections::HashMap;

use aseprite_loader::binary::{
    blend_mode::BlendMode as StoredMode,
    chunk_type::ChunkType,
    chunks::{
        cel::{CelChunk, parse_cel_chunk},
        layer::{LayerChunk, LayerType, parse_layer_chunk},
        tileset::{TilesetChunk, parse_tileset_chunk},
    },
    header::{Header, parse_header},
};

use self::palette::Palette;
pub(crate) use self::{
    slices::StoredSlice,
    tags::{Direction, Tag},
    timeline::Timeline,
};
use crate::{
    blend::BlendMode,
    problem::Fault,
    texel_budget::{TexelBudget, check_declared_size},
};

/// The maximum nesting depth of groups.
const DEPTH_LIMIT: u16 = 100;

// Flags in the file header.
const LAYERS_HAVE_OPACITY: u32 = 1;
pub(crate) const GROUPS_ARE_COMPOSED: u32 = 2;

// Flags of a layer. Some of `aseprite_loader`'s constants for these flags have the wrong values.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

/// The layers of a file, with the cels and the palette of one frame.
pub(crate) struct Aseprite<'a> {
    pub header: Header,
    /// The whole file, whose length limits how large a picture the file may declare.
    bytes: &'a [u8],
    palette: Palette,
    tilesets: HashMap<u32, TilesetChunk<'a>>,
    /// All the layers, back to front. A group is directly followed by its members.
    pub layers: Vec<Layer<'a>>,
}

pub(crate) struct Layer<'a> {
    pub name: &'a str,
    /// The number of groups that enclose the layer.
    depth: u16,
    pub is_group: bool,
    is_background: bool,
    /// False for a hidden layer, and for a reference layer, which Aseprite never exports.
    pub shown: bool,
    pub blend: BlendMode,
    pub opacity: u8,
    tileset: Option<u32>,
    pub cel: Option<CelChunk<'a>>,
}

pub(crate) fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xe0, 0xa5])
}

impl<'a> Aseprite<'a> {
    /// Parses the header and the first frame, and ignores later frames.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Fault> {
        Self::parse_first_frame(bytes, true)
    }

    fn parse_first_frame(bytes: &'a [u8], with_cels: bool) -> Result<Self, Fault> {
        let (_, header) = parse_header(bytes).map_err(|_| damaged("its header"))?;
        let frame = chunks::frames(bytes).next().flatten().ok_or_else(|| damaged("its first frame"))?;
        let mut file =
            Self { header, bytes, palette: Palette::default(), tilesets: HashMap::new(), layers: Vec::new() };
        for chunk in frame.chunks() {
            let (kind, body) = chunk.ok_or_else(|| damaged("its first frame"))?;
            if with_cels || !matches!(kind, Some(ChunkType::Cel)) {
                file.add_chunk(kind, body)?;
            }
        }
        Ok(file)
    }

    /// Charges an image to the budget before it is allocated, and refuses an image that the file is too short to hold.
    fn spend(&self, size: [u32; 2], budget: &mut TexelBudget) -> Result<(), Fault> {
        TexelBudget::default().spend(size)?;
        check_declared_size(size, self.bytes.len())?;
        budget.spend(size)
    }

    fn add_chunk(&mut self, kind: Option<ChunkType>, body: &'a [u8]) -> Result<(), Fault> {
        match kind {
            Some(ChunkType::Layer) => self.add_layer(&parse_layer_chunk(body).map_err(|_| damaged("a layer"))?.1)?,
            Some(ChunkType::Cel) => self.set_cel(parse_cel(body)?)?,
            Some(ChunkType::Tileset) => {
                let (_, tileset) = parse_tileset_chunk(body).map_err(|_| damaged("a tileset"))?;
                self.tilesets.insert(tileset.id, tileset);
            }
            Some(ChunkType::Palette) => self.palette.read(body).ok_or_else(|| damaged("its palette"))?,
            Some(ChunkType::Palette0004) => self.palette.read_old(body, 255).ok_or_else(|| damaged("its palette"))?,
            Some(ChunkType::Palette0011) => self.palette.read_old(body, 63).ok_or_else(|| damaged("its palette"))?,
            _ => {}
        }
        Ok(())
    }

    fn set_cel(&mut self, cel: CelChunk<'a>) -> Result<(), Fault> {
        let index = usize::from(cel.layer_index);
        let count = self.layers.len();
        let layer = self.layers.get_mut(index);
        layer.ok_or_else(|| format!("a cel is on layer {}, but there are {count}", index + 1))?.cel = Some(cel);
        Ok(())
    }

    fn add_layer(&mut self, chunk: &LayerChunk<'a>) -> Result<(), Fault> {
        if chunk.child_level > DEPTH_LIMIT {
            return Err(Fault::Limit(format!("groups can be nested at most {DEPTH_LIMIT} deep")));
        }
        let flags = chunk.flags.bits();
        let is_background = flags & BACKGROUND != 0;
        let has_opacity = self.header.flags & LAYERS_HAVE_OPACITY != 0 && !is_background;
        self.layers.push(Layer {
            name: chunk.name,
            depth: chunk.child_level,
            is_group: chunk.layer_type == LayerType::Group,
            is_background,
            shown: flags & VISIBLE != 0 && flags & REFERENCE == 0,
            blend: if is_background { BlendMode::Normal } else { mode_of(chunk.blend_mode) },
            opacity: if has_opacity { chunk.opacity } else { u8::MAX },
            tileset: chunk.tileset_index,
            cel: None,
        });
        Ok(())
    }
}

fn mode_of(stored: StoredMode) -> BlendMode {
    match stored {
        StoredMode::Normal | StoredMode::Unknown(_) => BlendMode::Normal,
        StoredMode::Multiply => BlendMode::Multiply,
        StoredMode::Screen => BlendMode::Screen,
        StoredMode::Overlay => BlendMode::Overlay,
        StoredMode::Darken => BlendMode::Darken,
        StoredMode::Lighten => BlendMode::Lighten,
        StoredMode::ColorDodge => BlendMode::ColorDodge,
        StoredMode::ColorBurn => BlendMode::ColorBurn,
        StoredMode::HardLight => BlendMode::HardLight,
        StoredMode::SoftLight => BlendMode::SoftLight,
        StoredMode::Difference => BlendMode::Difference,
        StoredMode::Exclusion => BlendMode::Exclusion,
        StoredMode::Hue => BlendMode::Hue,
        StoredMode::Saturation => BlendMode::Saturation,
        StoredMode::Color => BlendMode::Color,
        StoredMode::Luminosity => BlendMode::Luminosity,
        StoredMode::Addition => BlendMode::Addition,
        StoredMode::Subtract => BlendMode::Subtract,
        StoredMode::Divide => BlendMode::Divide,
    }
}

fn parse_cel(body: &[u8]) -> Result<CelChunk<'_>, Fault> {
    Ok(parse_cel_chunk(body).map_err(|_| damaged("a cel"))?.1)
}

fn damaged(part: &str) -> String {
    format!("{part} is damaged or cut off")
}
