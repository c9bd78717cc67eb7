use std::{collections::hash_map::Entry, sync::Arc};

use foldhash::HashMap;
use hecs::{Entity, World};

use super::tracking::Tracking;
use crate::{
    comment::{CommentDisplay, PlacedComment},
    frame::Frame,
    scene::Mosaic,
    stage::Stage,
};

/// Beside a [`PlacedComment`], names the entity that has its [`CommentDisplay`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OnDisplay(pub Entity);

/// Buffers that are reused on each step. They are filled from the world every time, so the host may clear or replace it.
#[derive(Clone, Debug, Default)]
pub(super) struct CommentEntities {
    /// Comments' entities, by display and comment id. Those that are left once every display has run have finished.
    unclaimed: HashMap<(Entity, u64), Entity>,
    finished: Vec<Entity>,
    new: Vec<(Entity, PlacedComment)>,
}

/// Runs every [`CommentDisplay`], and keeps one entity for each comment on it.
///
/// That entity has a [`PlacedComment`] and an [`OnDisplay`]. Add a [`Mosaic`] of its text, or let the text crate do it.
/// It is despawned when the comment has finished, or with its display.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
/// let mut display = CommentDisplay::new(CommentSettings::default().with_crossing_time(4.0));
/// display.send(Comment::new("hello").with_size([60.0, 30.0]), &stage);
/// world.spawn((display,));
/// for (dt, flying) in [(1.0, 1), (4.0, 0)] {
///     systems::comments(&mut world, &mut stage, dt);
///     assert_eq!(world.query_mut::<&PlacedComment>().into_iter().len(), flying);
/// }
/// ```
pub fn comments(world: &mut World, stage: &mut Stage, dt: f64) {
    let mut entities = std::mem::take(&mut Tracking::of_mut(stage).comments);
    let CommentEntities { unclaimed, finished, new } = &mut entities;
    let existing = world.query_mut::<(Entity, &PlacedComment, &OnDisplay)>();
    unclaimed.extend(existing.into_iter().map(|(entity, placed, on)| ((on.0, placed.id), entity)));
    for (entity, display) in &mut world.query::<(Entity, &mut CommentDisplay)>() {
        display.clock.advance(dt);
        display.refresh(stage);
        for placed in display.placed() {
            // A display that takes another's place uses the same ids for other comments.
            if let Entry::Occupied(known) = unclaimed.entry((entity, placed.id))
                && let Ok(mut copy) = world.get::<&mut PlacedComment>(*known.get())
                && Arc::ptr_eq(&copy.comment.text, &placed.comment.text)
            {
                let PlacedComment { id: _, comment: _, flight, repeats, merged, mark_width, scale } = *placed;
                (copy.flight, copy.mark_width, copy.scale) = (flight, mark_width, scale);
                (copy.repeats, copy.merged) = (repeats, merged);
                known.remove();
            } else {
                new.push((entity, placed.clone()));
            }
        }
    }
    // A map's order differs from run to run, and the order of despawning decides the ids of the game's next entities.
    finished.extend(unclaimed.drain().map(|(_, entity)| entity));
    finished.sort_unstable();
    for entity in finished.drain(..) {
        let _ = world.despawn(entity);
    }
    for (display, placed) in new.drain(..) {
        world.spawn((placed, OnDisplay(display)));
    }
    Tracking::of_mut(stage).comments = entities;
}

pub(super) fn paint_comments(world: &World, stage: &Stage, frame: &mut Frame) {
    for (entity, display) in &mut world.query::<(Entity, &CommentDisplay)>() {
        let mut all = world.query::<(&PlacedComment, Option<&Mosaic>, &OnDisplay)>();
        let own = all.iter().filter(|(.., on)| on.0 == entity).map(|(placed, text, _)| (placed, text));
        frame.paint_comments(stage, display, own);
    }
}
