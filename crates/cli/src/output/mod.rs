//! Writes rendered frames to image and video files.

mod atomic_file;
mod codec;
mod color;
mod compositor;
mod container;
mod encoder;
mod files;
mod format;
mod mask;
mod overlay;
mod pictures;
mod pipe;
mod process;
mod quality;
mod sequence;
mod sink;
mod storage;
mod subtitle_track;
pub mod subtitles;
mod tracks;
mod video;
mod wide_color;
mod yuv;

pub use atomic_file::{AtomicFile, Interrupted, ensure_replaceable, stop_if_interrupted};
pub use container::{Container, Family};
pub use files::{ensure_free, write_all};
pub use format::Format;
pub use mask::Mask;
pub use process::Process;
pub use sink::{FrameSpec, Sink};
pub use subtitle_track::add_subtitle_track;
pub use video::Video;
