use std::sync::Arc;

use foldhash::HashMap;

use crate::scene::{Animation, Appearance, Image, Mosaic, Sprite, Tile, TileMap};

/// Replaces images with other images, keeping each region's rectangle: a winter tileset for a summer one, or the
/// stage's images for the placeholders of a map that was read on another thread. Collect a swap from `(old, new)`
/// pairs.
///
/// A region that does not fit inside the new image is left unchanged.
///
/// ```
/// use multiplane_core::{scene::ImageSwap, *};
///
/// let mut textures = Textures::default();
/// let [summer, winter] = [[0, 200, 0, 255], [255; 4]].map(|color| textures.add([2, 1], &color.repeat(2)).unwrap());
/// let mut tree = Sprite::new(summer.region([1, 0], [1, 1]).unwrap());
/// ImageSwap::from_iter([(summer, winter)]).apply_to_sprite(&mut tree);
/// assert_eq!(tree.appearance, Appearance::Image(winter.region([1, 0], [1, 1]).unwrap()));
/// ```
#[derive(Clone, Debug, Default)]
pub struct ImageSwap {
    /// Pairs of an old image and its replacement, keyed by the old image's handle.
    pairs: HashMap<u64, [Image; 2]>,
    /// A cache of `[old, swapped]` animations, keyed by the address of the old frames, so that animations which shared
    /// frames still share them after the swap.
    animations: HashMap<usize, [Animation; 2]>,
}

impl FromIterator<(Image, Image)> for ImageSwap {
    fn from_iter<I: IntoIterator<Item = (Image, Image)>>(pairs: I) -> Self {
        Self { pairs: pairs.into_iter().map(|(old, new)| (old.handle(), [old, new])).collect(), ..Self::default() }
    }
}

impl ImageSwap {
    /// Swaps the image that a sprite shows.
    pub fn apply_to_sprite(&self, sprite: &mut Sprite) {
        self.apply_to_appearance(&mut sprite.appearance);
    }

    /// Swaps the image of each frame of an animation.
    pub fn apply_to_animation(&mut self, animation: &mut Animation) {
        let address = Arc::as_ptr(&animation.frames).addr();
        if !self.animations.contains_key(&address) {
            let mut swapped = animation.clone();
            swapped.frames = animation.frames.iter().map(|&(image, end)| (self.swapped(image), end)).collect();
            self.animations.insert(address, [animation.clone(), swapped]);
        }
        animation.frames = self.animations[&address][1].frames.clone();
    }

    /// Swaps the image of each part of a mosaic.
    pub fn apply_to_mosaic(&self, mosaic: &mut Mosaic) {
        for part in Arc::make_mut(&mut mosaic.parts) {
            part.image = part.image.map(|image| self.swapped(image));
        }
    }

    /// Swaps a tile's image, and the frames of its animation.
    pub fn apply_to_tile(&mut self, tile: &mut Tile) {
        self.apply_to_appearance(&mut tile.appearance);
        if let Some(animation) = &mut tile.animation {
            self.apply_to_animation(animation);
        }
    }

    /// Swaps the images of each kind of tile in a map. The cost does not depend on the number of cells.
    pub fn apply_to_tile_map(&mut self, map: &mut TileMap) {
        map.revise_all();
        for tile in &mut map.tiles {
            self.apply_to_tile(tile);
        }
    }

    fn apply_to_appearance(&self, appearance: &mut Appearance) {
        if let Appearance::Image(image) = appearance {
            *image = self.swapped(*image);
        }
    }

    fn swapped(&self, image: Image) -> Image {
        let in_new = |[old, new]: &[Image; 2]| {
            let [x, y] = [0, 1].map(|axis| image.rect[axis].checked_sub(old.rect[axis]).map(u32::from));
            new.region([x?, y?], image.size())
        };
        self.pairs.get(&image.handle()).and_then(in_new).unwrap_or(image)
    }
}
