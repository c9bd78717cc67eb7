//! What the page asks about files that are not playing: what they are, and how they would change a scene.

use std::path::PathBuf;

use serde::Serialize;
use toml_edit::DocumentMut;
use wasm_bindgen::prelude::*;

use crate::{choice, comments, folder::Folder, layers};

/// Some of the visitor's files. Methods that return JSON give the types in `web/playground/src/engine.ts`.
#[wasm_bindgen]
#[derive(Debug, Default)]
pub struct FileSet(pub(crate) Folder);

#[wasm_bindgen]
impl FileSet {
    /// Starts with no files.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, in place of any other with that path.
    pub fn add(&mut self, path: &str, bytes: Vec<u8>) {
        self.0.own.insert(path.into(), bytes.into());
    }

    /// What the files are, and the scene that shows them, as JSON. It fails if nothing among them can be opened.
    pub fn choose(&self, has_video: bool) -> Result<String, JsError> {
        let choice = choice::choose(&self.0, has_video).map_err(|cause| JsError::new(&cause))?;
        Ok(serde_json::to_string(&choice)?)
    }

    /// The scene for the images in a folder.
    pub fn scene_of_layers(&self, folder: &str) -> Result<String, JsError> {
        Ok(layers::scene_of(folder.as_ref(), &self.0)?)
    }

    /// A scene that also shows these comment files. `None` if its text is not TOML.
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

/// What kinds of file a scene is made of, as JSON.
#[wasm_bindgen]
pub fn outline(scene: &str) -> Result<String, JsError> {
    let outline = |mut document: DocumentMut| Outline {
        layer_folder: layers::folder_of(&mut document),
        comment_files: comments::files_of(&mut document),
        has_scenery: document.contains_key("sprite") || document.contains_key("map"),
    };
    Ok(serde_json::to_string(&scene.parse().map(outline).unwrap_or_default())?)
}

/// Gives an edited scene the layers by which two results of [`FileSet::scene_of_layers`] differ. `None` if its text is
/// not TOML.
#[wasm_bindgen]
pub fn add_layers(edited: &str, before: &str, after: &str) -> Option<String> {
    layers::add_new(edited, before, after)
}

/// The scene of a video that has no comments yet.
#[wasm_bindgen]
pub fn empty_scene() -> String {
    comments::EMPTY_SCENE.into()
}
