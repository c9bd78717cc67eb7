//! A picture behind everything, such as the frame of a video.

use multiplane_core::{
    Color, Filter, Image, Layer, Rect, Sprite, Stage, Transform,
    hecs::{Entity, World},
};

use crate::comments::logical_size;

pub struct Backdrop {
    image: Image,
    entity: Entity,
}

impl Backdrop {
    /// Shows a new picture, reusing the texture of `old` if the size is the same. Returns `None` if `rgba` does not
    /// match the size, or the stage has no room for the layer or the texture.
    pub fn show(old: Option<Self>, size: [u32; 2], rgba: &[u8], world: &mut World, stage: &mut Stage) -> Option<Self> {
        if let Some(old) = old {
            if old.image.size() == size && stage.textures.update(old.image, rgba).is_ok() {
                return Some(old);
            }
            stage.textures.remove(old.image);
            world.despawn(old.entity).ok();
        }
        // The leading space keeps this layer name from clashing with the names of a scene's layers.
        const NAME: &str = " backdrop";
        let (rearmost, _) = stage.layers.iter().next()?;
        let layer = Layer::new(NAME).with_screen_anchor([0.5; 2]);
        let layer = stage.layers.find(NAME).or_else(|_| stage.layers.add_behind(rearmost, layer)).ok()?;
        let image = stage.textures.add(size, rgba).ok()?;
        stage.background = Color::BLACK;
        let entity =
            world.spawn((Transform::default(), Sprite::new(image).with_layer(layer).with_filter(Filter::Linear)));
        Some(Self { image, entity })
    }

    /// Scales the picture to fit a part of the screen, in logical pixels, and keeps its aspect ratio.
    pub fn fit(&self, world: &mut World, stage: &Stage, room: Rect) {
        let own = self.image.size().map(f64::from);
        let scale = (room.size()[0] / own[0]).min(room.size()[1] / own[1]);
        if let Ok((sprite, transform)) = world.query_one_mut::<(&mut Sprite, &mut Transform)>(self.entity) {
            sprite.size = own.map(|side| side * scale);
            transform.position[0] = room.center()[0] - logical_size(stage)[0] / 2.0;
        }
    }
}
