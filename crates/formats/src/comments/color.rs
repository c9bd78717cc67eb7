//! Parses the colour notations of comment files.

use multiplane_core::Color;

use super::parse_number;

/// Converts a 0xRRGGBB number. A value out of range, such as the common 4294967295, gives white, as in video players.
pub(super) fn decimal(value: f64) -> Color {
    if !(0.0..16_777_216.0).contains(&value) {
        return Color::WHITE;
    }
    let [_, r, g, b] = (value as u32).to_be_bytes();
    Color::rgb(r, g, b)
}

/// Parses a niconico colour name, a decimal number or a CSS colour. A name that both define gets niconico's shade.
pub(super) fn parse(text: &str) -> Option<Color> {
    niconico(text).or_else(|| css(text))
}

/// Parses a decimal number or a CSS colour.
pub(super) fn css(text: &str) -> Option<Color> {
    match parse_number(text) {
        Some(value) => Some(decimal(value)),
        None => csscolorparser::parse(text).ok().map(|color| color.to_rgba8().into()),
    }
}

/// Parses a niconico colour command, which is `#rrggbb` or a colour name.
pub(super) fn niconico(command: &str) -> Option<Color> {
    let value = match command.trim().to_ascii_lowercase().as_str() {
        "white" => 0xffffff,
        "red" => 0xff0000,
        "pink" => 0xff8080,
        "orange" => 0xffc000,
        "yellow" => 0xffff00,
        "green" => 0x00ff00,
        "cyan" => 0x00ffff,
        "blue" => 0x0000ff,
        "purple" => 0xc000ff,
        "black" => 0x000000,
        // The remaining colours are for niconico's premium members.
        "white2" | "niconicowhite" => 0xcccc99,
        "red2" | "truered" => 0xcc0033,
        "pink2" => 0xff33cc,
        "orange2" | "passionorange" => 0xff6600,
        "yellow2" | "madyellow" => 0x999900,
        "green2" | "elementalgreen" => 0x00cc66,
        "cyan2" => 0x00cccc,
        "blue2" | "marineblue" => 0x3399ff,
        "purple2" | "nobleviolet" => 0x6633cc,
        "black2" => 0x666666,
        other => return other.parse().ok(),
    };
    Some(decimal(f64::from(value)))
}
