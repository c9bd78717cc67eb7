//! Scatters the sprites of a grid's cell again when the cell is recycled.

use std::sync::Arc;

use multiplane_core::{
    Attached, GridCell, Sprite, Stage, Transform,
    hecs::{Entity, World},
    systems,
};
use multiplane_formats::Scatter;

/// A component of a sprite that is placed at random within a grid's cell.
pub(super) struct Scattered {
    pub scatter: Arc<Scatter>,
    /// The sprite's index among the cell's copies.
    pub number: u32,
}

/// Repositions the scattered sprites of each cell that was just recycled, to suit the cell's new grid coordinates.
pub(super) fn refill_recycled_cells(world: &mut World, stage: &mut Stage) {
    if stage.reports().recycled.is_empty() {
        return;
    }
    let moved: Vec<Entity> = stage.reports().jumps.iter().map(|jump| jump.entity).collect();
    for entity in moved {
        let Ok(&Attached(owner)) = world.query_one_mut::<&Attached>(entity) else { continue };
        let Ok((&GridCell { cell, .. }, &Transform { position, .. })) =
            world.query_one_mut::<(&GridCell, &Transform)>(owner)
        else {
            continue;
        };
        if let Ok((copy, transform, sprite)) = world.query_one_mut::<(&Scattered, &mut Transform, &mut Sprite)>(entity)
        {
            copy.scatter.place(copy.number, cell, position, transform, sprite);
            stage.touch(entity);
        }
    }
    systems::index_still::<Transform>(world, stage);
}
