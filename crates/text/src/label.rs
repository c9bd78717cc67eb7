use multiplane_core::{Color, Filter, LayerId, Mosaic, ReadTransform, Sprite, Stage};

use crate::{TextStyle, Typesetter, cache::fresh_number, style::within};

/// Text in the world or on the screen. A [`Sprite`] draws the label, and gives it a layer, an anchor, a z and a tint.
///
/// With hecs, spawn the label with a transform, and `Typesetter::update` does the rest. If the entity has no sprite,
/// the update adds one, on the label's own layer or else that of its `Parent`.
/// Without hecs, call [`Typesetter::update_label`].
#[derive(Clone, Debug)]
pub struct Label {
    text: String,
    style: TextStyle,
    /// A version number that changes with each edit, so that stale glyphs are detected without comparing the text.
    revision: u64,
    layer: Option<LayerId>,
    anchor: Option<[f32; 2]>,
}

/// The typeset glyphs that [`Typesetter::update_label`] caches for one label between frames. Start with the default.
#[derive(Clone, Debug, Default)]
pub struct LabelState(Option<TypesetLabel>);

/// A label's typeset glyphs, and the inputs that they were made from.
#[derive(Clone, Debug)]
struct TypesetLabel {
    mosaic: Mosaic,
    revision: u64,
    /// The glyph cache's epoch at the time of typesetting. The epoch changes when cached glyphs are lost.
    epoch: u64,
    pixels_per_unit: f64,
}

impl Label {
    /// Creates a label in the default style: white text with an em size of 16.
    pub fn new(text: impl Into<String>) -> Self {
        #[cfg(feature = "hecs")]
        expect_typesetting();
        Self { text: text.into(), style: TextStyle::default(), revision: fresh_number(), layer: None, anchor: None }
    }

    /// Puts the label on a layer. To move it later, change the layer of its sprite.
    #[must_use]
    pub fn with_layer(self, layer: LayerId) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// Gives the label's sprite this [anchor](Sprite::anchor), in place of its centre.
    #[must_use]
    pub fn with_anchor(self, anchor: [f32; 2]) -> Self {
        Self { anchor: Some(anchor), ..self }
    }

    /// A sprite for the label, with its layer and its anchor. Typesetting gives the sprite its size.
    pub fn sprite(&self) -> Sprite {
        self.placing(Sprite::solid(Color::WHITE, [0.0; 2]))
    }

    pub(crate) fn placing(&self, sprite: Sprite) -> Sprite {
        sprite.with_layer(self.layer.unwrap_or(sprite.layer)).with_anchor(self.anchor.unwrap_or(sprite.anchor))
    }

    #[cfg(feature = "hecs")]
    pub(crate) fn has_layer(&self) -> bool {
        self.layer.is_some()
    }

    /// Sets the label's style.
    #[must_use]
    pub fn with_style(self, style: TextStyle) -> Self {
        Self { style, revision: fresh_number(), ..self }
    }

    /// Returns the label's text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the label's style.
    pub fn style(&self) -> &TextStyle {
        &self.style
    }

    /// Changes the label's text. Setting the same text again costs only a comparison.
    pub fn set_text(&mut self, text: &str) {
        if self.text != text {
            text.clone_into(&mut self.text);
            self.revision = fresh_number();
        }
    }

    /// Changes the label's style.
    pub fn set_style(&mut self, style: TextStyle) {
        if self.style != style {
            self.style = style;
            self.revision = fresh_number();
        }
    }
}

/// Tells core's `MistakeFinder`, which knows nothing of labels, to report a label that is never typeset.
#[cfg(feature = "hecs")]
fn expect_typesetting() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| multiplane_core::MistakeFinder::expect_system::<Label, LabelState>("Typesetter::update"));
}

impl LabelState {
    /// Returns the label's glyphs, to paint with its sprite. `None` before the first update.
    pub fn mosaic(&self) -> Option<&Mosaic> {
        Some(&self.0.as_ref()?.mosaic)
    }
}

impl Typesetter {
    /// Typesets a label into `state` if its text, its style or its size on screen has changed, and resizes `sprite` to
    /// fit the text. Returns whether `state` changed. Call this on every frame: an unchanged label costs a few
    /// comparisons.
    ///
    /// `pixels_per_unit` is the scale of the view that shows the label largest. The value is ignored on a layer that is
    /// measured in logical pixels.
    pub fn update_label(
        &mut self,
        label: &Label,
        transform: &impl ReadTransform,
        sprite: &mut Sprite,
        state: &mut LabelState,
        pixels_per_unit: f64,
        stage: &mut Stage,
    ) -> bool {
        self.cache.forget_missing(&stage.textures);
        let Some(scale) = self.scale_to_typeset_at(label, transform, sprite, state, pixels_per_unit, stage) else {
            return false;
        };
        self.typeset_label(label, scale, sprite, state, stage);
        true
    }

    /// The screen pixels per unit at which to typeset a label again, or `None` if `state` is up to date.
    #[inline]
    pub(crate) fn scale_to_typeset_at(
        &self,
        label: &Label,
        transform: &impl ReadTransform,
        sprite: &Sprite,
        state: &LabelState,
        pixels_per_unit: f64,
        stage: &Stage,
    ) -> Option<f64> {
        let fixed = stage.layers.get(sprite.layer).filter(|layer| layer.screen_anchor.is_some());
        let [across, down] = transform.scale().map(|factor| factor.into().abs());
        let scale = within(across.max(down), 1e-9, 1e9);
        let wanted =
            scale * if fixed.is_some_and(|layer| !layer.world_units) { stage.scale_factor } else { pixels_per_unit };

        if let Some(last) = &state.0 {
            // With no tolerance, every glyph would be rasterised again on every frame of a zoom.
            let tolerance = if fixed.is_some() && scale == 1.0 { 1.0 } else { 1.25 };
            let is_sharp = last.pixels_per_unit <= wanted * tolerance && wanted <= last.pixels_per_unit * tolerance;
            let has_new_sprite = sprite.size == [0.0; 2] && last.mosaic.size() != [0.0; 2];
            if last.revision == label.revision && last.epoch == self.cache.epoch && is_sharp && !has_new_sprite {
                return None;
            }
        }
        Some(wanted)
    }

    /// Typesets a label for this many screen pixels per unit.
    pub(crate) fn typeset_label(
        &mut self,
        label: &Label,
        scale: f64,
        sprite: &mut Sprite,
        state: &mut LabelState,
        stage: &mut Stage,
    ) {
        let Label { text, style, .. } = label;
        let mosaic = self.cache.texts.get(text, style, scale).cloned().unwrap_or_else(|| {
            let mosaic = self.typeset(text, style, scale, &mut stage.textures);
            self.cache.texts.insert(text, style, scale, &mosaic);
            mosaic
        });
        self.show(label, mosaic, scale, sprite, state);
    }

    #[inline]
    pub(crate) fn show(&self, label: &Label, mosaic: Mosaic, scale: f64, sprite: &mut Sprite, state: &mut LabelState) {
        sprite.size = mosaic.size();
        sprite.filter.get_or_insert(Filter::Linear);
        state.0 =
            Some(TypesetLabel { mosaic, revision: label.revision, epoch: self.cache.epoch, pixels_per_unit: scale });
    }
}
