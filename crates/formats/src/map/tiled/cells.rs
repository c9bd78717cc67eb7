//! Reads Tiled's tile layers.

use std::{borrow::Cow, collections::HashMap, io};

use flate2::read::{GzDecoder, ZlibDecoder};
use multiplane_core::{TileMap, Transform};

use super::{Node, Reader, moved, node::NOT_AN_ID, picture::from_base64, tile_ids};
use crate::{
    compression::read_at_most,
    map::object::bytes_of_shapes,
    problem::{Fault, Place, RepeatedDamage, Result, quoted},
};

const SIDE_LIMIT: i64 = 1 << 20;
/// The maximum number of cells in one layer or chunk: 8192 x 8192.
const LAYER_LIMIT: i64 = 1 << 26;
/// The maximum number of cells in all the layers together, including empty cells.
const TOTAL_LIMIT: i64 = 1 << 29;
const MAX_CELL_COORDINATE: i64 = 1 << 29;

/// A rectangle of cells: the whole of a finite layer, or one chunk of an infinite layer.
struct Block<'a> {
    corner: [i32; 2],
    width: usize,
    gids: Cow<'a, [u32]>,
}

/// A tile map that is being filled, with the lookup tables from global tile ids to the map's tile numbers.
struct TileMapBuilder {
    tiles: TileMap,
    /// The tile map's tile number for each global id that has an image.
    numbers: HashMap<u32, u32>,
    /// A small direct-mapped cache of `numbers`. Most cells repeat a recent id, and this cache is far quicker than
    /// hashing.
    recent: Vec<(u32, u32)>,
    bad_ids: RepeatedDamage,
    /// The bytes taken by the collision shapes that were copied for scaled tiles.
    shape_bytes: usize,
}

impl Reader<'_, '_> {
    /// Reads a layer's cells into `tiles`, an empty tile map with the layer's settings, and adds the result to the map.
    pub fn tile_layer(&mut self, node: &Node, tiles: TileMap, offset: [f64; 2], place: Place<'_>) -> Result<()> {
        let mut target = TileMapBuilder {
            tiles,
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

    /// Reads a block of cells. `frame` has the block's position and size, `content` has the tile ids, and `settings`
    /// has the encoding.
    fn block<'n>(&mut self, frame: &Node, content: &'n Node, settings: &Node) -> Result<Block<'n>, Fault> {
        let width = frame.whole("width", 0..=SIDE_LIMIT, Some(self.size[0]))?;
        let height = frame.whole("height", 0..=SIDE_LIMIT, Some(self.size[1]))?;
        let edge =
            |key: &str| frame.whole(key, -MAX_CELL_COORDINATE..=MAX_CELL_COORDINATE, Some(0)).map(|edge| edge as i32);
        let corner = [edge("x")?, edge("y")?];
        self.cache.cells += width * height;
        if width * height > LAYER_LIMIT || self.cache.cells > TOTAL_LIMIT {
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
                        target.bad_ids.add(|| format!("{}, in the cell {x}, {y}", tile_ids::unknown_id(gid)));
                        row.push(0);
                        continue;
                    };
                    target.recent[slot] = (gid, number);
                }
                row.push(target.recent[slot].1);
            }
            target.tiles.set_row([left, y], &row);
            self.builder.check_tile_memory(target.tiles.cell_bytes())?;
        }
        Ok(())
    }

    /// Returns the tile map's number for a global id: 0 if the id draws nothing, and `None` if the id is in no tileset.
    fn number_of(&self, gid: u32, target: &mut TileMapBuilder) -> Option<u32> {
        // An empty cell may still have flip flags set.
        if gid & tile_ids::ID == 0 {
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

/// Decodes the `count` global tile ids in `content`. `settings` is the node that names the encoding and the
/// compression.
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
