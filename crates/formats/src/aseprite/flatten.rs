//! Flattens the layers of an Aseprite frame into one image, as Aseprite's own export does.

use std::ops::Range;

use image::RgbaImage;

use super::{Aseprite, GROUPS_ARE_COMPOSED};
use crate::{
    blend::{self, Brush},
    problem::{Fault, quoted},
    texel_budget::TexelBudget,
};

impl Aseprite<'_> {
    /// Composites the visible layers in a range of indices into an image of the sprite's size.
    pub fn flatten(&self, layers: Range<usize>, budget: &mut TexelBudget) -> Result<RgbaImage, Fault> {
        let [width, height] = [self.header.width, self.header.height].map(u32::from);
        self.spend([width, height], budget)?;
        let mut canvas = RgbaImage::new(width, height);
        for index in self.draw_order(layers) {
            let layer = &self.layers[index];
            let opacity = blend::fraction(layer.opacity);
            let brush = Brush { mode: layer.blend, opacity, is_aseprite: true, ..Brush::PLAIN };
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

    /// The range of indices of all the layers inside a group, including nested layers.
    pub fn members(&self, group: usize) -> Range<usize> {
        let first = group + 1;
        first..first + self.layers[first..].iter().take_while(|layer| layer.depth > self.layers[group].depth).count()
    }

    /// The indices of the visible layers, back to front. A group that is composited separately is listed in place of
    /// its members, and other groups are not listed.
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
        // A z-index moves a cel by that many layers. In a tie, the cel with the higher z-index is in front.
        order.sort_by_key(|&index| {
            let z = self.layers[index].cel.as_ref().map_or(0, |cel| cel.z_index);
            (index as i64 + i64::from(z), z)
        });
        order
    }
}
