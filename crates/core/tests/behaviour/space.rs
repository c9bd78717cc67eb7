//! The order of what lies between the layers, sprites with a depth, and floors as plain quads.

use multiplane_core::{gizmo::DebugKind, hecs::World, *};

use crate::support::*;

fn extracted(world: &mut World, stage: &mut Stage) -> Frame {
    let mut frame = Frame::default();
    update::<Transform>(world, stage, 0.0);
    extract::<Transform>(world, stage, &mut frame);
    frame
}

fn tags(frame: &Frame) -> Vec<u8> {
    let mut tags: Vec<u8> = frame.quads().iter().map(|quad| quad.color[0]).collect();
    tags.dedup();
    tags
}

#[test]
fn things_go_between_the_layers_by_depth_and_stay_behind_the_hud() {
    let (mut world, mut stage) = (World::new(), Stage::new([400, 400]));
    let layers = &mut stage.layers;
    let sky = layers.add(Layer::new("sky").with_screen_anchor([0.5; 2])).unwrap();
    let hills = layers.add(Layer::new("hills").with_depth(3.0)).unwrap();
    let beams = layers.add_in_front_of(LayerId::EFFECT, Layer::new("beams").with_depth(f64::INFINITY)).unwrap();
    let ferns = layers.add_in_front_of(beams, Layer::new("ferns").with_depth(0.5)).unwrap();
    let hud = layers.add_in_front_of(LayerId::TIP, Layer::new("hud").with_screen_anchor([0.5; 2])).unwrap();
    for (tag, layer) in
        [(1, sky), (3, hills), (5, LayerId::ACTOR), (6, beams), (9, ferns), (11, LayerId::TIP), (12, hud)]
    {
        world.spawn((Transform::default(), tagged(tag, 8.0).with_layer(layer)));
    }
    for (tag, depth) in [(10, 0.2), (2, 9.0), (7, 1.0)] {
        world.spawn((Weather::default().with_depth([depth; 2]).with_color(Color::rgb(tag, 0, 0)),));
    }
    for (tag, depth) in [(8, 0.7), (4, 1.001)] {
        world.spawn((Transform::default(), tagged(tag, 8.0), Depth(depth)));
    }
    world.spawn((Camera::default(),));
    let frame = extracted(&mut world, &mut stage);
    assert_eq!(tags(&frame), (1..=12).collect::<Vec<_>>());
    let parts: Vec<_> =
        frame.draws_on(..=LayerId::ACTOR).chain(frame.draws_on(LayerId::EFFECT..)).map(|(at, _)| at).collect();
    assert_eq!(parts, (0..frame.draws.len()).collect::<Vec<_>>());
}

#[test]
fn a_sprite_with_a_depth_and_its_child_follow_the_projection_and_can_be_picked() {
    for (dolly, scale) in [(false, 1.5 / 4.0), (true, 1.0 / (4.0 - 1.0 + 1.0 / 1.5))] {
        let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
        let hero = world.spawn((Transform::at([1e8 + 400.0, 130.0]), tagged(1, 80.0), Depth(4.0), Still));
        let hat = world.spawn((Transform::at([0.0, -100.0]), tagged(2, 40.0), Parent::new(hero)));
        let camera = Camera::at([1e8, 10.0]).with_zoom(1.5).with_lens(Lens::default().with_dolly(dolly));
        let camera = world.spawn((camera,));
        let frame = extracted(&mut world, &mut stage);
        let corners: Vec<_> = frame.flatten_all().map(|flat| flat.corners()[0].map(f64::from)).collect();
        let on_screen = |[x, y]: [f64; 2]| [400.0 + x * scale, 300.0 + y * scale];
        near_point(corners[0], on_screen([360.0, 80.0]));
        near_point(corners[1], on_screen([380.0, 0.0]));
        let picked =
            [[400.0, 120.0], [400.0, 20.0], [400.0, 60.0]].map(|at| pick::<Transform>(&world, &stage, on_screen(at)));
        assert_eq!(picked, [Some(hero), Some(hat), None]);
        near(seen_at::<Transform>(&world, &stage, camera, hero).unwrap()[0], 1e8 + 400.0 * scale / 1.5, 1e-3);
    }
}

#[test]
fn depth_is_interpolated_between_fixed_steps() {
    let (mut world, mut stage, mut frame) = (World::new(), Stage::new([800, 600]), Frame::default());
    let hero = world.spawn((Transform::default(), tagged(1, 60.0), Depth(1.0)));
    world.spawn((Camera::default(),));
    tick::<Transform>(&mut world, &mut stage);
    world.get::<&mut Depth>(hero).unwrap().0 = 3.0;
    tick::<Transform>(&mut world, &mut stage);
    present::<Transform>(&mut world, &mut stage, 0.0, 0.5);
    extract::<Transform>(&world, &stage, &mut frame);
    assert_eq!(frame.quads()[0].rect, [-15.0, -15.0, 15.0, 15.0]);
}

#[test]
fn a_crowd_with_depths_is_drawn_from_far_to_near_on_any_number_of_threads() {
    let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
    world.spawn((Camera::default(),));
    world.spawn_batch((0..70_000u32).map(|index| {
        let tag = (index * 7 % 200) as u8;
        (Transform::default(), tagged(tag, 8.0), Depth(9.0 - f64::from(tag) / 25.0))
    }));
    let frame = extracted(&mut world, &mut stage);
    assert_eq!((frame.quad_count(), tags(&frame)), (70_000, (0..200).collect()));
}

#[test]
fn a_simple_renderer_gets_a_floor_as_strips_that_cover_it() {
    let (mut world, mut stage) = (World::new(), Stage::new([400, 400]));
    let image = stage.textures.add([8, 8], &[255; 256]).unwrap();
    world
        .spawn((Floor::new(100.0, [0.8, 50.0]).with_image(image).with_tile([90.0, 1.0]).with_water(Water::default()),));
    world.spawn((Transform::default(), tagged(1, 4.0)));
    world.spawn((Camera::at([33.0, 0.0]),));
    let frame = extracted(&mut world, &mut stage);
    let strips = frame.flatten().filter(|flat| flat.texture().and_then(|id| frame.texture(id)).is_some());
    let area = |[[left, top], _, [right, bottom], _]: [[f32; 2]; 4]| {
        (right.clamp(0.0, 400.0) - left.clamp(0.0, 400.0)) * (bottom - top)
    };
    near(strips.map(|flat| area(flat.corners())).sum::<f32>().into(), 400.0 * (125.0 - 2.0), 1.0);
}

#[test]
fn a_host_with_no_ecs_gets_the_same_frame() {
    let (mut world, mut stage) = (World::new(), Stage::new([400, 400]));
    stage.layers[LayerId::MAP].water = Some(Water::default());
    let (floor, weather, mut emitter) =
        (Floor::new(90.0, [0.5, 6.0]), Weather::snow(), Emitter::smoke().with_start(-2.0));
    let (pond, walker, at) = (tagged(1, 99.0).with_layer(LayerId::MAP), tagged(2, 20.0), Transform::at([9.0, 5.0]));
    let keys = [world.spawn((at, pond)), world.spawn((at, walker)), world.spawn((at, walker, Depth(2.0)))];
    world.spawn((at, floor, weather.clone(), emitter.clone()));
    world.spawn((Camera::default(),));
    let with_hecs = extracted(&mut world, &mut stage);

    let mut plain = Frame::default();
    emitter.ride(&at, stage.time, stage.wrap);
    plain.paint(&stage, &Camera::default(), |painter| {
        painter.sprite(keys[0], &at, &pond);
        painter.sprite(keys[1], &at, &walker);
        painter.add(SpriteRef::new(keys[2], &at, &walker).with_depth(&Depth(2.0)));
        painter.floor(&floor);
        painter.weather(&weather);
        painter.emitter(&emitter);
    });
    assert_eq!((plain.subviews.len(), plain.quads(), plain.plan()), (2, with_hecs.quads(), with_hecs.plan()));
}

#[test]
fn a_camera_hides_weather_and_floors_with_their_layers_and_each_has_a_gizmo() {
    let (mut world, mut stage) = (World::new(), Stage::new([400, 400]));
    world.spawn((Floor::new(100.0, [0.5, 1.5]).with_water(Water::default()), Weather::rain(), Emitter::smoke()));
    let camera = world.spawn((Camera::default(),));
    world.get::<&mut Camera>(camera).unwrap().hidden_layers = vec![LayerId::MAP, LayerId::EFFECT];
    assert!(extracted(&mut world, &mut stage).draws.is_empty());

    let mut shapes = Vec::new();
    debug_shapes::<Transform>(&world, &stage, camera, &mut shapes);
    let rows = |kind: DebugKind| -> Vec<f64> {
        let own = shapes.iter().filter(|shape| shape.kind == kind);
        own.filter_map(
            |shape| if let gizmo::DebugFigure::Rect(rect) = shape.figure { Some(rect.min[1].round()) } else { None },
        )
        .collect()
    };
    assert_eq!((rows(DebugKind::Depth), rows(DebugKind::Water)), (vec![100.0, 200.0, 67.0], vec![100.0; 3]));
    assert!(shapes.iter().filter(|shape| shape.kind == DebugKind::Particles).count() > 30);
}
