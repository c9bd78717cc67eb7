//! The playground's sliders. A slider writes its key into the scene's text, and changes the playing scene as a reload
//! would.

use multiplane_core::{
    Camera, Director, Focus, Fog, Follow, Group, LayerId, Split, Target,
    hecs::{Entity, Or, Without},
};
use multiplane_player::Player;
use serde::Serialize;
use toml_edit::DocumentMut;

use crate::{
    layer_list,
    text::{self, number},
    things::{Field, things},
};

/// The scene setting that a slider controls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    HalfLife,
    DeadZone,
    LookAhead,
    Zoom,
    Fog,
    Blur,
    FocusDepth,
    Parallax(LayerId),
    Depth(LayerId),
    /// A field of the table with this name and index.
    OfThing(&'static str, usize, Field),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Panel {
    Camera,
    Layer,
    Thing,
}

#[derive(Debug, Serialize)]
pub struct Slider {
    #[serde(skip)]
    pub setting: Setting,
    pub panel: Panel,
    /// The name of the layer or the thing that the slider controls, or `None` for a camera slider.
    pub owner: Option<String>,
    pub label: &'static str,
    pub range: [f64; 2],
    /// The slider's nonlinearity: 1 is linear, and larger values give more of the track to the low end of the range.
    pub skew: f64,
    /// Whether the slider has a position for infinity past the end of its range.
    pub endless: bool,
    /// The slider's current value. Infinity is serialized to JSON as null.
    pub value: f64,
}

/// The playing scene and its TOML document, which a slider must change together.
pub struct Tuning<'a> {
    pub player: &'a mut Player,
    pub camera: Entity,
    pub document: &'a mut DocumentMut,
}

impl Tuning<'_> {
    pub fn sliders(&mut self) -> Vec<Slider> {
        let mut all = Vec::new();
        let mut add = |setting, owner: Option<&str>, label, range, skew, value| {
            let endless = matches!(setting, Setting::Depth(_));
            let panel = match setting {
                Setting::Parallax(_) | Setting::Depth(_) => Panel::Layer,
                Setting::OfThing(..) => Panel::Thing,
                _ => Panel::Camera,
            };
            all.push(Slider { setting, panel, owner: owner.map(Into::into), label, range, skew, endless, value });
        };
        let world = self.player.world();
        // A camera with a `Director` takes its follow settings from its shots, so it gets no follow sliders.
        let follows = world.satisfies::<Without<Or<&Target, &Group>, &Director>>(self.camera);
        if let Some(follow) = world.get::<&Follow>(self.camera).ok().filter(|_| follows) {
            add(Setting::HalfLife, None, "Half-life", [0.0, 2.0], 2.0, follow.half_life[0]);
            add(Setting::DeadZone, None, "Dead zone", [0.0, 0.8], 1.0, follow.dead_zone[0]);
            add(Setting::LookAhead, None, "Look-ahead", [0.0, 2.0], 1.0, follow.look_ahead[0]);
        }
        // A `Director` or a `Group` sets the zoom itself, so such a camera gets no zoom slider.
        if !world.satisfies::<Or<&Director, &Group>>(self.camera) {
            add(Setting::Zoom, None, "Zoom", [0.25, 4.0], 2.3, written_zoom(&mut self.document.clone()));
        }
        if let Ok(camera) = world.get::<&Camera>(self.camera) {
            let fog = camera.lens.fog;
            let focus = camera.lens.focus;
            add(Setting::Fog, None, "Fog", [0.0, 2.0], 3.0, fog.map_or(0.0, |fog| fog.density));
            add(Setting::Blur, None, "Focus blur", [0.0, 24.0], 1.5, focus.map_or(0.0, |focus| focus.blur));
            add(Setting::FocusDepth, None, "Focus depth", [0.2, 50.0], 4.0, focus.map_or(1.0, |focus| focus.depth));
        }
        for (id, layer) in layer_list::own_layers(self.player.stage()) {
            let name = Some(layer.name());
            let factor = layer.parallax.factor[0];
            add(Setting::Parallax(id), name, "Parallax", [0.0, 3.0], 2.0, factor);
            add(Setting::Depth(id), name, "Depth", [0.2, 100.0], 4.0, layer.depth.unwrap_or(1.0 / factor.abs()));
        }
        let height = (self.player.view().size()[1] * self.player.view().zoom()).max(1.0);
        for thing in things(self.document) {
            for &field in Field::all_of(thing.table) {
                if let Some(value) = field.update(self.player, thing.table, thing.index, |value| value) {
                    let (label, mut range, skew) = field.slider(height);
                    if value > range[1] {
                        range[1] = (2.0 * value).min(field.limit());
                    }
                    add(
                        Setting::OfThing(thing.table, thing.index, field),
                        Some(&thing.name),
                        label,
                        range,
                        skew,
                        value,
                    );
                }
            }
        }
        all
    }

    /// Applies a slider's value to both the text and the playing scene. Returns `None` if the scene no longer has that
    /// setting.
    pub fn set(&mut self, setting: Setting, value: f64) -> Option<()> {
        match setting {
            Setting::HalfLife => self.set_follow("half_life", |follow| &mut follow.half_life, value),
            Setting::DeadZone => self.set_follow("dead_zone", |follow| &mut follow.dead_zone, value),
            Setting::LookAhead => self.set_follow("look_ahead", |follow| &mut follow.look_ahead, value),
            Setting::Zoom => {
                // The camera's zoom is scaled and not replaced, to keep the zoom that the visitor has added with the
                // wheel.
                let factor = value / written_zoom(self.document);
                text::set(text::camera(self.document)?, "zoom", number(value));
                self.change::<Camera>(|camera| camera.zoom *= factor)
            }
            Setting::Fog => {
                let old = self.player.world().get::<&Camera>(self.camera).ok()?.lens.fog;
                let color = old.map_or(self.player.stage().background, |fog| fog.color);
                let table = text::inner(text::camera(self.document)?, "fog")?;
                table.entry("color").or_insert(color.to_string().into());
                text::set(table, "density", number(value));
                self.change::<Camera>(|camera| camera.lens.fog = Some(Fog::new(color, value)))
            }
            Setting::Blur | Setting::FocusDepth => {
                let table = text::inner(text::camera(self.document)?, "focus")?;
                table.entry("blur").or_insert(0.into());
                text::set(table, if setting == Setting::Blur { "blur" } else { "depth" }, number(value));
                let focus =
                    Focus::new(text::read_number(table, "depth").unwrap_or(1.0), text::read_number(table, "blur")?);
                self.change::<Camera>(|camera| camera.lens.focus = Some(focus))
            }
            Setting::Parallax(id) => {
                let layer = &mut self.player.world_and_stage_mut().1.layers[id];
                let table = text::layer(self.document, layer.name())?;
                layer.parallax.factor = text::set_pair(table, "parallax", layer.parallax.factor, value);
                Some(())
            }
            Setting::Depth(id) => {
                let layer = &mut self.player.world_and_stage_mut().1.layers[id];
                let table = text::layer(self.document, layer.name())?;
                text::set(table, "depth", number(value));
                let written = table.contains_key("parallax").then_some(layer.parallax.factor);
                *layer = layer.clone().with_depth(value);
                layer.parallax.factor = written.unwrap_or(layer.parallax.factor);
                Some(())
            }
            Setting::OfThing(table, index, field) => {
                field.update(self.player, table, index, |_| value)?;
                field.write(
                    text::tables(self.document.get_mut(table)?).into_iter().nth(index)?,
                    self.player,
                    table,
                    index,
                )
            }
        }
    }

    fn set_follow(&mut self, key: &str, field: fn(&mut Follow) -> &mut [f64; 2], value: f64) -> Option<()> {
        let old = *field(self.player.world_and_stage_mut().0.query_one_mut::<&mut Follow>(self.camera).ok()?);
        let new = text::set_pair(text::camera(self.document)?, key, old, value);
        self.change::<Follow>(|follow| *field(follow) = new)
    }

    /// Changes a component of the camera. Both cameras of a split screen are changed, since one TOML table defines
    /// both.
    fn change<T: Send + Sync + 'static>(&mut self, change: impl Fn(&mut T)) -> Option<()> {
        let other = self.player.world().get::<&Split>(self.camera).ok().and_then(|split| split.other.entity());
        for camera in [self.camera].into_iter().chain(other) {
            change(self.player.world_and_stage_mut().0.query_one_mut::<&mut T>(camera).ok()?);
        }
        Some(())
    }
}

fn written_zoom(document: &mut DocumentMut) -> f64 {
    text::camera(document).and_then(|camera| text::read_number(camera, "zoom")).unwrap_or(1.0)
}
