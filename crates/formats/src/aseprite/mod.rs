//! The first frame of an Aseprite file.
//!
//! `aseprite_loader` parses the chunks. Its own loader is not used, since that leaves out groups, tilemaps and the
//! order of cels, and refuses large palettes.

mod blend;
mod cel;
mod flatten;
mod palette;

use std::collections::HashMap;

use aseprite_loader::binary::{
    blend_mode::BlendMode,
    chunk_type::ChunkType,
    chunks::{
        cel::{CelChunk, parse_cel_chunk},
        layer::{LayerChunk, LayerType, parse_layer_chunk},
        tileset::{TilesetChunk, parse_tileset_chunk},
    },
    header::{Header, parse_header},
};

use self::palette::Palette;
use crate::fault::Fault;

/// How deeply groups can be nested.
const DEPTH_LIMIT: u16 = 100;

// The header's flags.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_ARE_COMPOSED: u32 = 2;

// A layer's flags. Some of the parser's own constants for them have the wrong values.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

pub(crate) struct Aseprite<'a> {
    header: Header,
    palette: Palette,
    tilesets: HashMap<u32, TilesetChunk<'a>>,
    /// Back to front. The layers in a group come right after it.
    pub layers: Vec<Layer<'a>>,
}

pub(crate) struct Layer<'a> {
    name: &'a str,
    /// How many groups it is in.
    depth: u16,
    is_group: bool,
    is_background: bool,
    /// False if it is hidden, or is a reference, which Aseprite never exports.
    shown: bool,
    blend: BlendMode,
    opacity: u8,
    tileset: Option<u32>,
    cel: Option<CelChunk<'a>>,
}

pub(crate) fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xe0, 0xa5])
}

impl<'a> Aseprite<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Fault> {
        let (frames, header) = parse_header(bytes).map_err(|_| damaged("its header"))?;
        let mut file = Self { header, palette: Palette::default(), tilesets: HashMap::new(), layers: Vec::new() };
        let (mut chunks, count) = first_frame(frames).ok_or_else(|| damaged("its first frame"))?;
        for _ in 0..count {
            let chunk = take_sized(&mut chunks).and_then(<[u8]>::split_first_chunk);
            let (&kind, body) = chunk.ok_or_else(|| damaged("its first frame"))?;
            file.add_chunk(ChunkType::from_repr(u16::from_le_bytes(kind).into()), body)?;
        }
        Ok(file)
    }

    fn add_chunk(&mut self, kind: Option<ChunkType>, body: &'a [u8]) -> Result<(), Fault> {
        match kind {
            Some(ChunkType::Layer) => self.add_layer(&parse_layer_chunk(body).map_err(|_| damaged("a layer"))?.1)?,
            Some(ChunkType::Cel) => {
                let (_, cel) = parse_cel_chunk(body).map_err(|_| damaged("a cel"))?;
                let (index, count) = (usize::from(cel.layer_index), self.layers.len());
                let layer = self.layers.get_mut(index);
                layer.ok_or_else(|| format!("a cel is on layer {}, but there are {count}", index + 1))?.cel = Some(cel);
            }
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
            blend: if is_background { BlendMode::Normal } else { chunk.blend_mode },
            opacity: if has_opacity { chunk.opacity } else { u8::MAX },
            tileset: chunk.tileset_index,
            cel: None,
        });
        Ok(())
    }
}

fn damaged(part: &str) -> String {
    format!("{part} is damaged or cut off")
}

/// Its chunks, and how many there are.
fn first_frame(mut frames: &[u8]) -> Option<(&[u8], u32)> {
    let (head, chunks) = take_sized(&mut frames)?.split_first_chunk()?;
    let &[0xfa, 0xf1, old_low, old_high, _, _, _, _, count @ ..]: &[u8; 12] = head else { return None };
    // Older files have only the 16-bit count.
    match u32::from_le_bytes(count) {
        0 => Some((chunks, u16::from_le_bytes([old_low, old_high]).into())),
        count => Some((chunks, count)),
    }
}

/// Takes a frame or a chunk off the front, and gives what follows its size.
fn take_sized<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let size = u32::from_le_bytes(*bytes.first_chunk()?);
    bytes.split_off(..size as usize)?.get(4..)
}
