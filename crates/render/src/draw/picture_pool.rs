//! A pool of the textures that intermediate pictures are drawn to. The textures are reused within a frame and from
//! frame to frame.

use std::sync::Arc;

use super::{
    textures::{Binding, GpuTextures, RGBA, texture_2d},
    wgpu,
};

/// A pooled texture is freed when this many frames in a row have not needed it.
const PREPARES_KEPT: u64 = 64;

#[derive(Debug)]
struct Entry {
    texture: Binding,
    /// The value of `prepares` when the texture was last lent.
    last_used: u64,
}

#[derive(Debug, Default)]
pub(crate) struct PicturePool {
    entries: Vec<Entry>,
    /// How many frames have been prepared.
    prepares: u64,
}

impl PicturePool {
    pub fn begin(&mut self) {
        self.prepares += 1;
        self.entries.retain(|entry| self.prepares - entry.last_used <= PREPARES_KEPT);
    }

    /// Lends an unused texture of this size, and creates a texture if the pool has none. The texture is not lent again
    /// while a clone of its lease exists.
    pub fn lend(&mut self, device: &wgpu::Device, textures: &GpuTextures, size: [u32; 2]) -> Binding {
        let suits = |entry: &&mut Entry| entry.texture.size == size && Arc::strong_count(&entry.texture.lease) == 1;
        if let Some(entry) = self.entries.iter_mut().find(suits) {
            entry.last_used = self.prepares;
            return entry.texture.clone();
        }
        // Free idle textures early here, because resizing a window would otherwise pile up textures of the old sizes.
        self.entries.retain(|entry| self.prepares - entry.last_used <= 2);
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let texture = textures.bind(device, &texture_2d(device, RGBA, size, 1, usage).create_view(&Default::default()));
        self.entries.push(Entry { texture: texture.clone(), last_used: self.prepares });
        texture
    }
}
