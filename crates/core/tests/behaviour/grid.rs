use multiplane_core::{gizmo::DebugKind, hecs::Entity, systems::Recycled, *};
use proptest::prelude::*;

use crate::rig::*;

struct Field {
    rig: Rig,
    hero: Entity,
    grid: Entity,
    cells: Vec<Entity>,
}

impl Field {
    fn new(size: [u16; 2], cell: [f64; 2]) -> Self {
        let (mut rig, hero) = Rig::following([64, 64], [0.0; 2], ());
        let layout = Grid::new(size, cell).with_margin(1.0);
        let grid = rig.world.spawn((layout.clone(), Target(hero)));
        let spawn = |cell| rig.world.spawn((Transform::at(layout.cell_center(cell)), GridCell::new(grid, cell)));
        let cells = layout.cells().map(spawn).collect();
        Self { rig, hero, grid, cells }
    }

    fn go(&mut self, to: [f64; 2]) -> Vec<Recycled> {
        self.rig.place(self.hero, to);
        self.rig.step(0.01);
        self.rig.stage.reports().recycled.clone()
    }

    fn positions(&self) -> Vec<[f64; 2]> {
        let mut positions: Vec<_> = self.cells.iter().map(|&cell| self.rig.position(cell)).collect();
        positions.sort_by(|a, b| a.partial_cmp(b).unwrap());
        positions
    }
}

#[test]
fn pacing_inside_the_margin_moves_nothing() {
    let mut field = Field::new([3, 3], [24.0; 2]);
    for x in [12.5, 0.0, 12.5, -12.5, 13.0] {
        assert_eq!(field.go([x, 0.0]), []);
    }
}

#[test]
fn the_column_left_behind_moves_to_the_front_with_what_is_attached() {
    let mut field = Field::new([3, 3], [24.0; 2]);
    let rock = field.rig.world.spawn((Transform::at([-20.0, -21.0]), Attached(field.cells[0]), tagged(9, 2.0), Still));
    let other = field.rig.world.spawn((Transform::at([1.0, 1.0]), Attached(field.cells[4])));
    field.go([0.0; 2]);
    let moved = field.go([13.5, 0.0]);
    assert_eq!(moved.iter().map(|m| (m.from, m.to)).collect::<Vec<_>>(), [-1, 0, 1].map(|y| ([-1, y], [2, y])));
    assert!(moved.iter().all(|m| field.rig.position(m.entity)[0] == 48.0 && m.shift == [72.0, 0.0]));
    assert_eq!((field.rig.position(rock), field.rig.position(other)), ([52.0, -21.0], [1.0, 1.0]));
    assert_eq!(field.rig.stage.reports().jumps.len(), 4);
    field.go([30.0, 0.0]);
    assert_eq!(field.rig.order(), [9], "a still attachment is drawn at its new place");
}

#[test]
fn leaving_through_a_corner_moves_five_entities_once_each() {
    let mut entities: Vec<_> = Field::new([3, 3], [24.0; 2]).go([14.0, -14.0]).iter().map(|m| m.entity).collect();
    assert_eq!(entities.len(), 5);
    entities.dedup();
    assert_eq!(entities.len(), 5);
}

#[test]
fn all_nine_surround_a_target_that_jumps() {
    let mut field = Field::new([3, 3], [24.0; 2]);
    assert_eq!(field.go([2400.0, -2400.0]).len(), 9);
    let want = [2376.0, 2400.0, 2424.0].map(|x| [-2424.0, -2400.0, -2376.0].map(|y| [x, y]));
    assert_eq!(field.positions(), want.as_flattened());
}

#[test]
fn a_two_by_one_grid_leapfrogs() {
    let mut field = Field::new([2, 1], [24.0, 10.0]);
    assert_eq!(field.positions(), [[-12.0, 0.0], [12.0, 0.0]]);
    field.go([13.5, 0.0]);
    assert_eq!(field.positions(), [[12.0, 0.0], [36.0, 0.0]]);
    field.go([13.5, 6.5]);
    assert_eq!(field.positions(), [[12.0, 10.0], [36.0, 10.0]]);
}

#[test]
fn a_paused_grid_waits_and_then_catches_up() {
    let mut field = Field::new([3, 3], [24.0; 2]);
    field.rig.world.get::<&mut Grid>(field.grid).unwrap().paused = true;
    assert_eq!(field.go([500.0, 0.0]), []);
    field.rig.world.get::<&mut Grid>(field.grid).unwrap().paused = false;
    assert_eq!(field.go([500.0, 0.0]).len(), 9);
}

#[test]
fn a_grid_can_follow_a_camera_and_shows_in_the_overlay() {
    let mut field = Field::new([3, 3], [24.0; 2]);
    field.rig.world.insert_one(field.grid, Target(field.rig.camera)).unwrap();
    field.go([24.0, 0.0]);
    assert_eq!(field.go([24.0, 0.0]).len(), 3);
    let mut shapes = Vec::new();
    debug_shapes::<Transform>(&field.rig.world, &field.rig.stage, field.rig.camera, &mut shapes);
    assert_eq!(shapes.iter().filter(|shape| shape.kind == DebugKind::GridCell).count(), 9);
    assert_eq!(
        rect_of(shapes.iter().find(|shape| shape.kind == DebugKind::GridCell).unwrap()),
        Rect::new([-12.0, -36.0], [12.0, -12.0])
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_cells_always_form_one_block_around_the_target(
        size in prop_oneof![Just([5, 4]), [1..7u16, 1..7u16]],
        targets in prop::collection::vec([-200.0..200.0f64, -200.0..200.0f64], 8),
    ) {
        let mut field = Field::new(size, [24.0, 10.0]);
        for target in targets {
            field.go(target);
            let positions = field.positions();
            let (first, last) = (positions[0], positions[positions.len() - 1]);
            let column = |x: u16| (0..size[1]).map(move |y| [first[0] + f64::from(x) * 24.0, first[1] + f64::from(y) * 10.0]);
            prop_assert_eq!(&positions, &(0..size[0]).flat_map(column).collect::<Vec<_>>());
            prop_assert!(Rect::centered(target, [26.0, 12.0]).contains(Rect::new(first, last).center()));
        }
    }
}
