//! The tables that the editor's Add menu writes. Each is sized for the view, and placed in its middle.

use std::path::Path;

use multiplane_core::{Layer, Stage};
use multiplane_formats::read_scene;
use multiplane_player::Player;
use serde::Deserialize;
use toml_edit::Value;

use crate::{
    handles::original_of,
    layer_list,
    text::{pair, tidy},
};

/// The presets of weather are made for a view that is this many units high.
const USUAL_HEIGHT: f64 = 720.0;
const DAY: &str = r##"[day]
length = 24
keys = [
  { at = 0, ambient = "#ffffff" },
  { at = 0.3, ambient = "#ffb890" },
  { at = 0.5, ambient = "#3c4888" },
  { at = 0.75, ambient = "#8078b0" },
]
"##;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Addition {
    /// Weather with this preset.
    Weather(String),
    Floor,
    Water,
    Light,
    Day,
    Zone,
    /// A sprite with the image at this path, which has this height.
    Prop(String, f64),
}

impl Addition {
    /// The name and the text of the table to add.
    pub fn table(&self, player: &Player) -> Option<(&'static str, String)> {
        let view = player.view();
        let height = view.size()[1] * view.zoom();
        let [x, y] = view.center();
        let down = if player.stage().y_up { -height } else { height };
        let front = layer_list::own_layers(player.stage()).filter(|(_, layer)| layer.visible).last();
        let on_front_layer = || match front {
            Some((_, layer)) => format!("layer = {}\n{}", Value::from(layer.name()), middle_of(player, layer)),
            None => middle_of(player, &Layer::new("")),
        };
        let floor =
            |color: &str| format!("[[floor]]\ny = {}\ndepth = [0.5, 1]\ncolor = \"{color}\"\n", tidy(y + 0.34 * down));
        Some(match self {
            Self::Weather(preset) => ("weather", weather(preset, height / USUAL_HEIGHT, down.signum())?),
            Self::Floor => ("floor", floor("#33452f")),
            Self::Water => {
                let [ripple, wavelength] = [height / 240.0, height / 4.0].map(tidy);
                ("floor", format!("{}reflect = 0.7\nripple = {ripple}\nwavelength = {wavelength}\n", floor("#1d3b5c")))
            }
            Self::Light => {
                let radius = tidy(0.4 * height);
                ("light", format!("[[light]]\n{}radius = {radius}\ncolor = \"#ffd080\"\nreach = 3\n", on_front_layer()))
            }
            Self::Day => ("day", DAY.into()),
            Self::Zone => {
                let [min, max] = [-0.25, 0.25].map(|side| pair([x + side * height, y + side * height]));
                ("zone", format!("[[zone]]\nmin = {min}\nmax = {max}\nzoom = 1.2\n"))
            }
            Self::Prop(path, own_height) => {
                let scale = tidy((height / 3.0 / own_height).min(1.0));
                ("sprite", format!("[[sprite]]\nimage = {}\n{}scale = {scale}\n", Value::from(path), on_front_layer()))
            }
        })
    }
}

/// The line that puts something on a layer in the middle of the view.
fn middle_of(player: &Player, layer: &Layer) -> String {
    let view = player.view().layer(layer);
    let middle = view.visible().center();
    // A repeating layer shows a far copy of itself, so the place is taken back to the first copy.
    format!("position = {}\n", pair(original_of(&view.nearest_copy([0.0; 2]), middle)))
}

/// A weather's table, in which the preset's sizes and speeds are multiplied by `scale`.
fn weather(preset: &str, scale: f64, down: f64) -> Option<String> {
    let plain = format!("[[weather]]\npreset = {}\n", Value::from(preset));
    let file = |_: &Path| Ok(format!("version = 1\n{plain}").into_bytes());
    let weather = read_scene("", &file, &mut Stage::new([1, 1])).ok()?.weather.pop()?.weather;
    let [x, y] = weather.velocity_at(0.0);
    Some(format!(
        "{plain}count = {}\nsize = {}\nvelocity = {}\nsway = {}\n",
        tidy((weather.count / scale.powi(2)).min(multiplane_core::Weather::COUNT_LIMIT)),
        tidy(weather.style.size * scale),
        pair([x * scale, y * scale * down]),
        pair(weather.style.sway.map(|reach| reach * scale)),
    ))
}
