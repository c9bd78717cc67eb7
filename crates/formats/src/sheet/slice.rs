use multiplane_core::{Rect, Sprite};

/// A named rectangle from Aseprite, such as a hit box or a nine-patch. The rectangle can change from frame to frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slice {
    /// The slice's name, which other slices may share.
    pub name: String,
    /// The text of the slice's user data, or an empty string.
    pub user_data: String,
    /// The slice's keyframes, sorted by frame. Each key applies until the next key's frame.
    pub keys: Vec<SliceKey>,
}

/// A keyframe of a [`Slice`]: the slice's geometry from one frame onward. Units are pixels, and y points down on any
/// stage.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SliceKey {
    /// The index in [`Sheet::frames`](crate::Sheet::frames) of the first frame that this key applies to.
    pub frame: usize,
    /// The slice's rectangle, measured from the top left of the frame. The rectangle is empty while the slice is
    /// hidden.
    pub rect: Rect,
    /// The part of a nine-patch that stretches, measured from the top left of `rect`.
    pub center: Option<Rect>,
    /// The slice's pivot point, measured from the top left of `rect`.
    pub pivot: Option<[f64; 2]>,
}

impl Slice {
    /// The key that applies to a frame. Returns `None` before the first key, and on frames where the slice is hidden.
    pub(super) fn key_at(&self, frame: usize) -> Option<&SliceKey> {
        let started = &self.keys[..self.keys.partition_point(|key| key.frame <= frame)];
        started.last().filter(|key| !key.rect.size().contains(&0.0))
    }
}

impl SliceKey {
    /// Converts the key's rectangle to world units from a sprite's anchor. The sprite shows a frame of `frame_size`
    /// pixels.
    pub(super) fn on_sprite(&self, sprite: &Sprite, frame_size: [u32; 2], y_up: bool) -> Rect {
        let place = |pixel: [f64; 2]| {
            let [x, y] = [0, 1].map(|axis| {
                let size = sprite.size[axis];
                pixel[axis] * size / f64::from(frame_size[axis]) - f64::from(sprite.anchor[axis]) * size
            });
            [x, if y_up { -y } else { y }]
        };
        let [x, y] = place(self.rect.min);
        let [far_x, far_y] = place(self.rect.max);
        Rect::new([x.min(far_x), y.min(far_y)], [x.max(far_x), y.max(far_y)])
    }
}

pub(super) fn rect(corner: [i32; 2], size: [u32; 2]) -> Rect {
    let min = corner.map(f64::from);
    Rect::new(min, [0, 1].map(|axis| min[axis] + f64::from(size[axis])))
}
