//! A layer or a group, whichever editor wrote it.

use super::{Mask, Raster};
use crate::blend::{BlendMode, Pixel};

#[derive(Debug)]
pub(crate) struct ArtLayer {
    /// No other layer of the document has this name.
    pub name: String,
    pub is_visible: bool,
    /// Whether it is Photoshop's Background, at which a knockout stops.
    pub is_background: bool,
    pub opacity: f32,
    /// Fades the layer's own pixels, but not its overlays or its knockout.
    pub fill: f32,
    /// Whether a pixel's alpha acts as fill, as it does when Photoshop's "Transparency Shapes Layer" is off.
    pub alpha_is_fill: bool,
    pub mode: Mode,
    pub clipping: Clipping,
    /// Whether the layers that are clipped to this one take on its blend mode and its fill.
    pub blends_clipped_layers: bool,
    pub knockout: Option<Knockout>,
    /// Back to front.
    pub overlays: Vec<Overlay>,
    /// Whether the overlays take on the layer's blend mode and its fill.
    pub blends_overlays: bool,
    pub mask: Option<Mask>,
    pub content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    Pixels(Raster),
    /// Unless the group is isolated, its layers blend with what is behind it.
    Group {
        layers: Vec<ArtLayer>,
        is_isolated: bool,
    },
}

/// Where a layer shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Clipping {
    None,
    /// Only within the nearest layer behind it that is not clipped so.
    ToBase,
    /// Only where its group has paint behind it, as with Krita's "inherit alpha".
    ToStack,
}

/// How far down a layer's shape cuts a hole before the layer is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Knockout {
    /// To the back of its group.
    Shallow,
    /// To the back of the nearest isolated group, or to the Background.
    Deep,
}

/// A flat colour over a layer's shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Overlay {
    pub color: Pixel,
    pub mode: BlendMode,
    pub opacity: f32,
}

/// A blend mode.
#[derive(Clone, Debug)]
pub(crate) struct Mode {
    /// As the editor has it.
    pub name: String,
    /// `None` for a mode that is not known.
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
    /// A layer that is visible, normal and empty.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            is_visible: true,
            is_background: false,
            opacity: 1.0,
            fill: 1.0,
            alpha_is_fill: false,
            mode: Mode::new("normal", Some(BlendMode::Normal)),
            clipping: Clipping::None,
            blends_clipped_layers: true,
            knockout: None,
            overlays: Vec::new(),
            blends_overlays: false,
            mask: None,
            content: Content::Pixels(Raster::default()),
        }
    }

    /// The layers in a group. Any other layer has none.
    pub fn members(&self) -> &[Self] {
        if let Content::Group { layers, .. } = &self.content { layers } else { &[] }
    }

    pub fn has_paint(&self) -> bool {
        match &self.content {
            Content::Pixels(pixels) => !pixels.is_blank(),
            Content::Group { layers, .. } => layers.iter().any(Self::has_paint),
        }
    }
}
