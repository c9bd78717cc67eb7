//! What there is to see: layers, sprites, tile maps and their images, and where they stand.

mod animation;
mod atlas;
mod image;
mod interpolate;
mod isometric;
mod layer;
mod mosaic;
mod scrolling;
mod sprite;
mod tiles;
mod transform;
mod wrap;

pub use self::{
    animation::{Animation, Playback},
    atlas::Textures,
    image::{Image, ImageError},
    interpolate::Interpolator,
    isometric::Isometric,
    layer::{Layer, LayerError, Layers},
    mosaic::Mosaic,
    scrolling::{Parallax, Repeat},
    sprite::{Look, Sprite},
    tiles::{Tile, TileLayout, TileMap},
    transform::{ReadTransform, Scalar, Transform, WriteTransform},
    wrap::WorldWrap,
};
pub(crate) use self::{atlas::Piece, sprite::Shape};
