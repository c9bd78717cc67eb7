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
//! | To | Use |
//! |---|---|
//! | Draw into a pass of your own | [`Renderer::prepare`], then [`Prepared::render`] |
//! | Draw your own content between layers | [`Prepared::render_layers`] |
//! | Fill a whole texture | [`Renderer::record`] |
//! | Get pixels for a screenshot or a test | [`Offscreen`] |
//! | Check a material with no GPU | [`check_material`] |
//!
//! | Feature | Default | It adds |
//! |---|---|---|
//! | `wgpu-31` | on | The renderer, [`Gpu`] and [`Offscreen`] |
//! | `wgpu-29` | off | The module `wgpu_29`, which has the renderer for that version of wgpu |
//! | `threads` | off | Copying the quads of a very large frame on rayon's threads |

#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "wgpu-31")]
mod adapter;
#[cfg(feature = "wgpu-31")]
mod draw;
mod error;
#[cfg(feature = "wgpu-31")]
mod gpu;
mod material;
#[cfg(all(feature = "wgpu-31", not(target_family = "wasm")))]
mod offscreen;
#[cfg(feature = "wgpu-31")]
#[path = "on_wgpu_31.rs"]
mod version;
#[cfg(feature = "wgpu-29")]
pub mod wgpu_29;

#[cfg(all(feature = "wgpu-31", not(target_family = "wasm")))]
pub use self::offscreen::Offscreen;
#[cfg(feature = "wgpu-31")]
pub use self::{
    adapter::AdapterChoice,
    draw::{Prepared, Renderer, TargetSettings},
    gpu::Gpu,
    version::wgpu,
};
pub use self::{
    error::RenderError,
    material::{MaterialError, check_material},
};
