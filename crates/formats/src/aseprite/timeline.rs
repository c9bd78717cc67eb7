//! Draws every frame of an Aseprite file in order, and lists the file's tags and slices.

use std::{collections::HashMap, iter};

use aseprite_loader::binary::{chunk_type::ChunkType, chunks::cel::CelContent};
use image::RgbaImage;

use super::{
    Aseprite, StoredSlice, Tag,
    chunks::{self, Chunk, Frame},
    damaged, parse_cel, slices, tags,
};
use crate::{problem::Fault, texel_budget::TexelBudget};

/// The maximum of the frame count times the layer count. Drawing a frame visits every layer, even an empty layer.
const CEL_LIMIT: usize = 1_000_000;

pub(crate) struct Timeline<'a> {
    file: Aseprite<'a>,
    frames: Vec<Option<Frame<'a>>>,
    /// The chunk that holds the pixels of each cel so far, keyed by frame and layer. Linked cels look up their pixels
    /// here.
    sources: HashMap<(usize, u16), &'a [u8]>,
}

impl<'a> Timeline<'a> {
    /// Parses a file. Damage to the data that all frames share (the layers, tilesets and first palette) is an error.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Fault> {
        let file = Aseprite::parse_first_frame(bytes, false)?;
        let header = &file.header;
        let frames: Vec<_> = chunks::frames(bytes).take(header.frames.max(1).into()).collect();

        let count = frames.len();
        let layers = file.layers.len();
        if count.saturating_mul(layers) > CEL_LIMIT {
            return Err(Fault::Limit(format!("{count} frames of {layers} layers are more than {CEL_LIMIT} cels")));
        }
        if header.width == 0 || header.height == 0 {
            return Err(format!("its frames are {} x {}, and hold no pixels", header.width, header.height).into());
        }
        // Charging all the frames to a scratch budget refuses an oversized file before any frame is drawn.
        let mut trial = TexelBudget::default();
        (0..count)
            .try_for_each(|_| file.spend([header.width, header.height].map(u32::from), &mut trial))
            .map_err(|fault| fault.reworded(|cause| format!("with {count} frames {cause}")))?;
        Ok(Self { file, frames, sources: HashMap::new() })
    }

    /// The number of frames that the file header declares.
    pub fn frame_count(&self) -> usize {
        self.file.header.frames.max(1).into()
    }

    /// The number of frames in the file, which is less than the declared number if the file is truncated.
    pub fn stored_frame_count(&self) -> usize {
        self.frames.len()
    }

    /// The duration of a frame in milliseconds, or 0 if the file gives no duration.
    pub fn milliseconds(&self, number: usize) -> u16 {
        let own = self.frames.get(number).copied().flatten().map(|frame| frame.milliseconds);
        #[expect(deprecated, reason = "the oldest files give one duration for all their frames")]
        own.filter(|&own| own > 0).unwrap_or(self.file.header.speed)
    }

    /// Draws one frame. Draw the stored frames in order, since a frame can use the palette and cels of earlier frames.
    pub fn draw(&mut self, number: usize, budget: &mut TexelBudget) -> Result<RgbaImage, Fault> {
        for layer in &mut self.file.layers {
            layer.cel = None;
        }
        let mut outcome = Ok(());
        for chunk in self.frames[number].ok_or_else(|| damaged("its header"))?.chunks() {
            // Reading goes on after a damaged chunk, since later frames may need the chunks that follow.
            outcome = outcome.and(match chunk {
                Some((Some(ChunkType::Cel), body)) => self.add_cel(number, body),
                Some((kind @ Some(ChunkType::Palette | ChunkType::Palette0004 | ChunkType::Palette0011), body)) => {
                    self.file.add_chunk(kind, body)
                }
                Some(_) => Ok(()),
                None => Err(damaged("a chunk").into()),
            });
        }
        outcome?;
        self.file.flatten(0..self.file.layers.len(), budget)
    }

    pub fn tags(&self) -> impl Iterator<Item = Result<Tag, Fault>> {
        self.chunks().filter(|(kind, _)| matches!(kind, Some(ChunkType::Tags))).flat_map(|(_, body)| tags::parse(body))
    }

    /// Iterates over the file's slices. A damaged slice gives `None`.
    pub fn slices(&self) -> impl Iterator<Item = Option<StoredSlice<'a>>> {
        let mut chunks = self.chunks().peekable();
        iter::from_fn(move || {
            let (_, body) = chunks.find(|(kind, _)| matches!(kind, Some(ChunkType::Slice)))?;
            Some(slices::parse(body, chunks.peek()))
        })
    }

    fn chunks(&self) -> impl Iterator<Item = Chunk<'a>> {
        self.frames.iter().flatten().flat_map(|frame| frame.chunks()).flatten()
    }

    /// Adds a cel to the current frame. A linked cel shares another cel's pixels, but has its own position, opacity and
    /// z-index.
    fn add_cel(&mut self, number: usize, mut source: &'a [u8]) -> Result<(), Fault> {
        let mut cel = parse_cel(source)?;
        let layer = cel.layer_index;
        if let CelContent::LinkedCel { frame_position } = cel.content {
            let linked = self.sources.get(&(frame_position.into(), layer));
            source = linked.ok_or_else(|| format!("a cel links to one that frame {frame_position} does not have"))?;
            cel.content = parse_cel(source)?.content;
        }
        self.file.set_cel(cel)?;
        self.sources.insert((number, layer), source);
        Ok(())
    }
}
