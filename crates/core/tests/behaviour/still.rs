use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use multiplane_core::*;
use proptest::prelude::*;

use crate::rig::*;

#[test]
fn still_sprites_out_of_view_are_never_read() {
    static READS: AtomicUsize = AtomicUsize::new(0);
    struct Counted([f32; 2]);
    impl ReadTransform for Counted {
        type Scalar = f32;
        fn position(&self) -> [f32; 2] {
            READS.fetch_add(1, Relaxed);
            self.0
        }
    }

    let (mut rig, mut frame) = (Rig::new([100, 100]), Frame::default());
    let tile = Sprite::new(rig.image([8, 8]));
    let sprites: Vec<_> =
        (0..50_000).map(|n| rig.world.spawn((Counted([n as f32 * 10.0, 0.0]), tile, Still))).collect();
    let mut reads_in_a_frame = |rig: &mut Rig| {
        READS.store(0, Relaxed);
        systems::record_poses::<Counted>(&rig.world, &mut rig.stage);
        present::<Counted>(&mut rig.world, &mut rig.stage, 0.01, 0.5);
        extract::<Counted>(&rig.world, &rig.stage, &mut frame);
        assert_eq!(frame.flatten().count(), 11);
        READS.load(Relaxed)
    };
    rig.camera().position = [250_000.0, 0.0];
    reads_in_a_frame(&mut rig);
    assert_eq!(reads_in_a_frame(&mut rig), 0);
    // A hundred sprites pass. The row lies on the border of two blocks, and each block also looks a little past its sides.
    let pan = |_| {
        rig.camera().position[0] += 10.0;
        reads_in_a_frame(&mut rig)
    };
    assert!((0..100).map(pan).sum::<usize>() <= 300);

    rig.stage.touch(sprites[7]);
    rig.world.despawn(sprites[8]).unwrap();
    rig.world.spawn((Counted([0.0; 2]), tagged(1, 8.0), Still));
    assert!(reads_in_a_frame(&mut rig) <= 60);
}

#[test]
fn despawning_or_clearing_leaves_no_ghost() {
    let mut rig = Rig::new([100, 100]);
    let ghost = rig.world.spawn((Transform::default(), tagged(1, 10.0), Still));
    rig.step(0.0);
    rig.world.despawn(ghost).unwrap();
    assert!(rig.order().is_empty());

    rig.world.spawn((Transform::default(), tagged(2, 10.0), Still));
    rig.step(0.0);
    rig.world.clear();
    rig.camera = rig.world.spawn((Camera::default(),));
    rig.sprite([0.0; 2], tagged(3, 10.0));
    assert_eq!(rig.order(), [3]);
}

#[test]
fn a_sprite_that_stops_being_still_moves_freely() {
    let mut rig = Rig::new([100, 100]);
    let sprite = rig.world.spawn((Transform::at([900.0, 0.0]), tagged(1, 10.0), Still));
    rig.step(0.0);
    rig.world.remove_one::<Still>(sprite).unwrap();
    rig.place(sprite, [0.0; 2]);
    rig.step(0.0);
    assert_eq!(rig.order(), [1]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn still_and_moving_sprites_give_the_same_frame_through_any_edits(
        sprites in prop::collection::vec(([-900.0..900.0f64, -900.0..900.0f64], -2.0..9.0f64, -1.0..1.0f64), 60),
        edits in prop::collection::vec((0..60usize, [-900.0..900.0f64, -900.0..900.0f64], 0..3u8), 12),
        period in prop_oneof![Just(0.0), 300.0..3000.0f64], mirror: bool, y_up: bool, zoom in 0.3..3.0f64,
    ) {
        let [moving, still] = [false, true].map(|still| {
            let mut rig = Rig::new([400, 300]);
            (rig.stage.y_up, rig.camera().zoom) = (y_up, zoom);
            let layer = &mut rig.stage.layers[LayerId::ACTOR];
            (layer.y_sort, layer.repeat) = (true, Repeat::every([period; 2]).with_mirror([mirror, false]));
            let image = rig.image([2, 2]);
            let spawn = |rig: &mut Rig, index: usize| {
                let (position, size, rotation) = sprites[index];
                let mut sprite = tagged(index as u8, size.exp2()).with_anchor([0.2, 1.0]);
                sprite.appearance = if index.is_multiple_of(4) { Appearance::Solid } else { Appearance::Image(image) };
                let rotation = rotation.max(0.0);
                let entity = rig.world.spawn((Transform::at(position).with_rotation(rotation), sprite));
                if still {
                    rig.world.insert_one(entity, Still).unwrap();
                }
                entity
            };
            let mut entities: Vec<_> = (0..60).map(|index| spawn(&mut rig, index)).collect();
            let edit = |&(index, position, kind): &(usize, [f64; 2], u8)| {
                if kind == 0 {
                    rig.place(entities[index], position);
                    rig.stage.touch(entities[index]);
                } else if kind == 1 {
                    rig.world.despawn(entities[index]).unwrap();
                    entities[index] = spawn(&mut rig, 59 - index);
                }
                rig.look_at(position);
                rig.frame().quads()
            };
            edits.iter().map(edit).collect::<Vec<_>>()
        });
        prop_assert!(moving.iter().any(|quads| !quads.is_empty()));
        // A retained quad is measured from its block, so its edges are rounded differently.
        let (moving, still) = (moving.concat(), still.concat());
        prop_assert_eq!(moving.len(), still.len());
        for (moving, still) in moving.into_iter().zip(still) {
            prop_assert_eq!(moving, Quad { rect: moving.rect, ..still });
            (0..4).for_each(|side| near(still.rect[side].into(), moving.rect[side].into(), 2e-3));
        }
    }
}
