//! Shaped text as quads in a [`Frame`](multiplane_core::Frame), so that every renderer can draw it.
//!
//! ```
//! use multiplane_core::{hecs::World, *};
//! use multiplane_text::{Fonts, Label, Typesetter};
//!
//! let (mut world, mut stage, mut frame) = (World::new(), Stage::new([1280, 720]), Frame::default());
//! let mut typesetter = Typesetter::new(Fonts::system());
//! world.spawn((Camera::default(),));
//! world.spawn((Transform::default(), Label::new("Level 1")));
//!
//! let mut display = CommentDisplay::default();
//! display.send(typesetter.measured(Comment::new("欢迎 (◕‿◕)"), &display.settings), &stage);
//! world.spawn((display,));
//!
//! // Every frame:
//! update::<Transform>(&mut world, &mut stage, 0.5);
//! typesetter.update::<Transform>(&mut world, &mut stage);
//! extract::<Transform>(&world, &stage, &mut frame);
//! assert!(frame.quads.len() > 12);
//! ```
//!
//! The embedded fonts have licences of their own, which `FONTS.md` in this crate lists.

mod bitmap;
mod cache;
mod comments;
mod fonts;
mod label;
mod layout;
mod markup;
mod preferences;
mod shaper;
mod style;
mod typesetter;

pub use fonts::{FontError, Fonts};
pub use label::Label;
pub use layout::TextRun;
pub use style::TextStyle;
pub use typesetter::Typesetter;
