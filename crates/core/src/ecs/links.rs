//! Notices when an entity gains, changes or loses its [`Parent`].

use hecs::{Entity, World};

use super::components::Parent;

/// The parent that each child had at the last update.
#[derive(Clone, Debug, Default)]
pub(super) struct Links {
    /// The links by the id of the child.
    by_id: Vec<Option<Link>>,
    /// The number of links that the last update found.
    count: usize,
    /// A flag that flips at each update.
    phase: bool,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    child: Entity,
    parent: Parent,
    /// The phase of the last update that found this link.
    phase: bool,
}

impl Links {
    /// Calls `changed` for each entity whose link is not what it was at the last update.
    pub fn update(&mut self, world: &World, mut changed: impl FnMut(Entity)) {
        self.phase = !self.phase;
        let phase = self.phase;
        let mut query = world.query::<(Entity, &Parent)>();
        let mut kept = 0;
        query.iter_batched(u32::MAX / 2).flatten().for_each(|(child, parent)| {
            let id = child.id() as usize;
            match self.by_id.get_mut(id) {
                Some(Some(link)) if link.child == child && link.parent == *parent => {
                    link.phase = phase;
                    kept += 1;
                }
                _ => {
                    self.by_id.resize(self.by_id.len().max(id + 1), None);
                    self.by_id[id] = Some(Link { child, parent: *parent, phase });
                    changed(child);
                }
            }
        });
        if kept < std::mem::replace(&mut self.count, query.iter().len()) {
            let ended = self.by_id.iter_mut().filter_map(|slot| slot.take_if(|link| link.phase != phase));
            ended.for_each(|link| changed(link.child));
        }
    }
}
