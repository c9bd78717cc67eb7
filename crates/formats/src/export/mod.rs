//! Hands a scene on: as a folder that loads anywhere, as a web page, or with the feature `gif` as a GIF.

#[cfg(feature = "gif")]
mod gif_writer;
mod layout;
mod page;
#[cfg(feature = "gif")]
mod palette;

#[cfg(feature = "gif")]
pub use self::gif_writer::GifWriter;
pub use self::{
    layout::{File, lay_out},
    page::{Follow, Page},
};
