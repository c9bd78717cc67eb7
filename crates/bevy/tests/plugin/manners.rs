use bevy_asset::AssetServer;
use bevy_ecs::{change_detection::Tick, entity::EntityHashMap};
use bevy_reflect::GetPath;
use bevy_world_serialization::{DynamicWorldBuilder, serde::WorldDeserializer};
use serde::de::DeserializeSeed;

use crate::game::*;

fn last_change<C: Component>(game: &Game, entity: Entity) -> Tick {
    game.0.world().entity(entity).get_change_ticks::<C>().unwrap().changed
}

#[test]
fn nothing_is_written_while_nothing_changes_and_settings_never_are() {
    let mut game = Game::new();
    let hero = game.spawn(at(500.0, 400.0));
    let bounds = Bounds::rect(Rect::new(0.0, 0.0, 3000.0, 900.0));
    let camera = game.spawn((Camera2d, Follow::default(), Target(hero), bounds, Shake::default(), Zoom::default()));
    let sky = game.spawn((block(300.0, 10.0), at(0.0, 200.0), Parallax::splat(0.5), Repeat::X));
    (0..3).for_each(|_| game.step(0.1));
    let copy = *game.drawn(camera).last().unwrap();
    assert_ne!(copy, sky);
    let settings = |game: &Game| {
        [last_change::<Follow>(game, camera), last_change::<Shake>(game, camera), last_change::<Bounds>(game, camera)]
    };
    let poses = |game: &Game| {
        let global = [camera, sky, copy].map(|entity| last_change::<GlobalTransform>(game, entity));
        (global, last_change::<Transform>(game, camera), last_change::<CameraRig>(game, camera))
    };
    let others = |game: &Game| {
        [last_change::<Transform>(game, hero), last_change::<Transform>(game, sky), last_change::<Sprite>(game, copy)]
    };
    let before = (settings(&game), poses(&game), others(&game), last_change::<Projection>(&game, camera));
    (0..3).for_each(|_| game.step(0.1));
    assert_eq!((settings(&game), poses(&game), others(&game), last_change::<Projection>(&game, camera)), before);

    game.put(hero, 510.0, 400.0);
    game.step(0.1);
    assert_eq!(settings(&game), before.0);
    assert!(poses(&game).0.iter().zip(before.1.0).all(|(now, before)| *now != before));
}

#[test]
fn an_inspector_can_change_a_setting_by_its_path() {
    let mut game = Game::new();
    let hero = game.spawn(at(0.0, 0.0));
    let camera = game.spawn((Camera2d, Follow::default(), Target(hero)));
    game.step(0.1);
    *game.edit::<Follow>(camera).path_mut::<f32>("offset.y").unwrap() = 25.0;
    game.step(0.1);
    near(game.shown(camera), 0.0, 25.0);
}

#[test]
fn a_scene_saved_as_text_loads_with_its_entities_mapped() {
    let mut game = Game::new();
    let hero = game.spawn(at(700.0, 0.0));
    let camera = game.spawn((Camera2d, Bounds::rooms([Rect::new(0.0, 0.0, 3000.0, 900.0)])));
    let shot = game.spawn((Shot::new(camera, 0), presets::platformer(hero), Zoom { level: 2.0, ..Default::default() }));
    let spare = game.spawn((Shot::new(camera, -1), Group::new([hero]), Rail::curve([Vec2::ZERO, Vec2::ONE])));
    let zone = game.spawn((Zone { shot: Some(spare), ..Default::default() }, Repeat::X, Drift::default()));
    game.step(0.1);
    game.0.register_type::<(Transform, Camera2d, Projection)>();
    let text = {
        let registry = game.0.world().resource::<AppTypeRegistry>().read();
        let mut builder = DynamicWorldBuilder::from_world(game.0.world(), &registry).deny_all();
        macro_rules! allow {
            ($($component:ty),*) => { $(builder = builder.allow_component::<$component>();)* };
        }
        allow!(
            Transform, Camera2d, Projection, CameraRig, Bounds, Shot, Director, Target, Follow, ForwardFocus, Landing
        );
        allow!(Zoom, Group, Rail, Zone, Repeat, Parallax, Drift, Interpolated);
        builder.extract_entities([hero, camera, shot, spare, zone].into_iter()).build().serialize(&registry).unwrap()
    };

    let mut loaded = Game::new();
    (0..9).for_each(|_| _ = loaded.spawn(()));
    let (registry, mut server) =
        (game.world().resource::<AppTypeRegistry>().clone(), game.world().resource::<AssetServer>().clone());
    let (registry, mut map) = (registry.read(), EntityHashMap::default());
    let reader = WorldDeserializer { type_registry: &registry, load_from_path: &mut server };
    let scene = reader.deserialize(&mut ron::Deserializer::from_str(&text).unwrap()).unwrap();
    scene.write_to_world_with(loaded.world(), &mut map, &registry).unwrap();
    loaded.step(0.1);
    near(loaded.view(map[&camera]).size(), 400.0, 300.0);
    near(loaded.shown(map[&camera]), game.shown(camera).x, game.shown(camera).y);
    assert_eq!(loaded.get::<Group>(map[&spare]).members[0].entity, map[&hero]);
    assert_eq!(loaded.get::<Zone>(map[&zone]).shot, Some(map[&spare]));
}

#[test]
fn it_runs_with_only_time_and_transforms() {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), bevy_time::TimePlugin, TransformPlugin, MultiplanePlugin));
    let camera = app.world_mut().spawn((Camera2d, Bounds::rect(Rect::new(0.0, 0.0, 9000.0, 9000.0)))).id();
    app.update();
    assert_eq!(app.world().get::<Transform>(camera).unwrap().translation, Vec3::new(640.0, 360.0, 0.0));
}
