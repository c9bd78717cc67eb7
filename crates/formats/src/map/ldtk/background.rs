//! Reads the background colour and the background image of an LDtk level.

use multiplane_core::{Color, LayerId, Rect, Sprite, Transform};

use super::{Reader, model::StoredLevel, tileset::part_inside};
use crate::problem::{Place, Result};

impl Reader<'_, '_> {
    pub fn background(&mut self, level: &StoredLevel, layer: LayerId, place: Place<'_>) -> Result<()> {
        let Rect { min: [left, top], .. } = level.rect();
        if let Some(color) = level.bg_color.as_ref().and_then(|color| color.parse::<Color>().ok()) {
            let sprite = Sprite::solid(color, level.rect().size()).with_anchor([0.0; 2]).with_layer(layer);
            self.builder.add_sprite(Transform::at([left, top]), sprite).map_err(place)?;
        }
        let Some((source, fit)) = level.bg_rel_path.as_ref().zip(level.bg_place.as_ref()) else { return Ok(()) };
        let Some(image) = self.image(source, place)? else { return Ok(()) };
        let [x, y, width, height] = fit.crop_rect;
        let mut add = |at: [f64; 2], origin: [f64; 2], texels: [f64; 2], scale: [f64; 2]| {
            let size = texels.map(|side| side.round() as u32);
            let Some(part) = part_inside(image, origin.map(|side| side as u32), size) else { return Ok(()) };
            let sprite = Sprite::new(part)
                .with_size([texels[0] * scale[0], texels[1] * scale[1]])
                .with_anchor([0.0; 2])
                .with_layer(layer);
            self.builder.add_sprite(Transform::at([left + at[0], top + at[1]]), sprite).map_err(place)
        };
        if level.bg_mode.as_deref() != Some("Repeat") {
            return add(fit.top_left_px, [x, y], [width, height], fit.scale);
        }
        // The repeats are aligned so that one copy's pivot is on the level's pivot. Along one axis, each piece is
        // `[position in the level, start within the image, length]`.
        let pieces = |length: f64, pivot: f64, step: f64| {
            let first = -((step - length) * pivot).round().rem_euclid(step);
            (0..((length - first) / step).ceil().min(4096.0) as u32).map(move |index| {
                let start = first + f64::from(index) * step;
                [start.max(0.0), (-start).max(0.0), (start + step).min(length) - start.max(0.0)]
            })
        };
        let [across, down] = image.size().map(f64::from);
        for [y, top, height] in pieces(level.px_hei, level.bg_pivot_y, down) {
            for [x, left, width] in pieces(level.px_wid, level.bg_pivot_x, across) {
                add([x, y], [left, top], [width, height], [1.0; 2])?;
            }
        }
        Ok(())
    }
}
