use multiplane_core::{
    DebugOutline, Key, Still,
    hecs::{Component, Entity, EntityBuilder, World},
};

use crate::{Item, ObjectShape};

/// Spawns the things of one file, in the order of their keys.
///
/// Their entity ids rise in that order. Ids break ties in the draw order, and a world that has had despawns would
/// otherwise hand them out in any order.
pub(super) struct Spawner<'a> {
    world: &'a mut World,
    /// The components of the next entity.
    pub components: EntityBuilder,
    /// Indexed by key.
    spawned: Vec<Entity>,
    /// Empty entities that hold ids which are too low, until the spawner is dropped.
    placeholders: Vec<Entity>,
}

impl<'a> Spawner<'a> {
    pub fn new(world: &'a mut World) -> Self {
        Self { world, components: EntityBuilder::new(), spawned: Vec::new(), placeholders: Vec::new() }
    }

    /// Gives the next entity a component, if there is one.
    pub fn add_optional(&mut self, component: Option<impl Component>) {
        if let Some(component) = component {
            self.components.add(component);
        }
    }

    /// Gives the next entity an item's components.
    pub fn add_item(&mut self, item: Item) {
        if let (Some(shape), None) = (&item.object, &item.sprite) {
            let is_closed = shape.shape != ObjectShape::Polyline;
            self.components.add(DebugOutline::new(shape.layer, shape.outline.clone(), is_closed));
        }
        self.components.add(item.transform);
        self.add_optional(item.sprite);
        self.add_optional(item.animation);
        self.add_optional(item.mosaic.map(|mosaic| *mosaic));
        self.add_optional(item.drift.map(|drift| *drift));
        self.add_optional(item.tiles.map(|tiles| *tiles));
        self.add_optional(item.object);
        self.add_optional(item.still.then_some(Still));
    }

    /// Spawns the next entity, with the components that have been added since the last.
    pub fn spawn(&mut self) -> Entity {
        let mut entity = self.world.reserve_entity();
        while self.spawned.last().is_some_and(|last| entity.id() <= last.id()) {
            self.placeholders.push(entity);
            entity = self.world.reserve_entity();
        }
        self.world.insert(entity, self.components.build()).expect("it has just been reserved");
        self.spawned.push(entity);
        entity
    }

    /// The entity of a key that has been spawned.
    pub fn entity(&self, key: Key) -> Entity {
        self.spawned[key.0 as usize]
    }

    /// Adds a component to what has been spawned already.
    pub fn insert(&mut self, key: Key, component: impl Component) {
        self.world.insert_one(self.entity(key), component).expect("nothing is despawned while a file loads");
    }

    /// All the entities, by key.
    pub fn finish(mut self) -> Vec<Entity> {
        std::mem::take(&mut self.spawned)
    }
}

impl Drop for Spawner<'_> {
    fn drop(&mut self) {
        for &entity in &self.placeholders {
            let _ = self.world.despawn(entity);
        }
    }
}
