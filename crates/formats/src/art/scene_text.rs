//! Writes art's planes as a scene file.

use std::fmt::{self, Display, Formatter};

use multiplane_core::{Blend, Color, Layers};

use super::{Art, PlaneSprite, Source, document::Names};

/// Art that is no taller than this is taken for pixel art.
const PIXEL_ART_HEIGHT: u32 = 360;
/// The nearest plane moves by the picture's height in this many seconds.
const SECONDS_A_HEIGHT: f64 = 5.0;
/// In the art's pixels a second: about how fast a hero runs in pixel art.
const LEAST_SPEED: f64 = 128.0;

pub(super) struct SceneText<'a> {
    pub art: &'a Art,
    pub source: &'a str,
}

impl Display for SceneText<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Art { size: [_, height], is_pixel_art, needs_white_paper, ref planes, .. } = *self.art;
        let filter = if is_pixel_art || height <= PIXEL_ART_HEIGHT { "sharp" } else { "linear" };
        let background = if needs_white_paper { "#ffffff" } else { "#10131c" };
        let speed = (f64::from(height) / SECONDS_A_HEIGHT).max(LEAST_SPEED);
        write!(
            f,
            "# Play this with `multiplane FILE`, and edit it or its art while it plays.
version = 1
background = \"{background}\"
# \"sharp\" keeps pixel art crisp, and \"linear\" suits painted art.
filter = \"{filter}\"

[camera]
# The art's height fills the view.
fixed_height = {height}
# The art's pixels a second, for a layer at depth 1.
scroll = {{ velocity = [{speed}, 0] }}
# Zooming moves the camera through the layers.
dolly = true
# For haze, or to blur all but one depth, take the # off one of these.
# fog = {{ color = \"#b8c4d8\", density = 0.15 }}
# focus = {{ depth = 1, blur = 6 }}

# The layers run from back to front. One at depth 2 moves half as fast as one at depth 1.
"
        )?;

        let mut names = Names::default();
        Layers::default().iter().for_each(|(_, standard)| drop(names.claim(standard.name())));
        let (count, mut behind) = (planes.iter().filter(|plane| plane.is_visible).count().max(1), 0);
        for plane in planes {
            behind += usize::from(plane.is_visible);
            // Evenly spaced speeds all come round together, which makes a loop exact.
            let depth = (count as f64 / behind.max(1) as f64 * 1e4).round() / 1e4;
            let name = text(&names.claim(&plane.name));
            writeln!(f, "\n[[layer]]\nname = {name}\ndepth = {depth}\nrepeat = [{}, 0]", plane.width)?;
            if !plane.is_visible {
                writeln!(f, "visible = false")?;
            }
            for sprite in &plane.sprites {
                writeln!(f, "\n[[sprite]]\nlayer = {name}")?;
                self.write_sprite(f, sprite)?;
            }
        }
        Ok(())
    }
}

impl SceneText<'_> {
    fn write_sprite(&self, f: &mut Formatter<'_>, sprite: &PlaneSprite) -> fmt::Result {
        match &sprite.source {
            Source::Layer(name) => writeln!(f, "image = {}\nimage_layer = {}", text(self.source), text(name))?,
            Source::File { name, position: [x, y], scale } => {
                let slash = if self.source.is_empty() || self.source.ends_with('/') { "" } else { "/" };
                writeln!(f, "image = {}", text(&format!("{}{slash}{name}", self.source)))?;
                if [*x, *y] != [0.0; 2] {
                    writeln!(f, "position = [{x}, {y}]")?;
                }
                if *scale != 1.0 {
                    writeln!(f, "scale = {scale}")?;
                }
            }
        }
        let tint = Color { a: (sprite.opacity * 255.0).round() as u8, ..Color::WHITE };
        if tint != Color::WHITE {
            writeln!(f, "color = \"{tint}\"")?;
        }
        if sprite.blend != Blend::Normal {
            writeln!(f, "blend = {}", text(&format!("{:?}", sprite.blend).to_lowercase()))?;
        }
        Ok(())
    }
}

/// In quotes, with whatever needs it escaped.
fn text(value: &str) -> toml::Value {
    value.into()
}

impl Art {
    /// The text of a commented scene file that shows the art. `source` is the art's path from that file's folder.
    pub fn scene_text(&self, source: &str) -> String {
        SceneText { art: self, source }.to_string()
    }
}
