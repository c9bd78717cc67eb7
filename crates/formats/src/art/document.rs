//! A layered file, whichever editor wrote it.

use std::collections::HashMap;

use image::{GrayImage, RgbaImage};

use super::{compose, open_raster, photoshop};
use crate::{
    aseprite::{self, Aseprite},
    blend::BlendMode,
    fault::Fault,
    problem::quoted,
    texel_budget::TexelBudget,
};

/// The most layers and groups in a file, or images in a folder.
pub(super) const LAYER_LIMIT: usize = 4000;
/// How deeply groups can be nested.
pub(super) const DEPTH_LIMIT: usize = 100;

#[derive(Debug)]
pub(crate) struct Document {
    pub size: [u32; 2],
    /// Back to front.
    pub layers: Vec<ArtLayer>,
    pub is_aseprite: bool,
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct ArtLayer {
    /// No other layer of the document has it.
    pub name: String,
    pub is_visible: bool,
    pub opacity: f32,
    pub mode: Mode,
    /// Whether it shows only within the nearest layer behind it that is not clipped.
    pub is_clipped: bool,
    pub mask: Option<Mask>,
    pub content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    Pixels(Picture),
    /// Unless it is isolated, its layers blend with what is behind the group.
    Group {
        layers: Vec<ArtLayer>,
        is_isolated: bool,
    },
}

/// Straight RGBA at a place on the canvas.
#[derive(Clone, Debug, Default)]
pub(crate) struct Picture {
    pub corner: [i32; 2],
    pub pixels: RgbaImage,
}

/// Multiplies a layer's alpha.
#[derive(Debug)]
pub(crate) struct Mask {
    pub corner: [i32; 2],
    pub levels: GrayImage,
    /// The level everywhere else.
    pub outside: u8,
}

/// A blend mode.
#[derive(Clone, Debug)]
pub(crate) struct Mode {
    /// As the editor has it.
    pub name: String,
    /// `None` if we have none.
    pub formula: Option<BlendMode>,
}

impl Mode {
    pub fn new(name: &str, formula: Option<BlendMode>) -> Self {
        Self { name: name.to_lowercase(), formula }
    }

    pub fn is_normal(&self) -> bool {
        self.formula == Some(BlendMode::Normal)
    }
}

impl ArtLayer {
    /// It is visible, normal and empty.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            is_visible: true,
            opacity: 1.0,
            mode: Mode::new("normal", Some(BlendMode::Normal)),
            is_clipped: false,
            mask: None,
            content: Content::Pixels(Picture::default()),
        }
    }

    /// It has none unless it is a group.
    pub fn members(&self) -> &[Self] {
        if let Content::Group { layers, .. } = &self.content { layers } else { &[] }
    }
}

/// What the readers of the formats share.
pub(crate) struct Decoding<'a> {
    pub budget: &'a mut TexelBudget,
    pub warnings: Vec<String>,
}

impl Decoding<'_> {
    pub fn check_size(&self, size: [u32; 2], layer_count: usize) -> Result<(), Fault> {
        if layer_count > LAYER_LIMIT {
            return Err(Fault::Limit(format!("a file can have at most {LAYER_LIMIT} layers")));
        }
        if size.contains(&0) {
            return Err(format!("it is {} x {}, and holds no pixels", size[0], size[1]).into());
        }
        TexelBudget::default().spend_on_image(size)
    }

    pub fn cannot_draw(&mut self, layer: &ArtLayer, what: &str) {
        if layer.is_visible {
            self.warnings.push(format!("the layer {} is shown without {what}", quoted(&layer.name)));
        }
    }

    /// Damage costs only this layer.
    pub fn pixels(&mut self, layer: &ArtLayer, picture: Result<Picture, Fault>) -> Result<Content, Fault> {
        match picture {
            Err(Fault::Damage(cause)) => {
                self.warnings.push(format!("the layer {} is left out: {cause}", quoted(&layer.name)));
                Ok(Content::Pixels(Picture::default()))
            }
            _ => picture
                .map(Content::Pixels)
                .map_err(|fault| fault.reworded(|cause| format!("in the layer {}, {cause}", quoted(&layer.name)))),
        }
    }
}

pub(crate) fn is_layered(bytes: &[u8]) -> bool {
    aseprite::is_aseprite(bytes) || photoshop::is_photoshop(bytes) || open_raster::is_archive(bytes)
}

impl Document {
    pub fn parse(bytes: &[u8], budget: &mut TexelBudget) -> Result<Self, Fault> {
        let (mut decoding, is_aseprite) = (Decoding { budget, warnings: Vec::new() }, aseprite::is_aseprite(bytes));
        let (size, mut layers) = match bytes {
            _ if is_aseprite => Aseprite::parse(bytes)?.read_layers(&mut decoding)?,
            _ if photoshop::is_photoshop(bytes) => photoshop::read(bytes, &mut decoding)?,
            _ if open_raster::is_archive(bytes) => open_raster::read(bytes, &mut decoding)?,
            _ => return Err("it is not an OpenRaster, Photoshop or Aseprite file".into()),
        };
        make_names_unique(&mut layers, &mut Names::default());
        compose::warn_of_differences(&layers, &mut decoding.warnings);
        Ok(Self { size, layers, is_aseprite, warnings: decoding.warnings })
    }
}

fn make_names_unique(layers: &mut [ArtLayer], names: &mut Names) {
    for layer in layers {
        layer.name = names.claim(&layer.name);
        if let Content::Group { layers, .. } = &mut layer.content {
            make_names_unique(layers, names);
        }
    }
}

/// Gives out names that differ by more than their letter case.
#[derive(Default)]
pub(super) struct Names {
    /// Each in lower case, with the last number that was tried after it.
    taken: HashMap<String, u32>,
}

impl Names {
    /// One that is taken gets a number. A very long one is cut.
    pub fn claim(&mut self, wanted: &str) -> String {
        const LONGEST: usize = 255;
        let wanted: String =
            if wanted.trim().is_empty() { "layer".into() } else { wanted.chars().take(LONGEST).collect() };
        let mut name = wanted.clone();
        while self.taken.contains_key(&name.to_lowercase()) {
            let number = self.taken.entry(wanted.to_lowercase()).or_default();
            *number += 1;
            name = format!("{wanted} {number}");
        }
        self.taken.insert(name.to_lowercase(), 1);
        name
    }
}
