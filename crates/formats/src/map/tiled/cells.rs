//! Tile layers.

use std::{borrow::Cow, collections::HashMap};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use flate2::read::{GzDecoder, ZlibDecoder};
use multiplane_core::{LayerId, Rect, TileMap, Transform};

use super::{Reading, node::Node};
use crate::{compression::read_at_most, problem::quoted};

const SIDE_LIMIT: i64 = 1 << 20;
/// 8192 x 8192.
const LAYER_LIMIT: i64 = 1 << 26;
/// Over all layers, empty cells included.
const TOTAL_LIMIT: i64 = 1 << 29;
const FARTHEST: i64 = 1 << 29;

impl Reading<'_, '_, '_> {
    pub fn tile_layer(
        &mut self,
        node: &Node,
        layer: LayerId,
        offset: [f64; 2],
        blend: multiplane_core::Blend,
    ) -> Result<(), String> {
        let (holder, mut tiles) = (node.child("data").unwrap_or(node), TileMap::new(self.grid.layout));
        (tiles.layer, tiles.blend) = (layer, blend);
        let chunks: Vec<&Node> = holder.all(&["chunk", "chunks"]).collect();
        let blocks = if chunks.is_empty() && !self.infinite {
            vec![(node, holder)]
        } else {
            chunks.into_iter().map(|chunk| (chunk, chunk)).collect()
        };

        // Most cells repeat a recent id, and finding it in a small table is far quicker than hashing.
        let (mut numbers, mut recent, mut row) = (HashMap::new(), vec![(0, 0); 1024], Vec::new());
        for (frame, content) in blocks {
            let side = |key: &str, default: i64| frame.whole(key, 0..=SIDE_LIMIT, Some(default));
            let (width, height) = (side("width", self.size[0])?, side("height", self.size[1])?);
            let [left, top] =
                [frame.whole("x", -FARTHEST..=FARTHEST, Some(0))?, frame.whole("y", -FARTHEST..=FARTHEST, Some(0))?]
                    .map(|side| side as i32);
            self.cells += width * height;
            if width * height > LAYER_LIMIT || self.cells > TOTAL_LIMIT {
                return Err(format!(
                    "it is {width} x {height}; a layer can have {LAYER_LIMIT} cells, and a map {TOTAL_LIMIT}"
                ));
            }
            let gids = decode(content, holder, (width * height) as usize)?;
            for (gids, y) in gids.chunks((width as usize).max(1)).zip(top..) {
                row.clear();
                for &gid in gids {
                    let slot = &mut recent[(gid ^ gid >> 22) as usize % 1024];
                    if slot.0 != gid {
                        let tile = || {
                            Ok::<_, String>(
                                self.map_tilesets
                                    .tile(gid, self.grid.cell, self.grid.hexagonal)
                                    .map_err(|cause| format!("{cause}, in the cell {}, {y}", left + row.len() as i32))?
                                    .map_or(0, |tile| tiles.add_tile(tile)),
                            )
                        };
                        *slot = (gid, numbers.get(&gid).copied().map_or_else(tile, Ok)?);
                        numbers.insert(gid, slot.1);
                    }
                    row.push(slot.1);
                }
                tiles.set_row([left, y], &row);
                self.builder.check_room(&tiles)?;
            }
        }

        let position = [self.grid.origin_x + offset[0], offset[1]];
        if let Some(Rect { min, max }) = tiles.extent().filter(|_| self.infinite) {
            let extent =
                Rect::new([min[0] + position[0], min[1] + position[1]], [max[0] + position[0], max[1] + position[1]]);
            self.occupied = Some(self.occupied.map_or(extent, |all| all.union(&extent)));
        }
        self.builder.add_tiles(Transform::at(position), tiles)
    }
}

/// `settings` is the node that says how `content` is encoded.
fn decode<'a>(content: &'a Node, settings: &Node, count: usize) -> Result<Cow<'a, [u32]>, String> {
    let text = content.get("data").unwrap_or(&content.text);
    let gids: Cow<'_, [u32]> = match settings.get("encoding").unwrap_or("csv") {
        "csv" if text.trim().is_empty() => Cow::Borrowed(&content.numbers),
        "csv" => {
            let fields = text.trim_ascii().trim_end_matches(',').split(',').map(str::trim_ascii);
            fields
                .map(|field| field.parse().map_err(|_| format!("{} is not a tile id", quoted(field))))
                .collect::<Result<_, _>>()?
        }
        "base64" => {
            let letters: Vec<u8> =
                text.bytes().filter(|letter| !letter.is_ascii_whitespace() && *letter != b'=').collect();
            let packed =
                STANDARD_NO_PAD.decode(letters).map_err(|error| format!("its tile data is not base64: {error}"))?;
            let bytes = match settings.get("compression").unwrap_or_default() {
                "" => Ok(packed),
                "zlib" => read_at_most(ZlibDecoder::new(&*packed), count * 4),
                "gzip" => read_at_most(GzDecoder::new(&*packed), count * 4),
                "zstd" => ruzstd::decoding::StreamingDecoder::new(&*packed)
                    .map_err(std::io::Error::other)
                    .and_then(|decoder| read_at_most(decoder, count * 4)),
                other => return Err(format!("the compression {} is unknown", quoted(other))),
            };
            let bytes = bytes.map_err(|error| format!("its tile data cannot be unpacked: {error}"))?;
            bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect()
        }
        other => return Err(format!("the encoding {} is unknown", quoted(other))),
    };
    if gids.len() == count {
        Ok(gids)
    } else {
        Err(format!("it has {} tiles, but its size calls for {count}", gids.len()))
    }
}
