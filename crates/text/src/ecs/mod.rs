//! The hecs system that typesets the labels and comments of a world.

mod comments;
mod labels;

use multiplane_core::{ReadTransform, Stage, hecs::World};

use crate::Typesetter;

impl Typesetter {
    /// Typesets each new or changed [`Label`](crate::Label) and comment, and gives its entity a mosaic of the glyphs.
    /// Call this between `present` and `extract`.
    ///
    /// A label in the world that is far from every camera's view may keep its old text and size until it comes near.
    ///
    /// ```
    /// use multiplane_core::{hecs::World, *};
    /// use multiplane_text::{Fonts, Label, Typesetter};
    ///
    /// let mut world = World::new();
    /// let mut stage = Stage::new([1280, 720]);
    /// let mut frame = Frame::default();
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
