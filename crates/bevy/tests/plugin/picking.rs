use bevy_camera::RenderTarget;
use bevy_picking::{
    Pickable, PickingSettings,
    hover::HoverMap,
    pointer::{Location, PointerId, PointerLocation},
};
use bevy_sprite::{SpritePickingMode, SpritePickingSettings};
use bevy_window::{PrimaryWindow, Window};

use crate::game::*;

/// What the mouse hovers over at a pixel of the window.
fn hovered(game: &mut Game, x: f32, y: f32) -> Vec<Entity> {
    let world = game.world();
    let window = world.query_filtered::<Entity, With<Window>>().single(world).unwrap();
    let target = RenderTarget::default().normalize(Some(window)).unwrap();
    let location = PointerLocation::new(Location { target, position: Vec2::new(x, y) });
    *world.query::<&mut PointerLocation>().single_mut(world).unwrap() = location;
    (0..2).for_each(|_| game.step(0.1));
    game.world().resource::<HoverMap>()[&PointerId::Mouse].keys().copied().collect()
}

fn game() -> Game {
    let mut game = Game::new();
    game.world().resource_mut::<SpritePickingSettings>().picking_mode = SpritePickingMode::BoundingBox;
    game.world().resource_mut::<PickingSettings>().is_window_picking_enabled = false;
    game.spawn((Window::default(), PrimaryWindow));
    game.spawn(PointerId::Mouse);
    game
}

#[test]
fn every_copy_of_a_sprite_hovers_that_sprite() {
    let mut game = game();
    game.spawn(Camera2d);
    let post = game.spawn((block(20.0, 20.0), Pickable::default(), Repeat::every(Vec2::X * 300.0)));
    for x in [100.0, 400.0, 700.0] {
        assert_eq!(hovered(&mut game, x, 300.0), [post], "at {x}");
    }
    assert_eq!(hovered(&mut game, 250.0, 300.0), []);
    game.world().entity_mut(post).remove::<Pickable>();
    assert_eq!(hovered(&mut game, 100.0, 300.0), []);
}

#[test]
fn a_camera_picks_a_sprite_only_where_that_camera_sees_it() {
    let mut game = game();
    for (left, x) in [(0, 0.0), (400, 200.0)] {
        let viewport = bevy_camera::Viewport {
            physical_position: UVec2::new(left, 0),
            physical_size: UVec2::new(400, 600),
            ..Default::default()
        };
        game.spawn((
            Camera2d,
            Camera { viewport: Some(viewport), order: left as isize, ..Default::default() },
            at(x, 0.0),
        ));
    }
    // The left camera sees the hill at x = 50, and the right camera at x = 150.
    let hill = game.spawn((block(20.0, 20.0), at(50.0, 0.0), Pickable::default(), Parallax::splat(0.5)));
    for (pixel, is_seen) in [(250.0, true), (350.0, false), (450.0, false), (550.0, true)] {
        assert_eq!(hovered(&mut game, pixel, 300.0), Vec::from_iter(is_seen.then_some(hill)), "at {pixel}");
    }
}
