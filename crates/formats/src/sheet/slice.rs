use multiplane_core::{Rect, Sprite};

/// A named rectangle from Aseprite, such as a hit box or a nine-patch. It can change from frame to frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slice {
    /// Its name, which other slices may share.
    pub name: String,
    /// The text of its user data, or an empty string.
    pub user_data: String,
    /// In the order of their frames. Each holds until the next.
    pub keys: Vec<SliceKey>,
}

/// Where a [`Slice`] is from one frame on. It is measured in pixels, and y points down on any stage.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SliceKey {
    /// The index in [`Sheet::frames`](crate::Sheet::frames) at which it starts.
    pub frame: usize,
    /// From the top left of the frame. It is empty where the slice is hidden.
    pub rect: Rect,
    /// The part of a nine-patch that stretches, from the top left of `rect`.
    pub center: Option<Rect>,
    /// From the top left of `rect`.
    pub pivot: Option<[f64; 2]>,
}

impl Slice {
    /// `None` before its first key, and where it is hidden.
    pub(super) fn key_at(&self, frame: usize) -> Option<&SliceKey> {
        let started = &self.keys[..self.keys.partition_point(|key| key.frame <= frame)];
        started.last().filter(|key| !key.rect.size().contains(&0.0))
    }
}

impl SliceKey {
    /// Its rectangle in world units from the anchor of a sprite that shows a frame of `frame_size` pixels.
    pub(super) fn on_sprite(&self, sprite: &Sprite, frame_size: [u32; 2], y_up: bool) -> Rect {
        let place = |pixel: [f64; 2]| {
            let [x, y] = [0, 1].map(|axis| {
                let size = sprite.size[axis];
                pixel[axis] * size / f64::from(frame_size[axis]) - f64::from(sprite.anchor[axis]) * size
            });
            [x, if y_up { -y } else { y }]
        };
        let ([x, y], [far_x, far_y]) = (place(self.rect.min), place(self.rect.max));
        Rect::new([x.min(far_x), y.min(far_y)], [x.max(far_x), y.max(far_y)])
    }
}

pub(super) fn rect(corner: [i32; 2], size: [u32; 2]) -> Rect {
    let min = corner.map(f64::from);
    Rect::new(min, [0, 1].map(|axis| min[axis] + f64::from(size[axis])))
}
