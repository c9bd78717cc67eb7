//! One JSON file of a sprite sheet.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use serde_json::value::RawValue;

use crate::{
    Files, encoding,
    json::{Node, Object},
    problem::{Fault, FileFault, Problem, Result, Warnings},
    sheet::Draft,
};

/// The maximum total size of a sheet's JSON files, in bytes.
const LENGTH_LIMIT: usize = 64 << 20;

pub(super) struct Document<'f> {
    pub file: PathBuf,
    /// The source of the images and the related files that the document names.
    pub files: &'f dyn Files,
    text: String,
}

impl<'f> Document<'f> {
    /// Decodes a JSON file's text, and counts the file's size toward the sheet's limit.
    pub fn decode(file: &Path, bytes: &[u8], files: &'f dyn Files, draft: &mut Draft) -> Result<Self> {
        draft.json_bytes += bytes.len();
        if draft.json_bytes > LENGTH_LIMIT {
            return Err(Problem::new(file, format!("a sheet can have at most {} MiB of JSON", LENGTH_LIMIT >> 20)));
        }
        let mut oddities = Vec::new();
        let text = encoding::decode(file, bytes, &mut oddities);
        for oddity in oddities {
            draft.warnings.add(oddity);
        }
        Ok(Self { file: file.into(), files, text })
    }

    pub fn root(&self) -> Result<Object<'_>, FileFault> {
        let not_a_sheet = |why| Fault::from(format!("it is not an Aseprite file or a JSON sheet: {why}")).into();
        if !self.text.contains('{') {
            return Err(not_a_sheet(if self.text.trim().is_empty() { "it is empty" } else { "it has no \"frames\"" }));
        }
        let root: &RawValue =
            serde_json::from_str(&self.text).map_err(|error| FileFault::bad_json(&self.text, &error))?;
        let root = Node { key: "the file".into(), text: root.get() };
        match root.is_object().then(|| root.object()).transpose()? {
            Some(root) if root.get("frames").or(root.get("textures")).is_some() => Ok(root),
            _ => Err(not_a_sheet("it has no \"frames\" at its top level")),
        }
    }

    /// Makes a problem on the line where `node` starts. The node must come from this document.
    pub fn problem(&self, node: &Node<'_>, cause: impl fmt::Display) -> Problem {
        Problem::at(&self.file, &self.text, node.text.as_ptr().addr() - self.text.as_ptr().addr(), cause)
    }

    /// Reads an optional key of `parent`. A damaged value gives a warning and `None`.
    pub fn optional<'a, T>(
        &self,
        parent: Option<&Object<'a>>,
        key: &str,
        read: impl FnOnce(&Node<'a>) -> Result<T, Fault>,
        warnings: &mut Warnings,
    ) -> Result<Option<T>> {
        let Some(node) = parent.and_then(|parent| parent.get(key)) else { return Ok(None) };
        warnings.warn_if_invalid(read(node), |fault| self.problem(node, fault))
    }

    /// Reads the members of an optional list or object. A missing or damaged value gives no members.
    pub fn list<'a>(&self, parent: Option<&Object<'a>>, key: &str, warnings: &mut Warnings) -> Result<Vec<Node<'a>>> {
        Ok(self.optional(parent, key, Node::members, warnings)?.unwrap_or_default())
    }
}
