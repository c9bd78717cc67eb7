//! The colours of the foreground, and the letters that stand for them in grids. Ramps go from dark to light.

/// A colour, as `0xRRGGBB`.
pub type Color = u32;

pub const INK: Color = 0x181226;
pub const STONE: [Color; 6] = [0x1f1932, 0x2d2645, 0x433a5e, 0x625779, 0x8c7c98, 0xc2a8b0];
pub const GREEN: [Color; 5] = [0x1a3040, 0x22504f, 0x357c58, 0x68ac5a, 0xbcd870];
pub const WOOD: [Color; 4] = [0x42263a, 0x70403f, 0xa8654a, 0xdc9e66];
pub const FIRE: [Color; 5] = [0xb8432f, 0xf07a34, 0xffab52, 0xffdc6e, 0xfff4dc];
pub const BERRY: [Color; 3] = [0x5c1e46, 0xa82c56, 0xf0546e];
pub const WATER: [Color; 3] = [0x24789a, 0x48c8cc, 0xbcf4ec];
/// Walls behind the hero have little contrast, so that nobody tries to stand on them.
pub const WALL: [Color; 4] = [0x352b52, 0x40345f, 0x4c3d6b, 0x6b4f7e];
/// Trees behind the hero are bluer than the grass, so that players do not mistake them for ground.
pub const LEAF: [Color; 5] = [0x252a4c, 0x29405a, 0x315a64, 0x477a6c, 0x7ca078];
pub const MAPLE: [Color; 5] = [0x3a2248, 0x5e2c52, 0x8c3c58, 0xbc585c, 0xe88c68];

const LETTERS: [(&str, &[Color]); 8] = [
    ("#", &[INK]),
    ("012345", &STONE),
    ("abgGL", &GREEN),
    ("uvwW", &WOOD),
    ("rOoyc", &FIRE),
    ("mpP", &BERRY),
    ("tTi", &WATER),
    ("6789", &WALL),
];

/// Returns the colour that a letter in a pixel grid stands for. A full stop is transparent.
pub fn color_of(letter: char) -> Option<Color> {
    let color = LETTERS.iter().find_map(|(letters, ramp)| Some(ramp[letters.find(letter)?]));
    assert!(color.is_some() || letter == '.', "{letter:?} is not in the palette");
    color
}
