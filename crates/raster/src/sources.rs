//! What the bands of one frame draw from: its draws, their mipmaps, and its blurred layers.

use multiplane_core::{Draw, Frame, Quad};

use crate::{
    blur::Blurred,
    texels::{LazyMipmaps, Texels},
};

#[derive(Clone, Copy)]
pub(crate) struct Sources<'a> {
    pub frame: &'a Frame,
    /// One for each of the frame's textures.
    pub mipmaps: &'a [LazyMipmaps],
    pub blurred: &'a [Blurred],
    /// Whether `Filter::Linear` mixes only the four nearest texels, however far art is shrunk.
    pub is_bilinear: bool,
    /// Whether the draws are going to be blurred, and so are not clipped yet.
    pub is_offscreen: bool,
}

impl<'a> Sources<'a> {
    /// A draw, its quads, and its texels if the CPU can read them. The blurred layers are numbered after the frame's draws.
    pub fn get(self, index: usize) -> (&'a Draw, &'a [Quad], Option<Texels<'a>>) {
        let Some(draw) = self.frame.draws.get(index) else {
            let blurred = &self.blurred[index - self.frame.draws.len()];
            return (&blurred.draw, &blurred.quad, Some(blurred.texels()));
        };
        let mut textures = self.frame.textures.iter().zip(self.mipmaps);
        let own = textures.find(|(texture, _)| Some(texture.id()) == draw.texture && !texture.is_external());
        (draw, self.frame.quads_of(draw), own.map(|(texture, mipmaps)| Texels::Texture(texture, mipmaps)))
    }
}
