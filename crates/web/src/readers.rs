//! The wasm module that parses comment files for the npm package, which loads this module only when given a file.

use std::{io, path::Path};

use multiplane_core::{CommentKind, CommentMode};
use multiplane_formats::{CommentRecord, load_comments_without_emotes};
use serde::Serialize;
use wasm_bindgen::prelude::*;

fn main() {}

/// A comment in the JSON form of `Comment` in `web/danmaku/src/comment.ts`.
#[derive(Default, Serialize)]
struct Comment<'a> {
    text: &'a str,
    time: f64,
    mode: &'static str,
    style: Style,
    #[serde(skip_serializing_if = "str::is_empty")]
    name: &'a str,
    #[serde(rename = "nameColor", skip_serializing_if = "Option::is_none")]
    name_color: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duration: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    paid: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gift: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    positioning: Option<Positioning>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Style {
    color: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    font_size: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    border: Option<&'static str>,
}

#[derive(Serialize)]
struct Positioning {
    keyframes: Vec<[f64; 4]>,
    anchor: [f64; 2],
    rotation: f64,
    yaw: f64,
    outlined: bool,
}

#[derive(Serialize)]
struct File<'a> {
    comments: Vec<Comment<'a>>,
    warnings: Vec<String>,
}

/// Parses a comment file, and returns its comments and warnings as JSON. `name` is used only in messages.
#[wasm_bindgen]
pub fn read(name: &str, bytes: &[u8]) -> Result<String, JsError> {
    let file = load_comments_without_emotes(name, &OneFile(bytes))?;
    let comments =
        file.records.iter().filter(|record| record.can_be_shown() && !record.hidden).map(comment_of).collect();
    Ok(serde_json::to_string(&File { comments, warnings: file.warnings.iter().map(ToString::to_string).collect() })?)
}

struct OneFile<'a>(&'a [u8]);

impl multiplane_formats::Files for OneFile<'_> {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Ok(self.0.to_vec())
    }

    fn read_stream(&self, _: &Path) -> io::Result<Box<dyn io::Read + '_>> {
        Ok(Box::new(self.0))
    }
}

fn comment_of(CommentRecord { comment, name, .. }: &CommentRecord) -> Comment<'_> {
    let mode = match comment.mode {
        CommentMode::Reverse => "ltr",
        CommentMode::Top => "top",
        CommentMode::Bottom => "bottom",
        _ => "rtl",
    };
    let style = Style {
        color: comment.color.to_string(),
        font_size: (comment.font_scale != 1.0).then(|| format!("{}em", comment.font_scale)),
        border: comment.boxed.then_some("1px solid"),
    };
    let &multiplane_core::Comment { time, duration, .. } = comment;
    let mut given = Comment { text: &comment.text, time, mode, style, name, duration, ..Comment::default() };
    given.name_color = comment.name_color.map(|color| color.to_string());
    match &comment.kind {
        CommentKind::Paid(amount) => given.paid = Some(amount),
        CommentKind::Gift(count) => given.gift = Some(*count),
        CommentKind::Positioned(art) => {
            let keyframes =
                art.keyframes.iter().map(|at| [at.age, at.position[0], at.position[1], at.opacity]).collect();
            let multiplane_core::comment::Positioning { anchor, rotation, yaw, outlined, .. } = **art;
            given.positioning = Some(Positioning { keyframes, anchor, rotation, yaw, outlined });
            given.text = &art.text;
            given.style.font_size = Some(format!("{}px", art.font_size));
        }
        _ => {}
    }
    given
}
