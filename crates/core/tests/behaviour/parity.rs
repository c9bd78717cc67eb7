//! The scene of `plain_host.rs` through hecs. Both hosts must get the very same frames.

use multiplane_core::{
    hecs::{Entity, EntityBuilder, World},
    *,
};

use crate::plain_host::*;

fn spawn_camera(world: &mut World, (camera, behaviors): (Camera, Behaviors)) -> Entity {
    let mut parts = EntityBuilder::new();
    behaviors.add_to(parts.add(camera));
    world.spawn(parts.build())
}

#[test]
fn hecs_and_plain_structs_give_the_same_frames_and_picks() {
    let (mut game, mut world) = (Game::new(), World::new());
    let (mut stage, scene) = (game.scene.stage.clone(), &game.scene);
    let spawn = |prop: &Prop| {
        let mut parts = EntityBuilder::new();
        parts.add_bundle((prop.at, prop.sprite));
        prop.animation.clone().map(|animation| parts.add(animation));
        prop.mosaic.clone().map(|mosaic| parts.add(mosaic));
        prop.drift.map(|drift| parts.add(drift));
        prop.still.then(|| parts.add(Still));
        world.spawn(parts.build())
    };
    let props: Vec<Entity> = scene.props.iter().map(spawn).collect();
    world.spawn((Transform::default(), scene.tiles.clone()));
    let screen = spawn_camera(&mut world, scene.screen.clone());
    world.insert_one(screen, Director::default()).unwrap();
    let shots = scene.shots.clone().map(|shot| spawn_camera(&mut world, shot));
    for (shot, priority) in shots.into_iter().zip([1, 0]) {
        world.insert(shot, (Shot::new(screen, priority), Target(props[HERO]))).unwrap();
    }

    let (mut plain, mut frame, mut hits) = (Frame::default(), Frame::default(), 0);
    for number in 0..150 {
        let (places, event) = script(number);
        for (&entity, place) in props.iter().zip(places) {
            world.get::<&mut Transform>(entity).unwrap().position = place;
        }
        tick::<Transform>(&mut world, &mut stage);
        match event {
            Event::Nothing => {}
            Event::FollowRival => world.insert_one(shots[0], Target(props[RIVAL])).unwrap(),
            Event::SwitchShot => world.get::<&mut Shot>(shots[1]).unwrap().priority = 2,
            Event::Cut => world.get::<&mut Camera>(screen).unwrap().cut(),
            Event::EditStill(index) => {
                world.get::<&mut Transform>(props[index]).unwrap().position[0] += 15.0;
                stage.touch(props[index]);
            }
            Event::RemoveStill(index) => world.despawn(props[index]).unwrap(),
        }
        present::<Transform>(&mut world, &mut stage, 1.0 / 30.0, 0.5);
        extract::<Transform>(&world, &stage, &mut frame);
        game.step(number);
        game.fill(&mut plain);

        // Gizmos of the two shots come in the order of their archetypes, so they are compared as sets.
        let split = |frame: &Frame| {
            let (gizmos, rest): (Vec<_>, Vec<_>) = frame.flatten().partition(|flat| flat.pass.layer == LayerId::DEBUG);
            let mut gizmos: Vec<String> = gizmos.iter().map(|flat| format!("{:?}", flat.quad)).collect();
            gizmos.sort();
            assert!(!gizmos.is_empty());
            (Vec::from_iter(rest.iter().map(|flat| flat.quad)), gizmos)
        };
        assert!(split(&frame).0.len() > 10, "frame {number}");
        assert_eq!(
            (split(&frame), &frame.passes, &frame.draws),
            (split(&plain), &plain.passes, &plain.draws),
            "frame {number}"
        );
        let seen = game.sprite(4).seen_at(&game.scene.stage, &game.scene.screen.0);
        assert_eq!(seen_at::<Transform>(&world, &stage, screen, props[4]), seen);
        for pixel in (0..20).map(|step| [f64::from(step) * 31.0, 150.0 + f64::from(step % 5) * 25.0]) {
            let picked = pick::<Transform>(&world, &stage, pixel).map(|entity| Key(entity.id().into()));
            assert_eq!(picked, game.pick(pixel));
            hits += usize::from(picked.is_some());
        }
    }
    assert!(hits > 50, "{hits}");
}
