//! Decodes Aseprite cels. A cel is the picture of one layer in one frame.

use std::io::Read;

use aseprite_loader::binary::{chunks::cel::CelContent, color_depth::ColorDepth};
use flate2::read::ZlibDecoder;
use image::RgbaImage;

use super::{Aseprite, Layer, damaged};
use crate::{problem::Fault, texel_budget::TexelBudget};

// The bit masks of a tilemap's cell. The file lists these masks too, but `aseprite_loader` swaps the two flips.
const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;
const TILE_ID: u32 = FLIP_DIAGONAL - 1;

impl Aseprite<'_> {
    /// Decodes a cel. Returns `None` for a cel with no pixels of its own, such as an unresolved link to another cel.
    pub fn cel_image(
        &self,
        layer: &Layer<'_>,
        content: &CelContent<'_>,
        budget: &mut TexelBudget,
    ) -> Result<Option<RgbaImage>, Fault> {
        match *content {
            CelContent::Image(ref image) => {
                let size = [image.width, image.height].map(u32::from);
                self.spend_on_cel(size, image.data, budget)?;
                Ok(Some(if image.compressed {
                    self.pixels(layer, size, ZlibDecoder::new(image.data))?
                } else {
                    self.pixels(layer, size, image.data)?
                }))
            }
            CelContent::CompressedTilemap { width: 0, .. } => Ok(None),
            CelContent::CompressedTilemap { width, height, bits_per_tile: 32, data, .. } => {
                self.tilemap(layer, [width, height].map(u32::from), data, budget).map(Some)
            }
            CelContent::CompressedTilemap { bits_per_tile, .. } => {
                Err(format!("its tile ids have {bits_per_tile} bits, not 32").into())
            }
            CelContent::LinkedCel { .. } | CelContent::Unknown { .. } => Ok(None),
        }
    }

    fn pixels(&self, layer: &Layer<'_>, [width, height]: [u32; 2], mut source: impl Read) -> Result<RgbaImage, Fault> {
        let depth = self.header.color_depth;
        let pixel_size =
            depth.pixel_size().ok_or_else(|| format!("{} bits a pixel is not a known colour depth", depth.bpp()))?;
        let mut colors = self.palette.colors;
        if !layer.is_background {
            colors[usize::from(self.header.transparent_index)] = [0; 4];
        }
        let mut image = RgbaImage::new(width, height);
        let mut stored = vec![0; width as usize * pixel_size];
        for row in image.rows_mut() {
            source.read_exact(&mut stored).map_err(|_| damaged("its picture"))?;
            for (pixel, bytes) in row.zip(stored.chunks(pixel_size)) {
                pixel.0 = match depth {
                    ColorDepth::Indexed => colors[usize::from(bytes[0])],
                    ColorDepth::Grayscale => [bytes[0], bytes[0], bytes[0], bytes[1]],
                    _ => [bytes[0], bytes[1], bytes[2], bytes[3]],
                };
            }
        }
        Ok(image)
    }

    fn tilemap(
        &self,
        layer: &Layer<'_>,
        [columns, rows]: [u32; 2],
        packed: &[u8],
        budget: &mut TexelBudget,
    ) -> Result<RgbaImage, Fault> {
        let tileset = layer.tileset.and_then(|id| self.tilesets.get(&id)).ok_or("its tileset is missing")?;
        let tiles = tileset.tiles.as_ref().ok_or("its tileset is in another file")?;
        let [width, height] = [tileset.width, tileset.height].map(u32::from);
        if width == 0 || height == 0 {
            return Err(damaged("its tileset").into());
        }
        // A tileset's image stores the tiles in one column.
        let sheet_size = [width, height.saturating_mul(tileset.number_of_tiles)];
        self.spend_on_cel(sheet_size, tiles.data, budget)?;
        let sheet = self.pixels(layer, sheet_size, ZlibDecoder::new(tiles.data))?;

        self.spend_on_cel([columns * width, rows * height], packed, budget)?;
        let mut image = RgbaImage::new(columns * width, rows * height);
        let mut cells = ZlibDecoder::new(packed);
        let mut stored = vec![0; columns as usize * 4];
        for row in 0..rows {
            cells.read_exact(&mut stored).map_err(|_| damaged("its tilemap"))?;
            for (&cell, column) in stored.as_chunks().0.iter().zip(0..) {
                let cell = u32::from_le_bytes(cell);
                if cell & TILE_ID < tileset.number_of_tiles {
                    copy_tile(&sheet, cell, [width, height], &mut image, [column * width, row * height]);
                }
            }
        }
        Ok(image)
    }

    /// Charges a cel to the budget. Every frame can decompress the same data again, so stored data that is larger than
    /// the decoded pixels is charged by its length.
    fn spend_on_cel(&self, size: [u32; 2], stored: &[u8], budget: &mut TexelBudget) -> Result<(), Fault> {
        self.spend(size, budget)?;
        budget.spend([((stored.len() / 4) as u32).saturating_sub(size[0] * size[1]), 1])
    }
}

fn copy_tile(sheet: &RgbaImage, cell: u32, [width, height]: [u32; 2], image: &mut RgbaImage, [left, top]: [u32; 2]) {
    for y in 0..height {
        for x in 0..width {
            let across = if cell & FLIP_X == 0 { x } else { width - 1 - x };
            let down = if cell & FLIP_Y == 0 { y } else { height - 1 - y };
            let (across, down) = if cell & FLIP_DIAGONAL == 0 { (across, down) } else { (down, across) };
            // After a diagonal flip, a tile that is not square covers only part of its cell.
            if across < width && down < height {
                image[(left + x, top + y)] = sheet[(across, (cell & TILE_ID) * height + down)];
            }
        }
    }
}
