//! The interface between core and renderers: plain data, which is all that a renderer sees.
//!
//! | Call | Result |
//! |---|---|
//! | [`Frame::flatten`] | Plain textured quads, with no effects. This is the least that a renderer can draw. |
//! | [`Frame::plan`] | Draw commands that keep the batches, and the intermediate pictures that the effects need |
//!
//! `docs/renderers.md` shows a renderer of the first kind. This page is the reference for the second kind.
//!
//! # The parts of a frame
//!
//! | Part | Meaning | Content |
//! |---|---|---|
//! | [`FrameView`] | One camera's picture, or the comments, or the transitions | A viewport, a clip, passes and effects |
//! | [`Pass`] | One layer in a view | A transform to pixels, draws and effects |
//! | [`Draw`] | A range of one batch, or a slot for the host's own drawing | Offsets, a texture, a filter, a blend mode and a material |
//! | [`Batch`] | Quads that are ready to upload as instances, or particles, or a band of a floor | A revision, if the batch is retained |
//! | [`Subview`] | Passes that are drawn only into a mirror image or a mask | Passes and a background |
//! | [`Effects`] | What happens to the picture of a pass or a view | Light, fog, blur, a material, a mask and a grading |
//!
//! Extraction may change the order of quads that do not overlap, so that quads of the same style share a draw.
//!
//! # Following a plan
//!
//! 1. For each of [`Plan::pictures`], clear a texture of the picture's `size` to its `background`, run its commands,
//!    and apply its `blur`.
//! 2. Run [`Plan::commands`] on the render target. A command that names a `picture` draws that picture's
//!    [`quad`](Picture::quad).
//!
//! The shaders that this table names are in the crate `multiplane-shaders`.
//!
//! | Part | What the renderer does |
//! |---|---|
//! | [`Command::draw`] | Gets the quads from [`Frame::quads_of`], adds the draw's `offset`, and then applies [`Command::transform`] |
//! | [`Command::ambient`], [`Command::light_map`] | Before the fog, multiplies each pixel by that colour, or by a bilinear sample of that map in [`Frame::light_atlas`]. The result is cut off at the pixel's alpha. A silhouette is not lit. |
//! | [`Command::source`], [`Command::behind`] | Binds the picture that replaces the draw's texture, and the picture that the draw's material reads |
//! | [`Command::toning`] | Changes each pixel of the command's picture as `grade.wgsl` does |
//! | [`Command::fog`] | Mixes each pixel toward that colour by `fog.a`, and keeps the pixel's alpha |
//! | [`Command::clip`] | Leaves alone the pixels whose centres have `a x + b y + c <= 0` |
//! | [`Command::mask`] | Multiplies each pixel by the mask picture's alpha at the same pixel, or by 1 minus that alpha |
//! | [`Frame::particles_of`] | Draws [`Frame::particle_quads`], or runs `particles.wgsl` on the formula and its sprays |
//! | [`Frame::floor_of`] | Colours the band's quad as `floor.wgsl` does, from the draw's texture or from [`Command::source`]. Without that shader, the quad has the floor's mean colour. |
//! | [`Mipmaps`] | Keeps the mipmaps of each texture. At each level, samples only the texels that lie wholly inside [`Quad::source`]. |
//! | [`Filter::Linear`] | Takes one bilinear sample, from the level that `linear_level` in `quad.wgsl` chooses |
//! | [`Filter::Sharp`] | Takes the mean of the texels under the pixel, as `mean_around` in `quad.wgsl` does |
//!
//! To draw fewer pixels, draw only the [`Patch`]es of each command.
//!
//! # External textures
//!
//! An external texture has no pixels, because the host binds it. If the texture is not bound, only its own sprites are
//! left out. The CPU renderer then logs one warning. The wgpu renderer's `prepare` returns one error, and afterwards
//! draws without the texture.

mod batch;
mod blur;
mod color;
mod draw;
mod flatten;
mod floor;
mod grading;
mod id;
mod light_map;
mod material;
mod mipmaps;
mod occlusion;
mod opacity;
mod outline;
mod part;
mod particles;
mod plan;
mod quad;
mod structure;
mod texture;

pub use self::{
    batch::Batch,
    blur::Blur,
    color::{Color, ParseColorError},
    draw::{Blend, Draw, Filter, Viewport},
    flatten::FlatQuad,
    floor::{FloorBand, FloorShading, RipMap},
    grading::{Grading, TableTexture, Toning},
    id::{Key, LayerId},
    light_map::{LightAtlas, LightMap},
    material::{Material, MaterialId, Materials},
    mipmaps::Mipmaps,
    occlusion::Patch,
    part::Underlay,
    particles::{ParticleFormula, Particles, Spray},
    plan::{Command, Picture, Plan},
    quad::Quad,
    structure::{Effects, Frame, FrameView, Mask, Pass, Subview},
    texture::{Texture, TextureId, TextureRegion},
};
pub(crate) use self::{id::unique_number, opacity::Opacity, particles::hash};
