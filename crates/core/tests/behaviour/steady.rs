//! What a frame costs, by counting; and that the quick ways give what the general one does.

use multiplane_core::{frame::FlatQuad, *};
use proptest::prelude::*;

use crate::rig::*;

#[test]
fn a_steady_frame_allocates_nothing() {
    let (mut rig, hero) = Rig::following([400, 300], [0.0; 2], (Follow::eased(0.2), Shake::default()));
    let (image, far) = (rig.image([4, 4]), rig.layer(Layer::new("far").with_parallax([0.5; 2]).with_repeat([90.0; 2])));
    (rig.stage.layers[LayerId::ACTOR].y_sort, rig.stage.wrap) = (true, WorldWrap::new([2000.0, 0.0]));
    for n in 0..900 {
        let at = Transform::at([f64::from(n * 37 % 400 - 200), f64::from(n * 53 % 300 - 150)]);
        match n % 3 {
            0 => rig.world.spawn((at, Sprite::new(image), Still)),
            1 => rig.world.spawn((at, Sprite::new(image), Wraps, Animation::new([image], 9.0))),
            _ => rig.world.spawn((
                at,
                tagged(1, 3.0).with_layer(far),
                Drift::new([8.0; 2], CameraZone::Fixed([40.0; 2])),
            )),
        };
    }
    let (mut tiles, mut comments, grid) =
        (TileMap::new(TileLayout::isometric([8.0; 2])), CommentDisplay::default(), Grid::new([1, 1], [9.0; 2]));
    let number = tiles.add_tile(Tile::new(image));
    tiles.set_row([0, 0], &[number; 50]);
    comments.schedule([Comment::new("x").with_size([9.0; 2])]);
    let grid = rig.world.spawn((grid, Target(hero), comments));
    rig.world.spawn((Transform::default(), tiles, GridCell::new(grid, [0, 0])));

    let mut frame = Frame::default();
    let mut lap = |rig: &mut Rig| {
        for step in 0..40 {
            rig.place(hero, [f64::from(step % 20) * 3.0, 0.0]);
            tick::<Transform>(&mut rig.world, &mut rig.stage);
            present::<Transform>(&mut rig.world, &mut rig.stage, 1.0 / 60.0, 0.5);
            extract::<Transform>(&rig.world, &rig.stage, &mut frame);
        }
        assert!(frame.quad_count() > 1000);
    };
    (0..4).for_each(|_| lap(&mut rig));
    assert_eq!(allocation_counter::measure(|| lap(&mut rig)).count_total, 0);
}

#[test]
fn a_day_of_spawning_and_comments_keeps_memory_flat_and_nothing_drifts() {
    let (mut rig, hero) = Rig::following([400, 300], [0.0; 2], (Follow::eased(CLASSIC),));
    let (far, display) = (
        rig.layer(Layer::new("far").with_parallax([0.5; 2]).with_repeat([300.0, 0.0])),
        rig.world.spawn((CommentDisplay::default(),)),
    );
    rig.stage.wrap = WorldWrap::new([4000.0, 0.0]);
    rig.world.insert_one(hero, Wraps).unwrap();
    let (mut props, mut frame) = (std::collections::VecDeque::new(), Frame::default());
    let mut hours = |rig: &mut Rig, hours: u32| {
        // The camera has beats of its own, so two-second frames test it as well as short ones.
        for step in 0..hours * 1800 {
            let at = Transform::at([f64::from(step % 4000), f64::from(step % 7) * 1e3]);
            props.extend([rig.world.spawn((at, tagged(1, 8.0), Still)), rig.world.spawn((at, tagged(2, 8.0)))]);
            props.drain(..props.len().saturating_sub(50)).for_each(|prop| rig.world.despawn(prop).unwrap());
            rig.world
                .get::<&mut CommentDisplay>(display)
                .unwrap()
                .send(Comment::new(step.to_string()).with_size([99.0, 30.0]), &rig.stage);
            rig.run(hero, [400.0, 0.0], 2.0);
            extract::<Transform>(&rig.world, &rig.stage, &mut frame);
        }
    };
    hours(&mut rig, 2);
    let grown = allocation_counter::measure(|| hours(&mut rig, 22)).bytes_current;
    assert!(grown < 4096, "{grown}");
    near(rig.view().unwrapped_center()[0], 400.0 * 86_400.0 - 160.0, 1e-3);
    near(rig.view().center()[0] - rig.layer_view(far).offset()[0], (400.0 * 86_400.0 - 160.0) / 2.0, 1e-3);
}

#[test]
#[cfg(feature = "threads")]
fn threads_make_the_same_frame_as_one() {
    let mut rig = Rig::new([400, 300]);
    let images = [rig.image([4, 4]), rig.image([6, 2])];
    let layers = [LayerId::MAP, rig.layer(Layer::new("sorted").with_y_sort(true)), LayerId::ACTOR, LayerId::TIP];
    let mut random = oorandom::Rand32::new(5);
    for n in 0..250_000 {
        let at = Transform::at([440.0, 340.0].map(|side| (f64::from(random.rand_float()) - 0.5) * side));
        let sprite = Sprite::new(images[n / 5000 % 2]).with_layer(layers[n % 4]).with_material(n as u32 / 20_000);
        match n % 4 {
            // Only the first layer arrives in order.
            2 if n % 3 == 0 => rig.world.spawn((at, sprite.with_z(1.0), Wraps)),
            3 if n % 5 == 0 => rig.world.spawn((at.with_rotation(1.0), sprite, Animation::new(images, 9.0))),
            _ => rig.world.spawn((at, sprite)),
        };
    }
    rig.world.spawn((Transform::default(), Sprite::slot([9.0; 2]).with_layer(layers[1])));
    rig.camera().background = Some(Color::WHITE);
    let same_on_any_threads = |rig: &Rig| {
        let [one, three] = [1, 3].map(|count| {
            let (pool, mut frame) = (rayon::ThreadPoolBuilder::new().num_threads(count).build(), Frame::default());
            pool.unwrap().install(|| (0..2).for_each(|_| extract::<Transform>(&rig.world, &rig.stage, &mut frame)));
            frame
        });
        assert!(one.quad_count() > 190_000 && one.passes.len() == three.passes.len());
        let drawn = |flat: FlatQuad| (flat.quad, flat.pass.layer, flat.texture(), flat.draw.material);
        assert!(one.flatten().map(drawn).eq(three.flatten().map(drawn)));
        let slot = |frame: &Frame| {
            frame.draws.iter().take_while(|draw| draw.slot.is_none()).map(|draw| draw.quads.len()).sum::<usize>()
        };
        assert_eq!(slot(&one), slot(&three));
        (one.truncated, three.truncated)
    };
    assert_eq!(same_on_any_threads(&rig), (false, false));
    let dense = rig.layer(Layer::new("dense").with_repeat([0.01; 2]));
    rig.sprite([0.0; 2], tagged(1, 0.01).with_layer(dense));
    assert_eq!(same_on_any_threads(&rig), (true, true));
}

#[test]
fn a_crowd_in_tight_rows_and_far_apart_depths_is_in_order() {
    let mut rig = Rig::new([400, 400]);
    rig.stage.layers[LayerId::ACTOR].y_sort = true;
    let place = |n: u32| (n * 7 % 3, f64::from(n * 31 % 2) * 100.0 + f64::from(n * 613 % 499) * 1e-6);
    for n in 0..3000 {
        let (color, (z, y)) = (Color::rgb((n / 256) as u8, n as u8, 0), place(n));
        rig.sprite([0.0, y], Sprite::solid(color, [1.0; 2]).with_z(z as f32 * 1e6 - 1e6));
    }
    let mut want: Vec<u32> = (0..3000).collect();
    want.sort_by(|&a, &b| place(a).partial_cmp(&place(b)).unwrap());
    assert!(rig.frame().quads().iter().map(|quad| u32::from(quad.color[0]) * 256 + u32::from(quad.color[1])).eq(want));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..seeded() })]

    #[test]
    fn a_large_layer_is_in_order_and_the_short_way_changes_nothing(
        sprites in prop::collection::vec((-100..100i32, 0..2u8, any::<bool>(), prop::sample::select(vec![1.0, 1.0, 1.0, -1.5])), 300..700),
    ) {
        let frames = [0.0, 1e9].map(|period| {
            // A repeating layer takes the general way.
            let mut rig = Rig::new([400, 400]);
            let images = [rig.image([4, 4]), rig.image([6, 2])];
            (rig.stage.layers[LayerId::ACTOR].y_sort, rig.stage.layers[LayerId::ACTOR].repeat.period[0]) = (true, period);
            let crowd = rig.stage.layers.add_in_front_of(LayerId::ACTOR, Layer::new("crowd").with_y_sort(true).with_repeat([period, 0.0])).unwrap();
            for (index, &(y, z, flip, scale)) in sprites.iter().enumerate() {
                let sprite = Sprite::new(images[usize::from(flip)]).with_z(z.into()).with_flip([flip, false]).with_anchor([0.25, 1.0]);
                let tag = Color::rgb((index / 256) as u8, index as u8, 0);
                rig.world.spawn((Transform::at([0.0, f64::from(y) / 7.0]).with_scale([scale, 1.0]), sprite.with_color(tag)));
                rig.world.spawn((Transform::at([index as f64 - 300.0, f64::from(y)]).with_scale([scale, 1.0]), sprite.with_layer(crowd)));
            }
            rig.frame().quads()
        });
        let mut want: Vec<usize> = (0..sprites.len()).collect();
        want.sort_by_key(|&index| (sprites[index].1, sprites[index].0));
        prop_assert_eq!(frames[0][..sprites.len()].iter().map(|quad| usize::from(quad.color[0]) * 256 + usize::from(quad.color[1])).collect::<Vec<_>>(), want);
        prop_assert_eq!(&frames[0], &frames[1]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..seeded() })]

    #[test]
    fn queued_sprites_get_the_very_quads_that_single_ones_do(
        sprites in prop::collection::vec(
            (
                [-260.0..260.0, -260.0..260.0],
                prop::sample::select(&[0.0, 0.0, 0.3, -8.0, f64::NAN, 1e300]),
                prop::sample::select(&[1.0, 1.0, -2.5, 0.0, f64::INFINITY]),
                any::<([bool; 2], [u8; 4])>(),
            ),
            100..300,
        ),
        (y_up, tint) in (any::<bool>(), prop::sample::select(vec![Color::WHITE, Color::rgba(9, 200, 90, 130)])),
    ) {
        // A flash that has ended shows nothing, and keeps its sprite out of the queue.
        let [queued, single] = [false, true].map(|has_flash| {
            let mut rig = Rig::new([400, 400]);
            (rig.stage.y_up, rig.stage.layers[LayerId::ACTOR].tint) = (y_up, tint);
            let cells: Vec<_> = rig.image([64, 32]).cells([4, 2]).collect();
            for &(position, rotation, scale, (flip, color)) in &sprites {
                let sprite = Sprite::new(cells[usize::from(color[0] % 8)]).with_flip(flip).with_color(color.into());
                let transform = Transform::at(position).with_rotation(rotation).with_scale([scale, 1.5]);
                let entity = rig.world.spawn((transform, sprite.with_anchor([0.2, 1.0]).with_z((color[1] % 2).into())));
                if has_flash {
                    rig.world.insert_one(entity, Flash::new(Color::WHITE, -2.0, 1.0)).unwrap();
                }
            }
            rig.frame().quads()
        });
        prop_assert!(queued.len() > 8 && queued.iter().all(|quad| quad.rect.iter().all(|edge| edge.is_finite())));
        prop_assert_eq!(queued, single);
    }
}
