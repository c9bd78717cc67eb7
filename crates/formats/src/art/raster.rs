//! Sparse pictures on a document's canvas, stored in tiles so that empty areas take no memory.

use std::{array, collections::BTreeMap, ops::Range, sync::Arc};

use image::RgbaImage;

use crate::{
    blend::{self, BlendMode, Brush, CLEAR, Pixel},
    problem::Fault,
};

/// The width and height of a tile, in pixels.
const SIDE: u32 = 32;
const TILE_TEXELS: usize = (SIDE * SIDE) as usize;

/// A tile's column and row.
type TileIndex = [u32; 2];

/// A rectangle of pixels, which may reach outside the canvas.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Area {
    pub corner: [i32; 2],
    pub size: [u32; 2],
}

impl Area {
    pub fn of_canvas(size: [u32; 2]) -> Self {
        Self { corner: [0; 2], size }
    }

    pub fn between([left, top]: [i32; 2], [right, bottom]: [i32; 2]) -> Self {
        Self { corner: [left, top], size: [right.max(left).abs_diff(left), bottom.max(top).abs_diff(top)] }
    }

    /// The ranges of pixel columns and pixel rows in which the area overlaps the canvas.
    fn within(self, canvas: [u32; 2]) -> [Range<u32>; 2] {
        [0, 1].map(|axis| {
            let edge = |offset: u32| (i64::from(self.corner[axis]) + i64::from(offset)).clamp(0, canvas[axis].into());
            edge(0) as u32..edge(self.size[axis]) as u32
        })
    }
}

/// An image with straight (not premultiplied) alpha, and the position of its top left corner on the canvas.
#[derive(Clone, Debug, Default)]
pub(crate) struct Picture {
    pub corner: [i32; 2],
    pub pixels: RgbaImage,
}

#[derive(Clone, Debug, PartialEq)]
enum Tile<T> {
    Flat(T),
    Painted(Arc<[T; TILE_TEXELS]>),
}

impl<T: Copy + PartialEq> Tile<T> {
    fn from_fn(value_at: impl FnMut(usize) -> T) -> Self {
        let values: [T; TILE_TEXELS] = array::from_fn(value_at);
        if values.iter().all(|&value| value == values[0]) {
            Self::Flat(values[0])
        } else {
            Self::Painted(values.into())
        }
    }

    fn at(&self, index: usize) -> T {
        match self {
            Self::Flat(value) => *value,
            Self::Painted(values) => values[index],
        }
    }

    fn zip<U: Copy + PartialEq, V: Copy + PartialEq>(&self, other: &Tile<U>, combine: impl Fn(T, U) -> V) -> Tile<V> {
        match (self, other) {
            (Self::Flat(own), Tile::Flat(other)) => Tile::Flat(combine(*own, *other)),
            _ => Tile::from_fn(|index| combine(self.at(index), other.at(index))),
        }
    }
}

/// A sparse grid with a value for each pixel of the canvas. A uniform tile stores one value, and clones share tiles.
#[derive(Clone, Debug, Default)]
pub(crate) struct Raster<T = Pixel> {
    tiles: BTreeMap<TileIndex, Tile<T>>,
    /// The value of every pixel that is in no tile. For a picture, this value is transparent.
    blank: T,
}

/// A layer mask: one byte for each pixel, which multiplies the layer's alpha.
pub(crate) type Mask = Raster<u8>;

impl<T: Copy + PartialEq> Raster<T> {
    pub fn blank(blank: T) -> Self {
        Self { tiles: BTreeMap::new(), blank }
    }

    /// Creates a raster that has `value` inside the area and `blank` elsewhere.
    pub fn filled(area: Area, canvas: [u32; 2], value: T, blank: T) -> Self {
        let mut raster = Self::blank(blank);
        let spans = area.within(canvas);
        for row in tiles_in(&spans[1]) {
            for column in tiles_in(&spans[0]) {
                let value_at = |index: usize| {
                    let [x, y] = position([column, row], index);
                    (spans[0].contains(&x) && spans[1].contains(&y)).then_some(value)
                };
                let tile = match value_at(0).and(value_at(TILE_TEXELS - 1)) {
                    Some(value) => Tile::Flat(value),
                    None => Tile::from_fn(|index| value_at(index).unwrap_or(blank)),
                };
                raster.set([column, row], tile);
            }
        }
        raster
    }

    /// Creates a raster from the rows of an area, which `read_row` supplies from the top down. Pixels outside the
    /// canvas are dropped.
    pub fn from_rows(
        area: Area,
        canvas: [u32; 2],
        blank: T,
        mut read_row: impl FnMut(&mut [T]) -> Result<(), Fault>,
    ) -> Result<Self, Fault> {
        let mut raster = Self::blank(blank);
        let [columns, rows] = area.within(canvas);
        if columns.is_empty() || rows.is_empty() {
            return Ok(raster);
        }
        let mut row = vec![blank; area.size[0] as usize];
        for _ in 0..area.corner[1].abs_diff(rows.start as i32) {
            read_row(&mut row)?;
        }
        let first_kept = area.corner[0].abs_diff(columns.start as i32) as usize;
        let band_width = tiles_in(&columns).len() * SIDE as usize;
        let mut band = vec![blank; band_width * SIDE as usize];
        for y in rows.clone() {
            read_row(&mut row)?;
            let start = (y % SIDE) as usize * band_width + (columns.start % SIDE) as usize;
            band[start..][..columns.len()].copy_from_slice(&row[first_kept..][..columns.len()]);
            if (y + 1).is_multiple_of(SIDE) || y + 1 == rows.end {
                for (column, left) in tiles_in(&columns).zip((0..).step_by(SIDE as usize)) {
                    let value_at = |index| band[index / SIDE as usize * band_width + left + index % SIDE as usize];
                    raster.set([column, y / SIDE], Tile::from_fn(value_at));
                }
                band.fill(blank);
            }
        }
        Ok(raster)
    }

    pub fn is_blank(&self) -> bool {
        self.tiles.is_empty()
    }

    /// The number of pixels in the non-blank tiles, which measures the work of drawing the raster.
    pub fn tiled_texels(&self) -> u64 {
        (self.tiles.len() * TILE_TEXELS) as u64
    }

    /// The number of pixels in the non-uniform tiles, which measures the raster's memory.
    pub fn stored_texels(&self) -> u64 {
        (self.tiles.values().filter(|tile| matches!(tile, Tile::Painted(_))).count() * TILE_TEXELS) as u64
    }

    pub fn at(&self, [x, y]: [u32; 2]) -> T {
        self.tiles.get(&[x / SIDE, y / SIDE]).map_or(self.blank, |tile| tile.at((y % SIDE * SIDE + x % SIDE) as usize))
    }

    pub fn map<U: Copy + PartialEq>(&self, convert: impl Fn(T) -> U) -> Raster<U> {
        self.zip(&Raster::blank(()), |value, ()| convert(value))
    }

    /// Combines two rasters pixel by pixel into a new raster. Only the tiles that `self` has are visited.
    pub fn zip<U: Copy + PartialEq, V: Copy + PartialEq>(
        &self,
        other: &Raster<U>,
        combine: impl Fn(T, U) -> V,
    ) -> Raster<V> {
        let mut combined = Raster::blank(combine(self.blank, other.blank));
        for (&place, tile) in &self.tiles {
            combined.set(place, tile.zip(&other.tile(place), &combine));
        }
        combined
    }

    /// Combines `other` into this raster pixel by pixel. Only the tiles that `other` has are visited.
    pub fn update<U: Copy + PartialEq>(&mut self, other: &Raster<U>, combine: impl Fn(T, U) -> T) {
        for (&place, tile) in &other.tiles {
            self.set(place, self.tile(place).zip(tile, &combine));
        }
    }

    /// A copy of this raster that keeps only the tiles at positions where `other` has a tile too.
    pub fn under<U>(&self, other: &Raster<U>) -> Self {
        let shared = |place: &TileIndex| Some((*place, other.tiles.get(place).and(self.tiles.get(place))?.clone()));
        let tiles = if self.tiles.len() < other.tiles.len() {
            self.tiles.keys().filter_map(shared).collect()
        } else {
            other.tiles.keys().filter_map(shared).collect()
        };
        Self { tiles, blank: self.blank }
    }

    /// Adds up `measure` over the pixels of the non-blank tiles.
    pub fn sum(&self, measure: impl Fn(T) -> u8) -> u64 {
        let of_tile = |tile: &Tile<T>| match tile {
            Tile::Flat(value) => u64::from(measure(*value)) * TILE_TEXELS as u64,
            Tile::Painted(values) => values.iter().map(|&value| u64::from(measure(value))).sum(),
        };
        self.tiles.values().map(of_tile).sum()
    }

    fn tile(&self, place: TileIndex) -> Tile<T> {
        self.tiles.get(&place).cloned().unwrap_or(Tile::Flat(self.blank))
    }

    fn set(&mut self, place: TileIndex, tile: Tile<T>) {
        if tile == Tile::Flat(self.blank) {
            self.tiles.remove(&place);
        } else {
            self.tiles.insert(place, tile);
        }
    }
}

impl Raster {
    /// As [`from_rows`](Self::from_rows), for RGBA. Any colour that an editor left in a transparent pixel is cleared.
    pub fn from_pixel_rows(
        area: Area,
        canvas: [u32; 2],
        mut read_row: impl FnMut(&mut [Pixel]) -> Result<(), Fault>,
    ) -> Result<Self, Fault> {
        Self::from_rows(area, canvas, CLEAR, |row| {
            read_row(row)?;
            row.iter_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| *pixel = CLEAR);
            Ok(())
        })
    }

    pub fn from_picture(Picture { corner, pixels }: &Picture, canvas: [u32; 2]) -> Result<Self, Fault> {
        let mut rest: &[Pixel] = pixels.as_chunks().0;
        Self::from_pixel_rows(Area { corner: *corner, size: pixels.dimensions().into() }, canvas, |row| {
            row.copy_from_slice(rest.split_off(..row.len()).ok_or("it is damaged or cut off")?);
            Ok(())
        })
    }

    pub fn draw(&mut self, layer: &Self, brush: Brush) {
        let composite = |below, above| blend::composite(below, above, brush);
        if brush.mode == BlendMode::EraseOutside {
            *self = self.zip(layer, composite);
        } else {
            self.update(layer, composite);
        }
    }

    pub fn masked(&self, mask: &Mask) -> Self {
        self.zip(mask, |pixel, level| blend::faded(pixel, blend::fraction(level)))
    }

    /// A copy of the picture in which every pixel that is not fully transparent is opaque.
    pub fn opaque(&self) -> Self {
        self.map(|[red, green, blue, alpha]| if alpha == 0 { CLEAR } else { [red, green, blue, u8::MAX] })
    }

    pub fn alphas(&self) -> Mask {
        self.map(|pixel| pixel[3])
    }

    /// The painted area in pixels, with each pixel weighted by its alpha.
    pub fn coverage(&self) -> f64 {
        self.sum(|pixel| pixel[3]) as f64 / 255.0
    }

    /// The bounding box of the visible pixels, widened to whole tiles with a transparent margin, and cropped to the
    /// canvas. The margin lets edges move smoothly between pixels, and whole tiles keep the layers' mipmaps aligned.
    pub fn trimmed_area(&self, canvas: [u32; 2]) -> Area {
        let mut low = [u32::MAX; 2];
        let mut high = [0; 2];
        for (&place, tile) in &self.tiles {
            let step = if matches!(tile, Tile::Flat(_)) { TILE_TEXELS - 1 } else { 1 };
            for index in (0..TILE_TEXELS).step_by(step).filter(|&index| tile.at(index)[3] > 0) {
                let [x, y] = position(place, index);
                low = [low[0].min(x), low[1].min(y)];
                high = [high[0].max(x + 1), high[1].max(y + 1)];
            }
        }
        if high == [0; 2] {
            return Area::of_canvas([1, 1]);
        }
        Area::between(
            low.map(|edge| (edge.saturating_sub(1) / SIDE * SIDE) as i32),
            [0, 1].map(|axis| ((high[axis] / SIDE + 1) * SIDE).min(canvas[axis]) as i32),
        )
    }

    /// Copies an area of the canvas into an ordinary image. The area must contain all the visible pixels.
    pub fn to_picture(&self, Area { corner, size: [width, height] }: Area) -> Picture {
        let mut pixels = RgbaImage::new(width, height);
        for (&place, tile) in &self.tiles {
            for index in 0..TILE_TEXELS {
                let [x, y] = position(place, index);
                let at = x.checked_add_signed(-corner[0]).zip(y.checked_add_signed(-corner[1]));
                if let Some(pixel) = at.and_then(|(x, y)| pixels.get_pixel_mut_checked(x, y)) {
                    pixel.0 = tile.at(index);
                }
            }
        }
        Picture { corner, pixels }
    }
}

/// The range of tile indices that a range of pixels touches.
fn tiles_in(span: &Range<u32>) -> Range<u32> {
    span.start / SIDE..span.end.div_ceil(SIDE)
}

/// The canvas coordinates of the pixel at `index` in a tile.
fn position([column, row]: TileIndex, index: usize) -> [u32; 2] {
    [column * SIDE + index as u32 % SIDE, row * SIDE + index as u32 / SIDE]
}
