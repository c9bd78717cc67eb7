use std::sync::Arc;

use foldhash::HashMap;
use glam::DVec2;

use crate::{
    frame::{Key, unique_number},
    math::{BoxTree, Polygon, Rect, Scalar, ShapeError, positive_or, to_point},
    scene::{Look, WorldWrap},
};

/// A place that changes a camera while the camera's target is inside. Put the zone in a [`Zones`], and give the camera
/// a [`Zoning`](crate::Zoning).
///
/// A zone's blend starts where the target crossed the border, whatever the frame rate. In a world that wraps, a zone
/// recurs on every lap, and may lie across the seam.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    /// The zone's name in [events](crate::CameraEvent).
    pub key: Key,
    /// Where zones overlap, the settings of a higher zone replace those of a lower zone. In a tie, the smaller zone is
    /// higher.
    pub priority: i32,
    /// How far inside the zone the target must go for the zoom, offset, weather and look to be at full strength.
    pub soft_edge: f64,
    /// How far outside the zone the target must go to leave, so that pacing on the border changes nothing.
    pub margin: f64,
    /// A factor on the camera's zoom.
    pub zoom: Option<f64>,
    /// A vector that is added to where the camera aims, in world units.
    pub offset: Option<[f64; 2]>,
    /// On each axis, whether the view is held at the zone's middle. The view still moves as far as it must to show the
    /// target.
    pub lock: [bool; 2],
    /// Whether the box around the zone is a room. The camera's [`Bounds`](crate::Bounds) slide to that box while the
    /// target is inside, and then to the next room or back to what they were.
    ///
    /// A room of higher priority takes over from a lower room, and so does a room that lies within another. A room
    /// gives way before the view would lose the target or a member of the group.
    ///
    /// Sliding needs a `Bounds` on the camera; `Bounds::rooms([])` has no walls of its own. With no `Bounds`, or inside
    /// a polygon, the view eases into the room instead, and a twentieth of the view may show past the room's edge.
    pub is_room: bool,
    /// The shot that the camera's director shows, whatever the shots' priorities.
    pub shot: Option<Key>,
    /// A factor from 0 to 1 on the thickness of the [`Weather`](crate::Weather) that the camera sees. With 0, it does
    /// not snow indoors.
    pub weather: Option<f64>,
    /// A velocity that is added to the weather's own, with y down the screen.
    pub wind: Option<[f64; 2]>,
    /// A change to the camera's light and colour.
    pub look: Look,
    pub(crate) area: Area,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Area {
    Rect(Rect),
    Circle(DVec2, f64),
    Polygon(Polygon),
}

impl Zone {
    /// A rectangular zone, whose sides may be infinite. A new zone changes nothing until you set its fields.
    pub fn rect(key: impl Into<Key>, rect: Rect) -> Self {
        Self::new(key.into(), Area::Rect(rect))
    }

    /// A circular zone.
    pub fn circle<S: Scalar>(key: impl Into<Key>, center: impl Into<[S; 2]>, radius: f64) -> Self {
        let center = to_point(center);
        Self::new(key.into(), Area::Circle(center.into(), radius))
    }

    /// A zone in the shape of a polygon of up to 1024 corners, which must not cross itself.
    pub fn polygon(key: impl Into<Key>, corners: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, ShapeError> {
        Ok(Self::new(key.into(), Area::Polygon(Polygon::new(corners)?)))
    }

    /// The margin starts as a twentieth of the zone's shorter side.
    fn new(key: Key, area: Area) -> Self {
        let zone = Self {
            key,
            priority: 0,
            soft_edge: 0.0,
            margin: 0.0,
            zoom: None,
            offset: None,
            lock: [false; 2],
            is_room: false,
            shot: None,
            weather: None,
            wind: None,
            look: Look::default(),
            area,
        };
        let [width, height] = zone.bounds().size();
        Self { margin: positive_or(width.min(height) / 20.0, 0.0), ..zone }
    }

    /// The box around the zone.
    pub fn bounds(&self) -> Rect {
        match &self.area {
            Area::Rect(rect) => *rect,
            Area::Circle(center, radius) => Rect::around(*center, DVec2::splat(*radius)),
            Area::Polygon(polygon) => polygon.bounds(),
        }
    }

    /// How far inside the zone a point is. The depth is negative outside.
    pub(super) fn depth_of(&self, point: DVec2) -> f64 {
        match &self.area {
            Area::Rect(Rect { min, max }) => (point - DVec2::from(*min)).min(DVec2::from(*max) - point).min_element(),
            Area::Circle(center, radius) => radius - point.distance(*center),
            Area::Polygon(polygon) => polygon.depth_of(point),
        }
    }

    builders! {
        with_priority => priority: i32,
        with_soft_edge => soft_edge: f64,
        with_margin => margin: f64,
        with_zoom => zoom: f64 as Some,
        with_offset => offset: [f64; 2] as Some,
        with_lock => lock: [bool; 2],
        with_room => is_room: bool,
        with_shot => shot: Key as Some,
        with_weather => weather: f64 as Some,
        with_wind => wind: [f64; 2] as Some,
        with_look => look: Look,
    }
}

/// The zones of a level, in a spatial index so that their number hardly matters. Clones share the index.
///
/// Spawn a `Zones` as an entity, and the systems make cameras obey every such set. Otherwise lend the set to
/// [`CameraRig::among`](crate::CameraRig::among).
#[derive(Clone, Debug, Default)]
pub struct Zones(Arc<Indexed>);

#[derive(Debug, Default)]
struct Indexed {
    /// Each zone with the box around it, and a number that no other zone has.
    zones: Vec<(Zone, Rect, u64)>,
    tree: BoxTree,
}

impl Zones {
    /// Indexes a set of zones. To change a zone later, use [`replaced_by`](Self::replaced_by).
    pub fn new(zones: impl IntoIterator<Item = Zone>) -> Self {
        Self::default().replaced_by(zones)
    }

    /// A new set that takes this set's place. A zone that keeps its key is the same zone to a camera, so the camera
    /// does not leave and enter that zone again.
    #[must_use]
    pub fn replaced_by(&self, zones: impl IntoIterator<Item = Zone>) -> Self {
        let mut numbers: HashMap<_, _> = self.0.zones.iter().map(|(zone, _, number)| (zone.key, *number)).collect();
        let numbered = zones.into_iter().map(|zone| {
            let bounds = zone.bounds();
            let number = numbers.remove(&zone.key).unwrap_or_else(unique_number);
            (zone, bounds, number)
        });
        let zones: Vec<_> = numbered.collect();
        let reach = |(zone, bounds, _): &(Zone, Rect, u64)| bounds.grown(DVec2::splat(positive_or(zone.margin, 0.0)));
        Self(Arc::new(Indexed { tree: BoxTree::new(zones.iter().map(reach)), zones }))
    }

    /// The zones, in the order in which they were given.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Zone> {
        self.0.zones.iter().map(|(zone, ..)| zone)
    }

    /// Each zone that may be within its margin of `place` on some lap of the world, with its box and its number.
    pub(crate) fn near(&self, place: Rect, wrap: WorldWrap) -> impl Iterator<Item = &(Zone, Rect, u64)> {
        self.0.tree.search(move |around| wrap.touches(around, &place)).map(|index| &self.0.zones[index])
    }
}
