//! Weather, floors and water, against the projection's formulas.

use multiplane_core::{hecs::World, *};

use crate::{Draw, Picture, Test};

pub const TESTS: &[(&str, Test)] = crate::support::named![
    a_floor_shows_the_texel_that_the_projection_gives_under_any_camera,
    a_far_floor_fades_to_its_mean,
    a_layer_stands_in_a_floor_and_fog_lies_on_the_floor,
    a_floor_mirrors_each_plane_at_its_own_shore_and_nothing_that_is_under_water,
    a_tile_map_mirrors_sprites_about_their_feet_only_on_its_own_tiles,
    weather_out_of_focus_spreads_and_keeps_its_light,
    the_edges_of_a_floor_blur_with_the_focus,
];

const RED: [u8; 4] = [255, 0, 0, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

fn picture(draw: Draw<'_>, world: &mut World, stage: &mut Stage) -> Picture {
    let mut frame = Frame::default();
    update::<Transform>(world, stage, 0.0);
    extract::<Transform>(world, stage, &mut frame);
    draw(&frame)
}

fn a_floor_shows_the_texel_that_the_projection_gives_under_any_camera(draw: Draw<'_>) {
    let colors = [[RED, [0, 255, 0, 255]], [[0, 0, 255, 255], [255; 4]]];
    // The camera's x, its zoom, its rotation, the floor's height below it, and whether y points up.
    for (x, zoom, rotation, height, y_up) in
        [(37.0, 1.0, 0.0, 100.0, false), (1e8 + 37.0, 1.6, 0.5, 90.0, false), (-5e7, 0.7, 0.0, -130.0, true)]
    {
        let (mut world, mut stage) = (World::new(), Stage::new([400, 400]));
        (stage.filter, stage.y_up, stage.time) = (Filter::Nearest, y_up, 2.0);
        let image = stage.textures.add([2, 2], colors.as_flattened().as_flattened()).unwrap();
        let y = 20.0 + if y_up { -height } else { height };
        world.spawn((Floor::new(y, [0.8, 4.0]).with_image(image).with_tile([200.0, 1.0]).with_flow([15.0, -0.1]),));
        let camera = Camera::at([x, 20.0]).with_zoom(zoom).with_rotation(rotation);
        world.spawn((camera.with_lens(Lens::default().with_dolly(true)),));
        let got = picture(draw, &mut world, &mut stage);

        let (mut on_floor, mut wrong) = (0, 0);
        for pixel in (0..160_000).map(|index| [index % 400, index / 400]) {
            let [across, down] = pixel.map(|at| at as f64 - 199.5);
            let (sin, cos) = f64::sin_cos(rotation);
            let distance = height / (across * sin + down * cos);
            let depth = distance + 1.0 - 1.0 / zoom;
            let is_on_floor = distance > 0.0 && (0.8..4.0).contains(&depth);
            let column = ((x + (across * cos - down * sin) * distance - 30.0) / 200.0).rem_euclid(1.0) >= 0.5;
            let row = (depth + 0.2).rem_euclid(1.0) < 0.5;
            on_floor += u32::from(is_on_floor);
            wrong += u32::from(
                got.at(pixel) != if is_on_floor { colors[usize::from(row)][usize::from(column)] } else { BLACK },
            );
        }
        assert!(on_floor > 20_000 && wrong < on_floor / 100, "{wrong} of {on_floor} pixels at x = {x}");
    }
}

fn a_far_floor_fades_to_its_mean(draw: Draw<'_>) {
    for filter in [Filter::Nearest, Filter::Linear, Filter::Sharp] {
        let (mut world, mut stage) = (World::new(), Stage::new([200, 200]));
        let checks: Vec<u8> = (0..50 * 50).flat_map(|at| [[0, 0, 0, 255], [255; 4]][(at + at / 50) % 2]).collect();
        let image = stage.textures.add([50, 50], &checks).unwrap();
        world.spawn((Floor::new(100.0, [0.5, f64::INFINITY])
            .with_image(image)
            .with_tile([50.0, 0.1])
            .with_filter(filter),));
        world.spawn((Camera::at([0.7, 0.0]),));
        let got = picture(draw, &mut world, &mut stage);
        let mut far = (100..130).flat_map(|y| (0..200).map(move |x| [x, y]));
        assert!(far.all(|pixel| got.at(pixel)[0].abs_diff(128) < 6), "{filter:?}");
    }
}

fn a_layer_stands_in_a_floor_and_fog_lies_on_the_floor(draw: Draw<'_>) {
    let (mut world, mut stage) = (World::new(), Stage::new([100, 300]));
    let layer = stage.layers.add(Layer::new("").with_depth(2.0).with_fog(false)).unwrap();
    world.spawn((Transform::at([0.0, 50.0]), Sprite::solid(Color::WHITE, [20.0, 60.0]).with_layer(layer)));
    world.spawn((Floor::new(100.0, [0.5, 10.0]).with_color(RED.into()),));
    world.spawn((Camera::default().with_lens(Lens::default().with_fog(Fog::new(Color::rgb(0, 0, 255), 0.4))),));
    let got = picture(draw, &mut world, &mut stage);
    got.expect([50, 199], [255; 4]);
    got.expect([5, 159], BLACK);
    for (x, y) in [(50, 200), (50, 225), (5, 160), (5, 180), (5, 299)] {
        let clear = (-0.4 * (100.0 / (y as f64 - 149.5) - 1.0)).exp().min(1.0) * 255.0;
        got.expect([x, y], [clear.round() as u8, 0, 255 - clear.round() as u8, 255]);
    }
}

fn a_floor_mirrors_each_plane_at_its_own_shore_and_nothing_that_is_under_water(draw: Draw<'_>) {
    let (mut world, mut stage) = (World::new(), Stage::new([400, 400]));
    let square = Sprite::solid(Color::WHITE, [20.0; 2]);
    let far = stage.layers.add(Layer::new("far").with_depth(2.0)).unwrap();
    let hud = stage.layers.add_in_front_of(LayerId::TIP, Layer::new("hud").with_screen_anchor([0.5; 2])).unwrap();
    // The shores are 50 below the middle at depth 2, 100 at depth 1, and 25 at depth 4.
    world.spawn((Transform::at([-100.0, 25.0]), square.with_layer(far)));
    world.spawn((Transform::at([100.0, 75.0]), square));
    world.spawn((Transform::at([0.0, -60.0]), square.with_size([80.0; 2]), Depth(4.0)));
    world.spawn((Transform::at([-150.0, 80.0]), square.with_layer(far)));
    world.spawn((Transform::at([150.0, -60.0]), square.with_layer(hud)));
    world.spawn((Floor::new(100.0, [0.3, 10.0]).with_color(Color::BLACK).with_water(Water::new(0.5)),));
    world.spawn((Camera::default(),));
    let got = picture(draw, &mut world, &mut stage);
    let halves =
        (0..160_000).map(|index| [index % 400, index / 400]).filter(|&pixel| got.at(pixel)[0].abs_diff(128) < 2);
    let centers = [[100, 275], [300, 325], [200, 265]];
    let is_near = |pixel: [usize; 2], center: [usize; 2]| {
        (0..2).all(|at| (center[at] - 10..center[at] + 10).contains(&pixel[at]))
    };
    assert!(halves.clone().all(|pixel| centers.iter().any(|&center| is_near(pixel, center))));
    assert_eq!(halves.count(), 3 * 400);
}

fn a_tile_map_mirrors_sprites_about_their_feet_only_on_its_own_tiles(draw: Draw<'_>) {
    for (y_sort, is_still) in [(false, false), (false, true), (true, false)] {
        let (mut world, mut stage) = (World::new(), Stage::new([200, 200]));
        stage.layers[LayerId::MAP].y_sort = y_sort;
        let map_of = |color: Color, z: f32, cells: &[[i32; 2]]| {
            let mut map = TileMap::new(TileLayout::orthogonal([20.0; 2])).with_z(z);
            let tile = map.add_tile(Tile::solid(color, [20.0; 2]));
            cells.iter().for_each(|&cell| map.set(cell, tile));
            map
        };
        // From the middle, the water covers 0..20 across and 0..60 down. A bridge covers 20..40 of that.
        world.spawn((Transform::default(), map_of(Color::rgb(0, 100, 0), 0.0, &[[-1, 0], [0, 0]])));
        let water = map_of(Color::rgb(0, 0, 200), 1.0, &[[0, 0], [0, 1], [0, 2]]).with_water(Water::new(0.5));
        world.spawn((Transform::default(), water));
        world.spawn((Transform::default(), map_of(Color::rgb(90, 90, 0), 2.0, &[[0, 1]])));
        let hero = world.spawn((Transform::at([0.0, -15.0]), Sprite::solid(RED.into(), [30.0, 30.0])));
        world.spawn((Transform::at([0.0, -30.0]), Sprite::solid(Color::WHITE, [30.0, 10.0]), Parent::new(hero)));
        if is_still {
            world.insert_one(hero, Still).unwrap();
        }
        world.spawn((Camera::default(),));
        let got = picture(draw, &mut world, &mut stage);
        got.expect([105, 110], [128, 0, 100, 255]);
        got.expect([95, 110], [0, 100, 0, 255]);
        got.expect([118, 110], [0, 0, 200, 255]);
        got.expect([105, 125], [90, 90, 0, 255]);
        got.expect([105, 145], [128, 128, 228, 255]);
        got.expect([105, 155], [0, 0, 200, 255]);
    }
}

fn weather_out_of_focus_spreads_and_keeps_its_light(draw: Draw<'_>) {
    let seen_with = |blur: f64| {
        let (mut world, mut stage) = (World::new(), Stage::new([600, 600]));
        world.spawn((Weather::default().with_depth([2.0; 2]).with_size(12.0).with_count(60.0),));
        world.spawn((Camera::default().with_lens(Lens::default().with_focus(Focus::new(1.0, blur))),));
        let got = picture(draw, &mut world, &mut stage);
        let levels = || got.bytes.iter().step_by(4).map(|&level| f64::from(level) / 255.0);
        (levels().sum::<f64>(), levels().fold(0.0, f64::max))
    };
    let ((sharp, _), (soft, peak)) = (seen_with(0.0), seen_with(6.0));
    assert!(sharp > 500.0 && (soft / sharp - 1.0).abs() < 0.05, "{soft} of {sharp}");
    // A square that is two sigmas wide keeps erf(1 / sqrt(2))² = 0.466 at its middle.
    assert!((peak - 0.466).abs() < 0.04, "{peak}");
}

fn the_edges_of_a_floor_blur_with_the_focus(draw: Draw<'_>) {
    let (mut world, mut stage) = (World::new(), Stage::new([16, 200]));
    world.spawn((Floor::new(100.0, [0.5, 4.0]),));
    world.spawn((Camera::default().with_lens(Lens::default().with_focus(Focus::new(1.0, 8.0))),));
    let got = picture(draw, &mut world, &mut stage);
    // The far edge is at row 125, with a sigma of 6. A Gaussian edge has 18%, 53% and 86% at these rows.
    for (y, want) in [(100, 0), (119, 46), (125, 136), (131, 219), (160, 255)] {
        assert!(got.at([8, y])[0].abs_diff(want) < 10, "row {y} is {:?}", got.at([8, y]));
    }
}
