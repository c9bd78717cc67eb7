//! A layer or a group of layers, in a form that is the same for all editors.

use super::{Mask, Raster};
use crate::blend::{BlendMode, Pixel};

#[derive(Debug)]
pub(crate) struct ArtLayer {
    /// The layer's name, which is unique in the document.
    pub name: String,
    pub is_visible: bool,
    /// Whether this layer is Photoshop's Background layer, which a knockout never cuts through.
    pub is_background: bool,
    pub opacity: f32,
    /// Photoshop's fill opacity, which fades the layer's own pixels but not the layer's overlays or knockout.
    pub fill: f32,
    /// Whether a pixel's alpha acts as fill opacity, as when Photoshop's "Transparency Shapes Layer" is off.
    pub alpha_is_fill: bool,
    pub mode: Mode,
    pub clipping: Clipping,
    /// Whether this layer's blend mode and fill opacity also apply to the layers that are clipped to it.
    pub blends_clipped_layers: bool,
    pub knockout: Option<Knockout>,
    /// The layer's colour overlay effects, back to front.
    pub overlays: Vec<Overlay>,
    /// Whether the layer's blend mode and fill opacity also apply to the overlays.
    pub blends_overlays: bool,
    pub mask: Option<Mask>,
    pub content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    Pixels(Raster),
    /// A group of layers. Unless the group is isolated, its layers blend with the layers behind the group.
    Group {
        layers: Vec<ArtLayer>,
        is_isolated: bool,
    },
}

/// Whether a layer is visible only where other layers have pixels, as with a clipping mask.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Clipping {
    None,
    /// The layer shows only within its base, which is the nearest layer behind it that is not clipped in this way.
    ToBase,
    /// The layer shows only where the layers behind it in its group have pixels, as with Krita's "inherit alpha".
    ToStack,
}

/// Photoshop's knockout option: how far a layer's shape cuts through the layers behind it before the layer is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Knockout {
    /// The hole goes through the layers of the knockout layer's own group.
    Shallow,
    /// The hole goes through the layers of the nearest isolated group, or down to the Background layer.
    Deep,
}

/// Photoshop's colour overlay effect: a solid colour that is drawn over a layer's shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Overlay {
    pub color: Pixel,
    pub mode: BlendMode,
    pub opacity: f32,
}

/// A layer's blend mode, which may be unsupported.
#[derive(Clone, Debug)]
pub(crate) struct Mode {
    /// The editor's name for the blend mode, in lower case.
    pub name: String,
    /// The formula to blend with, or `None` if the mode is unsupported.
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
    /// Creates an empty, visible layer with the normal blend mode.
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

    /// The layers directly inside this group. The list is empty if this layer is not a group.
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
