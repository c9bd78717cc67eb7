//! The inputs that all bands of one picture share: the commands, the frame's textures, and the earlier intermediate
//! pictures.

use multiplane_core::{
    Frame, Quad, TextureId,
    frame::{Batch, Command, Plan},
};

use crate::{
    blur::Finished,
    texels::{LazyMipmaps, Texels},
};

#[derive(Clone, Copy)]
pub(crate) struct Sources<'a> {
    pub frame: &'a Frame,
    pub plan: &'a Plan,
    pub commands: &'a [Command],
    /// The width and height of the picture that the commands draw.
    pub size: [u32; 2],
    /// The mipmaps of each of the frame's textures, in the same order as the textures.
    pub mipmaps: &'a [LazyMipmaps],
    /// The plan's intermediate pictures that have been drawn and blurred so far.
    pub pictures: &'a [Finished],
    /// The quads of each of the frame's particles.
    pub particles: &'a [Vec<Quad>],
    /// Whether `Filter::Linear` is plain bilinear sampling with no mipmaps, however far the art is shrunk.
    pub is_bilinear: bool,
}

impl<'a> Sources<'a> {
    /// The quads of a command, and the command's texels unless its texture is missing or external.
    pub fn quads_and_texels(self, command: &Command) -> (&'a [Quad], Option<Texels<'a>>) {
        if let Some(picture) = command.picture.map(|index| &self.pictures[index]) {
            return (&picture.quad, Some(picture.texels()));
        }
        let quads = match self.frame.batches.get(command.draw.batch) {
            Some(&Batch::Particles(index)) => &self.particles[index],
            _ => self.frame.quads_of(&command.draw),
        };
        if let Some(index) = command.source {
            return (quads, Some(self.pictures[index].texels()));
        }
        (quads, command.draw.texture.and_then(|id| self.texels(id)))
    }

    /// The texels of a texture, unless it is missing or external.
    pub fn texels(self, id: TextureId) -> Option<Texels<'a>> {
        let mut textures = self.frame.textures.iter().zip(self.mipmaps);
        let own = textures.find(|(texture, _)| texture.id() == id && !texture.is_external());
        own.map(|(texture, mipmaps)| Texels::Texture(texture, mipmaps))
    }
}
