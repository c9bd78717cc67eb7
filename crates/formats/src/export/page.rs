//! Writes a web page that plays a scene in a `<multiplane-scene>` element.

use std::{collections::BTreeMap, path::Path};

use base64::{Engine, prelude::BASE64_STANDARD};
use quick_xml::escape::escape;

use super::File;

const SCENE_FOLDER: &str = "scene";

/// What the camera of a scene in a web page follows, in place of its own move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follow {
    /// The page's scrolling.
    Scroll,
    /// The mouse or a finger.
    Pointer,
}

/// A web page that plays a scene.
#[derive(Clone, Debug)]
pub struct Page<'a> {
    /// The page's title, which also describes the picture to a screen reader.
    pub title: &'a str,
    /// The scene and then its files, as [`lay_out`](super::lay_out) returns them.
    pub scene: Vec<File>,
    /// The JPEG picture that shows until the scene has loaded.
    pub still: &'a [u8],
    /// The player: the script `multiplane-scene.js`.
    pub player: &'a [u8],
    /// What the camera follows.
    pub follow: Option<Follow>,
}

impl Page<'_> {
    /// All the files of the page's folder, with `index.html` last.
    pub fn into_files(self) -> Vec<File> {
        let own = [
            ("still.jpg", self.still.into()),
            ("multiplane-scene.js", self.player.into()),
            ("offline.js", self.offline_script().into_bytes().into()),
            ("index.html", self.html().into_bytes().into()),
        ];
        let scene = self.scene.into_iter().map(|(path, bytes)| (Path::new(SCENE_FOLDER).join(path), bytes));
        scene.chain(own.map(|(name, bytes)| (name.into(), bytes))).collect()
    }

    fn html(&self) -> String {
        let title = escape(self.title);
        let source = self.scene.first().map(|(path, _)| url_of(path)).unwrap_or_default();
        let (follow, spacer) = match self.follow {
            Some(Follow::Scroll) => (" follow=\"scroll\"", "\n    <div style=\"height: 100vh\"></div>"),
            Some(Follow::Pointer) => (" follow=\"pointer\"", ""),
            None => ("", ""),
        };
        format!(
            r#"<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>{title}</title>
    <link rel="icon" href="data:," />
  </head>
  <body style="margin: 0; background: #10131c">
    <!-- Copy this element and the script into your own page. follow="scroll" or "pointer" hands the camera over. -->
    <multiplane-scene src="{source}" offline="offline.js"{follow} style="display: block; height: 100vh">
      <img src="still.jpg" alt="{title}" style="display: block; width: 100%; height: 100%; object-fit: cover" />
    </multiplane-scene>
    <script src="multiplane-scene.js" defer></script>{spacer}
  </body>
</html>
"#
        )
    }

    /// A page that is opened from a disk may not fetch files, but may run a script that holds them.
    fn offline_script(&self) -> String {
        let files: BTreeMap<_, _> =
            self.scene.iter().map(|(path, bytes)| (url_of(path), BASE64_STANDARD.encode(bytes))).collect();
        format!(
            "// A copy of the scene's files, for when index.html is opened from a disk. A web server does not need it.\n\
             document.currentScript.files = {};\n",
            serde_json::json!(files)
        )
    }
}

/// The address of one of the scene's files, from the page.
fn url_of(path: &Path) -> String {
    let encode = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"-._".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let parts = path.iter().map(|part| part.as_encoded_bytes().iter().map(encode).collect::<String>());
    parts.fold(SCENE_FOLDER.into(), |url, part| format!("{url}/{part}"))
}
