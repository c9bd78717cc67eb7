//! The hecs system: loops over the labels and comments of a world.

mod comments;
mod labels;

use multiplane_core::{ReadTransform, Stage, hecs::World};

use crate::Typesetter;

impl Typesetter {
    /// Gives each new or changed [`Label`](crate::Label) and comment its mosaic. Call it between `present` and `extract`.
    ///
    /// ```
    /// use multiplane_core::{hecs::World, *};
    /// use multiplane_text::{Fonts, Label, Typesetter};
    ///
    /// let (mut world, mut stage, mut frame) = (World::new(), Stage::new([1280, 720]), Frame::default());
    /// let mut typesetter = Typesetter::new(Fonts::system());
    /// world.spawn((Camera::default(),));
    /// world.spawn((Transform::default(), Label::new("Level 1")));
    ///
    /// let mut display = CommentDisplay::default();
    /// display.send(typesetter.measured(Comment::new("欢迎 (◕‿◕)"), &display.settings), &stage);
    /// world.spawn((display,));
    ///
    /// // Every frame:
    /// update::<Transform>(&mut world, &mut stage, 0.5);
    /// typesetter.update::<Transform>(&mut world, &mut stage);
    /// extract::<Transform>(&world, &stage, &mut frame);
    /// assert!(frame.flatten().count() > 12);
    /// ```
    pub fn update<T: ReadTransform>(&mut self, world: &mut World, stage: &mut Stage) {
        self.cache.forget_missing(&stage.textures);
        labels::update::<T>(self, world, stage);
        comments::update(self, world, stage);
    }
}
