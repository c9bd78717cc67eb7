//! The page's queries about files that are not playing yet: what kind they are, and how they would change a scene.

use std::path::PathBuf;

use serde::Serialize;
use toml_edit::DocumentMut;
use wasm_bindgen::prelude::*;

use crate::{choice, comments, folder::Folder, layers};

/// A set of files that the visitor has opened. Methods that return JSON use the types in
/// `web/playground/src/engine.ts`.
#[wasm_bindgen]
#[derive(Debug, Default)]
pub struct FileSet(pub(crate) Folder);

#[wasm_bindgen]
impl FileSet {
    /// Creates an empty set of files.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, replacing any file with the same path.
    pub fn add(&mut self, path: &str, bytes: Vec<u8>) {
        self.0.own.insert(path.into(), bytes.into());
    }

    /// Identifies the files, and returns JSON with the scene that shows them. Fails if none of the files can be opened.
    pub fn choose(&self, has_video: bool) -> Result<String, JsError> {
        let choice = choice::choose(&self.0, has_video).map_err(|cause| JsError::new(&cause))?;
        Ok(serde_json::to_string(&choice)?)
    }

    /// Generates the text of a scene with one layer for each image in a folder.
    pub fn scene_of_layers(&self, folder: &str) -> Result<String, JsError> {
        Ok(layers::scene_of(folder.as_ref(), &self.0)?.0)
    }

    /// Returns the scene's text with displays added for these comment files, or `None` if `scene` is not valid TOML.
    pub fn add_comments(&self, scene: &str, paths: Vec<String>) -> Option<String> {
        let mut document = scene.parse().ok()?;
        let paths: Vec<PathBuf> = paths.into_iter().map(Into::into).collect();
        comments::add_files(&mut document, &paths, &self.0);
        Some(document.to_string())
    }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Outline {
    layer_folder: Option<PathBuf>,
    comment_files: Vec<PathBuf>,
    has_scenery: bool,
}

/// Summarizes a scene's text as JSON: its folder of layers, its comment files, and whether it has sprites or a map.
#[wasm_bindgen]
pub fn outline(scene: &str) -> Result<String, JsError> {
    let outline = |mut document: DocumentMut| Outline {
        layer_folder: layers::folder_of(&mut document),
        comment_files: comments::files_of(&mut document),
        has_scenery: document.contains_key("sprite") || document.contains_key("map"),
    };
    Ok(serde_json::to_string(&scene.parse().map(outline).unwrap_or_default())?)
}

/// Returns the text of the scene for a video that has no comments yet.
#[wasm_bindgen]
pub fn empty_scene() -> String {
    comments::EMPTY_SCENE.into()
}
