use multiplane_core::{Filter, Mosaic, ReadTransform, Sprite, Stage};

use crate::{TextStyle, Typesetter, cache::fresh_number, style::within};

/// Text in the world or on the screen. It is drawn by a [`Sprite`], which gives its layer, anchor, z and tint.
///
/// With hecs, spawn it beside a transform, and `Typesetter::update` does the rest; it adds a sprite if there is none,
/// on the layer of the label's `Parent`. Otherwise call [`Typesetter::update_label`].
#[derive(Clone, Debug)]
pub struct Label {
    text: String,
    style: TextStyle,
    /// A new number after each change, so that a stale mosaic is found without comparing the text.
    revision: u64,
}

/// What [`Typesetter::update_label`] keeps for one label between frames. Start with the default.
#[derive(Clone, Debug, Default)]
pub struct LabelState(Option<TypesetLabel>);

/// A mosaic, and the inputs that it was made from.
#[derive(Clone, Debug)]
struct TypesetLabel {
    mosaic: Mosaic,
    revision: u64,
    /// The glyph cache's.
    epoch: u64,
    pixels_per_unit: f64,
}

impl Label {
    /// In the default style.
    pub fn new(text: impl Into<String>) -> Self {
        #[cfg(feature = "hecs")]
        expect_typesetting();
        Self { text: text.into(), style: TextStyle::default(), revision: fresh_number() }
    }

    /// Sets its style.
    #[must_use]
    pub fn with_style(self, style: TextStyle) -> Self {
        Self { style, revision: fresh_number(), ..self }
    }

    /// What it says.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How it is set.
    pub fn style(&self) -> &TextStyle {
        &self.style
    }

    /// Changes what it says. Giving the same text again costs only the comparison.
    pub fn set_text(&mut self, text: &str) {
        if self.text != text {
            text.clone_into(&mut self.text);
            self.revision = fresh_number();
        }
    }

    /// Changes how it is set.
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
    /// The label's glyphs, to paint with its sprite. `None` before the first update.
    pub fn mosaic(&self) -> Option<&Mosaic> {
        Some(&self.0.as_ref()?.mosaic)
    }
}

impl Typesetter {
    /// Typesets a label into `state` if its text, its style or its size on screen has changed, and gives `sprite` the
    /// size of the text. Returns whether it did. Call it every frame: an unchanged label costs a few comparisons.
    ///
    /// `pixels_per_unit` is that of the view that shows the label largest. A layer in logical pixels ignores it.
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
        let fixed = stage.layers.get(sprite.layer).filter(|layer| layer.screen_anchor.is_some());
        let [across, down] = transform.scale().map(|factor| factor.into().abs());
        let scale = within(across.max(down), 1e-9, 1e9);
        let wanted =
            scale * if fixed.is_some_and(|layer| !layer.world_units) { stage.scale_factor } else { pixels_per_unit };

        if let Some(last) = &state.0 {
            // With no tolerance, text that zooms would have every glyph drawn again on every frame.
            let tolerance = if fixed.is_some() && scale == 1.0 { 1.0 } else { 1.25 };
            let is_sharp = last.pixels_per_unit <= wanted * tolerance && wanted <= last.pixels_per_unit * tolerance;
            let has_new_sprite = sprite.size == [0.0; 2] && last.mosaic.size() != [0.0; 2];
            if last.revision == label.revision && last.epoch == self.cache.epoch && is_sharp && !has_new_sprite {
                return false;
            }
        }
        let mosaic = self.typeset(&label.text, &label.style, wanted, &mut stage.textures);
        sprite.size = mosaic.size();
        sprite.filter.get_or_insert(Filter::Linear);
        state.0 =
            Some(TypesetLabel { mosaic, revision: label.revision, epoch: self.cache.epoch, pixels_per_unit: wanted });
        true
    }
}
