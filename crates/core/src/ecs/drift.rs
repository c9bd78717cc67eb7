use foldhash::HashMap;
use hecs::{Entity, World};

use super::tracking::Tracking;
use crate::{
    camera::Camera,
    frame::LayerId,
    parallax::{Drift, DriftState},
    scene::{ReadTransform, Sprite},
    stage::Stage,
};

/// Keyed by camera, then prop. Each step refills the spare map, which drops what has been despawned.
#[derive(Clone, Debug, Default)]
pub(super) struct Drifts {
    states: HashMap<[Entity; 2], DriftState>,
    spare: HashMap<[Entity; 2], DriftState>,
}

impl Drifts {
    pub fn get(&self, camera: Entity, prop: Entity) -> Option<&DriftState> {
        self.states.get(&[camera, prop])
    }
}

/// Eases every [`Drift`] for every camera. A prop with no [`Sprite`] counts as on the `actor` layer.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
/// let tree = world.spawn((Transform::at([100.0, 0.0]), Drift::new([8.0, 0.0], CameraZone::Fixed([40.0, 0.0]))));
/// let camera = world.spawn((Camera::at([105.0, 0.0]),));
/// systems::drift::<Transform>(&world, &mut stage, 1.0 / 60.0);
/// assert_eq!(stage.drift_offset(camera, tree), Some([1.0, 0.0]));
/// ```
pub fn drift<T: ReadTransform>(world: &World, stage: &mut Stage, dt: f64) {
    let mut states = std::mem::take(&mut Tracking::of_mut(stage).drifts.spare);
    states.clear();
    for (camera_entity, camera) in &mut world.query::<(Entity, &Camera)>() {
        let view = stage.view(camera);
        for (prop, transform, drift, sprite) in &mut world.query::<(Entity, &T, &Drift, Option<&Sprite>)>() {
            let Some(layer) = stage.layers.get(sprite.map_or(LayerId::ACTOR, |sprite| sprite.layer)) else {
                continue;
            };
            let mut state = Tracking::of(stage).drifts.get(camera_entity, prop).copied().unwrap_or_default();
            state.step(drift, stage.pose(prop, transform).position, &view.layer(layer), dt);
            states.insert([camera_entity, prop], state);
        }
    }
    let drifts = &mut Tracking::of_mut(stage).drifts;
    drifts.spare = std::mem::replace(&mut drifts.states, states);
}

impl Stage {
    /// How far from its home a camera sees a drifting prop, or `None` if the `drift` system has not met the two.
    pub fn drift_offset(&self, camera: Entity, prop: Entity) -> Option<[f64; 2]> {
        Tracking::of(self).drifts.get(camera, prop).map(|state| state.offset)
    }
}
