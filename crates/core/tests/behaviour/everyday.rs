//! What every game needs: pauses, families, panels, a HUD, and endless tiles.

use multiplane_core::{hecs::World, *};

use crate::support::near;

fn game() -> (World, Stage) {
    (World::new(), Stage::new([400, 200]))
}

fn frame_of(world: &mut World, stage: &mut Stage) -> Frame {
    let mut frame = Frame::default();
    update::<Transform>(world, stage, 0.0);
    extract::<Transform>(world, stage, &mut frame);
    frame
}

/// The red of each quad, back to front, with its left, top, right and bottom in pixels.
fn boxes(frame: &Frame) -> Vec<(u8, [i32; 4])> {
    let describe = |flat: frame::FlatQuad<'_>| {
        let [[left, top], _, [right, bottom], _] = flat.corners();
        (flat.quad.color[0], [left, top, right, bottom].map(|edge| edge.round() as i32))
    };
    frame.flatten_all().map(describe).collect()
}

fn reds(frame: &Frame) -> Vec<u8> {
    boxes(frame).into_iter().map(|(red, _)| red).collect()
}

fn red(level: u8) -> Sprite {
    Sprite::solid(Color::rgb(level, 0, 0), [20.0; 2])
}

#[test]
fn a_pause_stops_the_world_and_spares_what_is_on_real_time() {
    for is_real in [true, false] {
        let (mut world, mut stage) = game();
        let parts =
            (ForcedScroll::new([100.0, 0.0]), Shake::default().with_trauma(1.0), Sequence::new([Cue::hold(9.0)]));
        let camera = world.spawn((Camera::default(), parts.0, parts.1, parts.2));
        let display = world.spawn((CommentDisplay::default(),));
        stage.transitions.push(Transition::new(TransitionShape::Fade, 0.0, 1.0));
        let real_time = stage.pace.real_time.with_shake(is_real).with_cutscenes(is_real);
        stage.pace.real_time = real_time.with_comments(is_real).with_transitions(is_real);
        stage.pace.toggle_pause();
        update::<Transform>(&mut world, &mut stage, 0.5);

        let passed = if is_real { 0.5 } else { 0.0 };
        assert_eq!((stage.time, world.get::<&Camera>(camera).unwrap().position), (0.0, [0.0; 2]));
        near(world.get::<&Shake>(camera).unwrap().trauma, 1.0 - 1.2 * passed, 1e-9);
        assert_eq!(world.get::<&Sequence>(camera).unwrap().time, passed);
        assert_eq!(world.get::<&CommentDisplay>(display).unwrap().clock.time(), passed);
        assert_eq!(stage.transitions[0].closure_at(stage.time), passed);
    }
}

#[test]
fn a_hit_stop_and_a_slow_motion_take_the_same_time_at_any_frame_rate() {
    for frames in [1, 7, 240] {
        let (mut world, mut stage) = game();
        let camera = world.spawn((Camera::default(), ForcedScroll::new([100.0, 0.0])));
        stage.pace.hit_stop(0.1);
        stage.pace.slow_motion(0.25, 0.5);
        (0..frames).for_each(|_| update::<Transform>(&mut world, &mut stage, 1.0 / f64::from(frames)));
        near(stage.time, 0.6, 1e-9);
        near(world.get::<&Camera>(camera).unwrap().position[0], 60.0, 1e-6);
    }
}

#[test]
fn children_fade_with_their_ancestors_and_are_despawned_with_them() {
    let (mut world, mut stage) = game();
    let dot = Sprite::new(stage.textures.add([1, 1], &[255; 4]).unwrap());
    let camera = world.spawn((Camera::default(),));
    let ghost = world.spawn((Transform::default(), dot.with_color(Color::WHITE.with_alpha(128))));
    let hat = world.spawn((Transform::default(), dot.with_color(Color::WHITE.with_alpha(102)), Parent::new(ghost)));
    world.extend((0..20).map(|_| (Transform::default(), dot, Parent::new(hat))));
    world.spawn((Transform::default(), dot.with_z(1.0), Parent::new(ghost).with_own_opacity(true)));
    assert_eq!(reds(&frame_of(&mut world, &mut stage)), [&[128][..], &[51; 21], &[255]].concat());

    world.insert_one(ghost, Parent::new(hat)).unwrap();
    despawn_with_children(&mut world, [ghost]);
    assert!(world.len() == 1 && world.contains(camera));
}

#[test]
fn a_nine_slice_keeps_its_borders_until_they_no_longer_fit() {
    let (mut world, mut stage) = game();
    let image = stage.textures.add([12, 12], &[255; 576]).unwrap();
    world.spawn((Camera::at([200.0, 100.0]),));
    let sprite = Sprite::new(image).with_anchor([0.0; 2]).with_size([100.0, 4.0]);
    world.spawn((Transform::default(), sprite, Mosaic::nine_slice(image, [3, 2, 5, 6])));
    let parts: Vec<_> = boxes(&frame_of(&mut world, &mut stage)).into_iter().map(|(_, edges)| edges).collect();
    assert_eq!(parts[..3], [[0, 0, 3, 1], [3, 0, 95, 1], [95, 0, 100, 1]]);
    assert_eq!(parts.last(), Some(&[95, 1, 100, 4]));
}

#[test]
fn a_sprite_fills_the_view_of_any_camera_and_keeps_its_shape() {
    let (mut world, mut stage) = game();
    let image = stage.textures.add([2, 2], &[255; 16]).unwrap();
    world.spawn((Camera::at([1e7, 5.0]).with_zoom(3.0).with_rotation(0.7),));
    world.spawn((Sprite::new(image), FillsView));
    assert_eq!(boxes(&frame_of(&mut world, &mut stage)), [(255, [0, -100, 400, 300])]);
    assert_eq!(MistakeFinder::default().check::<Transform>(&world, &stage), []);
}

#[test]
fn only_the_first_camera_shows_the_hud_unless_another_asks() {
    let (mut world, mut stage) = game();
    let sky = stage.layers.add(Layer::new("sky").with_screen_anchor([0.0; 2])).unwrap();
    let hud = stage.layers.add_in_front_of(LayerId::TIP, Layer::new("hud").with_screen_anchor([0.0; 2])).unwrap();
    let [backdrop, ..] = [(1, sky), (2, LayerId::ACTOR), (3, hud)]
        .map(|(level, layer)| world.spawn((Transform::default(), red(level).with_layer(layer))));
    world.spawn((Camera::default(),));
    let inset = Camera::default().with_order(1).with_viewport(Rect::new([0.75, 0.0], [1.0, 0.5]));
    let second = world.spawn((inset.clone(),));
    assert_eq!(reds(&frame_of(&mut world, &mut stage)), [1, 2, 3, 1, 2]);
    assert_eq!(pick::<Transform>(&world, &stage, [303.0, 3.0]), Some(backdrop));
    for (camera, want) in
        [(inset.clone().with_repeats_hud(true), &[1, 2, 3][..]), (inset.with_shown_layers([hud]), &[3])]
    {
        world.insert_one(second, camera).unwrap();
        assert_eq!(reds(&frame_of(&mut world, &mut stage))[3..], *want);
    }
}

#[test]
fn a_view_that_is_painted_in_two_calls_shows_the_hud_of_both() {
    let (_, mut stage) = game();
    let hud = stage.layers.add_in_front_of(LayerId::TIP, Layer::new("hud").with_screen_anchor([0.0; 2])).unwrap();
    let mut frame = Frame::default();
    for level in [1, 2] {
        let place = Transform::at([f64::from(level) * 50.0; 2]);
        frame.paint(&stage, &Camera::default(), |painter| painter.sprite(0, &place, &red(level).with_layer(hud)));
    }
    assert_eq!(reds(&frame), [1, 2]);
}

#[test]
fn a_menu_can_be_over_the_comments() {
    for (is_over, want) in [(false, [1, 3, 2]), (true, [1, 2, 3])] {
        let (mut world, mut stage) = game();
        let menu = stage.layers.add_in_front_of(LayerId::TIP, Layer::new("menu").with_over_comments(is_over)).unwrap();
        world.extend([red(1), red(3).with_layer(menu)].map(|sprite| (Transform::default(), sprite)));
        let mut display = CommentDisplay::default();
        display.send(Comment::new("hello").with_size([60.0, 30.0]), &stage);
        world.spawn((Camera::default(), display));
        update::<Transform>(&mut world, &mut stage, 1.0);
        let comment = world.query_mut::<hecs::Entity>().with::<&PlacedComment>().into_iter().next().unwrap();
        let text = Mosaic::new([60.0, 30.0], [(Rect::new([0.0; 2], [60.0, 30.0]), None, Color::rgb(2, 0, 0))]);
        world.insert_one(comment, text).unwrap();
        assert_eq!(reds(&frame_of(&mut world, &mut stage)), want);
    }
}

#[test]
fn colours_mix_as_in_css() {
    assert_eq!(Color::rgb(255, 0, 0).mix(Color::rgb(0, 0, 255), 0.25), Color::rgb(191, 0, 64));
    assert_eq!(Color::TRANSPARENT.mix(Color::WHITE, 0.5), Color::rgba(255, 255, 255, 128));
}

#[test]
fn endless_tiles_fill_the_view_in_flat_memory_on_a_long_walk() {
    for y_up in [false, true] {
        let (mut world, mut stage) = game();
        stage.y_up = y_up;
        let mut map = TileMap::new(TileLayout::orthogonal([10.0; 2]));
        let tiles = [1, 2].map(|level| map.add_tile(Tile::solid(Color::rgb(level, 0, 0), [10.0; 2])));
        let source = TileSource::new(move |[x, y]| tiles[(x + y).rem_euclid(2) as usize]);
        let ground = world.spawn((Transform::default(), map, source));
        let camera = world.spawn((Camera::default(),));
        for step in 0..400 {
            world.get::<&mut Camera>(camera).unwrap().position = [f64::from(step) * 170.0, f64::from(step) * -90.0];
            let on_screen = |(_, [left, top, ..]): &(u8, [i32; 4])| (0..400).contains(left) && (0..200).contains(top);
            let seen: Vec<_> = boxes(&frame_of(&mut world, &mut stage)).into_iter().filter(on_screen).collect();
            assert_eq!(seen.len(), 800, "at step {step}");
            // The view and its margin touch at most 3 x 3 chunks, and one more is kept on two sides.
            assert!(world.get::<&TileMap>(ground).unwrap().cell_bytes() <= 16 * 4096);
        }
        world.get::<&mut Camera>(camera).unwrap().zoom = 1e-4;
        update::<Transform>(&mut world, &mut stage, 0.0);
        assert_eq!(world.get::<&TileMap>(ground).unwrap().cell_bytes(), 64 * 64 * 4096);
    }
}

#[test]
fn a_position_is_any_pair_of_either_precision() {
    let mut transform = Transform::at(glam::Vec2::new(1.5, 2.0));
    transform.move_by((1.0f32, 1.0f32));
    transform.move_by(glam::DVec2::X);
    let position: glam::Vec2 = transform.position.convert();
    assert_eq!(position, glam::Vec2::new(3.5, 3.0));
}
