//! Finds the entities of each layer.

use bevy_camera::{primitives::Aabb, visibility::InheritedVisibility};
use multiplane_core as engine;

use super::placements::CameraView;
use crate::{
    bevy_prelude::*,
    poses::{ancestry, position_of},
    scenery::{Cover, Drift, OnlyFor, Parallax, Repeat},
};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Node {
    pub pose: &'static mut GlobalTransform,
    pub layers: Option<&'static RenderLayers>,
    pub visibility: Option<&'static InheritedVisibility>,
    pub is_sprite: Has<bevy_sprite::Sprite>,
    aabb: Option<&'static Aabb>,
    children: Option<&'static Children>,
    has_drift: Has<Drift>,
    has_parallax: Has<Parallax>,
}

/// The entity by which a hierarchy is snapped and drifted as a whole: the first entity on the way down that is drawn or
/// followed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    pub entity: Entity,
    pub position: Vec2,
    pub has_drift: bool,
}

/// The entity at the top of a layer, with the layer's settings.
#[derive(Clone, Copy, Debug)]
pub(super) struct Root {
    pub entity: Entity,
    pub parallax: Parallax,
    pub repeat: Option<Repeat>,
    pub covers: bool,
}

#[derive(SystemParam)]
pub(crate) struct Members<'w, 's> {
    /// Cameras are left out, because a camera's children move with the camera.
    pub nodes: Query<'w, 's, Node, Without<Camera>>,
    layers: Query<'w, 's, (Entity, &'static Parallax, Option<&'static Repeat>, Has<Cover>)>,
    drifting: Query<'w, 's, Entity, With<Drift>>,
    tops: Query<
        'w,
        's,
        Entity,
        (Or<(With<Aabb>, With<Children>, With<Drift>)>, Without<ChildOf>, Without<Parallax>, Without<OnlyFor>),
    >,
    parents: Query<'w, 's, &'static ChildOf>,
    pending: Local<'s, Vec<(Entity, Option<Anchor>)>>,
}

impl Members<'_, '_> {
    /// Collects the root of each layer. An entity on no layer counts as a plain layer if the entity drifts, or if `all`
    /// is set.
    pub(super) fn roots(&self, all: bool, roots: &mut Vec<Root>) {
        roots.clear();
        for (entity, &parallax, repeat, covers) in &self.layers {
            roots.push(Root { entity, parallax, repeat: repeat.copied(), covers });
        }
        let plain = |entity: Entity| Root { entity, parallax: Parallax::default(), repeat: None, covers: false };
        if all {
            roots.extend(self.tops.iter().map(plain));
            return;
        }
        let is_covered = |entity: Entity| {
            let is_above = |other: Entity| other != entity && self.drifting.contains(other);
            ancestry(entity, &self.parents).any(|other| self.layers.contains(other) || is_above(other))
        };
        roots.extend(self.drifting.iter().filter(|&entity| !is_covered(entity)).map(plain));
    }

    /// Visits a root and its descendants, except the descendants that are layers of their own.
    pub(super) fn walk(&mut self, root: Entity, views: &[CameraView], mut visit: impl FnMut(Entity, NodeItem, Anchor)) {
        self.pending.push((root, None));
        while let Some((entity, inherited)) = self.pending.pop() {
            let Ok(node) = self.nodes.get_mut(entity) else { continue };
            if node.has_parallax && entity != root {
                continue;
            }
            let own = Anchor { entity, position: position_of(&node.pose.affine()), has_drift: node.has_drift };
            let anchor = inherited.filter(|_| !node.has_drift).unwrap_or(own);
            if let Some(children) = node.children {
                let is_anchor =
                    node.has_drift || node.aabb.is_some() || views.iter().any(|view| view.followed == Some(entity));
                let handed_down = (is_anchor || inherited.is_some()).then_some(anchor);
                self.pending.extend(children.iter().filter(|&child| child != root).map(|child| (child, handed_down)));
            }
            visit(entity, node, anchor);
        }
    }

    /// The box around a layer's picture, which leaves out the children of whatever is drawn. `None` until the images
    /// have loaded.
    pub(super) fn content(&mut self, root: Entity) -> Option<engine::Rect> {
        let mut all: Option<engine::Rect> = None;
        self.pending.push((root, None));
        while let Some((entity, _)) = self.pending.pop() {
            let Some(node) = self.nodes.get_mut(entity).ok().filter(|node| !node.has_parallax || entity == root) else {
                continue;
            };
            match node.bounds() {
                Some(own) => all = Some(all.map_or(own, |all| all.union(&own))),
                None if node.is_sprite => {}
                None => {
                    let children = node.children.into_iter().flatten().filter(|&&child| child != root);
                    self.pending.extend(children.map(|&child| (child, None)));
                }
            }
        }
        all
    }
}

impl NodeItem<'_, '_> {
    /// The box around the entity, before parallax.
    pub(super) fn bounds(&self) -> Option<engine::Rect> {
        let aabb = self.aabb?;
        let Affine3A { matrix3, translation } = self.pose.affine();
        let center = translation.truncate().as_dvec2() + (matrix3 * aabb.center).truncate().as_dvec2();
        let half: DVec2 = (matrix3.abs() * aabb.half_extents.abs()).truncate().as_dvec2();
        Some(engine::Rect::new((center - half).into(), (center + half).into()))
    }
}
