//! The sources of texels that quads are sampled from: textures, their mipmaps and blurred pictures.

use std::{
    ops::Range,
    sync::{Mutex, OnceLock, PoisonError},
};

use multiplane_core::{Frame, Mipmaps, TextureId, frame::Texture};

use crate::simd::Pixel;

/// A source of texels: a texture with its mipmaps, or a blurred picture.
#[derive(Clone, Copy)]
pub(crate) enum Texels<'a> {
    Texture(&'a Texture, &'a LazyMipmaps),
    Picture { pixels: &'a [Pixel], size: [u32; 2] },
}

impl<'a> Texels<'a> {
    #[inline(always)]
    pub fn size(self) -> [u32; 2] {
        match self {
            Self::Texture(texture, _) => texture.size(),
            Self::Picture { size, .. } => size,
        }
    }

    /// Returns a row of texels, or an empty slice past the last row.
    #[inline(always)]
    pub fn row(self, y: u32) -> &'a [Pixel] {
        match self {
            Self::Texture(texture, _) => texture.row(y),
            Self::Picture { pixels, size: [width, _] } => pixels.chunks(width as usize).nth(y as usize),
        }
        .unwrap_or_default()
    }

    #[inline(always)]
    pub fn prefetch(self, y: u32, columns: Range<usize>) {
        if let Self::Texture(texture, _) = self {
            texture.prefetch(y, columns);
        }
    }

    #[inline(always)]
    pub fn mipmap_count(self) -> u32 {
        if let Self::Texture(texture, _) = self { texture.size()[0].min(texture.size()[1]).ilog2() } else { 0 }
    }

    #[inline(always)]
    pub fn level(self, level: u32) -> Self {
        match self {
            Self::Texture(texture, lazy) if level > 0 => {
                Self::Texture(&lazy.get(texture).levels()[level as usize - 1], lazy)
            }
            _ => self,
        }
    }
}

/// A texture's mipmaps, which are updated only on demand, by the first thread that needs them in a frame.
#[derive(Debug)]
pub(crate) struct LazyMipmaps {
    pub texture: TextureId,
    stale: Mutex<Mipmaps>,
    fresh: OnceLock<Mipmaps>,
}

impl LazyMipmaps {
    /// Makes `all` hold one entry for each of the frame's textures, in the same order, and marks every entry as stale.
    pub fn begin_frame(all: &mut Vec<Self>, frame: &Frame) {
        for (index, texture) in frame.textures.iter().map(Texture::id).enumerate() {
            let found = all[index..].iter().position(|lazy| lazy.texture == texture).unwrap_or_else(|| {
                all.push(Self { texture, stale: Mutex::default(), fresh: OnceLock::new() });
                all.len() - 1 - index
            });
            all.swap(index, index + found);
            if let Some(mipmaps) = all[index].fresh.take() {
                all[index].stale = Mutex::new(mipmaps);
            }
        }
        all.truncate(frame.textures.len());
    }

    fn get(&self, texture: &Texture) -> &Mipmaps {
        self.fresh.get_or_init(|| {
            let mut mipmaps = std::mem::take(&mut *self.stale.lock().unwrap_or_else(PoisonError::into_inner));
            mipmaps.update(texture);
            mipmaps
        })
    }
}
