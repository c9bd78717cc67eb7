//! An endless floor from a few cells.

use std::collections::HashSet;

use multiplane_core as engine;

use crate::{bevy_prelude::*, camera::Target, mirror::Mirror, poses::Poses, stage::SharedStage};

const MOST_CELLS: u32 = 1 << 16;

/// A block of cells that tiles the plane, by moving the cells that its [`Target`] leaves behind to the front.
///
/// The grid spawns a child with a [`GridCell`] for each cell. Fill a cell when you read [`CellPlaced`]. A cell's
/// children move with the cell.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(Transform, Visibility, GridState)]
pub struct Grid {
    /// The numbers of columns and rows. More than 65,536 cells are logged as an error, and the grid is ignored.
    pub size: U16Vec2,
    /// The width and height of a cell.
    pub cell_size: Vec2,
    /// How far beyond half a cell from the middle the target may go, so that pacing on a border moves nothing.
    pub margin: f32,
}

impl Default for Grid {
    fn default() -> Self {
        Self { size: U16Vec2::splat(3), cell_size: Vec2::splat(1024.0), margin: 0.0 }
    }
}

/// The column and row that a cell of a [`Grid`] stands in. A place always has the same column and row, so seed the
/// place's content with them.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(Transform, Visibility)]
pub struct GridCell(pub I64Vec2);

/// A cell of a [`Grid`] has been spawned, or moved to the front.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CellPlaced {
    /// The entity that has the [`GridCell`].
    pub entity: Entity,
    /// The entity that has the [`Grid`].
    pub grid: Entity,
    /// The cell's new column and row.
    pub cell: I64Vec2,
}

#[derive(Component, Debug, Default)]
pub(crate) struct GridState(pub Option<engine::Grid>);

pub(crate) fn recycle(
    mut commands: Commands,
    mut grids: Query<(Entity, Ref<Grid>, &mut GridState, Option<&Target>, Option<&Children>)>,
    mut cells: Query<&mut GridCell>,
    mut poses: Poses,
    stage: Res<SharedStage>,
    mut messages: MessageWriter<CellPlaced>,
) {
    for (entity, settings, mut state, target, children) in &mut grids {
        if settings.is_changed() {
            state.0 = build(&settings, entity);
        }
        let (Some(grid), Some(pose)) = (&mut state.0, poses.of(entity)) else { continue };
        let middle = pose.transform_point3(Vec2::from_core(grid.center()).extend(0.0)).truncate();
        let has_moved = target.and_then(|target| poses.position(target.0)).is_some_and(|position| {
            let nearest = Vec2::from_core(stage.0.wrap.nearest(position, middle.to_core()));
            grid.recenter(pose.inverse().transform_point3(nearest.extend(0.0)).truncate().to_core())
        });
        if !has_moved && !settings.is_changed() {
            continue;
        }

        // A loaded scene or a new size may have left too many cells, or too few.
        let mut filled = HashSet::new();
        for &child in children.into_iter().flatten() {
            let (Ok(mut cell), Ok(mut transform)) = (cells.get_mut(child), poses.transforms.get_mut(child)) else {
                continue;
            };
            let place = grid.recycled(cell.0.into());
            if !filled.insert(place) {
                commands.entity(child).try_despawn();
                continue;
            }
            let center = Vec2::from_core(grid.cell_center(place)).extend(transform.translation.z);
            if cell.set_if_neq(GridCell(place.into())) | transform.set_if_neq(transform.with_translation(center)) {
                messages.write(CellPlaced { entity: child, grid: entity, cell: place.into() });
            }
        }
        for place in grid.cells().filter(|place| !filled.contains(place)) {
            let transform = Transform::from_translation(Vec2::from_core(grid.cell_center(place)).extend(0.0));
            let child = commands.spawn((GridCell(place.into()), transform, ChildOf(entity))).id();
            messages.write(CellPlaced { entity: child, grid: entity, cell: place.into() });
        }
    }
}

fn build(settings: &Grid, entity: Entity) -> Option<engine::Grid> {
    if settings.size.as_uvec2().element_product() > MOST_CELLS {
        log::error!("the Grid component of {entity} is ignored: it has more than {MOST_CELLS} cells");
        return None;
    }
    Some(engine::Grid::new(settings.size.into(), settings.cell_size.to_core()).with_margin(settings.margin.into()))
}
