//! The renderer itself. This module is compiled once for each version of wgpu that a feature asks for, so its files
//! reach wgpu and each other only through `super`.

mod buffers;
mod effect_textures;
mod materials;
mod picture_pool;
mod pictures;
mod pipelines;
mod prepared;
mod renderer;
mod retained;
mod target;
pub(crate) mod textures;
mod uniforms;
pub(crate) mod upload;

pub use self::{prepared::Prepared, renderer::Renderer, target::TargetSettings};
use super::version::{self, wgpu};
