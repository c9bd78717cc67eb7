//! Turns text into textured quads in a [`Frame`](multiplane_core::Frame), so that every renderer can draw text.
//!
//! With the default feature `hecs`, spawn [`Label`]s and call [`Typesetter::update`] once a frame:
//!
//! ```
//! # #[cfg(feature = "hecs")] {
//! use multiplane_core::{hecs::World, *};
//! use multiplane_text::{Fonts, Label, TextStyle, Typesetter};
//!
//! let mut world = World::new();
//! let mut stage = Stage::new([1280, 720]);
//! let mut frame = Frame::default();
//! let mut typesetter = Typesetter::new(Fonts::latin());
//! world.spawn((Camera::default(),));
//! world.spawn((Transform::default(), Label::new("Go!").with_style(TextStyle::new(32.0))));
//!
//! // On every frame:
//! update::<Transform>(&mut world, &mut stage, 1.0 / 60.0);
//! typesetter.update::<Transform>(&mut world, &mut stage);
//! extract::<Transform>(&world, &stage, &mut frame);
//! assert_eq!(frame.flatten().count(), 3);
//! # }
//! ```
//!
//! With another entity-component system or none, call [`Typesetter::update_label`], and paint the mosaic that it makes.
//! A mosaic is many small images, here glyphs, that one sprite shows.
//!
//! ```
//! use multiplane_core::*;
//! use multiplane_text::{Fonts, Label, LabelState, Typesetter};
//!
//! let mut stage = Stage::new([1280, 720]);
//! let mut frame = Frame::default();
//! let camera = Camera::default();
//! let mut typesetter = Typesetter::new(Fonts::system());
//! let label = Label::new("Go!");
//! let transform = Transform::default();
//! let mut sprite = Sprite::solid(Color::WHITE, [0.0; 2]);
//! let mut state = LabelState::default();
//!
//! // Every frame:
//! let pixels_per_unit = stage.view(&camera).pixels_per_unit();
//! typesetter.update_label(&label, &transform, &mut sprite, &mut state, pixels_per_unit, &mut stage);
//! frame.begin(&stage);
//! if let Some(mosaic) = state.mosaic() {
//!     frame.paint(&stage, &camera, |painter| painter.add(SpriteRef::new(0, &transform, &sprite).with_mosaic(mosaic)));
//! }
//! assert_eq!(frame.flatten().count(), 3);
//! ```
//!
//! # Items by task
//!
//! | To | Use |
//! |---|---|
//! | Show text | [`Label`], [`Typesetter`] |
//! | Set the size, colour, outline and wrapping | [`TextStyle`], [`Align`] |
//! | Choose fonts | [`Fonts`], [`Typesetter::pixel_font`] |
//! | Measure text | [`Typesetter::measure`] |
//! | Typeset comments without hecs | [`Typesetter::update_comment`], [`CommentState`] |
//!
//! The embedded fonts have licences of their own, which `FONTS.md` in this crate lists.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod bitmap;
mod bitmap_font;
mod cache;
mod comments;
#[cfg(feature = "hecs")]
mod ecs;
mod emotes;
mod fonts;
mod label;
mod layout;
mod markup;
mod preferences;
mod recent;
mod shaper;
mod style;
mod typesetter;
mod wrap;

pub use comments::{CommentState, timestamp};
pub use fonts::{FontError, Fonts};
pub use label::{Label, LabelState};
pub use layout::TextRun;
pub use style::{Align, TextStyle};
pub use typesetter::Typesetter;
