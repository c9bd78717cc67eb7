//! The settings of layers and of the world, as serde writes them.

use crate::{
    frame::{Color, MaterialId},
    math::{Rect, config::settings},
    scene::{Isometric, Layer, Parallax, Repeat, Transform, WorldWrap},
};

settings! {
    Layer(name: String) = Self::new("").with_name(name) => {
        parallax: Parallax,
        repeat: Repeat,
        screen_anchor: Option<Pair>,
        world_units: bool,
        visible: bool,
        shown_within: Rect,
        y_sort: bool,
        pickable: bool,
        tint: Color,
        depth: Option<Number>,
        fog: bool,
        blur: bool,
        material: MaterialId,
    }
    Parallax = Self::default() => { factor: Pair, origin: Pair, autoscroll: Pair, limits: Rect }
    Repeat = Self::default() => { period: Pair, mirror: [bool; 2], start: Pair }
    Transform = Self::default() => { position: Pair, rotation: Number, scale: Pair }
    WorldWrap = Self::NONE => { size: Pair }
    Isometric(tile: Pair) = Self::new(tile) => { origin: Pair }
}
