//! Reads comment files and writes ASS subtitles. `docs/comments.md` lists the formats, and `load` has the entry points.

mod ass;
mod chat;
mod color;
mod emotes;
mod fields;
mod filter;
mod format;
mod intake;
mod json;
mod lines;
mod load;
mod niconico;
mod positioned;
mod protobuf;
mod reading;
mod record;
mod value;
mod xml;

pub use self::{
    ass::{AssSpan, AssWriter},
    emotes::EmoteFolder,
    filter::{CommentFilter, PatternError},
    intake::CommentIntake,
    load::{load_comment_stream, load_comments, load_comments_without_emotes},
    record::{CommentFile, CommentRecord},
};
use self::{
    reading::Reading,
    record::{BOTTOM, POSITIONED, Parsed, REVERSE, SCROLL, TOP},
    value::{number, parse_number, text},
};
