//! The parts of a plan: commands and intermediate pictures.

use std::ops::Range;

use crate::frame::{Blur, Color, Draw, LightMap, Mask, Patch, Quad, Toning, Viewport};

/// The steps that draw a frame with all its effects. [`Frame::plan`](crate::Frame::plan) makes a plan.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The intermediate pictures, to be drawn first and in order. A picture's commands may show an earlier picture.
    pub pictures: Vec<Picture>,
    /// The commands that draw on the render target, after all the pictures are finished.
    pub commands: Vec<Command>,
    /// The patches of all commands. [`patches_of`](Self::patches_of) gives those of one command.
    pub(super) patches: Vec<Patch>,
}

/// An intermediate (off-screen) picture, which a later [`Command`] uses as its texture.
///
/// To draw the picture, clear a texture of its `size` to `background`, and run the commands on that texture.
/// Unless the blur [is none](Blur::is_none), then cut out the viewport, and blur the cut-out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    /// The width and height of the texture: those of the frame, or of the image that a camera draws into.
    pub size: [u32; 2],
    /// The part of the target that the picture covers.
    pub viewport: Viewport,
    /// The premultiplied colour to clear the picture to.
    pub background: [u8; 4],
    /// The commands that draw on the picture.
    pub commands: Vec<Command>,
    /// The blur to apply to the picture.
    pub blur: Blur,
}

/// A draw, together with the transform, viewport, clip and fog that the draw takes from its pass and its view.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Command {
    /// The quads, and how to sample and blend them.
    pub draw: Draw,
    /// The intermediate picture to show, as an index into [`Plan::pictures`]. If set, the picture and its
    /// [`quad`](Picture::quad) replace the draw's texture and quads.
    pub picture: Option<usize>,
    /// A picture that replaces the draw's texture: a floor's mirror image, or the image that a camera draws into.
    pub source: Option<usize>,
    /// A change to each pixel of the `picture`.
    pub toning: Option<Toning>,
    /// The picture that the draw's material reads as `picture_behind`.
    pub behind: Option<usize>,
    /// The picture whose alpha multiplies each pixel. That picture is never blurred.
    pub mask: Option<Mask>,
    /// The light that multiplies the colour of each quad but a silhouette.
    pub ambient: Color,
    /// The light map that does so too. A colour is cut off at white.
    pub light_map: Option<LightMap>,
    /// The draw's index in [`Frame::draws`](crate::Frame::draws). A command that shows a picture has the index of the
    /// picture's first draw.
    pub draw_index: usize,
    /// The matrix from quad coordinates to pixels. The matrix includes the draw's `fine_offset`, but not the draw's
    /// `offset`.
    pub transform: [[f32; 2]; 3],
    /// The point of the layer that quad coordinates are measured from, for materials.
    pub origin: [f32; 2],
    /// The scissor rectangle of the command, which lies within the target and is never empty.
    pub viewport: Viewport,
    /// The half-plane that clips the command, taken from the [`clip`](crate::frame::FrameView::clip) of its view or its
    /// pass.
    pub clip: Option<[f32; 3]>,
    /// The fog's colour. Each pixel is mixed toward this colour by the fraction `fog.a / 255`, and keeps its own alpha.
    pub fog: Color,
    pub(super) patches: Range<usize>,
}

impl Plan {
    /// The greatest number of pictures in a plan. A pass or a view that would need more pictures is drawn without the
    /// effects that need them.
    pub const PICTURE_LIMIT: usize = 64;

    /// The parts of a command that show in the finished picture, in drawing order. The rest of the command is clear, or
    /// is hidden by something nearer.
    ///
    /// Drawing only the patches of every command gives the same picture as drawing the commands whole, with fewer
    /// pixels. If you leave any command out, draw the others whole, because that command may hide parts of them.
    pub fn patches_of(&self, command: &Command) -> &[Patch] {
        self.patches.get(command.patches.clone()).unwrap_or_default()
    }
}

impl Command {
    /// A command that draws with no effects.
    pub(super) fn new(draw: Draw, draw_index: usize, viewport: Viewport) -> Self {
        Self {
            draw,
            picture: None,
            source: None,
            toning: None,
            behind: None,
            mask: None,
            ambient: Color::WHITE,
            light_map: None,
            draw_index,
            transform: [[1.0, 0.0], [0.0, 1.0], [0.0; 2]],
            origin: [0.0; 2],
            viewport,
            clip: None,
            fog: Color::TRANSPARENT,
            patches: 0..0,
        }
    }
}

impl Picture {
    /// The quad that shows the finished picture over its viewport. The quad's `rect` is in pixels.
    pub fn quad(&self) -> Quad {
        let [x, y] = self.viewport.origin;
        let shrink = self.blur.shrink();
        let [width, height] = self.viewport.size.map(|side| side.div_ceil(shrink));
        let rect = [x, y, x + width * shrink, y + height * shrink];
        let source = if self.blur.is_none() { rect } else { [0, 0, width, height] };
        let (rect, source) = (rect.map(|edge| edge as f32), source.map(|edge| edge as u16));
        Quad { rect, source, color: [255; 4], ..Quad::default() }
    }
}
