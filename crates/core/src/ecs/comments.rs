use std::{collections::hash_map::Entry, sync::Arc};

use foldhash::HashMap;
use hecs::{Entity, World};

use crate::{
    comment::{CommentDisplay, PlacedComment},
    frame::Frame,
    scene::Mosaic,
    stage::Stage,
};

/// A component of each [`PlacedComment`] entity, naming the entity of the [`CommentDisplay`] that shows the comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OnDisplay(pub Entity);

/// Buffers that the `comments` system reuses. The buffers are refilled on every step, so the host may clear or replace
/// the world.
#[derive(Clone, Debug, Default)]
struct CommentEntities {
    /// The comment entities, keyed by display and comment id. An entry is removed when its display still shows the
    /// comment, so the entries that remain belong to finished comments.
    unclaimed: HashMap<(Entity, u64), Entity>,
    finished: Vec<Entity>,
    new: Vec<(Entity, PlacedComment)>,
}

/// Advances every [`CommentDisplay`], and keeps one entity for each comment that a display shows.
///
/// A comment's entity has a [`PlacedComment`] and an [`OnDisplay`]. Add a [`Mosaic`] of the comment's text, or let
/// `multiplane-text` add one. The entity is despawned when the comment has finished, or when its display is gone.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// let mut display = CommentDisplay::new(CommentSettings::default().with_crossing_time(4.0));
/// display.send(Comment::new("hello").with_size([60.0, 30.0]), &stage);
/// world.spawn((display,));
/// for (dt, flying) in [(1.0, 1), (4.0, 0)] {
///     systems::comments(&mut world, &mut stage, dt);
///     assert_eq!(world.query_mut::<&PlacedComment>().into_iter().len(), flying);
/// }
/// ```
pub fn comments(world: &mut World, stage: &mut Stage, dt: f64) {
    let mut entities: CommentEntities = std::mem::take(stage.system_state.get_or_default());
    let CommentEntities { unclaimed, finished, new } = &mut entities;
    let existing = world.query_mut::<(Entity, &PlacedComment, &OnDisplay)>();
    unclaimed.extend(existing.into_iter().map(|(entity, placed, on)| ((on.0, placed.id), entity)));
    for (entity, display) in &mut world.query::<(Entity, &mut CommentDisplay)>() {
        display.clock.advance(stage.pace.elapsed(dt, stage.pace.real_time.comments));
        display.refresh(stage);
        for placed in display.placed() {
            // A replacement display reuses the same ids for other comments, so the text's address is compared too.
            if let Entry::Occupied(known) = unclaimed.entry((entity, placed.id))
                && let Ok(mut copy) = world.get::<&mut PlacedComment>(*known.get())
                && Arc::ptr_eq(&copy.comment.text, &placed.comment.text)
            {
                let PlacedComment { id: _, comment: _, flight, repeats, merged, mark_width, scale, opacity } = *placed;
                copy.flight = flight;
                copy.repeats = repeats;
                copy.merged = merged;
                copy.mark_width = mark_width;
                copy.scale = scale;
                copy.opacity = opacity;
                known.remove();
            } else {
                new.push((entity, placed.clone()));
            }
        }
    }
    // Sorting keeps the game deterministic: a hash map's order differs from run to run, and the order of despawning
    // decides the ids of the next entities.
    finished.extend(unclaimed.drain().map(|(_, entity)| entity));
    finished.sort_unstable();
    for entity in finished.drain(..) {
        let _ = world.despawn(entity);
    }
    for (display, placed) in new.drain(..) {
        world.spawn((placed, OnDisplay(display)));
    }
    *stage.system_state.get_or_default() = entities;
}

pub(super) fn paint_comments(world: &World, stage: &Stage, frame: &mut Frame) {
    for (entity, display) in &mut world.query::<(Entity, &CommentDisplay)>() {
        let mut all = world.query::<(&PlacedComment, Option<&Mosaic>, &OnDisplay)>();
        let own = all.iter().filter(|(.., on)| on.0 == entity).map(|(placed, text, _)| (placed, text));
        frame.paint_comments(stage, display, own);
    }
}
