//! Draws a [`Frame`](multiplane_core::Frame) with wgpu, into a pass that the host owns.
//!
//! ```no_run
//! # use multiplane_render::{wgpu, RenderError, Renderer, TargetSettings};
//! # fn draw(
//! #     device: &wgpu::Device, queue: &wgpu::Queue, pass: &mut wgpu::RenderPass<'_>, frame: &multiplane_core::Frame,
//! # ) -> Result<(), RenderError> {
//! let mut renderer = Renderer::new(device, TargetSettings::new(wgpu::TextureFormat::Bgra8Unorm));
//!
//! // Every frame:
//! let prepared = renderer.prepare(device, queue, frame)?;
//! prepared.render(pass);
//! # Ok(()) }
//! ```
//!
//! The renderer owns neither the device nor the surface, and submits only its own uploads and intermediate pictures.
//! [`Gpu`] opens a device if you have none, and [`Offscreen`] renders to pixels with no set-up at all.
//!
//! The `threads` feature copies the quads of a very large frame on rayon's threads.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod adapter;
mod buffers;
mod effect_textures;
mod error;
mod gpu;
mod material;
#[cfg(not(target_family = "wasm"))]
mod offscreen;
mod picture_pool;
mod pictures;
mod pipelines;
mod prepared;
mod renderer;
mod retained;
mod target;
mod textures;
mod uniforms;
mod upload;

pub use adapter::AdapterChoice;
pub use error::RenderError;
pub use gpu::Gpu;
pub use material::{MaterialError, check_material};
#[cfg(not(target_family = "wasm"))]
pub use offscreen::Offscreen;
pub use prepared::Prepared;
pub use renderer::Renderer;
pub use target::TargetSettings;
pub use wgpu;
