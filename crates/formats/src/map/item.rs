use multiplane_core::{Animation, Depth, Drift, Key, Light, Mosaic, Occluder, Sprite, TileMap, Transform};

use super::MapObject;

/// A sprite, tile map or object of a map or a scene, as the set of components that an ECS entity would have.
///
/// The components that few items have are boxed, since a map can have a million items.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Item {
    /// The item's number in its file, by which other data refers to the item. Paint the item under this key to keep the
    /// file's draw order.
    pub key: Key,
    /// The item's position, rotation and scale.
    pub transform: Transform,
    /// The item's sprite. A tile map has no sprite, and neither has an object that is only a shape.
    pub sprite: Option<Sprite>,
    /// An animation whose frames replace the sprite's image.
    pub animation: Option<Animation>,
    /// A mosaic whose pieces replace the sprite's image, for a repeated or nine-sliced tile.
    pub mosaic: Option<Box<Mosaic>>,
    /// How the sprite slides as the camera passes.
    pub drift: Option<Box<Drift>>,
    /// The sprite's own depth, if it is placed by its world position and a depth.
    pub depth: Option<Depth>,
    /// The light of a map's `scene_light` object, which rides on the item's transform.
    pub light: Option<Box<Light>>,
    /// The shape that casts the item's shadows.
    pub occluder: Option<Occluder>,
    /// The tile map, if the item is one.
    pub tiles: Option<Box<TileMap>>,
    /// The name, shape and properties of an item that is a map object.
    pub object: Option<MapObject>,
    /// Whether the item is static scenery that is not expected to move, so that its sprite can go in a still index.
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
            depth: None,
            light: None,
            occluder: None,
            tiles: None,
            object: None,
            still: false,
        }
    }
}
