//! What the bands of one picture draw from: the commands, the frame's textures, and the earlier intermediate pictures.

use multiplane_core::{Frame, Quad, frame::Command};

use crate::{
    blur::Blurred,
    texels::{LazyMipmaps, Texels},
};

#[derive(Clone, Copy)]
pub(crate) struct Sources<'a> {
    pub frame: &'a Frame,
    pub commands: &'a [Command],
    /// One for each of the frame's textures.
    pub mipmaps: &'a [LazyMipmaps],
    /// The plan's pictures that have been finished.
    pub pictures: &'a [Blurred],
    /// Whether `Filter::Linear` mixes only the four nearest texels, however far art is shrunk.
    pub is_bilinear: bool,
}

impl<'a> Sources<'a> {
    /// The quads of a command, and its texels if the CPU can read them.
    pub fn quads_and_texels(self, command: &Command) -> (&'a [Quad], Option<Texels<'a>>) {
        if let Some(picture) = command.picture.map(|index| &self.pictures[index]) {
            return (&picture.quad, Some(picture.texels()));
        }
        let mut textures = self.frame.textures.iter().zip(self.mipmaps);
        let own = textures.find(|(texture, _)| Some(texture.id()) == command.draw.texture && !texture.is_external());
        (self.frame.quads_of(&command.draw), own.map(|(texture, mipmaps)| Texels::Texture(texture, mipmaps)))
    }
}
