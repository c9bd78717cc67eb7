//! The plugin, and the order of its systems.

use bevy_app::{App, FixedFirst, FixedLast, Plugin, PostUpdate, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_asset::AssetEventSystems;
use bevy_camera::{CameraUpdateSystems, visibility::VisibilitySystems};
use bevy_transform::TransformSystems;

use crate::{
    bevy_prelude::*,
    camera::{self, *},
    equip::equip_named_entities,
    motion::{self, *},
    scenery::{self, *},
    stage::{self, MultiplaneSettings, SharedStage},
    warnings::{Warnings, check_settings},
};

/// Runs the cameras, parallax, wrapping and comments. The plugin uses virtual time, so all of these pause with the
/// game, except for a camera with [`RealTime`]. Add the plugin after `DefaultPlugins`.
#[derive(Clone, Copy, Debug, Default)]
pub struct MultiplanePlugin;

/// The plugin's systems in `PostUpdate`, in the order in which they run.
///
/// All sets but the last come before `TransformSystems::Propagate`. If you move a target in `PostUpdate`, do so before
/// the first set.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MultiplaneSystems {
    /// Brings each entity that [`Wraps`] back into the world.
    Wrap,
    /// Gives each [`Interpolated`] entity the `Transform` that is to be shown, until transforms have been propagated.
    Interpolate,
    /// Moves and zooms the cameras. This set comes after `CameraUpdateSystems`, so this frame's window size is known.
    Follow,
    /// Recycles the cells of each [`Grid`]. Fill the cells after this set.
    Recycle,
    /// Lays out and moves scrolling comments.
    Comments,
    /// Moves the `GlobalTransform`s of scenery, makes its copies, and plays backdrops. This set comes between
    /// propagation and culling.
    Parallax,
}

impl Plugin for MultiplanePlugin {
    fn build(&self, app: &mut App) {
        use MultiplaneSystems as Set;

        app.init_resource::<MultiplaneSettings>()
            .init_resource::<SharedStage>()
            .init_resource::<camera::AllZones>()
            .init_resource::<scenery::Placements>()
            .init_resource::<Warnings>()
            .add_message::<CameraMessage>()
            .add_message::<Wrapped>()
            .add_message::<CellPlaced>();
        register_types(app);

        let before_propagation = (Set::Wrap, Set::Interpolate, Set::Follow, Set::Recycle, Set::Comments);
        let before_culling = Set::Parallax
            .after(TransformSystems::Propagate)
            .after(VisibilitySystems::VisibilityPropagate)
            .after(VisibilitySystems::CalculateBounds)
            .after(VisibilitySystems::UpdateFrusta)
            .before(VisibilitySystems::CheckVisibility);
        app.configure_sets(PostUpdate, before_propagation.chain().before(TransformSystems::Propagate))
            .configure_sets(PostUpdate, (Set::Follow.after(CameraUpdateSystems), before_culling));

        let follow = (
            camera::scale_by_integers,
            camera::read_settings,
            camera::gather_zones,
            camera::read_cameras,
            camera::step_rigs,
            camera::step_directors,
            camera::write_cameras,
        );
        let systems = (
            (stage::advance, motion::wrap).chain().in_set(Set::Wrap),
            (equip_named_entities, motion::interpolate).chain().in_set(Set::Interpolate),
            follow.chain().in_set(Set::Follow),
            motion::recycle.in_set(Set::Recycle),
            motion::end_interpolation.after(TransformSystems::Propagate),
            (scenery::find_views, scenery::place, scenery::show_copies, scenery::copy_looks)
                .chain()
                .in_set(Set::Parallax),
            scenery::remeasure_sprites.after(AssetEventSystems).before(VisibilitySystems::CalculateBounds),
            check_settings,
            scenery::hide_from_other_cameras.after(VisibilitySystems::CheckVisibility),
        );
        app.add_systems(PostUpdate, systems)
            .add_systems(FixedFirst, motion::begin_fixed_step)
            .add_systems(FixedLast, motion::end_fixed_step)
            // Picking runs before this system and needs the poses that were shown. Physics runs after it and needs the
            // true poses.
            .add_systems(RunFixedMainLoop, scenery::restore_poses.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop));

        #[cfg(feature = "picking")]
        {
            use bevy_picking::PickingSystems::{Backend, Hover};
            app.add_systems(PostUpdate, scenery::make_copies_pickable.after(Set::Parallax))
                .add_systems(bevy_app::PreUpdate, scenery::redirect_hits.after(Backend).before(Hover));
        }
        #[cfg(feature = "scenes")]
        crate::scenes::build(app, Set::Parallax);
        #[cfg(feature = "comments")]
        app.register_type::<crate::Comments>()
            .add_systems(PostUpdate, crate::comments::systems().in_set(Set::Comments));
    }
}

/// Registers the components for reflection, for a game that has turned off Bevy's automatic registration.
fn register_types(app: &mut App) {
    camera::register_settings(app);
    app.register_type::<(MultiplaneSettings, CameraRig, Target, Grounded, Shot, Zone, IntegerScaling, RealTime)>();
    app.register_type::<(Interpolated, Wraps, Grid, GridCell, Parallax, Repeat, Cover, Drift)>();
}
