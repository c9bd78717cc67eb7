//! What a global tile id means: a tile of one of several tilesets, flipped and turned.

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

/// The tilesets of a map or a template, each with its first id, in order of that.
#[derive(Clone, Debug, Default)]
pub(super) struct Tilesets(pub Vec<(u32, Arc<Tileset>)>);

/// A map's tilesets, with the grid that their tiles stand on.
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

/// A tile as a global id names it.
pub(super) struct FoundTile<'a> {
    pub set: &'a Tileset,
    /// `None` if it could not be read.
    pub image: Option<Image>,
    pub animation: Option<Animation>,
    pub data: Option<&'a TileData>,
    /// In the pixels of its image.
    pub shapes: Arc<[TileShape]>,
    /// It is mirrored so, and then given a quarter turn if it is `diagonal`.
    pub flip: [bool; 2],
    pub diagonal: bool,
}

/// Why an id was not found.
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
        // Swapping x and y is a quarter turn of the mirrored picture.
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
    /// What a cell with its id shows.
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
