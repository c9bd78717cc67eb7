//! Resolves Tiled's global tile ids. An id names a tile in one of several tilesets, and has flags for flips and
//! rotation.

use std::{
    f64::consts::{FRAC_PI_2, FRAC_PI_3},
    sync::Arc,
};

use multiplane_core::{Animation, Image, Tile, scene::TileShape};

use super::{
    grid::Grid,
    node::NOT_AN_ID,
    tileset::{Picture, Tileset},
};
use crate::{TileData, map::layer::TileSource};

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const DIAGONAL: u32 = 1 << 29;
const THIRD_TURN: u32 = 1 << 28;
pub(super) const ID: u32 = THIRD_TURN - 1;

/// The tilesets of a map or a template, each paired with its first global id, and sorted by that id.
#[derive(Clone, Debug, Default)]
pub(super) struct Tilesets(pub Vec<(u32, Arc<Tileset>)>);

/// A map's tilesets, with the map's grid, which decides how tiles are sized and rotated.
#[derive(Debug)]
pub(super) struct MapTiles {
    pub sets: Tilesets,
    pub grid: Grid,
}

impl TileSource for MapTiles {
    fn tile(&self, gid: u32) -> Option<Tile> {
        self.sets.find(gid, self.grid.hexagonal)?.into_tile(gid, &self.grid)
    }

    fn data(&self, gid: u32) -> Option<&TileData> {
        self.sets.find(gid, self.grid.hexagonal)?.data
    }
}

/// The tile that a global id refers to, with the id's flip flags decoded.
pub(super) struct FoundTile<'a> {
    pub set: &'a Tileset,
    /// The tile's image, or `None` if the image could not be read.
    pub image: Option<Image>,
    pub animation: Option<Animation>,
    pub data: Option<&'a TileData>,
    /// The tile's collision shapes, in the pixels of the tile's image.
    pub shapes: Arc<[TileShape]>,
    /// Whether the image is mirrored on x and on y. A `diagonal` tile is rotated a quarter turn after mirroring.
    pub flip: [bool; 2],
    pub diagonal: bool,
}

/// The error message for a global id that refers to no tile.
pub(super) fn unknown_id(gid: u32) -> String {
    match gid {
        NOT_AN_ID => format!("a tile id is not a whole number from 0 to {}", u32::MAX),
        _ => format!("the tile id {} is in no tileset", gid & ID),
    }
}

impl Tilesets {
    pub fn find(&self, gid: u32, hexagonal: bool) -> Option<FoundTile<'_>> {
        let id = gid & ID;
        let (first, set) = self.0[..self.0.partition_point(|(first, _)| *first <= id)].last()?;
        let local = id - first;
        let picture = set.picture(local);
        if picture == Picture::None || gid == NOT_AN_ID {
            return None;
        }
        // Tiled's diagonal flag swaps x and y, which equals mirroring the image and then rotating it a quarter turn.
        let diagonal = gid & DIAGONAL != 0 && !hexagonal;
        let flip = [gid & FLIP_X != 0, gid & FLIP_Y != 0];
        Some(FoundTile {
            set,
            image: picture.image(),
            animation: set.animations.get(&local).cloned(),
            data: set.data.get(&local),
            shapes: set.shapes.get(&local).cloned().unwrap_or_default(),
            flip: if diagonal { [flip[1], !flip[0]] } else { flip },
            diagonal,
        })
    }
}

impl FoundTile<'_> {
    /// Converts the result to the `Tile` that a cell with this global id shows. Returns `None` if there is no image.
    pub fn into_tile(self, gid: u32, grid: &Grid) -> Option<Tile> {
        let image = self.image?;
        let natural = image.size().map(f64::from);
        let mut room = if self.set.fills_grid { grid.cell } else { natural };
        let mut tile = Tile::new(image).with_id(gid & ID).with_flip(self.flip);
        tile.animation = self.animation;
        tile.size = self.set.fitted(natural, room);
        tile.shapes = self.shapes;
        if tile.size != natural {
            let scaled = |point: [f64; 2]| [0, 1].map(|axis| point[axis] * tile.size[axis] / natural[axis]);
            tile.shapes = tile.shapes.iter().map(|shape| with_points(shape, scaled)).collect();
        }
        if grid.hexagonal {
            tile.rotation = FRAC_PI_3 * (f64::from(gid & DIAGONAL != 0) + 2.0 * f64::from(gid & THIRD_TURN != 0));
        } else if self.diagonal {
            tile.rotation = FRAC_PI_2;
            room.reverse();
        }
        let offset = [0, 1].map(|axis| self.set.offset[axis] * tile.size[axis] / natural[axis]);
        tile.center = [offset[0] + room[0] / 2.0, offset[1] - room[1] / 2.0];
        Some(tile)
    }
}

pub(super) fn with_points(shape: &TileShape, map: impl Fn([f64; 2]) -> [f64; 2]) -> TileShape {
    let mut shape = shape.clone();
    shape.points.iter_mut().for_each(|point| *point = map(*point));
    shape
}
