//! A layer together with the layers that are clipped to it, and tests of how that unit blends with its backdrop.

use super::{ArtLayer, Clipping, Content, Knockout};

/// A base layer and the layers that are clipped to it, which are drawn as one unit. Photoshop calls this a clipping
/// group.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub layer: &'a ArtLayer,
    clipped: &'a [ArtLayer],
    /// The layer's opacity, multiplied by the opacity of each enclosing group that was split into separate sprites.
    pub opacity: f32,
}

impl<'a> Part<'a> {
    /// Divides layers into parts, back to front. Hidden parts are included.
    pub fn all_of(layers: &'a [ArtLayer]) -> impl Iterator<Item = Self> {
        let units = layers.chunk_by(|_, next| next.clipping == Clipping::ToBase);
        units.map(|unit| Self { layer: &unit[0], clipped: &unit[1..], opacity: unit[0].opacity })
    }

    pub fn visible_of(layers: &'a [ArtLayer]) -> impl Iterator<Item = Self> {
        Self::all_of(layers).filter(|part| part.layer.is_visible)
    }

    /// Finds the part whose base layer has this name, searching inside groups too.
    pub fn find(layers: &'a [ArtLayer], name: &str) -> Option<Self> {
        Self::all_of(layers)
            .find(|part| part.layer.name == name)
            .or_else(|| layers.iter().find_map(|layer| Self::find(layer.members(), name)))
    }

    /// The visible parts inside this group.
    pub fn members(self) -> impl Iterator<Item = Self> {
        Self::visible_of(self.layer.members())
    }

    /// The visible layers that are clipped to this part's base layer.
    pub fn clipped(self) -> impl Iterator<Item = Self> {
        let visible = self.clipped.iter().filter(|layer| layer.is_visible);
        visible.map(|layer| Self { layer, clipped: &[], opacity: layer.opacity })
    }

    pub fn has_clipped(self) -> bool {
        self.clipped().next().is_some()
    }

    /// Whether the part has overlays or clipped layers that the base layer's fill opacity and blend mode do not apply
    /// to.
    pub fn has_unfilled_paint(self) -> bool {
        !self.layer.overlays.is_empty() || !self.layer.blends_clipped_layers && self.has_clipped()
    }

    /// Whether the part's colours or shape depend on the layers behind it, as with any blend mode other than normal.
    pub fn blends(self) -> bool {
        !self.layer.mode.is_normal() || self.layer.clipping == Clipping::ToStack || self.blends_through()
    }

    /// Whether the part is a pass-through group whose layers blend with, or knock out, the layers behind the group.
    pub fn blends_through(self) -> bool {
        let reaches_out = |member: Self| member.layer.knockout == Some(Knockout::Deep) || member.blends();
        matches!(self.layer.content, Content::Group { is_isolated: false, .. })
            && self.layer.overlays.is_empty()
            && self.layer.knockout.is_none()
            && self.members().any(reaches_out)
    }

    /// Whether the part is a group with no effect but opacity, so that its layers can be drawn separately.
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

    /// The part's opacity multiplied by the base layer's fill opacity.
    pub fn strength(self) -> f32 {
        self.opacity * self.layer.fill
    }
}
