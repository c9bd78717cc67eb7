//! The interface between core and renderers: plain data, which is all that a renderer sees.
//!
//! A [`Frame`] keeps the structure of the scene. A renderer can walk that structure, or let core walk it:
//!
//! | Call | It gives |
//! |---|---|
//! | [`Frame::flatten`] | Plain textured quads, with no effects. This is the least that a renderer can do. |
//! | [`Frame::plan`] | Draw commands that keep the batches, and the intermediate pictures that the effects need |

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
    particles::{ParticleFormula, Particles, Spray},
    plan::{Command, Picture, Plan},
    quad::Quad,
    structure::{Effects, Frame, FrameView, Mask, Pass, Subview},
    texture::{Texture, TextureId, TextureRegion},
};
pub(crate) use self::{id::unique_number, opacity::Opacity, particles::hash};
