//! Plays each camera's backdrop and weather, as seen from that camera.

use std::path::Path;

use bevy_asset::{AssetEvent, AssetId, Assets};
use bevy_camera::visibility::InheritedVisibility;
use multiplane_core::{self as engine, Scaling, hecs};
use multiplane_player::{Input, Loader, Options, Player};

use crate::{
    bevy_prelude::*,
    camera::Screen,
    scenery::{CameraView, Placements},
    scenes::{Backdrop, BackdropFit, BackdropScene, CameraFrame, Weather},
    stage::SharedStage,
    warnings::Warnings,
};

/// The scene of a camera that has weather and no backdrop.
const EMPTY_SCENE: &[u8] = b"version = 1";

/// The scene and the weather that are playing for a camera.
#[derive(Component, Debug)]
pub(crate) struct Playback {
    player: Player,
    /// What the player was opened for: the scene if there is one, and whether the scene fills the viewport.
    source: (Option<AssetId<BackdropScene>>, bool),
    /// The centre and the zoom of the scene's opening view.
    opening: (DVec2, f64),
    /// The projection's scale at which the scene has its opening zoom.
    rest_scale: f64,
    scroll: Scroll,
    /// The player's copy of each of Bevy's weather entities, with the settings that the copy has.
    weather: EntityHashMap<(hecs::Entity, Weather)>,
}

/// How far a scene that fills the viewport has scrolled.
#[derive(Clone, Copy, Debug, Default)]
struct Scroll {
    /// The scene's units in one of Bevy's, in the last frame.
    ratio: Option<f64>,
    /// What keeps the scene in place when that ratio changes, as it can with the window's size.
    correction: DVec2,
}

impl Scroll {
    fn of(&mut self, moved: DVec2, ratio: f64) -> DVec2 {
        if ratio.is_normal() && moved.is_finite() {
            self.correction += moved * (self.ratio.replace(ratio).unwrap_or(ratio) - ratio);
        }
        moved * ratio + self.correction
    }
}

impl Playback {
    fn new(mut player: Player, source: (Option<AssetId<BackdropScene>>, bool), rest_scale: f64) -> Self {
        player.take_over_camera(source.1);
        let view = player.view();
        Self {
            player,
            source,
            opening: (view.center().into(), view.zoom()),
            rest_scale,
            scroll: Scroll::default(),
            weather: Default::default(),
        }
    }

    /// Points the scene's camera where Bevy's camera looks. `scale` is the scale of Bevy's projection.
    fn aim(&mut self, camera: &CameraView, fit: BackdropFit, origin: Vec2, scale: f64) {
        let CameraView { view, laps, .. } = camera;
        let flip = DVec2::new(1.0, if self.player.stage().y_up { 1.0 } else { -1.0 });
        let moved = (DVec2::from(view.unwrapped_center()) + laps - origin.as_dvec2()) * flip;
        let (start, opening_zoom) = self.opening;
        let zoom = self.rest_scale / scale;
        self.player.camera_mut().rotation = view.rotation() * flip.y;
        let position = match fit {
            BackdropFit::Viewport => {
                self.player.camera_mut().zoom = opening_zoom * zoom;
                // The scene's plane at depth 1 moves as many pixels as Bevy's world does.
                let own = self.player.view();
                let own_at_rest = own.pixels_per_unit() / own.zoom() * opening_zoom;
                start + self.scroll.of(moved, view.pixels_per_unit() / zoom / own_at_rest)
            }
            BackdropFit::World(unit) => {
                let own = self.player.camera_mut();
                own.zoom = zoom;
                own.scaling = Scaling::FixedHeight(view.size()[1] * zoom / f64::from(unit));
                moved / f64::from(unit)
            }
        };
        self.player.camera_mut().position = position.into();
    }

    /// Makes the player's weather match Bevy's.
    fn copy_weather(&mut self, wanted: &[(Entity, Weather)]) {
        let (world, stage) = self.player.world_and_stage_mut();
        for (_, (copy, _)) in self.weather.extract_if(|entity, _| wanted.iter().all(|(other, _)| other != entity)) {
            let _ = world.despawn(copy);
        }
        for &(entity, settings) in wanted {
            let spawn = || (world.spawn((settings.build(entity.index_u32()),)), settings);
            let (copy, old) = self.weather.entry(entity).or_insert_with(spawn);
            if let Some(weather) = world.query_one_mut::<&mut engine::Weather>(*copy).ok().filter(|_| *old != settings)
            {
                settings.change(&std::mem::replace(old, settings), weather, stage.time);
            }
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Scenes<'w, 's> {
    assets: Res<'w, Assets<BackdropScene>>,
    events: MessageReader<'w, 's, AssetEvent<BackdropScene>>,
    weather: Query<'w, 's, (Entity, &'static Weather, &'static InheritedVisibility, Option<&'static RenderLayers>)>,
}

impl Scenes<'_, '_> {
    fn weather_for(&self, camera: &CameraView) -> Vec<(Entity, Weather)> {
        let is_seen = |layers: Option<&RenderLayers>| camera.layers.intersects(layers.unwrap_or_default());
        let seen = self.weather.iter().filter(|&(entity, _, visibility, layers)| {
            visibility.get() && (entity == camera.camera || is_seen(layers))
        });
        seen.map(|(entity, weather, ..)| (entity, *weather)).collect()
    }

    fn open(&self, scene: Option<AssetId<BackdropScene>>) -> Option<Player> {
        let player = match scene {
            Some(scene) => self.assets.get(scene)?.open(),
            None => {
                let mut options = Options::default();
                options.inputs.push(Input::File("weather.toml".into()));
                options.background = Some(engine::Color::TRANSPARENT);
                Player::open(options, &Loader::new(&|_: &Path| Ok(EMPTY_SCENE.to_vec())))
            }
        };
        player.inspect_err(|error| log::error!("{error}")).ok()
    }
}

pub(crate) fn play(
    mut commands: Commands,
    mut cameras: Query<(&Camera, &Projection, Option<&Backdrop>, Option<&mut Playback>, Option<&mut CameraFrame>)>,
    mut scenes: Scenes,
    placements: Res<Placements>,
    stage: Res<SharedStage>,
    time: Res<Time>,
    mut warnings: ResMut<Warnings>,
) {
    let reloaded = |event: &AssetEvent<_>| if let AssetEvent::Modified { id } = event { Some(*id) } else { None };
    let reloaded: Vec<_> = scenes.events.read().filter_map(reloaded).collect();
    for (.., playback, _) in &mut cameras {
        if let Some(mut playback) = playback.filter(|own| own.source.0.is_some_and(|id| reloaded.contains(&id))) {
            let Some(mut player) = scenes.open(playback.source.0) else { continue };
            let elapsed = playback.player.stage().time;
            player.resize(playback.player.stage().screen_size, playback.player.stage().scale_factor);
            *playback =
                Playback { scroll: playback.scroll, ..Playback::new(player, playback.source, playback.rest_scale) };
            playback.player.advance_to(elapsed);
        }
    }

    for view in &placements.views {
        let Ok((camera, projection, backdrop, playback, frame)) = cameras.get_mut(view.camera) else { continue };
        let weather = scenes.weather_for(view);
        let loaded = backdrop.filter(|backdrop| scenes.assets.contains(&backdrop.scene));
        if loaded.is_none() && weather.is_empty() {
            if playback.is_some() {
                commands.entity(view.camera).try_remove::<(Playback, CameraFrame)>();
            }
            continue;
        }
        let Some(size) = camera.physical_viewport_size().filter(|size| size.min_element() > 0) else { continue };
        let scale_factor = camera.target_scaling_factor().unwrap_or(1.0).into();
        let scale = f64::from(Screen::scale_of(Some(projection)));
        let (fit, origin) = loaded.map_or((BackdropFit::World(1.0), Vec2::ZERO), |own| (own.fit, own.origin));
        let source = (loaded.map(|backdrop| backdrop.scene.id()), fit == BackdropFit::Viewport);

        let mut opened = None;
        let playback = match playback.filter(|playback| playback.source == source) {
            Some(playback) => playback.into_inner(),
            None => {
                let Some(mut player) = scenes.open(source.0) else { continue };
                player.resize(size.into(), scale_factor);
                player.advance_to(0.0);
                opened.insert(Playback::new(player, source, scale * view.view.zoom()))
            }
        };
        playback.player.resize(size.into(), scale_factor);
        playback.player.world_and_stage_mut().1.motion = stage.0.motion;
        playback.aim(view, fit, origin, scale);
        playback.copy_weather(&weather);
        // Unlike `advance_to`, an update also picks the filter that keeps a map sharp at this zoom.
        playback.player.update(time.delta_secs_f64(), [0.0; 2], [0.0; 2]);

        let mut first_frame = None;
        let shown = frame.map_or_else(|| first_frame.insert(CameraFrame::default()), Mut::into_inner);
        playback.player.fill(&mut shown.frame).iter().for_each(|warning| log::warn!("{warning}"));
        shown.layer_z.clear();
        for (name, z) in loaded.iter().flat_map(|backdrop| &backdrop.layer_z) {
            let layers = &playback.player.stage().layers;
            match layers.find(name) {
                Ok(layer) => shown.layer_z.push((layer, *z)),
                Err(_) => {
                    let names: Vec<_> = layers.iter().map(|(_, layer)| layer.name()).collect();
                    warnings.once(
                        format_args!("{name:?} is not among the layers {names:?}"),
                        "Backdrop::with_z ignores it",
                    );
                }
            }
        }
        if let Some(playback) = opened {
            commands.entity(view.camera).try_insert(playback);
        }
        if let Some(frame) = first_frame {
            commands.entity(view.camera).try_insert(frame);
        }
    }
}
