//! One JSON file of a sheet.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use serde_json::value::RawValue;

use crate::{
    encoding,
    json::{Node, Object},
    problem::{Fault, FileFault, Problem, Result, Warnings},
};

/// The most bytes in all the JSON files of a sheet.
const LENGTH_LIMIT: usize = 64 << 20;

pub(super) struct Document {
    pub file: PathBuf,
    text: String,
}

impl Document {
    /// `length` adds up the bytes of the sheet's files.
    pub fn decode(file: &Path, bytes: &[u8], length: &mut usize, warnings: &mut Warnings) -> Result<Self> {
        *length += bytes.len();
        if *length > LENGTH_LIMIT {
            return Err(Problem::new(file, format!("a sheet can have at most {} MiB of JSON", LENGTH_LIMIT >> 20)));
        }
        let mut oddities = Vec::new();
        let text = encoding::decode(file, bytes, &mut oddities);
        for oddity in oddities {
            warnings.add(oddity);
        }
        Ok(Self { file: file.into(), text })
    }

    pub fn root(&self) -> std::result::Result<Object<'_>, FileFault> {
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

    /// On the line where one of its nodes starts.
    pub fn problem(&self, node: &Node<'_>, cause: impl fmt::Display) -> Problem {
        Problem::at(&self.file, &self.text, node.text.as_ptr().addr() - self.text.as_ptr().addr(), cause)
    }

    /// Reads a part that the sheet can do without. If it is damaged, that gives a warning.
    pub fn optional<'a, T>(
        &self,
        parent: Option<&Object<'a>>,
        key: &str,
        read: impl FnOnce(&Node<'a>) -> std::result::Result<T, Fault>,
        warnings: &mut Warnings,
    ) -> Result<Option<T>> {
        let Some(node) = parent.and_then(|parent| parent.get(key)) else { return Ok(None) };
        warnings.warn_if_invalid(read(node), |fault| self.problem(node, fault))
    }

    /// The members of a list or an object that the sheet can do without.
    pub fn list<'a>(&self, parent: Option<&Object<'a>>, key: &str, warnings: &mut Warnings) -> Result<Vec<Node<'a>>> {
        Ok(self.optional(parent, key, Node::members, warnings)?.unwrap_or_default())
    }
}
