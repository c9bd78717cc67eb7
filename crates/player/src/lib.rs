//! Plays scenes, maps, layered art and comment files. This crate is the `multiplane` command without its window and
//! flags.
//!
//! The [`Player`] opens no window, prints nothing and reads no clock. You give the player files and the time, and draw
//! the [`Frame`](multiplane_core::Frame)s that it fills. Warnings come back as data.
//!
//! ```
//! use multiplane_core::Frame;
//! use multiplane_player::{Input, Loader, Options, Player};
//!
//! let scene = "version = 1\n[[sprite]]\ncolor = '#fff'\nsize = [8, 8]\nvelocity = [30, 0]";
//! let files = |_: &std::path::Path| Ok(scene.as_bytes().to_vec()); // or `multiplane_formats::Disk`
//! let mut options = Options::default();
//! options.inputs.push(Input::File("level.toml".into()));
//! let mut player = Player::open(options, &Loader::new(&files))?;
//!
//! let mut frame = Frame::default();
//! player.advance_to(2.0);
//! player.fill(&mut frame);
//! assert_eq!(frame.flatten().count(), 1);
//! # Ok::<(), multiplane_player::Error>(())
//! ```
//!
//! # Items by task
//!
//! | To | Use |
//! |---|---|
//! | Choose what to play | [`Options`], [`Input`], [`Loader`] |
//! | Play, seek, steer, pan, zoom and reload | [`Player`] |
//! | Play a scene in a hecs world of your own | [`load_scene`], [`Scene`] |
//! | Style comments and the chat box | [`CommentOptions`], [`Font`], [`BoxPlace`] |
//! | Make a clip that loops | [`Loop`], [`Dissolve`] |
//! | Show help and messages over the picture | [`Hud`] |
//!
//! # Features
//!
//! The default feature `demos` builds in the demo scenes and their art, which take 2.2 MB. The crate `multiplane`
//! leaves that feature off. A web page can also turn off the default feature `fonts`, and fetch
//! [`CommentOptions::packed_fonts`] when a scene has text.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod art;
mod backdrop;
mod camera_move;
mod clip;
mod comments;
mod content;
mod demos;
mod error;
mod fetched;
mod hosted;
mod hud;
mod loader;
mod looping;
mod map_text;
mod options;
mod player;
mod scene;
mod tour;
mod zoom;

pub use art::ArtScene;
pub use comments::{BoxPlace, CommentOptions, Font};
pub use error::Error;
pub use fetched::{FetchedFiles, Opening};
pub use hud::Hud;
pub use loader::{Input, Loader};
pub use looping::{Dissolve, Loop};
pub use options::Options;
pub use player::Player;
pub use scene::{CommentSource, Scene, load_scene, load_scene_as};
