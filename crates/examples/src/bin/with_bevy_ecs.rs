//! A bevy_ecs game, with y up, that uses follow, bounds, parallax, drift and wrapping with no hecs world.
//!
//! `cargo run -p multiplane-examples --bin with_bevy_ecs` prints where things are after ten seconds.

use bevy_ecs::prelude::*;
use multiplane_core::{
    Behaviors, Bounds, Camera, CameraRig, CameraZone, Drift, DriftState, Follow, Grid, Layer, LayerId, Stage, WorldWrap,
};

const DT: f64 = 1.0 / 60.0;

#[derive(Resource)]
struct Scrolling(Stage);

#[derive(Component)]
struct Position([f64; 2]);

#[derive(Component)]
struct Hero;

#[derive(Component)]
struct MainCamera {
    camera: Camera,
    behaviors: Behaviors,
}

#[derive(Component)]
struct Tree {
    drift: Drift,
    state: DriftState,
    offset: [f64; 2],
}

#[derive(Resource)]
struct Ground(Grid);

#[derive(Component)]
struct Cell([i64; 2]);

fn run(mut hero: Single<&mut Position, With<Hero>>, stage: Res<Scrolling>) {
    hero.0 = stage.0.wrap.wrap([hero.0[0] + 400.0 * DT, hero.0[1]]);
}

fn move_camera(mut main: Single<&mut MainCamera>, hero: Single<&Position, With<Hero>>, mut stage: ResMut<Scrolling>) {
    let MainCamera { camera, behaviors } = &mut **main;
    stage.0.advance(DT);
    CameraRig::new(camera).with(behaviors).step(Some(hero.0), &stage.0, DT);
}

fn drift_trees(mut trees: Query<(&Position, &mut Tree)>, main: Single<&MainCamera>, stage: Res<Scrolling>) {
    let layer = stage.0.view(&main.camera).layer(&stage.0.layers[LayerId::ACTOR]);
    for (home, mut tree) in &mut trees {
        let Tree { drift, state, offset } = &mut *tree;
        *offset = state.step(drift, home.0, &layer, DT);
    }
}

fn recycle(
    mut cells: Query<(&mut Cell, &mut Position)>,
    mut ground: ResMut<Ground>,
    main: Single<&MainCamera>,
    stage: Res<Scrolling>,
) {
    if ground.0.recenter(stage.0.view(&main.camera).unwrapped_center()) {
        for (mut cell, mut position) in &mut cells {
            cell.0 = ground.0.recycled(cell.0);
            position.0 = ground.0.cell_center(cell.0);
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut world, mut stage, grid) = (World::new(), Stage::new([800, 600]), Grid::new([3, 1], [1000.0, 600.0]));
    stage.y_up = true;
    stage.wrap = WorldWrap::new([3000.0, 0.0]);
    let hills = stage.layers.add(Layer::new("hills").with_parallax([0.5, 1.0]).with_repeat([700.0, 0.0]))?;
    world.spawn((Hero, Position([0.0, 20.0])));
    let mut behaviors = Behaviors::default();
    behaviors.follow = Some(Follow::eased(std::f64::consts::LN_2 / 2.5));
    behaviors.bounds = Some(Bounds::new([f64::NEG_INFINITY, 0.0], [f64::INFINITY; 2]));
    let camera = world.spawn(MainCamera { camera: Camera::default(), behaviors }).id();
    let drift = Drift::new([80.0, 0.0], CameraZone::Fixed([400.0, 0.0]));
    let tree =
        world.spawn((Position([740.0, 0.0]), Tree { drift, state: DriftState::default(), offset: [0.0; 2] })).id();
    world.spawn_batch(grid.cells().map(|cell| (Cell(cell), Position(grid.cell_center(cell)))).collect::<Vec<_>>());
    world.insert_resource(Ground(grid));
    world.insert_resource(Scrolling(stage));

    let mut schedule = Schedule::default();
    schedule.add_systems((run, move_camera, drift_trees, recycle).chain());
    (0..600).for_each(|_| schedule.run(&mut world));

    let mut cells: Vec<f64> =
        world.query_filtered::<&Position, With<Cell>>().iter(&world).map(|cell| cell.0[0]).collect();
    cells.sort_by(f64::total_cmp);
    let stage = &world.resource::<Scrolling>().0;
    let view = stage.view(&world.get::<MainCamera>(camera).ok_or("no camera")?.camera);
    println!("camera {:.1?}", view.center());
    println!("hills scrolled by {:.1}", view.layer(&stage.layers[hills]).visible().center()[0]);
    println!("tree drifted by {:.1}", world.get::<Tree>(tree).ok_or("no tree")?.offset[0]);
    println!("ground at {cells:?}");
    Ok(())
}
