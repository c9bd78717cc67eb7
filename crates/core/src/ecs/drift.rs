use foldhash::HashMap;
use hecs::{Entity, World};

use crate::{
    camera::Camera,
    frame::LayerId,
    parallax::{Drift, DriftState},
    scene::{ReadTransform, Sprite},
    stage::Stage,
};

/// The easing state of each drifting prop, keyed by `[camera, prop]`.
#[derive(Clone, Debug, Default)]
struct Drifts {
    states: HashMap<[Entity; 2], DriftState>,
    /// A second map that each step refills and swaps in, which drops the entries of despawned entities.
    spare: HashMap<[Entity; 2], DriftState>,
}

/// Eases every [`Drift`] for every camera. A prop with no [`Sprite`] is treated as being on the `actor` layer.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// let tree = world.spawn((Transform::at([100.0, 0.0]), Drift::new([8.0, 0.0], CameraZone::Fixed([40.0, 0.0]))));
/// let camera = world.spawn((Camera::at([105.0, 0.0]),));
/// systems::drift::<Transform>(&world, &mut stage, 1.0 / 60.0);
/// assert_eq!(stage.drift_offset(camera, tree), Some([1.0, 0.0]));
/// ```
pub fn drift<T: ReadTransform>(world: &World, stage: &mut Stage, dt: f64) {
    let mut states = std::mem::take(&mut stage.system_state.get_or_default::<Drifts>().spare);
    states.clear();
    let dt = stage.pace.elapsed(dt, false);
    for (camera_entity, camera) in &mut world.query::<(Entity, &Camera)>() {
        let view = stage.view(camera);
        for (prop, transform, drift, sprite) in &mut world.query::<(Entity, &T, &Drift, Option<&Sprite>)>() {
            let Some(layer) = stage.layers.get(sprite.map_or(LayerId::ACTOR, |sprite| sprite.layer)) else {
                continue;
            };
            let mut state = stage.drift_state(camera_entity, prop).copied().unwrap_or_default();
            state.step(drift, stage.pose(prop, transform).position, &view.layer(layer), dt);
            states.insert([camera_entity, prop], state);
        }
    }
    let drifts: &mut Drifts = stage.system_state.get_or_default();
    drifts.spare = std::mem::replace(&mut drifts.states, states);
}

impl Stage {
    /// Returns a drifting prop's offset from its home, as one camera sees it. `None` if the `drift` system has not yet
    /// run with that camera and prop.
    pub fn drift_offset(&self, camera: Entity, prop: Entity) -> Option<[f64; 2]> {
        self.drift_state(camera, prop).map(|state| state.offset)
    }

    pub(super) fn drift_state(&self, camera: Entity, prop: Entity) -> Option<&DriftState> {
        self.system_state.get::<Drifts>()?.states.get(&[camera, prop])
    }
}
