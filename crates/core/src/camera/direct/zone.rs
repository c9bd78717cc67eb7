use std::sync::Arc;

use foldhash::HashMap;
use glam::DVec2;

use crate::{
    frame::{Key, unique_number},
    math::{BoxTree, Polygon, Rect, ShapeError, positive_or},
    scene::WorldWrap,
};

/// A place that changes a camera while its target is inside. Put it in a [`Zones`], and give the camera a
/// [`Zoning`](crate::Zoning).
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    /// What [events](crate::CameraEvent) call it.
    pub key: Key,
    /// Where zones overlap, what a higher one sets replaces what a lower one does. Of equals, the smaller is higher.
    pub priority: i32,
    /// How far inside it the target must go for its zoom and offset to be at their full strength.
    pub soft_edge: f64,
    /// How far outside it the target must go to leave, so that pacing on its border changes nothing.
    pub margin: f64,
    /// Multiplies the camera's zoom.
    pub zoom: Option<f64>,
    /// Added to where the camera aims.
    pub offset: Option<[f64; 2]>,
    /// On each axis, whether the view is held at its middle. The view still moves as far as it must to show the target.
    pub lock: [bool; 2],
    /// Whether the box around it is a room. The camera's [`Bounds`](crate::Bounds) slide to that box while the target is
    /// inside, and then to the next room or back to what they were.
    pub is_room: bool,
    /// The shot that the camera's director shows, whatever the priorities of its shots.
    pub shot: Option<Key>,
    pub(crate) area: Area,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Area {
    Rect(Rect),
    Circle(DVec2, f64),
    Polygon(Polygon),
}

impl Zone {
    /// A rectangle, whose sides may be infinite. It changes nothing until you set that.
    pub fn rect(key: impl Into<Key>, rect: Rect) -> Self {
        Self::new(key.into(), Area::Rect(rect))
    }

    /// A circle.
    pub fn circle(key: impl Into<Key>, center: [f64; 2], radius: f64) -> Self {
        Self::new(key.into(), Area::Circle(center.into(), radius))
    }

    /// A polygon of up to 1024 corners that does not cross itself.
    pub fn polygon(key: impl Into<Key>, corners: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, ShapeError> {
        Ok(Self::new(key.into(), Area::Polygon(Polygon::new(corners)?)))
    }

    /// Its margin is a twentieth of its shorter side.
    fn new(key: Key, area: Area) -> Self {
        let (priority, soft_edge, margin, zoom, offset, lock, is_room, shot) = Default::default();
        let zone = Self { key, priority, soft_edge, margin, zoom, offset, lock, is_room, shot, area };
        let [width, height] = zone.bounds().size();
        Self { margin: positive_or(width.min(height) / 20.0, 0.0), ..zone }
    }

    /// The box around it.
    pub fn bounds(&self) -> Rect {
        match &self.area {
            Area::Rect(rect) => *rect,
            Area::Circle(center, radius) => Rect::around(*center, DVec2::splat(*radius)),
            Area::Polygon(polygon) => polygon.bounds(),
        }
    }

    /// How far inside it a point is. It is negative outside.
    pub(super) fn depth_of(&self, point: DVec2) -> f64 {
        match &self.area {
            Area::Rect(Rect { min, max }) => (point - DVec2::from(*min)).min(DVec2::from(*max) - point).min_element(),
            Area::Circle(center, radius) => radius - point.distance(*center),
            Area::Polygon(polygon) => polygon.depth_of(point),
        }
    }
}

/// The zones of a level, indexed so that their number hardly matters. Clones share them.
///
/// Spawn it as an entity, and the systems have cameras heed all there are. Otherwise lend it to [`CameraRig::among`](crate::CameraRig::among).
#[derive(Clone, Debug, Default)]
pub struct Zones(Arc<Indexed>);

#[derive(Debug, Default)]
struct Indexed {
    /// Each with the box around it, and a number that no other zone has.
    zones: Vec<(Zone, Rect, u64)>,
    tree: BoxTree,
}

impl Zones {
    /// To change one, use [`replaced_by`](Self::replaced_by).
    pub fn new(zones: impl IntoIterator<Item = Zone>) -> Self {
        Self::default().replaced_by(zones)
    }

    /// Another set. A zone with the key of one in this set is the same zone to a camera, which does not leave and enter it again.
    #[must_use]
    pub fn replaced_by(&self, zones: impl IntoIterator<Item = Zone>) -> Self {
        let mut numbers: HashMap<_, _> = self.0.zones.iter().map(|(zone, _, number)| (zone.key, *number)).collect();
        let numbered = zones.into_iter().map(|zone| {
            let (bounds, number) = (zone.bounds(), numbers.remove(&zone.key).unwrap_or_else(unique_number));
            (zone, bounds, number)
        });
        let zones: Vec<_> = numbered.collect();
        let reach = |(zone, bounds, _): &(Zone, Rect, u64)| bounds.grown(DVec2::splat(positive_or(zone.margin, 0.0)));
        Self(Arc::new(Indexed { tree: BoxTree::new(zones.iter().map(reach)), zones }))
    }

    /// In the order in which they were given.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Zone> {
        self.0.zones.iter().map(|(zone, ..)| zone)
    }

    /// Each zone that may be within its margin of `place` on some lap of the world, with its box and its number.
    pub(crate) fn near(&self, place: Rect, wrap: WorldWrap) -> impl Iterator<Item = &(Zone, Rect, u64)> {
        self.0.tree.search(move |around| wrap.touches(around, &place)).map(|index| &self.0.zones[index])
    }
}
