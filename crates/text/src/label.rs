use multiplane_core::{
    Camera, Color, Filter, Mosaic, Sprite, Stage, Still,
    hecs::{Entity, Satisfies, World},
};

use crate::{TextStyle, Typesetter};

/// Text at an entity's transform. [`Typesetter::update`] gives it a mosaic, and sizes the [`Sprite`] beside it.
///
/// That sprite says which layer it is on, and gives its anchor, z and tint. Without one it gets a default.
#[derive(Clone, Debug)]
pub struct Label {
    text: String,
    style: TextStyle,
    /// The pixels a unit that it was last set for, or `None` if it has changed since.
    set_for: Option<f64>,
}

impl Label {
    /// In the default style.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), style: TextStyle::default(), set_for: None }
    }

    /// Sets its style.
    #[must_use]
    pub fn with_style(self, style: TextStyle) -> Self {
        Self { style, set_for: None, ..self }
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
            self.set_for = None;
        }
    }

    /// Changes how it is set.
    pub fn set_style(&mut self, style: TextStyle) {
        self.set_for = self.set_for.filter(|_| self.style == style);
        self.style = style;
    }
}

impl Typesetter {
    pub(crate) fn update_labels(&mut self, world: &mut World, stage: &mut Stage) {
        let bare: Vec<Entity> =
            world.query_mut::<Entity>().with::<&Label>().without::<(&Sprite, &Mosaic)>().into_iter().collect();
        for entity in bare {
            let sprite = world.get::<&Sprite>(entity).map_or(Sprite::solid(Color::WHITE, [0.0; 2]), |sprite| *sprite);
            let _ = world.insert(
                entity,
                (Sprite::with_filter(sprite, sprite.filter.unwrap_or(Filter::Linear)), Mosaic::new([0.0; 2], [])),
            );
        }

        let cameras = world.query_mut::<&Camera>().into_iter().filter(|camera| camera.enabled);
        let in_world = cameras.map(|camera| stage.view(camera).pixels_per_unit()).reduce(f64::max).unwrap_or(1.0);
        for (entity, label, sprite, mosaic, is_still) in
            world.query_mut::<(Entity, &mut Label, &mut Sprite, &mut Mosaic, Satisfies<&Still>)>()
        {
            let on_screen = stage.layers.get(sprite.layer).is_some_and(|layer| layer.screen_anchor.is_some());
            // A camera that zooms would otherwise have every glyph drawn again on every frame.
            let (wanted, leeway) = if on_screen { (stage.scale_factor, 1.0) } else { (in_world, 1.25) };
            if label.set_for.is_none_or(|set_for| set_for > wanted * leeway || set_for * leeway < wanted) {
                *mosaic = self.typeset(&label.text, &label.style, wanted, &mut stage.textures);
                (sprite.size, label.set_for) = (mosaic.size(), Some(wanted));
                if is_still {
                    stage.touch(entity);
                }
            }
        }
    }
}
