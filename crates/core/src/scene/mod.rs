//! The contents of a scene: layers, sprites, tile maps, floors, particles, their images and their transforms.

mod animation;
mod atlas;
mod flash;
mod floor;
mod image;
mod image_swap;
mod interpolate;
mod isometric;
mod layer;
mod layers;
mod light;
mod look;
mod loop_span;
mod mosaic;
mod particles;
mod scrolling;
mod sprite;
mod tiles;
mod transform;
mod transition;
mod water;
mod wrap;

pub use self::{
    animation::{Animation, Playback},
    atlas::Textures,
    flash::Flash,
    floor::{Depth, Floor},
    image::{Image, ImageError},
    image_swap::ImageSwap,
    interpolate::Interpolator,
    isometric::Isometric,
    layer::{Layer, LayerMask},
    layers::{LayerError, Layers},
    light::{Light, Occluder},
    look::{ColorTable, ColorTableId, ColorTables, Day, Fog, Grade, Look},
    loop_span::LoopSpan,
    mosaic::Mosaic,
    particles::{Emitter, ParticleShape, ParticleStyle, Stops, Weather},
    scrolling::{Parallax, Repeat},
    sprite::{Appearance, Sprite},
    tiles::{PlacedTiles, Tile, TileLayout, TileMap, TileShape, TileSource},
    transform::{ReadTransform, Transform, WriteTransform},
    transition::{Transition, TransitionShape},
    water::Water,
    wrap::WorldWrap,
};
pub(crate) use self::{
    atlas::{Piece, Placements},
    interpolate::{Track, part_of_step_behind},
    light::OccluderOutline,
    look::LookMix,
    particles::Births,
    sprite::Shape,
    tiles::{CellRange, IgnoredByEq},
};
pub use crate::math::Scalar;
