//! A pixel-art canvas whose pixels are either opaque or transparent. Painting outside the canvas does nothing.

use std::{error::Error, path::Path};

use super::palette::{Color, color_of};
use crate::canvas::save_png;

#[derive(Clone)]
pub struct Pixels {
    pub width: i32,
    pub height: i32,
    colors: Vec<Option<Color>>,
}

impl Pixels {
    pub fn new(width: i32, height: i32) -> Self {
        Self::from_fn(width, height, |_, _| None)
    }

    pub fn from_fn(width: i32, height: i32, mut color: impl FnMut(i32, i32) -> Option<Color>) -> Self {
        Self { width, height, colors: (0..width * height).map(|index| color(index % width, index / width)).collect() }
    }

    /// Parses a pixel grid, which has one palette letter for each pixel and white space between the rows.
    pub fn from_grid(grid: &str) -> Self {
        let rows: Vec<&str> = grid.split_whitespace().collect();
        assert!(rows.iter().all(|row| row.len() == rows[0].len()), "the rows differ in length: {grid}");
        Self {
            width: rows[0].len() as i32,
            height: rows.len() as i32,
            colors: rows.concat().chars().map(color_of).collect(),
        }
    }

    /// A grid that holds frames side by side, with spaces between them.
    pub fn frames_from_grid(grid: &str) -> Vec<Self> {
        let count = grid.trim().lines().next().map_or(0, |line| line.split_whitespace().count());
        let rows = |frame| grid.split_whitespace().skip(frame).step_by(count).collect::<Vec<_>>();
        (0..count).map(|frame| Self::from_grid(&rows(frame).join("\n"))).collect()
    }

    fn index(&self, x: i32, y: i32) -> Option<usize> {
        ((0..self.width).contains(&x) && (0..self.height).contains(&y)).then_some((y * self.width + x) as usize)
    }

    pub fn get(&self, x: i32, y: i32) -> Option<Color> {
        self.colors[self.index(x, y)?]
    }

    pub fn set(&mut self, x: i32, y: i32, color: Color) {
        if let Some(index) = self.index(x, y) {
            self.colors[index] = Some(color);
        }
    }

    pub fn rect(&mut self, x: i32, y: i32, width: i32, height: i32, color: Color) {
        self.draw(&Self::from_fn(width, height, |_, _| Some(color)), x, y);
    }

    pub fn draw(&mut self, other: &Self, left: i32, top: i32) {
        for (color, index) in other.colors.iter().zip(0..) {
            if let Some(color) = *color {
                self.set(left + index % other.width, top + index / other.width, color);
            }
        }
    }

    /// Also draws one width to the left and to the right, so that the picture repeats with no seam.
    pub fn draw_wrapped(&mut self, other: &Self, left: i32, top: i32) {
        for shift in [-self.width, 0, self.width] {
            self.draw(other, left + shift, top);
        }
    }

    pub fn with(mut self, other: &Self, left: i32, top: i32) -> Self {
        self.draw(other, left, top);
        self
    }

    /// Changes or erases each opaque pixel.
    pub fn map(&self, mut change: impl FnMut(i32, i32, Color) -> Option<Color>) -> Self {
        Self::from_fn(self.width, self.height, |x, y| change(x, y, self.get(x, y)?))
    }

    /// Swaps each colour of `from` for the one at the same place in `to`.
    pub fn recolored(&self, from: &[Color], to: &[Color]) -> Self {
        self.map(|_, _, color| Some(from.iter().position(|&old| old == color).map_or(color, |index| to[index])))
    }

    pub fn flipped(&self) -> Self {
        Self::from_fn(self.width, self.height, |x, y| self.get(self.width - 1 - x, y))
    }

    /// Draws an outline around the opaque pixels. The canvas does not grow, so leave a margin for the outline.
    pub fn outlined(&self, color: Color) -> Self {
        let touches =
            |x, y| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].iter().any(|&(x, y)| self.get(x, y).is_some());
        Self::from_fn(self.width, self.height, |x, y| self.get(x, y).or(touches(x, y).then_some(color)))
    }

    pub fn save(&self, path: &Path) -> Result<(), Box<dyn Error>> {
        let rgba = |color: &Option<Color>| color.map_or(0, |color| color << 8 | 0xff).to_be_bytes();
        save_png(path, &self.colors.iter().flat_map(rgba).collect::<Vec<u8>>(), self.width as u32, self.height as u32)
    }
}

/// Rounds `level` down or up in a 4 by 4 Bayer pattern, whose average is `level`.
pub fn dither(level: f32, x: i32, y: i32) -> usize {
    const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    (level + (f32::from(BAYER[y as usize % 4][x as usize % 4]) + 0.5) / 16.0) as usize
}

/// The colour at `level` along a ramp: flat bands, dithered only where they meet.
pub fn banded(ramp: &[Color], level: f32, x: i32, y: i32) -> Color {
    let blend = ((level.fract() - 0.5) * 2.5 + 0.5).clamp(0.0, 1.0);
    ramp[dither(level.trunc() + (blend * 4.0).round() / 4.0, x, y).min(ramp.len() - 1)]
}
