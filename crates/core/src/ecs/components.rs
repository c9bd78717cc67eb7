//! The components that several systems read.

use hecs::Entity;

/// The entity that a [`Camera`](crate::Camera) follows, or that a [`Grid`](crate::Grid) stays centred on.
///
/// When the target changes, the camera eases to the new target. Call [`Camera::cut`](crate::Camera::cut) as well to
/// snap, or [`Camera::retarget`](crate::Camera::retarget) to take longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target(pub Entity);

/// Whether an entity is standing on the ground. The [`Landing`](crate::Landing) behaviour of a camera that follows the
/// entity reads this component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grounded(pub bool);

/// Marks a sprite that does not move, so that the sprite costs nothing while out of view.
///
/// hecs has no change detection, so after changing a still sprite, its transform or its animation, call
/// [`Stage::touch`](crate::Stage::touch). Despawning needs no call. A sprite with a [`Drift`](crate::Drift), a
/// [`Depth`](crate::Depth) or a [`Parent`] counts as moving.
///
/// When spawning a great many still sprites, call [`systems::index_still`](crate::systems::index_still) after every
/// 50,000 or so. Indexing moves sprites to another archetype, and hecs keeps the memory of the largest batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Still;

/// Makes a sprite fill each camera's view, as a backdrop or the shade behind a menu does. The entity needs no
/// transform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FillsView;

/// Makes [`pick`](crate::pick()) give an entity's [`Parent`] in its place. Every label gets this component.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PicksParent;

/// Makes an entity's transform relative to another entity's, as a sword's is to its hero's.
///
/// A child keeps its exact offset through interpolation, snapping, wrapping and drift. The child rotates, scales,
/// flips, fades and hides with its parent. A child on the same layer as its root ancestor is drawn just in front of its
/// parent, or just behind if its z is below 0, and y-sorting puts nothing between the two. A child is not drawn if an
/// ancestor has been despawned, or if there are more than 32 ancestors.
///
/// A [`TileMap`](crate::TileMap) takes only its position and scale from a parent.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// let facing_left = Sprite::solid(Color::WHITE, [16.0, 24.0]).with_flip([true, false]);
/// let hero = world.spawn((Transform::at([100.0, 0.0]), facing_left));
/// let sword = world.spawn((Transform::at([10.0, 0.0]), Sprite::solid(Color::WHITE, [12.0, 2.0]), Parent::new(hero)));
/// assert_eq!(world_transform::<Transform>(&world, sword).unwrap().position, [90.0, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parent {
    /// The parent entity, which needs a transform but need not have a sprite.
    pub entity: Entity,
    /// Whether the child ignores the parent's rotation, scale and flips, as a name tag or a health bar should.
    pub position_only: bool,
    /// Whether the child ignores the parent's opacity, as the text on a translucent panel should.
    pub own_opacity: bool,
}

impl Parent {
    /// Creates a link to a parent entity, whose position, rotation, scale and flips the child inherits.
    pub const fn new(entity: Entity) -> Self {
        Self { entity, position_only: false, own_opacity: false }
    }

    builders! {
        with_position_only => position_only: bool,
        with_own_opacity => own_opacity: bool,
    }
}
