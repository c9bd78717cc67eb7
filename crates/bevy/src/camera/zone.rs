//! Zones as entities, and the spatial index in which core searches for zones.

use multiplane_core::{self as engine, math::ShapeError};

use crate::{
    bevy_prelude::*,
    camera::CameraRig,
    mirror::{Mirror, key_of},
    poses::{Poses, ancestry, position_of, scale_of},
};

settings! {
    /// Makes a camera obey each [`Zone`] that its target is in.
    #[require(CameraRig)]
    Zoning: engine::Zoning = engine::Zoning::default() => {
        /// Seconds to close half of a change of zoom, offset or lock.
        half_life: f32,
    }
}

/// A place that changes each camera with [`Zoning`] while that camera's target is inside. The entity's `Transform`
/// places the zone.
///
/// A thousand zones cost little more than ten, but all zones are indexed again in a frame in which one moves or
/// changes.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(Transform)]
pub struct Zone {
    /// The zone's shape, centred on the entity's origin.
    pub shape: ZoneShape,
    /// Where zones overlap, the settings of a higher zone replace those of a lower zone. In a tie, the smaller zone is
    /// higher.
    pub priority: i32,
    /// How far inside the target must go for the zoom and the offset to be at their full strength.
    pub soft_edge: f32,
    /// How far outside the target must go to leave. `None` means a twentieth of the zone's shorter side.
    pub margin: Option<f32>,
    /// A factor on the camera's zoom.
    pub zoom: Option<f32>,
    /// A vector that is added to where the camera aims.
    pub offset: Option<Vec2>,
    /// On each axis, whether the view is held at the zone's middle.
    pub lock: BVec2,
    /// Whether the box around the zone is a room. The view stays in a room while the target does.
    pub is_room: bool,
    /// The [`Shot`](crate::Shot) to show, whatever its priority. Put the `Zoning` on a shot that follows the target.
    #[entities]
    pub shot: Option<Entity>,
}

/// The shape of a [`Zone`].
#[derive(Clone, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub enum ZoneShape {
    /// A rectangle with this width and height.
    Rectangle(Vec2),
    /// A circle with this radius.
    Circle(f32),
    /// A polygon of up to 1024 corners. A polygon that crosses itself is logged as an error, and ignored.
    Polygon(Vec<Vec2>),
}

impl Default for ZoneShape {
    fn default() -> Self {
        Self::Rectangle(Vec2::ONE)
    }
}

impl Zone {
    fn build(&self, entity: Entity, pose: Affine3A) -> Result<engine::Zone, ShapeError> {
        let key = key_of(entity);
        let center = position_of(&pose).to_core();
        let scale = scale_of(&pose);
        let polygon = |corners: &[Vec2]| {
            let placed = corners.iter().map(|corner| pose.transform_point3(corner.extend(0.0)).truncate().to_core());
            engine::Zone::polygon(key, placed)
        };
        let mut zone = match self.shape {
            ZoneShape::Circle(radius) => engine::Zone::circle(key, center, (radius * scale.max_element()).into()),
            ZoneShape::Rectangle(size) if pose.x_axis.y == 0.0 && pose.y_axis.x == 0.0 => {
                engine::Zone::rect(key, engine::Rect::centered(center, (size.abs() * scale).to_core()))
            }
            ZoneShape::Rectangle(size) => {
                polygon(&[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|corner| Vec2::from(corner) * size))?
            }
            ZoneShape::Polygon(ref corners) => polygon(corners)?,
        };
        zone.priority = self.priority;
        zone.lock = self.lock.into();
        zone.is_room = self.is_room;
        zone.soft_edge = self.soft_edge.into();
        zone.margin = self.margin.map_or(zone.margin, f64::from);
        zone.zoom = self.zoom.map(f64::from);
        zone.offset = self.offset.map(|offset| offset.to_core());
        zone.shot = self.shot.map(key_of);
        Ok(zone)
    }
}

#[derive(Resource, Debug, Default)]
pub(crate) struct AllZones {
    pub index: engine::Zones,
    /// Core's zone for each entity. An invalid zone is kept as `None`, so that it is reported only when it changes.
    built: EntityHashMap<Option<engine::Zone>>,
}

pub(crate) fn gather_zones(
    mut all: ResMut<AllZones>,
    zones: Query<(Entity, Ref<Zone>)>,
    mut removed: RemovedComponents<Zone>,
    mut orphans: RemovedComponents<ChildOf>,
    mut motion: ParamSet<(Poses, Query<(), Or<(Changed<Transform>, Changed<ChildOf>)>>)>,
    parents: Query<&ChildOf>,
) {
    let moved = motion.p1();
    let has_moved = |entity: Entity| ancestry(entity, &parents).any(|entity| moved.contains(entity));
    let is_any_orphaned = orphans.read().count() > 0;
    let stale: Vec<_> =
        zones.iter().filter(|(entity, zone)| zone.is_changed() || is_any_orphaned || has_moved(*entity)).collect();

    let mut differs = removed.read().filter(|entity| all.built.remove(entity).is_some()).count() > 0;
    for (entity, zone) in stale {
        let built = zone.build(entity, motion.p0().of(entity).unwrap_or_default());
        if let (Err(error), true) = (&built, zone.is_changed()) {
            log::error!("the Zone of {entity} is ignored: {error}");
        }
        differs |= all.built.insert(entity, built.clone().ok()).flatten() != built.ok();
    }
    if differs {
        let in_order = zones.iter().filter_map(|(entity, _)| all.built.get(&entity)?.clone());
        all.index = all.index.replaced_by(in_order);
    }
}
