//! The limits and the warnings that the readers of all layered formats share.

use super::{ArtLayer, Content, Picture, Raster};
use crate::{
    problem::{Fault, quoted},
    texel_budget::TexelBudget,
};

/// The maximum number of layers and groups in a file, or of images in a folder.
pub(super) const LAYER_LIMIT: usize = 4000;
/// The maximum nesting depth of groups.
pub(super) const DEPTH_LIMIT: usize = 100;

pub(super) struct Decoding<'a> {
    pub budget: &'a mut TexelBudget,
    pub warnings: Vec<String>,
    /// The document's width and height in pixels. Layers are cropped to this size.
    pub canvas: [u32; 2],
}

impl<'a> Decoding<'a> {
    pub fn set_canvas(&mut self, size: [u32; 2], layer_count: usize) -> Result<(), Fault> {
        if layer_count > LAYER_LIMIT {
            return Err(Fault::Limit(format!("a file can have at most {LAYER_LIMIT} layers")));
        }
        if size.contains(&0) {
            return Err(format!("it is {} x {}, and holds no pixels", size[0], size[1]).into());
        }
        self.canvas = size;
        TexelBudget::default().spend_on_image(size)
    }

    /// Adds the warning "the layer NAME `predicate`". A hidden layer does not affect the picture, so it gets no
    /// warning.
    pub fn warn(&mut self, layer: &ArtLayer, predicate: &str) {
        if layer.is_visible {
            self.warnings.push(format!("the layer {} {predicate}", quoted(&layer.name)));
        }
    }

    pub fn cannot_draw(&mut self, layer: &ArtLayer, what: &str) {
        self.warn(layer, &format!("is shown without {what}"));
    }

    /// As [`pixels`](Self::pixels), for a format whose layers are decoded as whole images. `decode` gets a separate
    /// budget, since only the non-transparent tiles of the image are kept.
    pub fn picture(
        &mut self,
        layer: &ArtLayer,
        decode: impl FnOnce(&mut TexelBudget) -> Result<Picture, Fault>,
    ) -> Result<Content, Fault> {
        let mut own_budget = TexelBudget::default();
        let picture = decode(&mut own_budget);
        let work = self.budget.spend_on_work(own_budget.spent);
        let pixels = picture.and_then(|picture| Raster::from_picture(&picture, self.canvas));
        let content = self.pixels(layer, pixels)?;
        work.map(|()| content).map_err(|limit| in_layer(layer, limit))
    }

    /// Charges a layer's decoded pixels to the budget. A damaged layer becomes an empty layer with a warning.
    pub fn pixels(&mut self, layer: &ArtLayer, pixels: Result<Raster, Fault>) -> Result<Content, Fault> {
        match pixels.and_then(|pixels| self.budget.spend_texels(pixels.stored_texels()).map(|()| pixels)) {
            Ok(pixels) => Ok(Content::Pixels(pixels)),
            Err(Fault::Damage(cause)) => {
                self.warnings.push(format!("the layer {} is left out: {cause}", quoted(&layer.name)));
                Ok(Content::Pixels(Raster::default()))
            }
            Err(limit) => Err(in_layer(layer, limit)),
        }
    }
}

pub(super) fn in_layer(layer: &ArtLayer, fault: Fault) -> Fault {
    fault.reworded(|cause| format!("in the layer {}, {cause}", quoted(&layer.name)))
}
