//! Caches a tile map's quads in blocks of cells, and rebuilds a block when its cells or images change.

use std::{hash::BuildHasher, sync::Arc};

use foldhash::{HashMap, quality::FixedState};
use glam::DVec2;

use super::{
    Span,
    block::{Block, Place, UsedImages, room_for},
    change_tracker::ChangeTracker,
};
use crate::{
    extract::{
        bin::Bin,
        canvas::Canvas,
        order::{OrderMark, SortKey},
        placed_map::{PlacedMap, appearance_of},
        quad_list::QuadList,
    },
    frame::{Blend, Color, Filter, MaterialId, Opacity, Quad},
    parallax::LayerCopy,
    scene::{Appearance, CellRange, TileMap},
    stage::Stage,
};

/// The columns and rows of a block, for a map whose tiles do not overlap.
const SQUARE: [i64; 2] = [32, 32];
/// The columns and rows of a block, for a map whose tiles overlap. Such tiles are drawn a line at a time, and wide
/// blocks need fewer draws for each line.
const WIDE: [i64; 2] = [128, 8];

/// Everything that a map's cached quads depend on, other than the map's cells and the images of its tiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct MapSettings {
    scale: DVec2,
    y_sign: f64,
    colors: [Color; 2],
    blend: Blend,
    material: MaterialId,
    filter: Filter,
    block_size: [i64; 2],
    room: f64,
}

#[derive(Debug, Default)]
pub(in crate::extract) struct RetainedMap {
    settings: ChangeTracker<MapSettings>,
    blocks: HashMap<[i64; 2], TileBlock>,
    clock: u64,
}

#[derive(Debug)]
struct TileBlock {
    block: Arc<Block>,
    /// The index of the first quad of each line of tiles, followed by the number of quads in the block.
    line_starts: Vec<u32>,
    /// The map's revision when the hash in `cells` was last checked.
    checked_at: u64,
    /// A hash of the revisions of the block's cells.
    cells: u64,
    images: UsedImages,
    /// The tile number of each animated tile in the block, with the animation frame that the block was built with.
    frames: Vec<(u32, Appearance)>,
    last_shown: u64,
}

impl MapSettings {
    /// The settings of a map on a canvas, or `None` if the map's quads cannot be cached there.
    pub fn of(placed: &PlacedMap<'_>, canvas: &Canvas, stage: &Stage) -> Option<Self> {
        let PlacedMap { map, scale, y_sign, .. } = *placed;
        let view = &canvas.view;
        // Copies of a repeating map meet with no crack only if the period is a whole number of the steps that offsets
        // are rounded to.
        let copies_meet = || view.tiling.period.iter().all(|period| period % Place::step(&view.projection) == 0.0);
        if canvas.picking || canvas.y_sort || view.tiling.mirrors() || !copies_meet() || map.has_slots {
            return None;
        }
        let block_size = if map.layout().keeps_apart(&map.overhang) { SQUARE } else { WIDE };
        let feet = map.layout().feet_of(cells_of([0; 2], block_size));
        let room = room_for(PlacedMap { origin: DVec2::ZERO, ..*placed }.reach_of(&feet).size(), &view.projection)?;
        let colors = [map.color, canvas.tint];
        let TileMap { blend, material, .. } = *map;
        Some(Self { scale, y_sign, colors, blend, material, filter: stage.filter, block_size, room })
    }
}

impl RetainedMap {
    /// Drops the cached blocks if the settings have changed. Returns whether the settings are steady enough for caching
    /// to be worthwhile.
    pub(super) fn use_settings(&mut self, settings: MapSettings, clock: u64) -> bool {
        self.clock = clock;
        if self.settings.set(settings) {
            self.blocks.clear();
        }
        !self.settings.keeps_changing()
    }

    /// Frees the blocks that have not been shown since frame `since`. Returns whether the map has been painted since
    /// that frame.
    pub(super) fn sweep(&mut self, since: u64) -> bool {
        self.blocks.retain(|_, block| block.last_shown >= since);
        self.clock >= since
    }

    /// Adds the spans that show a range of cells in one copy of the map, in the order in which uncached tiles would be
    /// drawn.
    pub fn paint(
        &mut self,
        placed: &PlacedMap<'_>,
        range: CellRange,
        copy: &LayerCopy,
        bin: &Bin,
        spans: &mut Vec<Span>,
        stage: &Stage,
    ) {
        let Some(settings) = self.settings.value.filter(|_| range.count() > 0.0) else { return };
        let layout = placed.map.layout();
        let size = settings.block_size;
        let place = Place::of(placed.origin + DVec2::from(copy.offset), &bin.canvas.view.projection);
        let key = SortKey::new(placed.map.z, 0.0, placed.key.0 as u32).exact(false);
        let before = OrderMark::arriving(key, bin.list.quads.len());
        let in_order = |axis: usize| {
            let [first, last] = range.0[axis].map(|end| end.div_euclid(size[axis]));
            (first..=last).map(move |at| if layout.backward()[axis] { first + last - at } else { at })
        };

        for band in in_order(1) {
            let [top, bottom] = range.0[1].map(|row| (row - band * size[1]).clamp(0, size[1] - 1));
            let rows = if layout.backward()[1] { [size[1] - 1 - bottom, size[1] - top] } else { [top, bottom + 1] };
            let [first, end] = rows.map(|row| row as usize * layout.lines_in_row());
            let lines_a_span = if size == SQUARE || in_order(0).nth(1).is_none() { end - first } else { 1 };
            for line in (first..end).step_by(lines_a_span) {
                for at in in_order(0).map(|column| [column, band]) {
                    let kept = self.blocks.get_mut(&at);
                    let is_good = |kept: &&mut TileBlock| line > first || kept.is_current(placed.map, at, size, stage);
                    let kept = match kept.filter(is_good) {
                        Some(kept) => kept,
                        None => {
                            let fresh = TileBlock::new(placed, at, &settings, &bin.canvas, stage, self.blocks.get(&at));
                            self.blocks.entry(at).insert_entry(fresh).into_mut()
                        }
                    };
                    kept.last_shown = self.clock;
                    kept.checked_at = placed.map.revision.0;
                    let quads = kept.line_starts[line]..kept.line_starts[line + lines_a_span];
                    if !quads.is_empty() {
                        spans.push(Span { before, block: kept.block.clone(), quads, place });
                    }
                }
            }
        }
    }
}

impl TileBlock {
    fn new(
        placed: &PlacedMap<'_>,
        at: [i64; 2],
        settings: &MapSettings,
        canvas: &Canvas,
        stage: &Stage,
        old: Option<&Self>,
    ) -> Self {
        // The quads are measured from the map's own origin, so that moving the map does not invalidate the block.
        let placed = PlacedMap { origin: DVec2::ZERO, ..*placed };
        let map = placed.map;
        let range = cells_of(at, settings.block_size);
        let mut bin = Block::start(canvas, &placed.reach_of(&map.layout().feet_of(range)), settings.room);
        let mut line_starts = Vec::new();
        let mut images = UsedImages::default();
        let mut frames = Vec::new();
        let mut number_at = map.reader();
        map.layout().visit(range, |cell, line| {
            let number = number_at(cell);
            let Some(tile) = map.tile(number) else { return };
            line_starts.resize(line + 1, bin.list.quads.len() as u32);
            placed.paint_cell(&mut bin, stage, cell, tile, &LayerCopy::default());
            images.note(appearance_of(tile, stage), stage);
            if tile.animation.is_some() {
                frames.push((number, appearance_of(tile, stage)));
            }
        });
        let line_count = settings.block_size[1] as usize * map.layout().lines_in_row();
        line_starts.resize(line_count + 1, bin.list.quads.len() as u32);
        frames.sort_unstable_by_key(|&(number, _)| number);
        frames.dedup();
        frames.shrink_to_fit();
        let block = Block::finish(&bin, &opaque_quads(&bin.list, stage), old.map(|old| &old.block));
        let cells = hash_of_cells(map, range);
        Self { block, line_starts, checked_at: map.revision.0, cells, images: images.finished(), frames, last_shown: 0 }
    }

    fn is_current(&self, map: &TileMap, at: [i64; 2], size: [i64; 2], stage: &Stage) -> bool {
        let shows_the_same = |&(number, appearance): &(u32, Appearance)| {
            map.tile(number).is_some_and(|tile| appearance_of(tile, stage) == appearance)
        };
        (self.checked_at == map.revision.0 || self.cells == hash_of_cells(map, cells_of(at, size)))
            && self.images.are_unchanged(stage)
            && self.frames.iter().all(shows_the_same)
    }
}

/// The quads of a list that are opaque in every pixel.
fn opaque_quads(list: &QuadList, stage: &Stage) -> Vec<Quad> {
    let mut opaque = Vec::new();
    for (style, range) in list.runs() {
        let texture = stage.textures.iter().find(|texture| Some(texture.id()) == style.texture);
        // Many tiles show the same texels, which are examined only once.
        let mut known = HashMap::default();
        let mut has_opaque_texels = |quad: &Quad| {
            let examine = || texture.is_none_or(|texture| texture.opacity_of(quad) == Opacity::Opaque);
            *known.entry(quad.source).or_insert_with(examine)
        };
        opaque.extend(list.quads[range].iter().filter(|quad| quad.color[3] == u8::MAX && has_opaque_texels(quad)));
    }
    opaque
}

fn cells_of(block: [i64; 2], size: [i64; 2]) -> CellRange {
    CellRange([0, 1].map(|axis| [block[axis] * size[axis], (block[axis] + 1) * size[axis] - 1]))
}

fn hash_of_cells(map: &TileMap, range: CellRange) -> u64 {
    map.revisions(map.layout().cells_around(range))
        .fold(0, |hash, revision| FixedState::default().hash_one((hash, revision)))
}
