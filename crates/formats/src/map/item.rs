use multiplane_core::{Animation, Drift, Key, Mosaic, Sprite, TileMap, Transform};

use super::MapObject;

/// One thing in a map or a scene, as the components that an ECS would give it.
///
/// The parts that few items have are boxed, since a map can have a million items.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Item {
    /// Its number in its file, by which other parts refer to it. Paint it under this key to keep the file's draw order.
    pub key: Key,
    /// Where it is.
    pub transform: Transform,
    /// Its picture. A tile map has none, and nor has an object that is only a shape.
    pub sprite: Option<Sprite>,
    /// Frames that take the place of the sprite's image.
    pub animation: Option<Animation>,
    /// Pieces that take the place of the sprite's image, for a repeated or nine-sliced tile.
    pub mosaic: Option<Box<Mosaic>>,
    /// How the sprite slides as the camera passes.
    pub drift: Option<Box<Drift>>,
    /// Its tiles, if it is a tile map.
    pub tiles: Option<Box<TileMap>>,
    /// Its name, shape and properties, if it is an object of a map.
    pub object: Option<MapObject>,
    /// Whether it is scenery that nothing is expected to move, so that its sprite can go in a still index.
    pub still: bool,
}

impl Item {
    pub(crate) fn new(key: Key, transform: Transform) -> Self {
        Self {
            key,
            transform,
            sprite: None,
            animation: None,
            mosaic: None,
            drift: None,
            tiles: None,
            object: None,
            still: false,
        }
    }
}
