//! Reads the first frame of an Aseprite file as layered art.

use std::ops::Range;

use super::{ArtLayer, Content, Decoding, Mode, Picture};
use crate::{
    aseprite::{Aseprite, GROUPS_ARE_COMPOSED},
    problem::Fault,
};

impl Aseprite<'_> {
    pub(super) fn read_layers(&self, decoding: &mut Decoding<'_>) -> Result<Vec<ArtLayer>, Fault> {
        let size = [self.header.width, self.header.height].map(u32::from);
        decoding.set_canvas(size, self.layers.len())?;
        if self.header.frames > 1 {
            decoding.warnings.push(format!("only the first of its {} frames is shown", self.header.frames));
        }
        self.art_layers(0..self.layers.len(), decoding)
    }

    fn art_layers(&self, mut range: Range<usize>, decoding: &mut Decoding<'_>) -> Result<Vec<ArtLayer>, Fault> {
        let mut layers = Vec::new();
        while let Some(index) = range.next() {
            let layer = &self.layers[index];
            let is_composed = !layer.is_group || self.header.flags & GROUPS_ARE_COMPOSED != 0;
            let mut art = ArtLayer::new(layer.name);
            art.is_visible = layer.shown;
            if is_composed {
                art.opacity = f32::from(layer.opacity) / 255.0;
                art.mode = Mode::new(&format!("{:?}", layer.blend), Some(layer.blend));
            }
            if layer.is_group {
                let members = self.members(index);
                range.start = members.end;
                art.content = Content::Group { layers: self.art_layers(members, decoding)?, is_isolated: is_composed };
            } else if let Some(cel) = &layer.cel {
                art.opacity *= f32::from(cel.opacity) / 255.0;
                if cel.z_index != 0 {
                    decoding.cannot_draw(&art, "its cel's z-index");
                }
                art.content = decoding.picture(&art, |budget| {
                    let pixels = self.cel_image(layer, &cel.content, budget)?.unwrap_or_default();
                    Ok(Picture { corner: [cel.x, cel.y].map(i32::from), pixels })
                })?;
            }
            layers.push(art);
        }
        Ok(layers)
    }
}
