//! A layer with those that are clipped to it, and how it depends on what is behind it.

use super::{ArtLayer, Clipping, Content, Knockout};

/// A layer and those that are clipped to it, which are drawn as one.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub layer: &'a ArtLayer,
    clipped: &'a [ArtLayer],
    /// The layer's opacity, times those of the opened groups that it is in.
    pub opacity: f32,
}

impl<'a> Part<'a> {
    /// Back to front, the hidden ones too.
    pub fn all_of(layers: &'a [ArtLayer]) -> impl Iterator<Item = Self> {
        let units = layers.chunk_by(|_, next| next.clipping == Clipping::ToBase);
        units.map(|unit| Self { layer: &unit[0], clipped: &unit[1..], opacity: unit[0].opacity })
    }

    pub fn visible_of(layers: &'a [ArtLayer]) -> impl Iterator<Item = Self> {
        Self::all_of(layers).filter(|part| part.layer.is_visible)
    }

    /// The part whose layer has this name, at any depth.
    pub fn find(layers: &'a [ArtLayer], name: &str) -> Option<Self> {
        Self::all_of(layers)
            .find(|part| part.layer.name == name)
            .or_else(|| layers.iter().find_map(|layer| Self::find(layer.members(), name)))
    }

    /// The visible parts in a group.
    pub fn members(self) -> impl Iterator<Item = Self> {
        Self::visible_of(self.layer.members())
    }

    /// The visible layers that are clipped to this one.
    pub fn clipped(self) -> impl Iterator<Item = Self> {
        let visible = self.clipped.iter().filter(|layer| layer.is_visible);
        visible.map(|layer| Self { layer, clipped: &[], opacity: layer.opacity })
    }

    pub fn has_clipped(self) -> bool {
        self.clipped().next().is_some()
    }

    /// Whether something is drawn within the layer's shape that its fill and its blend mode do not apply to.
    pub fn has_unfilled_paint(self) -> bool {
        !self.layer.overlays.is_empty() || !self.layer.blends_clipped_layers && self.has_clipped()
    }

    /// Whether the part does anything but cover what is behind it.
    pub fn blends(self) -> bool {
        !self.layer.mode.is_normal() || self.layer.clipping == Clipping::ToStack || self.blends_through()
    }

    /// Whether the part is a group whose layers blend with, or cut through, what is behind it.
    pub fn blends_through(self) -> bool {
        let reaches_out = |member: Self| member.layer.knockout == Some(Knockout::Deep) || member.blends();
        matches!(self.layer.content, Content::Group { is_isolated: false, .. })
            && self.layer.overlays.is_empty()
            && self.layer.knockout.is_none()
            && self.members().any(reaches_out)
    }

    /// Whether the part is a group that does nothing to its layers but fade them.
    pub fn can_open(self) -> bool {
        let ArtLayer { mode, mask, content, overlays, knockout, clipping, .. } = self.layer;
        matches!(content, Content::Group { .. })
            && mode.is_normal()
            && mask.is_none()
            && overlays.is_empty()
            && knockout.is_none()
            && *clipping != Clipping::ToStack
            && !self.has_clipped()
    }

    pub fn holds_knockout(self) -> bool {
        self.members().any(|member| member.layer.knockout.is_some())
    }

    /// The product of the part's opacity and its layer's fill.
    pub fn strength(self) -> f32 {
        self.opacity * self.layer.fill
    }
}
