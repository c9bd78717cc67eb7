//! Leaving out what is clear or hidden changes no picture, and saves most of the pixels.

use multiplane_core::{frame::Batch, hecs::World, *};
use multiplane_raster::conformance;

use crate::{Draw, Test};

pub const TESTS: &[(&str, Test)] = crate::support::named![
    random_scenery_looks_as_it_does_with_everything_drawn,
    flattened_scenery_looks_as_it_does_with_everything_drawn,
    scenery_that_loses_its_opacity_hides_nothing_any_more,
    merged_draws_look_as_the_sprites_do_one_at_a_time,
];

const SIZE: [u32; 2] = [400, 300];

struct Random(u64);

impl Random {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        low + (high - low) * (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.between(0.0, count.into()) < 1.0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(0.0, choices.len() as f64) as usize]
    }
}

/// A ridge with a hard edge, a single texel of hole in its ground, and a single texel of star in its sky.
fn ridge(stage: &mut Stage, [width, height]: [u32; 2], random: &mut Random) -> Image {
    let (level, phase) = (random.between(0.1, 0.6), random.between(0.0, 6.0));
    let hue = random.between(0.0, 255.0) as u8;
    let mut spot = |from: f64, to: f64| {
        [random.between(0.0, width.into()) as u32, (random.between(from, to) * f64::from(height)) as u32]
    };
    let odd_ones = [spot(0.0, 0.1), spot(0.7, 1.0)];
    let texel = |x: u32, y: u32| {
        let is_ground = f64::from(y) / f64::from(height) > level + 0.1 * (f64::from(x) / 40.0 + phase).sin();
        [hue, (x / 2) as u8, (y / 2) as u8, if is_ground != odd_ones.contains(&[x, y]) { 255 } else { 0 }]
    };
    let texels: Vec<u8> = (0..width * height).flat_map(|at| texel(at % width, at / width)).collect();
    stage.textures.add([width, height], &texels).unwrap()
}

/// Ground of opaque tiles, with a few gaps and a few translucent tiles.
fn ground(stage: &mut Stage, layer: LayerId, random: &mut Random) -> TileMap {
    let texels: Vec<u8> =
        (0..512u32).flat_map(|at| [at as u8, 90, 30, if at % 32 == 20 { 100 } else { 255 }]).collect();
    let sheet = stage.textures.add([32, 16], &texels).unwrap();
    let mut map = TileMap::new(TileLayout::orthogonal([16.0; 2])).with_layer(layer);
    let tiles: Vec<u32> = sheet.cells([2, 1]).map(|cell| map.add_tile(Tile::new(cell))).collect();
    for y in random.between(-20.0, 2.0) as i32..40 {
        let row = (0..100).map(|_| if random.one_in(60) { random.pick(&[0, tiles[1]]) } else { tiles[0] });
        map.set_row([-50, y], &Vec::from_iter(row));
    }
    map
}

/// With `is_simple`, there is nothing that `flatten` leaves out, and no art is shrunk as far as a mipmap.
fn random_frame(seed: u64, is_simple: bool) -> Frame {
    let random = &mut Random(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let (mut world, mut stage) = (World::new(), Stage::new(SIZE));
    stage.textures = Textures::with_page_size(random.pick(&[256, 1024]));
    stage.background = Color::rgb(255, 0, 255);
    stage.filter = random.pick(&[Filter::Linear, Filter::Sharp, Filter::Nearest][..if is_simple { 1 } else { 3 }]);
    for depth in [8.0, 4.0, 2.0, 1.0, 0.8] {
        let layer = Layer::new(depth.to_string()).with_depth(depth);
        if random.one_in(4) {
            let layer = stage.layers.add(layer).unwrap();
            world.spawn((Transform::default(), ground(&mut stage, layer, random)));
            continue;
        }
        let layer = stage.layers.add(layer.with_repeat([500.0, 0.0])).unwrap();
        let size = random.pick(&[[60, 48], [250, 200], [500, 400], [900, 700]][..if is_simple { 3 } else { 4 }]);
        let mut image = ridge(&mut stage, size, random);
        if random.one_in(4) {
            image = image.region([7, 3], [size[0] - 20, size[1] - 9]).unwrap();
        }
        let mut sprite = Sprite::new(image).with_size([500.0, 400.0]).with_layer(layer);
        sprite.flip = [random.one_in(3), random.one_in(8)];
        sprite.color.a = if random.one_in(8) { 254 } else { 255 };
        sprite.blend =
            if random.one_in(6) { random.pick(&[Blend::Add, Blend::Multiply, Blend::Screen]) } else { Blend::Normal };
        let rotation = if random.one_in(6) { random.between(-1.0, 1.0) } else { 0.0 };
        world.spawn((Transform::default().with_rotation(rotation), sprite));
        for _ in 0..12 {
            let side = if random.one_in(12) { 150.0 } else { 45.0 };
            let at = Transform::at([random.between(-250.0, 250.0), random.between(-100.0, 200.0)]);
            world.spawn((at, Sprite::solid(Color::rgb(0, 200, (depth * 30.0) as u8), [side; 2]).with_layer(layer)));
        }
    }
    let mut camera = Camera::at([random.between(-900.0, 900.0), random.between(-30.0, 60.0)]);
    camera.zoom = random.between(if is_simple { 0.7 } else { 0.35 }, 2.0);
    camera.rotation = if random.one_in(3) { random.between(-3.0, 3.0) } else { 0.0 };
    if !is_simple {
        camera.lens.fog = random.one_in(3).then(|| Fog::new(Color::WHITE, 0.1));
        camera.lens.focus = random.one_in(3).then(|| Focus::new(random.pick(&[1.0, 4.0]), random.between(0.5, 9.0)));
    }
    if !is_simple && random.one_in(2) {
        let floor = Floor::new(random.between(-150.0, 300.0), [random.between(0.0, 1.0), random.between(1.5, 9.0)]);
        let water = Water::new(random.pick(&[0.0, 0.6])).with_ripple(random.between(0.0, 9.0));
        world.spawn((floor.with_color(Color::rgba(30, 90, 160, random.pick(&[255, 255, 130]))).with_water(water),));
        world.spawn((Weather::leaves(),));
    }
    if random.one_in(4) {
        camera = camera.with_viewport(Rect::new([0.07, 0.11], [0.93, 1.0]));
    }
    world.spawn((camera,));
    let mut frame = extracted(&mut world, &mut stage);
    if !is_simple && random.one_in(8) {
        frame.views[0].effects.blur = 3.0;
    }
    frame
}

fn extracted(world: &mut World, stage: &mut Stage) -> Frame {
    let mut frame = Frame::default();
    update::<Transform>(world, stage, 0.0);
    extract::<Transform>(world, stage, &mut frame);
    frame
}

/// A draw with a material is never taken for clear or opaque, and a material that the frame lacks changes no pixel.
fn with_everything_drawn(frame: &Frame) -> Frame {
    let mut frame = frame.clone();
    frame.draws.iter_mut().for_each(|draw| draw.material = MaterialId(1));
    frame
}

/// The frame with each quad that `flatten` gives as a pass of its own.
fn flattened(frame: &Frame) -> Frame {
    let mut flat = frame.clone();
    flat.passes.clear();
    flat.draws.clear();
    flat.batches = vec![Batch::Transient(frame.flatten().map(|flat| flat.quad).collect())];
    for (index, quad) in frame.flatten().enumerate() {
        let (mut pass, mut draw) = (quad.pass.clone(), quad.draw.clone());
        pass.draws = index..index + 1;
        (draw.batch, draw.quads) = (0, index as u32..index as u32 + 1);
        (draw.offset, draw.fine_offset) = ([0.0; 2], [0.0; 2]);
        flat.passes.push(pass);
        flat.draws.push(draw);
    }
    flat.views[0].passes = 0..flat.passes.len();
    with_everything_drawn(&flat)
}

fn random_scenery_looks_as_it_does_with_everything_drawn(draw: Draw<'_>) {
    let (mut culled, mut whole) = (0.0, 0.0);
    let seeds = std::env::var("MULTIPLANE_SEEDS").map_or(48, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let frame = random_frame(seed, false);
        let everything = with_everything_drawn(&frame);
        let (got, want) = (draw(&frame).bytes, draw(&everything).bytes);
        let wrong = got.iter().zip(&want).position(|(got, want)| got != want);
        assert_eq!(wrong.map(|at| (at / 4 % 400, at / 1600, got[at], want[at])), None, "seed {seed}");
        culled += frame.overdraw();
        whole += everything.overdraw();
    }
    assert!(culled < 0.7 * whole, "{culled} screens of {whole}");
}

fn flattened_scenery_looks_as_it_does_with_everything_drawn(draw: Draw<'_>) {
    let (mut culled, mut whole) = (0.0, 0.0);
    for seed in 100..124 {
        let frame = random_frame(seed, true);
        let (flat, everything) = (flattened(&frame), with_everything_drawn(&frame));
        // Rounding can move a few pixels along the edges of turned quads.
        match conformance::compare(&everything, &draw(&flat).bytes) {
            Ok(()) | Err(conformance::Mismatch::Pixels { count: ..=8, .. }) => {}
            Err(mismatch) => panic!("seed {seed}: {mismatch}"),
        }
        culled += flat.overdraw();
        whole += everything.overdraw();
    }
    assert!(culled < 0.8 * whole, "{culled} screens of {whole}");
}

fn scenery_that_loses_its_opacity_hides_nothing_any_more(draw: Draw<'_>) {
    for (side, is_tile) in [(16, true), (16, false), (100, true), (100, false)] {
        let (mut world, mut stage) = (World::new(), Stage::new(SIZE));
        let filled = |color: [u8; 4]| color.repeat((side * side) as usize);
        let image = stage.textures.add([side; 2], &filled([0, 0, 255, 255])).unwrap();
        world.spawn((Camera::default(),));
        world.spawn((Transform::default(), Sprite::solid(Color::rgb(255, 0, 0), [999.0; 2]).with_layer(LayerId::MAP)));
        if is_tile {
            let mut map = TileMap::new(TileLayout::orthogonal([side.into(); 2])).with_layer(LayerId::ACTOR);
            let tile = map.add_tile(Tile::new(image));
            (-20..20).for_each(|y| map.set_row([-20, y], &[tile; 40]));
            world.spawn((Transform::default(), map));
        } else {
            world.spawn((Transform::default(), Sprite::new(image).with_size([999.0; 2])));
        }
        let frame = extracted(&mut world, &mut stage);
        draw(&frame).expect([99, 99], [0, 0, 255, 255]);
        assert!(frame.overdraw() < 1.05, "{} screens", frame.overdraw());

        stage.textures.update(image, &filled([0, 0, 255, 51])).unwrap();
        draw(&extracted(&mut world, &mut stage)).expect([99, 99], [204, 0, 51, 255]);
    }
}

fn merged_draws_look_as_the_sprites_do_one_at_a_time(draw: Draw<'_>) {
    let random = &mut Random(5);
    let (mut world, mut stage) = (World::new(), Stage::new(SIZE));
    stage.background = Color::rgb(90, 120, 60);
    world.spawn((Camera::default(),));
    let mut one_layer_each = (World::new(), stage.clone());
    one_layer_each.0.spawn((Camera::default(),));
    for index in 0..900 {
        let at = Transform::at([random.between(-220.0, 220.0), random.between(-170.0, 170.0)]);
        let at = at.with_rotation(if random.one_in(3) { random.between(0.0, 3.0) } else { 0.0 });
        let color = Color::rgba(index as u8, (index * 7) as u8, (index * 13) as u8, 200);
        let size = [random.between(2.0, 20.0), if random.one_in(100) { 300.0 } else { random.between(2.0, 20.0) }];
        let sprite = Sprite::solid(color, size).with_blend([Blend::Normal, Blend::Multiply, Blend::Add][index % 3]);
        world.spawn((at, sprite));
        let layer = one_layer_each.1.layers.add(Layer::new(index.to_string())).unwrap();
        one_layer_each.0.spawn((at, sprite.with_layer(layer)));
    }
    let merged = extracted(&mut world, &mut stage);
    assert!(merged.draws.len() < 150, "{} draws", merged.draws.len());
    assert!(draw(&merged).bytes == draw(&extracted(&mut one_layer_each.0, &mut one_layer_each.1)).bytes);
}
