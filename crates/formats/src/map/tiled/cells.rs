//! Tile layers.

use std::{borrow::Cow, collections::HashMap, io};

use flate2::read::{GzDecoder, ZlibDecoder};
use multiplane_core::{Blend, LayerId, TileMap, Transform};

use super::{
    Reader, moved,
    node::{NOT_AN_ID, Node},
    picture::from_base64,
    tile_ids::{ID, unknown_id},
};
use crate::{
    compression::read_at_most,
    map::object::bytes_of_shapes,
    problem::{self, Fault, Place, RepeatedDamage, quoted},
};

const SIDE_LIMIT: i64 = 1 << 20;
/// 8192 x 8192.
const LAYER_LIMIT: i64 = 1 << 26;
/// Over all layers, empty cells included.
const TOTAL_LIMIT: i64 = 1 << 29;
const MAX_CELL_COORDINATE: i64 = 1 << 29;

/// A rectangle of cells: all of a finite layer, or one chunk.
struct Block<'a> {
    corner: [i32; 2],
    width: usize,
    gids: Cow<'a, [u32]>,
}

/// A tile map as it is filled.
struct TileMapBuilder {
    tiles: TileMap,
    /// The tile map's number for each id that shows something.
    numbers: HashMap<u32, u32>,
    /// Most cells repeat a recent id, and finding it in this small table is far quicker than hashing.
    recent: Vec<(u32, u32)>,
    bad_ids: RepeatedDamage,
    /// The memory of the collision shapes that had to be copied, to be scaled.
    shape_bytes: usize,
}

impl Reader<'_, '_> {
    pub fn tile_layer(
        &mut self,
        node: &Node,
        layer: LayerId,
        offset: [f64; 2],
        blend: Blend,
        place: Place<'_>,
    ) -> problem::Result<()> {
        let mut target = TileMapBuilder {
            tiles: TileMap::new(self.grid.layout).with_layer(layer).with_blend(blend),
            numbers: HashMap::new(),
            recent: vec![(0, 0); 1024],
            bad_ids: RepeatedDamage::default(),
            shape_bytes: 0,
        };
        let data = node.child("data").unwrap_or(node);
        let mut chunks = data.all(&["chunk", "chunks"]).peekable();
        if chunks.peek().is_none() && !self.infinite {
            let block = self.block(node, data, data);
            if let Some(block) = self.builder.warnings.warn_if_damaged(block, place)? {
                self.fill(&mut target, &block).map_err(place)?;
            }
        }
        for chunk in chunks {
            let in_chunk = |cause| {
                let [x, y] = chunk.pair(["x", "y"], 0.0).unwrap_or_default();
                place(format!("{cause}, in the chunk at {x}, {y}"))
            };
            let block = self.block(chunk, chunk, data);
            if let Some(block) = self.builder.warnings.warn_if_damaged(block, in_chunk)? {
                self.fill(&mut target, &block).map_err(place)?;
            }
        }
        target.bad_ids.report(&mut self.builder.warnings, place);
        self.builder.count_details(target.shape_bytes).map_err(place)?;

        let position = [self.grid.origin_x + offset[0], offset[1]];
        if self.infinite
            && let Some(extent) = target.tiles.extent()
        {
            let extent = moved(extent, position);
            self.occupied = Some(self.occupied.map_or(extent, |all| all.union(&extent)));
        }
        self.builder.add_tiles(Transform::at(position), target.tiles).map_err(place)?;
        Ok(())
    }

    /// Three nodes describe a block: `frame` has its place and size, `content` its ids, and `settings` their encoding.
    fn block<'n>(&mut self, frame: &Node, content: &'n Node, settings: &Node) -> Result<Block<'n>, Fault> {
        let width = frame.whole("width", 0..=SIDE_LIMIT, Some(self.size[0]))?;
        let height = frame.whole("height", 0..=SIDE_LIMIT, Some(self.size[1]))?;
        let edge =
            |key: &str| frame.whole(key, -MAX_CELL_COORDINATE..=MAX_CELL_COORDINATE, Some(0)).map(|edge| edge as i32);
        let corner = [edge("x")?, edge("y")?];
        self.shared.cells += width * height;
        if width * height > LAYER_LIMIT || self.shared.cells > TOTAL_LIMIT {
            return Err(Fault::Limit(format!(
                "it is {width} x {height}; a layer can have {LAYER_LIMIT} cells, and a map {TOTAL_LIMIT}"
            )));
        }
        Ok(Block { corner, width: width as usize, gids: decode(content, settings, (width * height) as usize)? })
    }

    fn fill(&self, target: &mut TileMapBuilder, block: &Block<'_>) -> Result<(), String> {
        let [left, top] = block.corner;
        let mut row = Vec::new();
        for (gids, y) in block.gids.chunks(block.width.max(1)).zip(top..) {
            row.clear();
            for (&gid, x) in gids.iter().zip(left..) {
                let slot = (gid ^ gid >> 22) as usize % target.recent.len();
                if target.recent[slot].0 != gid {
                    let Some(number) = self.number_of(gid, target) else {
                        target.bad_ids.add(|| format!("{}, in the cell {x}, {y}", unknown_id(gid)));
                        row.push(0);
                        continue;
                    };
                    target.recent[slot] = (gid, number);
                }
                row.push(target.recent[slot].1);
            }
            target.tiles.set_row([left, y], &row);
            self.builder.check_room(target.tiles.cell_bytes())?;
        }
        Ok(())
    }

    /// 0 for an id that shows nothing, and `None` for one that is in no tileset.
    fn number_of(&self, gid: u32, target: &mut TileMapBuilder) -> Option<u32> {
        // An empty cell may still have flags set.
        if gid & ID == 0 {
            return Some(0);
        }
        if let Some(&known) = target.numbers.get(&gid) {
            return Some(known);
        }
        let found = self.tiles.sets.find(gid, self.grid.hexagonal)?;
        let is_scaled = found.set.fills_grid;
        let Some(tile) = found.into_tile(gid, &self.grid) else { return Some(0) };
        target.shape_bytes += if is_scaled { bytes_of_shapes(&tile.shapes) } else { 0 };
        let number = target.tiles.add_tile(tile);
        target.numbers.insert(gid, number);
        Some(number)
    }
}

/// `settings` is the node that says how `content` is encoded.
fn decode<'a>(content: &'a Node, settings: &Node, count: usize) -> Result<Cow<'a, [u32]>, Fault> {
    let text = content.get("data").unwrap_or(&content.text);
    let gids: Cow<'_, [u32]> = match settings.get("encoding").unwrap_or("csv") {
        "csv" if text.trim().is_empty() => Cow::Borrowed(&content.numbers),
        "csv" => {
            let fields = text.trim_ascii().trim_end_matches(',').split(',').map(str::trim_ascii);
            fields.map(|field| field.parse().unwrap_or(NOT_AN_ID)).collect()
        }
        "base64" => {
            let packed = from_base64(text).map_err(|error| format!("its tile data is not base64: {error}"))?;
            let bytes = match settings.get("compression").unwrap_or_default() {
                "" => Ok(packed),
                "zlib" => read_at_most(ZlibDecoder::new(&*packed), count * 4),
                "gzip" => read_at_most(GzDecoder::new(&*packed), count * 4),
                "zstd" => ruzstd::decoding::StreamingDecoder::new(&*packed)
                    .map_err(io::Error::other)
                    .and_then(|decoder| read_at_most(decoder, count * 4)),
                other => return Err(format!("the compression {} is unknown", quoted(other)).into()),
            };
            let bytes = bytes.map_err(|error| {
                Fault::unreadable(&error).reworded(|cause| format!("its tile data cannot be unpacked: {cause}"))
            })?;
            bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect()
        }
        other => return Err(format!("the encoding {} is unknown", quoted(other)).into()),
    };
    if gids.len() == count {
        Ok(gids)
    } else {
        Err(format!("it has {} tiles, but its size calls for {count}", gids.len()).into())
    }
}
