use std::fmt;

use multiplane_core::{
    Key, Still, Transform,
    gizmo::DebugOutline,
    hecs::{Component, Entity, EntityBuilder, World},
};

use crate::{Item, LayerKind, Level, MapData, MapOf, ObjectShape};

/// Turns the data of one map or scene into hecs entities, with one entity for each [`Key`].
///
/// Add the components of one entity, and then call [`insert`](Self::insert). The entities' ids rise with their keys,
/// because ids break ties in the draw order, and a world that has had despawns hands out ids in any order.
///
/// A method panics if it is given a key that is not below the `key_count` given to [`new`](Self::new).
pub struct Spawner<'a> {
    /// The components that the next [`insert`](Self::insert) gives to an entity.
    pub components: EntityBuilder,
    world: &'a mut World,
    add_transform: fn(&mut EntityBuilder, Transform),
    /// The reserved entities, indexed by key.
    entities: Vec<Entity>,
}

impl<'a> Spawner<'a> {
    /// Reserves an empty entity for each key from 0 up to `key_count`. `T` is the host's transform type.
    pub fn new<T: Component + From<Transform>>(world: &'a mut World, key_count: usize) -> Self {
        let mut entities: Vec<Entity> = world.reserve_entities(key_count as u32).collect();
        entities.sort_unstable_by_key(|entity| entity.id());
        let add_transform = |components: &mut EntityBuilder, transform| {
            components.add(T::from(transform));
        };
        Self { world, components: EntityBuilder::new(), add_transform, entities }
    }

    /// Adds a transform to the pending components, converted to the host's transform type.
    pub fn add_transform(&mut self, transform: Transform) {
        (self.add_transform)(&mut self.components, transform);
    }

    /// Adds a component to the pending components. `None` adds nothing.
    pub fn add_optional(&mut self, component: Option<impl Component>) {
        if let Some(component) = component {
            self.components.add(component);
        }
    }

    /// Moves the pending components onto the entity that is reserved for `key`, and returns that entity.
    pub fn insert(&mut self, key: Key) -> Entity {
        let entity = self.entity(key);
        self.world.insert(entity, self.components.build()).expect("the spawner has the only access to the world");
        entity
    }

    /// Adds an item's components to the pending components, and [inserts](Self::insert) them all under the item's key.
    pub fn insert_item(&mut self, item: Item) -> Entity {
        if let Some(shape) = &item.object
            && item.sprite.is_none()
        {
            let is_closed = shape.shape != ObjectShape::Polyline;
            self.components.add(DebugOutline::new(shape.layer, shape.outline.clone(), is_closed));
        }
        self.add_transform(item.transform);
        self.add_optional(item.sprite);
        self.add_optional(item.animation);
        self.add_optional(item.mosaic.map(|mosaic| *mosaic));
        self.add_optional(item.drift.map(|drift| *drift));
        self.add_optional(item.depth);
        self.add_optional(item.light.map(|light| *light));
        self.add_optional(item.occluder);
        self.add_optional(item.tiles.map(|tiles| *tiles));
        self.add_optional(item.object);
        self.add_optional(item.still.then_some(Still));
        self.insert(item.key)
    }

    /// Inserts all of a map's items. Each tile map's entity also gets a [`MapLayer`](crate::MapLayer) component.
    pub fn insert_map(&mut self, data: MapData) -> MapOf<Entity> {
        // Items are taken from the end of the reversed list, so that the list can shrink as the world grows.
        const SHRINK_EVERY: usize = 1 << 15;
        let mut items = data.items;
        let mut entities = Vec::with_capacity(items.len());
        items.reverse();
        while let Some(item) = items.pop() {
            entities.push(self.insert_item(item));
            if items.len().is_multiple_of(SHRINK_EVERY) {
                items.shrink_to_fit();
            }
        }

        for layer in &data.editor_layers {
            for index in layer.items.clone().filter(|_| matches!(layer.kind, LayerKind::Tiles | LayerKind::IntGrid)) {
                self.components.add(layer.clone());
                self.insert(Key(index as u64));
            }
        }

        let with_entities = |Level { name, rect, properties, int_grids, id, depth, neighbors, details }: Level| {
            let int_grids = int_grids.into_iter().map(|(layer, index)| (layer, entities[index])).collect();
            Level { name, rect, properties, int_grids, id, depth, neighbors, details }
        };
        MapOf {
            levels: data.levels.into_iter().map(with_entities).collect(),
            items,
            entities,
            file: data.file,
            layers: data.layers,
            extent: data.extent,
            tile_size: data.tile_size,
            background: data.background,
            properties: data.properties,
            details: data.details,
            warnings: data.warnings,
            editor_layers: data.editor_layers,
            files: data.files,
            additions: data.additions,
            may_color_stage: false,
        }
    }

    /// The entity that is reserved for a key, whether or not the entity has its components yet.
    pub fn entity(&self, key: Key) -> Entity {
        self.entities[key.0 as usize]
    }

    /// Returns all the entities, indexed by key.
    pub fn finish(self) -> Vec<Entity> {
        self.entities
    }
}

impl fmt::Debug for Spawner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spawner").field("key_count", &self.entities.len()).finish_non_exhaustive()
    }
}
