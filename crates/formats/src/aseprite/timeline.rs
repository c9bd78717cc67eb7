//! Every frame of a file, in turn.

use std::{collections::HashMap, iter};

use aseprite_loader::binary::{chunk_type::ChunkType, chunks::cel::CelContent, header::parse_header};
use image::RgbaImage;

use super::{
    Aseprite, StoredSlice, Tag,
    chunks::{self, Chunk, Frame},
    damaged, parse_cel, slices, tags,
};
use crate::{problem::Fault, texel_budget::TexelBudget};

/// The most that frames times layers can be. Each frame visits every layer, even an empty one.
const CEL_LIMIT: usize = 1_000_000;

pub(crate) struct Timeline<'a> {
    file: Aseprite<'a>,
    frames: Vec<Option<Frame<'a>>>,
    /// By frame and layer, the chunk that holds the picture of each cel so far, for later cels to link to.
    sources: HashMap<(usize, u16), &'a [u8]>,
}

impl<'a> Timeline<'a> {
    /// Damage to what all the frames share is an error: the layers, the tilesets and the first palette.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Fault> {
        let (rest, header) = parse_header(bytes).map_err(|_| damaged("its header"))?;
        let frames: Vec<_> = chunks::frames(rest).take(header.frames.max(1).into()).collect();
        let is_shared = |kind: &Option<ChunkType>| !matches!(kind, Some(ChunkType::Cel));
        let file = Aseprite::from_first_frame(header, bytes.len(), frames.first().copied().flatten(), is_shared)?;

        let [count, layers] = [frames.len(), file.layers.len()];
        if count.saturating_mul(layers) > CEL_LIMIT {
            return Err(Fault::Limit(format!("{count} frames of {layers} layers are more than {CEL_LIMIT} cels")));
        }
        if header.width == 0 || header.height == 0 {
            return Err(format!("its frames are {} x {}, and hold no pixels", header.width, header.height).into());
        }
        // A trial budget refuses too many frames before the first is drawn.
        let mut trial = TexelBudget::default();
        (0..count)
            .try_for_each(|_| file.spend([header.width, header.height].map(u32::from), &mut trial))
            .map_err(|fault| fault.reworded(|cause| format!("with {count} frames {cause}")))?;
        Ok(Self { file, frames, sources: HashMap::new() })
    }

    /// How many frames the header promises.
    pub fn frame_count(&self) -> usize {
        self.file.header.frames.max(1).into()
    }

    /// Fewer than the header promises, if the file is cut off.
    pub fn stored_frame_count(&self) -> usize {
        self.frames.len()
    }

    /// 0 if the file does not say.
    pub fn milliseconds(&self, number: usize) -> u16 {
        let own = self.frames.get(number).copied().flatten().map(|frame| frame.milliseconds);
        #[expect(deprecated, reason = "the oldest files give one duration for all their frames")]
        own.filter(|&own| own > 0).unwrap_or(self.file.header.speed)
    }

    /// Call it for each stored frame in order, since a frame can use the palette and the cels of those before it.
    pub fn draw(&mut self, number: usize, budget: &mut TexelBudget) -> Result<RgbaImage, Fault> {
        for layer in &mut self.file.layers {
            layer.cel = None;
        }
        let mut outcome = Ok(());
        for chunk in self.frames[number].ok_or_else(|| damaged("its header"))?.chunks() {
            // Later frames may need the chunks that follow a damaged one.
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

    /// A damaged slice is `None`.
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

    /// A linked cel takes only the picture. Its place, opacity and z-index are its own.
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
