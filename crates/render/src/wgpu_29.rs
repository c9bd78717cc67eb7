//! The same renderer for a device of wgpu 29, which is the version that Bevy 0.19 uses.

#[path = "draw/mod.rs"]
#[allow(clippy::duplicate_mod, reason = "each copy is compiled against another version of wgpu")]
mod draw;
#[path = "on_wgpu_29.rs"]
mod version;

pub use self::{
    draw::{Prepared, Renderer, TargetSettings},
    version::wgpu,
};
