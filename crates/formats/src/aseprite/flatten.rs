//! Layers stacked into one picture, as Aseprite exports them.

use std::ops::Range;

use image::RgbaImage;

use super::{Aseprite, GROUPS_ARE_COMPOSED};
use crate::{
    blend::{self, Brush},
    problem::{Fault, quoted},
    texel_budget::TexelBudget,
};

impl Aseprite<'_> {
    /// A picture of the sprite's size with those of these layers that show. A group brings the layers in it.
    pub fn flatten(&self, layers: Range<usize>, budget: &mut TexelBudget) -> Result<RgbaImage, Fault> {
        let [width, height] = [self.header.width, self.header.height].map(u32::from);
        self.spend([width, height], budget)?;
        let mut canvas = RgbaImage::new(width, height);
        for index in self.draw_order(layers) {
            let layer = &self.layers[index];
            let brush = Brush {
                mode: layer.blend,
                opacity: f32::from(layer.opacity) / 255.0,
                is_aseprite: true,
                ..Brush::PLAIN
            };
            if layer.is_group {
                let group = self.flatten(self.members(index), budget)?;
                blend::draw(&mut canvas, &group, [0, 0], brush);
            } else if let Some(cel) = &layer.cel {
                let in_layer = |cause| format!("in the layer {}, {cause}", quoted(layer.name));
                let image = self.cel_image(layer, &cel.content, budget).map_err(|fault| fault.reworded(in_layer))?;
                if let Some(image) = image {
                    let opacity = brush.opacity * f32::from(cel.opacity) / 255.0;
                    blend::draw(&mut canvas, &image, [cel.x, cel.y].map(i32::from), Brush { opacity, ..brush });
                }
            }
        }
        Ok(canvas)
    }

    /// The layers in a group, at any depth.
    pub fn members(&self, group: usize) -> Range<usize> {
        let first = group + 1;
        first..first + self.layers[first..].iter().take_while(|layer| layer.depth > self.layers[group].depth).count()
    }

    /// The layers that show, back to front. A group is listed only if it is drawn as one picture, in place of its members.
    fn draw_order(&self, layers: Range<usize>) -> Vec<usize> {
        let composes_groups = self.header.flags & GROUPS_ARE_COMPOSED != 0;
        let mut order = Vec::new();
        let mut index = layers.start;
        while index < layers.end {
            let layer = &self.layers[index];
            let is_open_group = layer.is_group && layer.shown && !composes_groups;
            if layer.shown && !is_open_group {
                order.push(index);
            }
            index = if layer.is_group && !is_open_group { self.members(index).end } else { index + 1 };
        }
        // A z-index moves a cel by that many layers. Of two that land on one place, the higher z-index is in front.
        order.sort_by_key(|&index| {
            let z = self.layers[index].cel.as_ref().map_or(0, |cel| cel.z_index);
            (index as i64 + i64::from(z), z)
        });
        order
    }
}
