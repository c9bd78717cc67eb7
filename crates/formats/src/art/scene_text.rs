//! Writes the planes of layered art as a TOML scene file.

use multiplane_core::{Blend, Color, Layers};

use super::{Art, CameraMove, Edges, Plane, PlaneSprite, Source, document::Names};

/// Art that is at most this many pixels tall is assumed to be pixel art.
const PIXEL_ART_HEIGHT: u32 = 360;

/// How a plane keeps its left and right edges out of view.
#[derive(Clone, Copy, PartialEq)]
enum Sides {
    Repeat,
    /// Every other copy is a mirror image.
    Mirror,
    /// The plane stays still behind a camera that runs.
    Fixed,
    /// The view stays inside the canvas.
    Bounded,
}

impl Art {
    /// Returns the text of a commented scene file that shows the art. `source` is the path of the art, relative to the
    /// folder in which the scene file will be saved.
    pub fn scene_text(&self, source: &str) -> String {
        let filter = if self.is_pixel_art || self.size[1] <= PIXEL_ART_HEIGHT { "sharp" } else { "linear" };
        let background = if self.needs_white_paper { "#ffffff" } else { "#10131c" };
        let camera = self.camera_keys();
        let mut scene = format!(
            "# Play this with `multiplane FILE`, and edit it or its art while it plays.
version = 1
background = \"{background}\"
# \"sharp\" keeps pixel art crisp, and \"linear\" suits painted art.
filter = \"{filter}\"

[camera]
{camera}# Zooming moves the camera through the layers.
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
        let count = self.planes.iter().filter(|plane| plane.is_visible).count().max(1);
        let mut behind = 0;
        for plane in &self.planes {
            behind += usize::from(plane.is_visible);
            // The speeds are evenly spaced, so all planes return to their start together and a looping clip is exact.
            let depth = rounded(plane.depth.unwrap_or(count as f64 / behind.max(1) as f64), 4);
            let name = text(&names.claim(&plane.name));
            let keys = self.layer_keys(plane, plane.is_visible && behind == 1);
            scene += &format!("\n[[layer]]\nname = {name}\ndepth = {depth}\n{keys}");
            for sprite in &plane.sprites {
                scene += &format!("\n[[sprite]]\nlayer = {name}\n");
                write_sprite(&mut scene, sprite, source);
            }
        }
        scene
    }

    /// Whether the view must stay inside the canvas.
    fn is_bounded(&self) -> bool {
        let has_seam = |plane: &Plane| plane.is_visible && plane.edges == Edges::Seam;
        self.camera_move != CameraMove::Run && self.planes.iter().any(has_seam)
    }

    /// The lines that set the camera's scale and its move.
    fn camera_keys(&self) -> String {
        let [width, height] = self.size.map(f64::from);
        let mut keys = match self.is_bounded() {
            true => format!("# The art does not tile, so the view stays inside it.\nfill = [{width}, {height}]\n"),
            false => format!("# The art's height fills the view.\nfixed_height = {height}\n"),
        };
        if let Some(speed) = self.camera_move.speed(height) {
            keys += &format!(
                "# The art's pixels a second, for a layer at depth 1.\nscroll = {{ velocity = [{speed}, 0] }}\n"
            );
        }
        let seconds = CameraMove::SECONDS;
        if let Some(ends) = self.camera_move.turning_points(width, seconds) {
            let [there, back] = ends.map(|end| {
                format!(
                    "{{ go_to = [{}, 0], zoom = {}, time = {} }}",
                    rounded(end.x, 1),
                    rounded(end.zoom, 3),
                    seconds / 2.0
                )
            });
            keys += &format!(
                "# The camera goes there and back.\nsequence = {{ every = {seconds}, cues = [{there}, {back}] }}\n"
            );
        }
        keys
    }

    /// The lines of a plane's `[[layer]]`, after its name and its depth.
    fn layer_keys(&self, plane: &Plane, is_rearmost: bool) -> String {
        let [width, height] = self.size.map(f64::from);
        let drift = self.camera_move.drift(&plane.name, height);
        let sides = match plane.edges {
            Edges::Seam if self.camera_move == CameraMove::Run && is_rearmost => Sides::Fixed,
            Edges::Seam | Edges::Clear if self.is_bounded() && plane.width >= width && drift.is_none() => {
                Sides::Bounded
            }
            Edges::Seam => Sides::Mirror,
            Edges::Clear | Edges::Joined => Sides::Repeat,
        };
        let [left, bottom] = [-width / 2.0, height / 2.0];
        let mut keys = match sides {
            Sides::Repeat => format!("repeat = [{}, 0]\n", plane.width),
            Sides::Mirror => format!("repeat = [{}, 0]\nmirror = true\nmirror_from = [{left}, 0]\n", plane.width),
            Sides::Fixed => "parallax = 0\n".into(),
            Sides::Bounded => String::new(),
        };
        if sides == Sides::Fixed || self.is_bounded() {
            keys += &format!("cover = {{ min = [{left}, {}], max = [{}, {bottom}] }}\n", -bottom, left + plane.width);
        }
        keys.extend(drift.map(|speed| format!("autoscroll = [{}, 0]\n", rounded(speed, 1))));
        keys + if plane.is_visible { "" } else { "visible = false\n" }
    }
}

fn rounded(value: f64, decimals: i32) -> f64 {
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals)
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
