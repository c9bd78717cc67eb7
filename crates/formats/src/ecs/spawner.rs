use multiplane_core::hecs::{DynamicBundle, Entity, World};

/// Spawns entities with rising ids, since ids break ties in the draw order and a used world hands them out in any
/// order. Unless it is finished, it despawns them all again.
pub(crate) struct Spawner<'a> {
    pub world: &'a mut World,
    spawned: Vec<Entity>,
    /// Placeholders that keep ids which came too late out of the way.
    skipped: Vec<Entity>,
}

impl<'a> Spawner<'a> {
    pub fn new(world: &'a mut World) -> Self {
        Self { world, spawned: Vec::new(), skipped: Vec::new() }
    }

    pub fn spawn(&mut self, components: impl DynamicBundle) -> Entity {
        loop {
            let entity = self.world.reserve_entity();
            if self.spawned.last().is_none_or(|last| entity.id() > last.id()) {
                self.insert(entity, components);
                self.spawned.push(entity);
                return entity;
            }
            self.skipped.push(entity);
        }
    }

    pub fn insert(&mut self, entity: Entity, components: impl DynamicBundle) {
        self.world.insert(entity, components).expect("nothing is despawned while a file loads");
    }

    pub fn count(&self) -> usize {
        self.spawned.len()
    }

    pub fn finish(mut self) -> Vec<Entity> {
        std::mem::take(&mut self.spawned)
    }
}

impl Drop for Spawner<'_> {
    fn drop(&mut self) {
        for &entity in self.spawned.iter().chain(&self.skipped) {
            let _ = self.world.despawn(entity);
        }
    }
}
