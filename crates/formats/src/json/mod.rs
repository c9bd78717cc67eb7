//! Reads JSON so that damage loses only the damaged part.
//!
//! The text is split into parts, and `serde_json` parses each part by itself.
//!
//! | Damage | How the text is split | Used for |
//! |---|---|---|
//! | Broken syntax, or a cut-off end | [`Scanner`] matches brackets; [`ObjectStream`] does so in bounded memory | Comments and chat |
//! | A value of the wrong type | [`Members`] visits a list or an object; [`Node`] does so one level at a time | LDtk and sprite sheets |

mod members;
mod node;
mod scanner;
mod stream;

pub(crate) use self::{
    members::Members,
    node::{Node, Object},
    scanner::{Item, Scanner, Wanted},
    stream::ObjectStream,
};
