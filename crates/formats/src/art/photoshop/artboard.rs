//! Photoshop's artboards: groups that crop their layers to a rectangle and may have a background colour.

use super::descriptor::Descriptor;
use crate::{
    art::{Area, ArtLayer, Content, Decoding, Mask, Raster},
    blend::{CLEAR, Pixel},
    problem::Fault,
};

pub(super) struct Artboard {
    area: Area,
    background: Option<Pixel>,
}

impl Artboard {
    pub fn read(descriptor: &Descriptor<'_>) -> Result<Self, Fault> {
        let edge = |key: &str| {
            let edge = descriptor.get("artboardRect").and_then(|edges| edges.number(key));
            edge.map(|edge| edge.round() as i32).ok_or("the artboard has no rectangle")
        };
        let area = Area::between([edge("Left")?, edge("Top ")?], [edge("Rght")?, edge("Btom")?]);
        let background = match descriptor.number("artboardBackgroundType").map(|kind| kind as i32) {
            Some(1) => Some([u8::MAX; 4]),
            Some(2) => Some([0, 0, 0, u8::MAX]),
            Some(4) => descriptor.color(),
            _ => None,
        };
        Ok(Self { area, background })
    }

    /// Turns an artboard into an ordinary group, by cropping the group's layers and adding the background as a layer.
    pub fn apply(&self, group: &mut ArtLayer, decoding: &mut Decoding<'_>) -> Result<(), Fault> {
        let inside = Mask::filled(self.area, decoding.canvas, u8::MAX, 0);
        decoding.budget.spend_on_work(inside.tiled_texels())?;
        cut_off(group, &inside, decoding)?;
        if let (Some(color), Content::Group { layers, .. }) = (self.background, &mut group.content) {
            let mut background = ArtLayer::new(&format!("{} background", group.name));
            background.content =
                decoding.pixels(&background, Ok(Raster::filled(self.area, decoding.canvas, color, CLEAR)))?;
            layers.insert(0, background);
        }
        Ok(())
    }
}

fn cut_off(layer: &mut ArtLayer, inside: &Mask, decoding: &mut Decoding<'_>) -> Result<(), Fault> {
    match &mut layer.content {
        Content::Pixels(pixels) => {
            decoding.budget.spend_on_work(pixels.tiled_texels())?;
            *pixels = pixels.masked(inside);
            Ok(())
        }
        Content::Group { layers, .. } => layers.iter_mut().try_for_each(|member| cut_off(member, inside, decoding)),
    }
}
