//! Retained batches show what transient quads would, and they last.

use std::collections::BTreeSet;

use multiplane_core::{
    frame::{Batch, FlatQuad},
    hecs::Entity,
    math::Matrix,
    scene::ImageSwap,
    *,
};
use proptest::prelude::*;

use crate::rig::*;

/// A copy of the world in which nothing can be retained: no sprite is still, and each map has an unused slot among its tiles.
fn unretained(rig: &Rig) -> Frame {
    fn copy<T: hecs::Component + Clone>(from: hecs::EntityRef, to: &mut hecs::EntityBuilder) {
        if let Some(component) = from.get::<&T>() {
            to.add(T::clone(&component));
        }
    }
    let mut world = hecs::World::new();
    for entity in rig.world.iter() {
        let mut builder = hecs::EntityBuilder::new();
        for copy in [copy::<Transform>, copy::<Sprite>, copy::<TileMap>, copy::<Parent>, copy::<Flash>, copy::<Camera>]
        {
            copy(entity, &mut builder);
        }
        world.spawn_at(entity.entity(), builder.build());
    }
    let mut slot = Tile::solid(Color::WHITE, [1.0; 2]);
    slot.appearance = Appearance::Slot;
    world.query_mut::<&mut TileMap>().into_iter().for_each(|map| _ = map.add_tile(slot.clone()));
    let mut frame = Frame::default();
    extract::<Transform>(&world, &rig.stage.clone(), &mut frame);
    frame
}

fn transient_quads(frame: &Frame) -> usize {
    frame.batches.iter().filter(|batch| batch.revision().is_none()).map(|batch| batch.quads().len()).sum()
}

fn revisions(frame: &Frame) -> BTreeSet<u64> {
    frame.batches.iter().filter_map(Batch::revision).collect()
}

/// For each of some pixels, what is drawn there from back to front. `None` where an edge is too near to tell.
fn stacks(frame: &Frame) -> Vec<Option<Vec<String>>> {
    const STEP: [f64; 2] = [7.13, 6.71];
    let mut stacks = vec![Some(Vec::new()); 56 * 44];
    for FlatQuad { quad, pass, draw, .. } in frame.flatten_all() {
        let [x_axis, y_axis, translation] = pass.transform.map(|column| column.map(f64::from));
        let corners = quad.corners().map(|at| Matrix { x_axis, y_axis, translation }.apply(at.map(f64::from)));
        let along = |axis: usize, count: usize| {
            let [low, high] = [f64::min, f64::max].map(|pick| corners.iter().map(|at| at[axis]).reduce(pick).unwrap());
            ((low / STEP[axis] - 1.0) as usize)..((high / STEP[axis] + 1.0) as usize).min(count)
        };
        for (column, row) in along(1, 44).flat_map(|row| along(0, 56).map(move |column| (column, row))) {
            let pixel = [(column as f64 + 0.5) * STEP[0], (row as f64 + 0.5) * STEP[1]];
            let inside = |side: usize| {
                let (a, b) = (corners[side], corners[(side + 1) % 4]);
                ((b[0] - a[0]) * (pixel[1] - a[1]) - (b[1] - a[1]) * (pixel[0] - a[0]))
                    / (b[0] - a[0]).hypot(b[1] - a[1])
            };
            let (depth, stack) = ((0..4).map(inside).fold(f64::INFINITY, f64::min), &mut stacks[row * 56 + column]);
            stack.take_if(|_| depth.abs() < 0.01);
            if let (true, Some(stack)) = (depth > 0.0, stack) {
                stack.push(format!(
                    "{:?}",
                    (quad.color, quad.source, quad.angle, quad.flags, draw.blend, draw.material)
                ));
            }
        }
    }
    stacks
}

/// Returns the frame that may have retained batches.
#[track_caller]
fn both_agree(rig: &Rig) -> Frame {
    let (plain, frame) = (unretained(rig), rig.frame());
    assert!(revisions(&plain).is_empty());
    let pairs: Vec<_> = stacks(&plain).into_iter().zip(stacks(&frame)).filter_map(|(a, b)| a.zip(b)).collect();
    assert!(pairs.len() > 1500);
    pairs.iter().for_each(|(plain, batched)| assert_eq!(batched, plain));
    frame
}

/// It covers the cells from -70 to 70 with tiles of this size, in six colours, with some gaps.
fn tile_map(rig: &mut Rig, layout: TileLayout, size: [f64; 2], position: [f64; 2]) -> Entity {
    let (mut map, image) = (TileMap::new(layout), rig.image([4, 4]));
    for tag in 0..6 {
        let mut tile = Tile::solid(Color::rgb(tag, 0, 0), size).with_flip([tag == 2, false]);
        tile.appearance = if tag == 0 { Appearance::Solid } else { Appearance::Image(image) };
        map.add_tile(tile);
    }
    for y in -70..70i32 {
        map.set_row([-70, y], &Vec::from_iter((0..140).map(|x| (x * x + y * 3).rem_euclid(7) as u32)));
    }
    rig.world.spawn((Transform::at(position), map))
}

fn ground() -> (Rig, Entity) {
    let mut rig = Rig::new([400, 300]);
    let map = tile_map(&mut rig, TileLayout::orthogonal([8.0; 2]), [8.0; 2], [0.0; 2]);
    (rig, map)
}

fn scatter(rig: &mut Rig, count: u32, side: f64, middle: [f64; 2]) -> Vec<Entity> {
    let (mut random, image) = (oorandom::Rand32::new(count.into()), rig.image([4, 4]));
    let spawn = |n: u32| {
        let at = [0, 1].map(|axis| middle[axis] + f64::from(random.rand_float() - 0.5) * [1600.0, 500.0][axis]);
        let sprite = Sprite::new(image).with_size([side; 2]).with_color(Color::rgb(n as u8, (n >> 8) as u8, 0));
        rig.world.spawn((Transform::at(at).with_rotation(f64::from(n % 3)), sprite.with_z((n % 5 / 4) as f32), Still))
    };
    (0..count).map(spawn).collect()
}

#[test]
fn panning_over_tiles_makes_only_the_blocks_that_arrive() {
    let (mut rig, _) = ground();
    let first = both_agree(&rig);
    assert!(transient_quads(&first) == 0);
    // Blocks are 256 square, and the view is 400 x 300.
    for (x, arrivals) in [(30.0, 0), (100.0, 2), (0.0, 0)] {
        rig.look_at([x, 0.0]);
        assert_eq!(revisions(&both_agree(&rig)).difference(&revisions(&first)).count(), arrivals);
    }
}

#[test]
fn each_change_to_a_map_shows_at_once_and_remakes_only_what_it_touches() {
    let (mut rig, entity) = ground();
    let [image, other] = [[2, 2], [3, 3]].map(|size| rig.image(size));
    let mut last = revisions(&both_agree(&rig));
    let mut remade = |rig: &mut Rig, change: &dyn Fn(&mut TileMap, &mut Stage)| {
        change(&mut rig.world.get::<&mut TileMap>(entity).unwrap(), &mut rig.stage);
        let before = std::mem::replace(&mut last, revisions(&both_agree(rig)));
        // A second frame makes it a change that has ended.
        assert_eq!(revisions(&rig.frame()), last);
        last.difference(&before).count()
    };
    let mut water = Tile::solid(Color::WHITE, [8.0; 2]);
    water.animation = Some(Animation::new([image, other], 1.0));
    assert_eq!(remade(&mut rig, &|map, _| map.set_row([2, 3], &[7; 9])), 1);
    assert_eq!(remade(&mut rig, &|map, _| _ = map.add_tile(water.clone())), 1);
    assert_eq!(remade(&mut rig, &|_, stage| stage.time = 0.5), 0);
    assert_eq!(remade(&mut rig, &|_, stage| stage.time = 1.5), 1);
    assert_eq!(remade(&mut rig, &|_, stage| stage.textures.remove(other)), 1);
    assert_eq!(remade(&mut rig, &|_, stage| stage.time = 0.0), 1);
    let larger = rig.image([5, 5]);
    assert_eq!(
        remade(&mut rig, &|map, _| ImageSwap::from_iter([(image, larger.region([0, 0], [2, 2]).unwrap())])
            .apply_to_tile_map(map)),
        1
    );
    assert_eq!(remade(&mut rig, &|map, _| map.color.g = 9), 4);
    assert_eq!(remade(&mut rig, &|map, _| map.blend = Blend::Add), 4);
    assert_eq!(remade(&mut rig, &|_, stage| stage.layers[LayerId::MAP].tint.a = 99), 4);
    rig.place(entity, [3.3, -1.7]);
    assert_eq!(remade(&mut rig, &|map, _| map.z = 2.0), 0);
}

#[test]
fn a_maps_children_are_in_front_of_it_or_behind_as_they_ask() {
    let (mut rig, map) = ground();
    rig.world.insert_one(map, tagged(40, 50.0).with_layer(LayerId::MAP)).unwrap();
    assert!(!revisions(&both_agree(&rig)).is_empty());
    for (tag, z) in [(50, 0.0), (60, -1.0)] {
        rig.world.spawn((Transform::default(), tagged(tag, 90.0).with_layer(LayerId::MAP).with_z(z), Parent::new(map)));
    }
    assert!(!revisions(&both_agree(&rig)).is_empty());
}

#[test]
fn a_map_that_fades_is_sent_as_plain_quads_until_it_rests() {
    let (mut rig, _) = ground();
    let is_retained = [255, 200, 150, 100, 100].map(|alpha| {
        rig.stage.layers[LayerId::MAP].tint.a = alpha;
        !revisions(&both_agree(&rig)).is_empty()
    });
    assert_eq!(is_retained, [true, true, false, false, true]);
}

#[test]
fn neighbouring_blocks_and_maps_share_their_edges_exactly() {
    for (cell, zoom, far) in [(8.0, 1.37, 1e8), (0.1, 61.0, 0.0), (7.3, 0.9, -4e5)] {
        let mut rig = Rig::new([400, 300]);
        let mut map = TileMap::new(TileLayout::orthogonal([cell; 2]));
        let wall = map.add_tile(Tile::solid(Color::WHITE, [cell; 2]));
        map.set_row([-64, 0], &[wall; 128]);
        rig.world.spawn((Transform::at([far, 0.0]), map.clone()));
        rig.world.spawn((Transform::at([far + 1024.0, 0.0]), map));
        *rig.camera() = Camera::at([far + if cell == 8.0 { 400.123 } else { 0.0123 }, 0.4]).with_zoom(zoom);
        let frame = rig.frame();
        assert!(frame.draws.len() > 1 && frame.draws.iter().all(|draw| draw.fine_offset == frame.draws[0].fine_offset));
        let quads = frame.draws.iter().flat_map(|draw| frame.quads_of(draw).iter().map(|quad| quad.moved(draw.offset)));
        assert!(quads.collect::<Vec<_>>().windows(2).all(|pair| pair[0].rect[2] == pair[1].rect[0]), "{cell}");
    }
}

#[test]
fn panning_over_still_sprites_makes_only_the_blocks_that_arrive() {
    let mut rig = Rig::new([400, 300]);
    let props = scatter(&mut rig, 9000, 6.0, [0.0; 2]);
    rig.look_at([0.0; 2]);
    let first = both_agree(&rig);
    assert!(transient_quads(&first) == 0 && revisions(&first).len() == 4);
    for (x, arrivals) in [(30.0, 0), (100.0, 2), (0.0, 0)] {
        rig.look_at([x, 0.0]);
        assert_eq!(revisions(&both_agree(&rig)).difference(&revisions(&first)).count(), arrivals);
    }
    let near = props.into_iter().find(|&prop| rig.position(prop).iter().all(|side| (20.0..99.0).contains(side)));
    rig.world.despawn(near.unwrap()).unwrap();
    assert_eq!(revisions(&both_agree(&rig)).difference(&revisions(&first)).count(), 1);
}

#[test]
fn a_large_crowd_is_not_copied_and_a_steady_frame_allocates_nothing() {
    let (mut rig, _) = ground();
    scatter(&mut rig, 9000, 6.0, [0.0; 2]);
    let sprite = Sprite::new(rig.image([4, 4])).with_layer(LayerId::EFFECT);
    rig.world.spawn_batch((0..3000).map(|n| (Transform::at([f64::from(n % 300 - 150), f64::from(n / 30)]), sprite)));
    rig.step(0.0);
    let mut frame = both_agree(&rig);
    assert!(
        transient_quads(&frame) == 3000
            && frame.batches.iter().any(|batch| batch.revision().is_none() && batch.quads().len() == 3000)
    );
    let mut frames = || (0..20).for_each(|_| extract::<Transform>(&rig.world, &rig.stage, &mut frame));
    frames();
    assert_eq!(allocation_counter::measure(frames).count_total, 0);
}

#[test]
fn blocks_that_have_left_the_view_are_freed() {
    let (mut rig, _) = ground();
    scatter(&mut rig, 9000, 6.0, [0.0; 2]);
    let mut frame = rig.frame();
    let mut stay_at = |x: f64| {
        rig.look_at([x, 0.0]);
        (0..20).for_each(|_| extract::<Transform>(&rig.world, &rig.stage, &mut frame));
    };
    [0.0, 9000.0].into_iter().for_each(&mut stay_at);
    let kept = allocation_counter::measure(|| stay_at(0.0)).bytes_current;
    assert!(kept > 100_000 && allocation_counter::measure(|| stay_at(9000.0)).bytes_current < 2000 - kept);
}

fn layouts() -> Vec<TileLayout> {
    let square = TileLayout::orthogonal([8.0, 6.0]);
    vec![
        square,
        square.with_backward([true, false]),
        square.with_backward([true, true]),
        TileLayout::isometric([8.0, 6.0]),
        TileLayout::staggered_rows([8.0, 6.0], 2.0, true),
        TileLayout::staggered_columns([8.0, 6.0], 2.0, false),
        TileLayout::staggered_columns([8.0, 6.0], 0.0, true),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    #[test]
    fn any_tile_map_looks_the_same(
        layout in prop::sample::select(layouts()),
        size in prop::sample::select(&[[8.0, 6.0], [19.0, 14.0]]),
        far in prop::sample::select(&[0.0, 1e8]),
        (camera, zoom, rotation) in ([-200.0..200.0, -100.0..100.0], 0.7..3.0, prop::sample::select(&[0.0, 0.4])),
        (y_up, repeats, scale) in (any::<bool>(), any::<bool>(), prop::sample::select(&[1.0, -1.3])),
    ) {
        let mut rig = Rig::new([400, 300]);
        rig.stage.y_up = y_up;
        rig.stage.layers[LayerId::MAP].repeat.period[0] = if repeats && far == 0.0 { 700.0 } else { 0.0 };
        let behind = rig.sprite([far; 2], tagged(50, 90.0).with_layer(LayerId::MAP));
        let map = tile_map(&mut rig, layout, size, [far; 2]);
        rig.world.get::<&mut Transform>(map).unwrap().scale[0] = scale;
        rig.world.spawn((Transform::at([40.0, 0.0]), tagged(51, 90.0).with_layer(LayerId::MAP), Parent::new(behind)));
        rig.sprite([far, far + 30.0], tagged(52, 90.0).with_layer(LayerId::MAP));
        *rig.camera() = Camera::at(camera.map(|side| far + side)).with_zoom(zoom).with_rotation(rotation);
        prop_assert!(!revisions(&both_agree(&rig)).is_empty());
    }

    #[test]
    fn any_still_sprites_look_the_same_with_moving_ones_among_them(
        (count, side) in prop::sample::select(&[(9000, 6.0), (12_000, 9.0), (3000, 40.0), (30, 150.0)]),
        movers in prop::sample::select(&[0, 1, 4, 300]),
        far in prop::sample::select(&[0.0, 1e8]),
        camera in [-300.0..300.0, -60.0..60.0],
        [y_up, y_sort, snaps, has_child] in any::<[bool; 4]>(),
    ) {
        let mut rig = Rig::new([400, 300]);
        (rig.stage.y_up, rig.stage.layers[LayerId::ACTOR].y_sort) = (y_up, y_sort);
        let (props, center) = (scatter(&mut rig, count, side, [far; 2]), camera.map(|side| far + side));
        for &prop in props.iter().skip(7).step_by(props.len() / movers.max(1) + 1).take(movers) {
            rig.world.insert(prop, (Transform::at(center), tagged(prop.id() as u8, 200.0))).unwrap();
            rig.world.remove_one::<Still>(prop).unwrap();
        }
        rig.world.insert(props[2], (Transform::at(center), Flash::new(Color::WHITE, 0.0, 9.0))).unwrap();
        if has_child {
            rig.world.insert_one(props[1], Transform::at(center)).unwrap();
            rig.world.spawn((Transform::default(), tagged(9, 99.0), Parent::new(props[1])));
        }
        if snaps {
            rig.world.insert_one(rig.camera, PixelSnap::new(2.0)).unwrap();
        }
        rig.look_at(center);
        let frame = both_agree(&rig);
        prop_assert!(side != 6.0 || movers > 1 || has_child || !revisions(&frame).is_empty());
    }
}
