//! Whole scenes and weather, drawn on Bevy's device by Multiplane's renderer.
//!
//! 1. `asset` loads a scene's files through the asset server.
//! 2. `play` keeps a player for each camera, points the player's camera where Bevy's looks, and fills a [`CameraFrame`].
//! 3. `frame` gives each pass of that frame a z.
//! 4. In the render world, `phase` cuts the frame wherever the game draws something between two passes.
//! 5. `draw` draws each part on a canvas, over the picture so far, and copies the canvas into Bevy's target.
//!
//! The canvas lets layers blend on sRGB values, as they do in the player, while the game's own sprites go on blending
//! as Bevy blends them.

mod asset;
mod backdrop;
mod canvas;
mod draw;
mod frame;
mod phase;
mod play;
mod weather;

use bevy_app::{App, PostUpdate};
use bevy_asset::{AssetApp, AssetPlugin, UnapprovedPathMode};
use bevy_core_pipeline::{
    Core2d, Core2dSystems,
    core_2d::{Transparent2d, main_opaque_pass_2d, main_transparent_pass_2d},
};
use bevy_render::{ExtractSchedule, Render, RenderApp, RenderSystems, render_phase::AddRenderCommand};

pub use self::{
    asset::BackdropScene,
    backdrop::{Backdrop, BackdropFit},
    frame::CameraFrame,
    weather::{Weather, WeatherKind},
};
use crate::{bevy_prelude::*, scenery::find_views};

/// Adds the systems of scenes. Those of the main world go in `set`.
pub(crate) fn build(app: &mut App, set: impl SystemSet) {
    let Some(&assets) = app.get_added_plugins::<AssetPlugin>().first() else {
        log::error!("add MultiplanePlugin after DefaultPlugins, or no Backdrop or Weather will show");
        return;
    };
    let allows_any_path = matches!(assets.unapproved_path_mode, UnapprovedPathMode::Allow);
    app.init_asset::<BackdropScene>()
        .register_asset_loader(asset::SceneLoader { allows_any_path })
        .register_type::<(Backdrop, Weather)>()
        .add_systems(PostUpdate, play::play.after(find_views).in_set(set));

    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    let draw =
        (draw::draw_rearmost_part.before(main_opaque_pass_2d), draw::draw_other_parts.after(main_transparent_pass_2d));
    render_app
        .add_render_command::<Transparent2d, phase::ShowCanvas>()
        .add_systems(ExtractSchedule, phase::extract)
        .add_systems(Render, phase::queue.in_set(RenderSystems::Queue))
        .add_systems(Render, phase::cut.in_set(RenderSystems::PrepareResources))
        .add_systems(Core2d, draw.in_set(Core2dSystems::MainPass));
}
