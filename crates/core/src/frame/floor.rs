//! Bands of floors and of water. `shaders/floor.wgsl` and the CPU renderer's `floor_sampler.rs` draw them.

use bytemuck::{Pod, Zeroable};

use crate::frame::Quad;

/// The rows of a floor, or of its reflection, that lie between two layers.
///
/// A renderer that knows nothing of floors can draw the band's quad as it is, and gets the floor's mean colour.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FloorBand {
    /// The rectangle that the band covers, as a solid quad. The horizon is at a y of 0.
    pub quad: Quad,
    /// How to colour each pixel of the quad.
    pub shading: FloorShading,
    /// For a reflection: the mirror image, as an index into [`Frame::subviews`](crate::Frame::subviews). Otherwise
    /// the band shows its draw's texture, which is laid out as [`RipMap`] says, or just its tint.
    pub reflects: Option<usize>,
}

/// The constants that colour a [`FloorBand`]. The layout is that of `Shading` in `shaders/floor.wgsl`.
///
/// At the quad coordinates (x, y), the floor's *distance* is `height / y`. A world unit there is `1 / distance` long.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[non_exhaustive]
pub struct FloorShading {
    /// The premultiplied colour that multiplies the image or the reflection.
    pub tint: [f32; 4],
    /// The fog's colour, with the most that the fog can cover as its alpha.
    pub fog: [f32; 4],
    /// The least and the greatest pixel centres of the mirror image that a ripple may read.
    pub limits: [f32; 4],
    /// The image's coordinates, in copies, where x and the distance are 0. For a reflection, those of the ripples.
    pub origin: [f32; 2],
    /// Copies to one world unit across, and to one unit of distance. For ripples, the second is to one unit of y on
    /// flat water, and otherwise to one doubling of the depth.
    pub scale: [f32; 2],
    /// The width and height of the image's sharpest level, in texels.
    pub texels: [f32; 2],
    /// The depth is `distance * depth[0] + depth[1]`.
    pub depth: [f32; 2],
    /// The band's opacity is a smoothstep of `y * fade[0] + fade[1]`, which blurs an edge.
    pub fade: [f32; 2],
    /// How far the floor is below the camera, or 0 for flat water that is seen from above.
    pub height: f32,
    /// The [density](crate::Fog::density) of the fog.
    pub fog_density: f32,
    /// 1 over the depth that is in focus.
    pub focus: f32,
    /// The sigma in pixels of the blur at infinite depth, when the world's plane is in focus.
    pub blur: f32,
    /// How far ripples move the mirror image, in world units.
    pub ripple: f32,
    /// The phase of the ripples, from 0 to 1.
    pub clock: f32,
}

/// The layout of a floor's texture, which is a *rip map*: the image at every pairing of a halved width and a halved
/// height. A floor shrinks far more in depth than across, so one level for both axes would blur it.
///
/// Each level has a border of one texel from its opposite side, so that bilinear sampling wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RipMap;

impl RipMap {
    /// The first texel and the number of texels of a level, along an axis on which the image has `side` texels.
    #[inline]
    pub const fn level(side: u32, level: u32) -> (u32, u32) {
        let length = side >> level;
        (2 * (side - length + level) + 1, length)
    }
}

impl FloorBand {
    /// The band as plain quads: strips of rows, each cut into copies of the image. A reflection gives none.
    /// `pixel` is the size of a pixel in quad coordinates.
    pub(super) fn strips(&self, pixel: f32) -> Vec<Quad> {
        /// A strip is this many pixels high.
        const STRIP_PIXELS: f32 = 2.0;
        /// A strip whose copies would be narrower than this many pixels shows the mean of its row.
        const MIN_COPY_PIXELS: f32 = 8.0;
        let FloorShading { origin, scale, texels, height, tint, .. } = self.shading;
        let [left, top, right, bottom] = self.quad.rect;
        match (self.reflects, texels) {
            (Some(_), _) => return Vec::new(),
            (_, [0.0, _]) => return vec![self.quad],
            _ => {}
        }
        let color = tint.map(|level| (level * 255.0 + 0.5) as u8);
        let sides = texels.map(|side| side as u32);
        let level_for = |axis: usize, copies: f32| {
            RipMap::level(sides[axis], ((copies * texels[axis]) as u32).clamp(1, sides[axis]).ilog2())
        };
        let count = ((bottom - top) / (STRIP_PIXELS * pixel)).ceil().max(1.0) as u32;
        let edge =
            |strip: u32| if strip == count { bottom } else { top + (bottom - top) * strip as f32 / count as f32 };
        let mut quads = Vec::new();
        for [upper, lower] in (0..count).map(|strip| [edge(strip), edge(strip + 1)]) {
            let y = upper.midpoint(lower);
            let distance = (height / y).abs();
            let (first_row, rows) = level_for(1, (scale[1] * distance / y * (lower - upper)).abs());
            let row =
                first_row + (((origin[1] + distance * scale[1]).rem_euclid(1.0) * rows as f32) as u32).min(rows - 1);
            let width = 1.0 / (distance * scale[0]);
            let is_narrow = width < MIN_COPY_PIXELS * pixel;
            let (first_column, columns) = level_for(0, if is_narrow { 1.0 } else { pixel / width });
            let source = [first_column, row, first_column + columns, row + 1].map(|edge| edge as u16);
            let strip = |from: f32, to: f32| Quad { rect: [from, upper, to, lower], source, color, ..Quad::default() };
            if is_narrow {
                quads.push(strip(left, right));
                continue;
            }
            let [first, last] = [left, right].map(|x| (origin[0] + x / width).floor() as i32);
            let start_of = |copy: i32| (copy as f32 - origin[0]) * width;
            quads.extend((first..=last).map(|copy| strip(start_of(copy), start_of(copy + 1))));
        }
        quads
    }
}
