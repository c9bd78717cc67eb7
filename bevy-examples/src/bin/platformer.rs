//! A platformer on avian2d. The arrows run, Space jumps, and G shows the camera's gizmos.

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_multiplane::prelude::*;
use multiplane_bevy_examples as art;

const LEVEL: Rect = Rect { min: Vec2::new(-160.0, -90.0), max: Vec2::new(1040.0, 130.0) };

#[derive(Component)]
struct Hero;

fn main() {
    App::new()
        .add_plugins((art::plugins(), PhysicsPlugins::default().with_length_unit(16.0)))
        .add_plugins((MultiplanePlugin, MultiplaneGizmosPlugin))
        .insert_resource(Gravity(Vec2::new(0.0, -700.0)))
        .add_systems(Startup, (art::spawn_sky, spawn_level))
        .add_systems(Update, (control, shake_in_zones, show_gizmos))
        .run();
}

fn spawn_level(mut commands: Commands, assets: Res<AssetServer>) {
    let floor = (0..25).map(|column| Vec2::new(LEVEL.min.x + 24.0 + 48.0 * column as f32, -84.0));
    let steps = [(248.0, -60.0), (296.0, -36.0), (344.0, -36.0), (392.0, -60.0)].map(Vec2::from);
    for place in floor.chain(steps) {
        let block = (art::ground(&assets), Transform::from_translation(place.extend(place.y / 100.0)));
        commands.spawn((block, RigidBody::Static, Collider::rectangle(48.0, 48.0)));
    }
    for (x, inward) in [(LEVEL.min.x, Vec2::X), (LEVEL.max.x, Vec2::NEG_X)] {
        commands.spawn((Transform::from_xyz(x, 0.0, 0.0), RigidBody::Static, Collider::half_space(inward)));
    }

    let tree =
        Sprite { rect: Some(Rect::new(0.0, 128.0, 80.0, 224.0)), ..Sprite::from_image(assets.load("tiles.png")) };
    let drift = Drift { move_zone: Vec2::new(40.0, 0.0), ..default() };
    commands.spawn((tree, Transform::from_xyz(110.0, -14.0, -2.0), drift));
    let close_up = Zone { shape: ZoneShape::Circle(90.0), zoom: Some(1.5), soft_edge: 30.0, ..default() };
    commands.spawn((close_up, Transform::from_xyz(620.0, -50.0, 0.0)));

    let body = (RigidBody::Dynamic, Collider::capsule(6.0, 12.0), LockedAxes::ROTATION_LOCKED);
    let slippery = Friction::ZERO.with_combine_rule(CoefficientCombine::Min);
    let feet = ShapeCaster::new(Collider::circle(5.0), Vec2::new(0.0, -6.0), 0.0, Dir2::NEG_Y).with_max_distance(2.0);
    let hero = commands.spawn((Hero, art::hero(&assets), Transform::from_xyz(0.0, -40.0, 1.0), Grounded(true))).id();
    commands.entity(hero).insert((body, slippery, feet));

    let snap = PixelSnap { smooth: true, ..default() };
    commands.spawn((art::camera(), presets::platformer(hero), Bounds::rect(LEVEL), Zoning::default(), snap));
}

fn control(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    hero: Single<(&mut LinearVelocity, &mut Grounded, &mut Sprite, &ShapeHits), With<Hero>>,
) {
    let (mut velocity, mut grounded, mut sprite, underfoot) = hero.into_inner();
    grounded.set_if_neq(Grounded(!underfoot.is_empty()));
    let direction = f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    velocity.x = 110.0 * direction;
    if grounded.0 && keys.pressed(KeyCode::Space) {
        velocity.y = 230.0;
    }
    let stride = (time.elapsed_secs() * 12.0) as u32 % 6;
    sprite.rect = Some(if direction == 0.0 { art::hero_frame(0, 0) } else { art::hero_frame(stride, 1) });
    sprite.flip_x = direction < 0.0 || direction == 0.0 && sprite.flip_x;
}

fn shake_in_zones(mut messages: MessageReader<CameraMessage>, mut rigs: Query<&mut CameraRig>) -> Result {
    for message in messages.read().filter(|message| matches!(message.event, CameraEvent::EnteredZone(_))) {
        rigs.get_mut(message.camera)?.add_trauma(0.6);
    }
    Ok(())
}

fn show_gizmos(keys: Res<ButtonInput<KeyCode>>, mut store: ResMut<GizmoConfigStore>, mut is_on: Local<bool>) {
    *is_on ^= keys.just_pressed(KeyCode::KeyG);
    store.config_mut::<MultiplaneGizmos>().0.enabled = *is_on;
}
