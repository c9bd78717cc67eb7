use multiplane_core::{
    DebugOutline, Key, Still, Transform,
    hecs::{Component, Entity, EntityBuilder, World},
};

use crate::{Item, ObjectShape};

/// Spawns the things of one file, in the order of their keys.
pub(super) struct Spawner<'a> {
    world: &'a mut World,
    /// The components of the next entity.
    pub components: EntityBuilder,
    add_transform: fn(&mut EntityBuilder, Transform),
    /// Indexed by key. Their ids rise, because ids break ties in the draw order, and a world that has had despawns
    /// hands them out in any order.
    entities: Vec<Entity>,
    spawned: usize,
}

impl<'a> Spawner<'a> {
    /// For `count` entities with the transform `T`.
    pub fn new<T: Component + From<Transform>>(world: &'a mut World, count: usize) -> Self {
        let mut entities: Vec<Entity> = world.reserve_entities(count as u32).collect();
        entities.sort_unstable_by_key(|entity| entity.id());
        let add_transform = |components: &mut EntityBuilder, transform| {
            components.add(T::from(transform));
        };
        Self { world, components: EntityBuilder::new(), add_transform, entities, spawned: 0 }
    }

    /// Gives the next entity the host's kind of transform.
    pub fn add_transform(&mut self, transform: Transform) {
        (self.add_transform)(&mut self.components, transform);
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
        self.add_transform(item.transform);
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
        let entity = self.entities[self.spawned];
        self.world.insert(entity, self.components.build()).expect("nothing is despawned while a file loads");
        self.spawned += 1;
        entity
    }

    /// The entity of a key, spawned or not.
    pub fn entity(&self, key: Key) -> Entity {
        self.entities[key.0 as usize]
    }

    /// Adds a component to what has been spawned already.
    pub fn insert(&mut self, key: Key, component: impl Component) {
        self.world.insert_one(self.entity(key), component).expect("nothing is despawned while a file loads");
    }

    /// All the entities, by key.
    pub fn finish(self) -> Vec<Entity> {
        self.entities
    }
}
