use std::sync::Arc;

use multiplane_core::{Appearance, Depth, Drift, Image, Key, Occluder, Rect, Sprite, Transform};
use oorandom::Rand64;

use super::{GridData, MotionAnimation, Movement, SpriteControl};
use crate::Item;

/// One `[[sprite]]` table, which can stand for many copies of a sprite.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpriteData {
    /// The sprite's name in the file. A named sprite has exactly one copy.
    pub name: Option<String>,
    /// The starting positions of the sprite's copies.
    pub placement: Placement,
    /// The index in `SceneData::grids` of the sprite's grid. The whole placement is repeated in every cell of that
    /// grid.
    pub grid: Option<usize>,
    /// How each copy moves by itself. A sprite that has only a `control` has a velocity of zero.
    pub movement: Option<Movement>,
    /// The animations and mirroring that a copy switches between as it moves.
    pub animation: MotionAnimation,
    /// Whether a moving copy's position should be wrapped at the edges of a wrapping world.
    pub wraps: bool,
    /// How a player can steer the copies.
    pub control: Option<SpriteControl>,
    /// The key of the first copy. The other copies have the keys that follow.
    pub(crate) first_key: Key,
    pub(crate) count: usize,
    pub(crate) sprite: Sprite,
    pub(crate) transform: Transform,
    pub(crate) drift: Option<Drift>,
    /// The near and the far depth, between which each copy has its own.
    pub(crate) depth: Option<[f64; 2]>,
    pub(crate) casts_shadow: bool,
    pub(crate) still: bool,
}

impl SpriteData {
    /// The keys of the sprite's copies, in order.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        (self.first_key.0..).take(self.count).map(Key)
    }

    /// Makes an item for each copy, at its starting position. `grids` are the scene's grids. A sprite in a grid yields
    /// its copies cell by cell.
    pub fn copies(&self, grids: &[GridData]) -> impl Iterator<Item = Item> {
        let per_cell = self.placement.count();
        self.keys().enumerate().map(move |(index, key)| match self.grid {
            Some(grid) => {
                let GridData { grid, first_cells, .. } = &grids[grid];
                let cell = grid.recycled(first_cells[index / per_cell]);
                self.copy(key, index % per_cell, cell, grid.cell_center(cell))
            }
            None => self.copy(key, index, [0; 2], [0.0; 2]),
        })
    }

    fn copy(&self, key: Key, number: usize, cell: [i64; 2], center: [f64; 2]) -> Item {
        let mut transform = self.transform;
        let mut sprite = self.sprite;
        let mut phase = 0.0;
        match &self.placement {
            Placement::Points(points) => transform.position = [0, 1].map(|axis| center[axis] + points[number][axis]),
            Placement::Scatter(scatter) => {
                phase = scatter.place(number as u32, cell, center, &mut transform, &mut sprite)
            }
        }
        let standing = self.animation.standing.as_ref();
        Item {
            sprite: Some(sprite),
            animation: standing.map(|animation| animation.clone().with_start(-phase * animation.duration())),
            drift: self.drift.map(Box::new),
            // Steps of the golden ratio spread any number of copies evenly over the depths.
            depth: self
                .depth
                .map(|[near, far]| Depth(near + (far - near) * (number as f64 * 0.618_033_988_75).fract())),
            occluder: self.casts_shadow.then_some(Occluder::SPRITE),
            still: self.still,
            ..Item::new(key, transform)
        }
    }
}

/// The starting positions of a sprite's copies.
///
/// Positions are measured from the origin or, for a sprite in a recycled grid, from the centre of each cell.
#[derive(Clone, Debug, PartialEq)]
pub enum Placement {
    /// One copy at each of these positions.
    Points(Vec<[f64; 2]>),
    /// Copies at seeded random positions.
    Scatter(Arc<Scatter>),
}

impl Placement {
    /// The number of copies. For a sprite in a grid, this is the number in each cell.
    pub fn count(&self) -> usize {
        match self {
            Self::Points(points) => points.len(),
            Self::Scatter(scatter) => scatter.count as usize,
        }
    }
}

/// The rules for scattering copies of a sprite at random.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scatter {
    /// The number of copies.
    pub count: u32,
    /// The rectangle that the copies are spread over.
    pub area: Rect,
    /// The seed of the random numbers.
    pub seed: u32,
    /// The minimum and the maximum of the random factor by which a copy is scaled.
    pub scale: [f64; 2],
    /// The images from which each copy picks one at random. If the list is empty, a copy keeps the sprite's image.
    pub frames: Vec<Image>,
    /// Whether about half of the copies are mirrored.
    pub flips: bool,
    /// The sprite's own scale, which a copy's factor multiplies.
    pub base_scale: [f64; 2],
}

impl Scatter {
    /// Sets the position, scale and image of the copy with this `number`, in the grid cell that has this `center`.
    /// Returns the phase at which the copy's animation starts, from 0 to 1.
    ///
    /// The result depends only on the seed, the number and the cell, so a cell that is revisited looks as it did.
    pub fn place(
        &self,
        number: u32,
        cell: [i64; 2],
        center: [f64; 2],
        transform: &mut Transform,
        sprite: &mut Sprite,
    ) -> f64 {
        let mut random = Rand64::new(self.seed.into());
        for input in [number.into(), cell[0].cast_unsigned(), cell[1].cast_unsigned()] {
            random = Rand64::new(u128::from(random.rand_u64()) << 64 | u128::from(input));
        }
        // Saved scenes depend on the order of these random numbers, so each number is drawn even if it goes unused.
        let mut between = |low: f64, high: f64| low + (high - low) * random.rand_float();
        transform.position = [0, 1].map(|axis| center[axis] + between(self.area.min[axis], self.area.max[axis]));
        let scale = between(self.scale[0], self.scale[1]);
        let mirrored = between(0.0, 1.0) < 0.5 && self.flips;
        transform.scale = [self.base_scale[0] * if mirrored { -scale } else { scale }, self.base_scale[1] * scale];
        if let Some(&frame) = self.frames.get(between(0.0, self.frames.len() as f64) as usize) {
            sprite.appearance = Appearance::Image(frame);
        }
        between(0.0, 1.0)
    }
}
