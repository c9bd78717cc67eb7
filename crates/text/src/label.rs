use multiplane_core::{
    Camera, Color, Filter, Mosaic, ReadTransform, Shot, Sprite, Stage, Still,
    hecs::{Entity, Satisfies, World},
    systems,
};

use crate::{TextStyle, Typesetter, cache::fresh_number, style::within};

/// Text at an entity's transform. [`Typesetter::update`] gives it a mosaic, and sizes the [`Sprite`] beside it.
///
/// That sprite says which layer it is on, and gives its anchor, z and tint. Without one it gets a default.
#[derive(Clone, Debug)]
pub struct Label {
    text: String,
    style: TextStyle,
    /// It is new after each change.
    revision: u64,
}

/// What the mosaic beside a label was made for. It is kept apart from the label, which the host may clone or remove.
#[derive(Clone, Copy)]
struct SetFor {
    /// The label's revision and the glyph cache's epoch.
    numbers: Option<[u64; 2]>,
    pixels_per_unit: f64,
    size: [f64; 2],
}

impl Label {
    /// In the default style.
    pub fn new(text: impl Into<String>) -> Self {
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
        if std::mem::replace(&mut self.style, style) != style {
            self.revision = fresh_number();
        }
    }
}

impl Typesetter {
    pub(crate) fn update_labels<T: ReadTransform>(&mut self, world: &mut World, stage: &mut Stage) {
        let mut touched = strip_former_labels(world, stage);
        equip_new_labels(world);

        let cameras = world.query_mut::<&Camera>().without::<&Shot>().into_iter().filter(|camera| camera.enabled);
        let in_world = cameras.map(|camera| stage.view(camera).pixels_per_unit()).reduce(f64::max).unwrap_or(1.0);
        for (entity, transform, label, sprite, mosaic, set_for, is_still) in
            world.query_mut::<(Entity, &T, &Label, &mut Sprite, &mut Mosaic, &mut SetFor, Satisfies<&Still>)>()
        {
            let on_screen = stage.layers.get(sprite.layer).is_some_and(|layer| layer.screen_anchor.is_some());
            let [across, down] = transform.scale().map(|factor| factor.into().abs());
            let scale = within(across.max(down), 1e-9, 1e9);
            let wanted = scale * if on_screen { stage.scale_factor } else { in_world };
            // Text that zooms or swells would otherwise have every glyph drawn again on every frame.
            let leeway = if on_screen && scale == 1.0 { 1.0 } else { 1.25 };
            let is_sharp = set_for.pixels_per_unit <= wanted * leeway && wanted <= set_for.pixels_per_unit * leeway;
            let numbers = Some([label.revision, self.cache.epoch]);
            let has_new_sprite = sprite.size == [0.0; 2] && set_for.size != [0.0; 2];
            if set_for.numbers != numbers || !is_sharp || has_new_sprite {
                *mosaic = self.typeset(&label.text, &label.style, wanted, &mut stage.textures);
                *set_for = SetFor { numbers, pixels_per_unit: wanted, size: mosaic.size() };
                (sprite.size, sprite.filter) = (mosaic.size(), sprite.filter.or(Some(Filter::Linear)));
                if is_still {
                    stage.touch(entity);
                    touched = true;
                }
            }
        }
        if touched {
            systems::index_still::<T>(world, stage);
        }
    }
}

fn equip_new_labels(world: &mut World) {
    let bare = world.query_mut::<(Entity, Option<&Sprite>)>().with::<&Label>().without::<(&Sprite, &Mosaic, &SetFor)>();
    let blank = Sprite::solid(Color::WHITE, [0.0; 2]);
    let bare: Vec<_> = bare.into_iter().map(|(entity, sprite)| (entity, sprite.copied().unwrap_or(blank))).collect();
    for (entity, sprite) in bare {
        let unset = SetFor { numbers: None, pixels_per_unit: 1.0, size: [0.0; 2] };
        let _ = world.insert(entity, (sprite, Mosaic::new([0.0; 2], []), unset));
    }
}

/// Says whether there were any.
fn strip_former_labels(world: &mut World, stage: &mut Stage) -> bool {
    let mut former = Vec::new();
    for (entity, set_for, sprite) in world.query_mut::<(Entity, &SetFor, Option<&mut Sprite>)>().without::<&Label>() {
        // Left at the size of the text, it would show as a block of its tint.
        sprite.into_iter().filter(|sprite| sprite.size == set_for.size).for_each(|sprite| sprite.size = [0.0; 2]);
        former.push(entity);
    }
    for &entity in &former {
        let _ = (world.remove_one::<SetFor>(entity), world.remove_one::<Mosaic>(entity));
        stage.touch(entity);
    }
    !former.is_empty()
}
