//! Writes the planes of layered art as a TOML scene file.

use multiplane_core::{Blend, Color, Layers};

use super::{Art, PlaneSprite, Source, document::Names};

/// Art that is at most this many pixels tall is assumed to be pixel art.
const PIXEL_ART_HEIGHT: u32 = 360;
/// The nearest plane scrolls by the art's height in this many seconds.
const SECONDS_PER_HEIGHT: f64 = 5.0;
/// The minimum scroll speed, in art pixels a second. A pixel-art character runs at about this speed.
const MIN_SPEED: f64 = 128.0;

impl Art {
    /// Returns the text of a commented scene file that shows the art. `source` is the path of the art, relative to the
    /// folder in which the scene file will be saved.
    pub fn scene_text(&self, source: &str) -> String {
        let Self { size: [_, height], is_pixel_art, needs_white_paper, ref planes, .. } = *self;
        let filter = if is_pixel_art || height <= PIXEL_ART_HEIGHT { "sharp" } else { "linear" };
        let background = if needs_white_paper { "#ffffff" } else { "#10131c" };
        let speed = (f64::from(height) / SECONDS_PER_HEIGHT).max(MIN_SPEED);
        let mut scene = format!(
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
        );

        if let Some(evidence) = &self.ordered_by {
            scene += &format!("# Their order comes from {evidence}.\n");
        }

        let mut names = Names::default();
        Layers::default().iter().for_each(|(_, standard)| drop(names.claim(standard.name())));
        let count = planes.iter().filter(|plane| plane.is_visible).count().max(1);
        let mut behind = 0;
        for plane in planes {
            behind += usize::from(plane.is_visible);
            // The speeds are evenly spaced, so all planes return to their start together and a looping clip is exact.
            let depth = (count as f64 / behind.max(1) as f64 * 1e4).round() / 1e4;
            let name = text(&names.claim(&plane.name));
            scene += &format!("\n[[layer]]\nname = {name}\ndepth = {depth}\nrepeat = [{}, 0]\n", plane.width);
            if !plane.is_visible {
                scene += "visible = false\n";
            }
            for sprite in &plane.sprites {
                scene += &format!("\n[[sprite]]\nlayer = {name}\n");
                write_sprite(&mut scene, sprite, source);
            }
        }
        scene
    }
}

fn write_sprite(scene: &mut String, sprite: &PlaneSprite, source: &str) {
    match &sprite.source {
        Source::Layer(name) => *scene += &format!("image = {}\nimage_layer = {}\n", text(source), text(name)),
        Source::File { name, position: [x, y], scale } => {
            let slash = if source.is_empty() || source.ends_with('/') { "" } else { "/" };
            *scene += &format!("image = {}\n", text(&format!("{source}{slash}{name}")));
            if [*x, *y] != [0.0; 2] {
                *scene += &format!("position = [{x}, {y}]\n");
            }
            if *scale != 1.0 {
                *scene += &format!("scale = {scale}\n");
            }
        }
    }
    let tint = Color { a: (sprite.opacity * 255.0).round() as u8, ..Color::WHITE };
    if tint != Color::WHITE {
        *scene += &format!("color = \"{tint}\"\n");
    }
    if sprite.blend != Blend::Normal {
        *scene += &format!("blend = {}\n", text(&format!("{:?}", sprite.blend).to_lowercase()));
    }
}

/// Wraps a string so that it displays as a TOML string, with quotes and escapes.
fn text(value: &str) -> toml::Value {
    value.into()
}
