use multiplane_core::*;
use proptest::prelude::*;

use crate::{rig::*, support::seeded};

/// One square tile with its top left at the layer's origin, repeated edge to edge.
fn tiled(screen: [u32; 2], factor: f64, period: f64) -> (Rig, LayerId) {
    let mut rig = Rig::new(screen);
    let layer = rig.layer(Layer::new("far").with_parallax([factor; 2]).with_repeat([period; 2]));
    let tile = Sprite::new(rig.image([4, 4])).with_size([period; 2]).with_anchor([0.0; 2]).with_layer(layer);
    rig.sprite([0.0; 2], tile);
    (rig, layer)
}

#[track_caller]
fn assert_no_gap(rig: &Rig) {
    let quads = rig.corners();
    let [width, height] = rig.stage.screen_size.map(f64::from);
    for (x, y) in
        (0..=16).flat_map(|x| (0..=8).map(move |y| (f64::from(x) * width / 16.0, f64::from(y) * height / 8.0)))
    {
        let inside = |quad: &[[f64; 2]; 4]| {
            (0..4).all(|side| {
                let (a, b) = (quad[side], quad[(side + 1) % 4]);
                (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]) >= -0.002 * (b[0] - a[0]).hypot(b[1] - a[1])
            })
        };
        assert!(quads.iter().any(inside), "a gap at {x}, {y}");
    }
}

#[test]
fn the_shift_does_not_depend_on_the_size_of_the_view() {
    for width in [320, 512] {
        let mut rig = Rig::new([width, 200]);
        let layer = rig.layer(Layer::new("far").with_parallax([0.5, 0.0]));
        rig.look_at([800.0, 70.0]);
        assert_eq!(rig.layer_view(layer).offset(), [400.0, 70.0]);
    }
}

#[test]
fn origin_and_autoscroll_follow_the_formula() {
    let mut rig = Rig::new([800, 600]);
    let parallax = Parallax::new([0.25, 1.5]).with_origin([100.0, 40.0]).with_autoscroll([-20.0, 3.0]);
    let layer = rig.layer(Layer::new("far").with_parallax(parallax));
    let cloud = rig.sprite([7.0, 9.0], tagged(1, 10.0).with_layer(layer));
    rig.look_at([500.0, 60.0]);
    rig.step(2.0);
    assert_eq!(rig.seen(cloud), [7.0 + 300.0 - 40.0, 9.0 - 10.0 + 6.0]);
    assert_eq!(rig.position(cloud), [7.0, 9.0]);
}

#[test]
fn zooming_keeps_the_texel_at_the_centre() {
    let (mut rig, layer) = tiled([640, 360], 0.5, 64.0);
    rig.look_at([830.0, 50.0]);
    for zoom in [1.0, 2.0] {
        rig.camera().zoom = zoom;
        near_point(rig.layer_view(layer).screen_to_layer([320.0, 180.0]), [415.0, 25.0]);
    }
}

#[test]
fn a_wide_zoomed_out_or_turned_view_has_no_gap() {
    for degrees in [0.0, 30.0f64] {
        let (mut rig, _) = tiled([1920, 1080], 0.5, 64.0);
        (rig.camera().zoom, rig.camera().rotation) = (0.25, degrees.to_radians());
        assert_no_gap(&rig);
        assert!(!rig.frame().truncated);
    }
}

#[test]
fn an_offset_of_minus_one_has_phase_31() {
    let (mut rig, layer) = tiled([128, 64], 0.5, 32.0);
    rig.look_at([-2.0, 0.0]);
    assert_eq!(rig.layer_view(layer).offset()[0], -1.0);
    let left = rig.view().world_to_screen([31.0, 0.0])[0];
    assert!(rig.rects().iter().any(|rect| rect[0] == left));
}

#[test]
fn a_jump_is_covered_in_the_same_frame() {
    let (mut rig, _) = tiled([640, 360], 0.7, 64.0);
    for x in [1e5, -1e5] {
        rig.look_at([x, x]);
        assert_no_gap(&rig);
    }
}

#[test]
fn moving_scene_and_camera_by_1e8_gives_the_same_picture() {
    let [here, far] = [0.0, 1e8].map(|shift| {
        let mut rig = Rig::new([640, 360]);
        let parallax = Parallax::new([0.3; 2]).with_origin([shift; 2]);
        let layer = rig.layer(Layer::new("far").with_parallax(parallax).with_repeat([100.0, 0.0]));
        rig.sprite([shift + 3.25, shift + 1.5], tagged(1, 10.0).with_layer(layer));
        rig.sprite([shift - 30.5, shift], tagged(2, 10.0));
        rig.look_at([shift + 17.125, shift]);
        rig.rects()
    });
    assert_eq!((here.len(), far.len()), (8, 8));
    here.as_flattened().iter().zip(far.as_flattened()).for_each(|(&here, &far)| near(far, here, 1e-4));
}

#[test]
fn two_cameras_see_one_layer_differently_in_the_same_frame() {
    let mut rig = Rig::new([4000, 100]);
    let layer = rig.layer(Layer::new("far").with_parallax([0.5; 2]));
    rig.sprite([0.0; 2], tagged(1, 10.0).with_layer(layer));
    rig.camera().viewport = Rect::new([0.0; 2], [0.5, 1.0]);
    rig.world.spawn((Camera::at([1000.0, 0.0]).with_viewport(Rect::new([0.5, 0.0], [1.0; 2])),));
    // Seen at 0 and at 500, which is 500 left of the middle of the second viewport.
    assert_eq!(rig.rects(), [[995.0, 45.0, 1005.0, 55.0], [2495.0, 45.0, 2505.0, 55.0]]);
}

#[test]
fn absurd_periods_have_a_bounded_cost() {
    for (period, side, most) in [(2e-12, 2e-12, 1 << 18), (1.0, 1.0, 1 << 18), (2e-12, 5000.0, 256), (1e-320, 9.0, 0)] {
        let mut rig = Rig::new([1000, 1000]);
        let layer = rig.layer(Layer::new("dust").with_repeat([period; 2]));
        rig.sprite([0.0; 2], tagged(1, side).with_layer(layer));
        let frame = rig.frame();
        assert!(frame.flatten().count() <= most, "{} quads at period {period}", frame.flatten().count());
        assert_eq!(frame.truncated, most > 0);
    }
}

#[test]
fn many_dense_sprites_share_one_budget() {
    let mut rig = Rig::new([1000, 1000]);
    let layer = rig.layer(Layer::new("dust").with_repeat([1.0; 2]));
    (0..1000).for_each(|_| _ = rig.sprite([0.0; 2], tagged(1, 1.0).with_layer(layer)));
    assert!(rig.frame().flatten().count() <= (1 << 22) + 1000);
}

#[test]
fn neighbouring_copies_share_the_very_same_edge() {
    let (mut rig, _) = tiled([1280, 32], 0.7, 32.0);
    rig.camera().zoom = 1.37;
    for step in 0..200 {
        rig.look_at([0.5 + f64::from(step) * 13.371, 16.0 / 0.7]);
        assert!(rig.frame().quads().windows(2).all(|pair| pair[0].rect[2] == pair[1].rect[0]));
    }
}

#[test]
fn every_other_mirrored_copy_is_flipped_and_the_period_comes_from_the_scaled_content() {
    let mut rig = Rig::new([300, 50]);
    let layer = rig.layer(Layer::new("far").with_repeat(Repeat::default().with_mirror([true, false])));
    let sprite = Sprite::new(rig.image([50, 10])).with_layer(layer);
    rig.world.spawn((Transform::at([0.0; 2]).with_scale([2.0, 1.0]), sprite));
    let content = repeat_content::<Transform>(&rig.world, &mut rig.stage, layer, [true, false]);
    assert_eq!(content, Some(Rect::new([-50.0, -5.0], [50.0, 5.0])));
    let mut copies: Vec<_> =
        rig.frame().quads().iter().map(|quad| (quad.rect[0] as i32, quad.has(Quad::FLIP_X))).collect();
    copies.sort();
    assert_eq!(copies, [(-150, true), (-50, false), (50, true)]);
}

#[test]
fn a_layer_stops_at_its_limits() {
    let mut rig = Rig::new([400, 300]);
    let limits = Rect::new([0.0, f64::NEG_INFINITY], [1000.0, f64::INFINITY]);
    let layer = rig.layer(Layer::new("far").with_parallax(Parallax::new([0.5; 2]).with_limits(limits)));
    for (camera, left) in [(-900.0, 0.0), (1000.0, 300.0), (5000.0, 600.0)] {
        rig.look_at([camera, 0.0]);
        assert_eq!(rig.layer_view(layer).visible().min[0], left);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_copies_are_exactly_those_that_touch_the_view(
        camera in -5e3..5e3f64, period in 20.0..900.0f64, left in -2e3..2e3f64, width in 1.0..1500.0f64,
        start in -500.0..500.0f64, mirror: bool,
    ) {
        let repeat = Repeat::every([period, 0.0]).with_mirror([mirror, false]).with_start([start, 0.0]);
        let view = Stage::new([640, 360]).view(&Camera::at([camera, 0.0])).layer(&Layer::new("").with_repeat(repeat));
        let copies = view.copies(Rect::new([left, 0.0], [left + width, 1.0]));
        let mut got: Vec<_> = copies.map(|copy| copy.apply([left + width / 2.0, 0.0])[0]).collect();
        let middle_of = |n: i32| {
            let middle = left + width / 2.0;
            f64::from(n) * period + if mirror && n % 2 != 0 { 2.0 * start + period - middle } else { middle }
        };
        let mut want: Vec<_> = (-600..600).map(middle_of).filter(|x| (x - camera).abs() < 320.0 + width / 2.0).collect();
        got.sort_by(f64::total_cmp);
        want.sort_by(f64::total_cmp);
        prop_assert_eq!(got.len(), want.len());
        got.iter().zip(want).for_each(|(&got, want)| near(got, want, 1e-6));
    }
}

#[test]
fn tiles_count_as_content_to_repeat() {
    let mut rig = Rig::new([800, 600]);
    rig.stage.y_up = true;
    let mut map = TileMap::new(TileLayout::orthogonal([16.0; 2]));
    let wall = map.add_tile(Tile::solid(Color::WHITE, [16.0; 2]));
    map.set_row([1, 0], &[wall, 0, wall]);
    rig.world.spawn((Transform::at([100.0, 0.0]).with_scale([2.0; 2]), map));
    let content = repeat_content::<Transform>(&rig.world, &mut rig.stage, LayerId::MAP, [true, false]);
    assert_eq!(content, Some(Rect::new([132.0, -32.0], [228.0, 0.0])));
    assert_eq!(rig.stage.layers[LayerId::MAP].repeat.period, [96.0, 0.0]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_covering_layer_leaves_no_gap_in_any_view(
        screen in prop::array::uniform2(16u32..2000),
        position in prop::array::uniform2(-5000.0..5000.0),
        zoom in 0.05..1.5,
        rotation in -3.0..3.0,
        snaps: bool,
        dolly: bool,
    ) {
        let mut rig = Rig::new(screen);
        let parallax = Parallax::new([0.4; 2]).with_limits(Rect::new([0.0; 2], [300.0, 200.0])).with_cover(true);
        let layer = rig.layer(Layer::new("painting").with_parallax(parallax));
        rig.sprite([150.0, 100.0], Sprite::solid(Color::WHITE, [300.0, 200.0]).with_layer(layer));
        *rig.camera() = Camera::at(position).with_zoom(zoom).with_rotation(rotation);
        rig.camera().lens.dolly = dolly;
        if snaps {
            rig.world.insert_one(rig.camera, PixelSnap::default()).unwrap();
        }
        rig.step(0.0);
        assert_no_gap(&rig);
    }

    #[test]
    fn hecs_paints_every_mirror_image_that_lies_over_a_pond(
        pond in prop::array::uniform2(-300.0..300.0),
        sprites in prop::collection::vec((prop::array::uniform2(-500.0..500.0), prop::array::uniform2(-1f32..2.0), -3.0..3.0), 30),
    ) {
        let mut rig = Rig::new([800, 600]);
        let water = rig.layer(Layer::new("pond").with_water(Water::new(0.5)));
        rig.sprite(pond, Sprite::solid(Color::BLACK, [60.0; 2]).with_layer(water));
        for (position, anchor, rotation) in sprites {
            let sprite = Sprite::solid(Color::WHITE, [40.0, 120.0]).with_anchor(anchor);
            rig.world.spawn((Transform::at(position).with_rotation(rotation), sprite));
        }
        // A host without hecs mirrors each sprite that it is given.
        let mut plain = Frame::default();
        plain.paint(&rig.stage, &Camera::default(), |painter| {
            for (entity, transform, sprite) in &mut rig.world.query::<(hecs::Entity, &Transform, &Sprite)>() {
                painter.sprite(entity, transform, sprite);
            }
        });
        let over_pond = |frame: &Frame| -> Vec<frame::Quad> {
            let draws = frame.subview_passes.iter().flat_map(|pass| frame.draws_of(pass));
            let touches = |quad: &frame::Quad| (0..2).all(|axis| {
                let sides = quad.corners().map(|corner| f64::from(corner[axis]) - pond[axis]);
                sides.iter().any(|&side| side < 30.0) && sides.iter().any(|&side| side > -30.0)
            });
            draws.flat_map(|draw| frame.quads_of(draw)).copied().filter(|quad| quad.color[0] > 0).filter(touches).collect()
        };
        prop_assert_eq!(over_pond(&rig.frame()), over_pond(&plain));
    }
}
