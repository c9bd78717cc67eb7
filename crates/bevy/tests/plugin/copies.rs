use bevy_asset::{Assets, Handle};
use bevy_camera::Viewport;
use bevy_image::Image;
use bevy_mesh::Mesh;
use bevy_reflect::Reflect;

use crate::game::*;

/// Stands in for the renderer's component, which the plugin knows by its name alone.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component)]
struct MeshMaterial2d(u32);

#[derive(Component, Clone)]
struct Health;

fn xs(game: &Game, camera: Entity, entity: Entity) -> Vec<f32> {
    game.places(camera, entity).iter().map(|place| place.x).collect()
}

fn slab(game: &mut Game, width: f32) -> Mesh2d {
    Mesh2d(game.world().resource_mut::<Assets<Mesh>>().add(Rectangle::new(width, 10.0)))
}

fn resize_image(game: &mut Game, handle: &Handle<Image>, width: u32) {
    let mut images = game.world().resource_mut::<Assets<Image>>();
    images.get_mut(handle).unwrap().texture_descriptor.size.width = width;
}

#[test]
fn a_repeated_sprite_is_itself_the_copy_nearest_to_the_views_centre() {
    let mut game = Game::new();
    game.spawn((Camera2d, at(1030.0, 0.0)));
    let sky = game.spawn((block(100.0, 10.0), Repeat::X));
    game.step(0.1);
    near(game.shown(sky), 1000.0, 0.0);
}

#[test]
fn an_image_that_is_reloaded_at_another_size_gets_its_new_period() {
    let mut game = Game::new();
    let camera = game.spawn(Camera2d);
    let image = game.world().resource_mut::<Assets<Image>>().add(Image::default());
    resize_image(&mut game, &image, 300);
    let sky = game.spawn((Sprite::from_image(image.clone()), Repeat::X));
    (0..3).for_each(|_| game.step(0.1));
    assert_eq!(xs(&game, camera, sky), [-300.0, 0.0, 300.0]);
    resize_image(&mut game, &image, 500);
    game.step(0.1);
    assert_eq!(xs(&game, camera, sky), [-500.0, 0.0, 500.0]);
}

#[test]
fn the_children_of_a_picture_repeat_with_it_and_leave_its_period_alone() {
    let mut game = Game::new();
    let camera = game.spawn(Camera2d);
    let row = game.spawn(Repeat::X);
    let house = game.spawn((block(300.0, 10.0), ChildOf(row)));
    let smoke = game.spawn((block(4.0, 4.0), at(170.0, 0.0), ChildOf(house)));
    let sky = game.spawn((block(500.0, 10.0), Repeat::X));
    game.spawn((block(4.0, 4.0), at(-300.0, 0.0), ChildOf(sky)));
    game.step(0.1);
    assert_eq!(xs(&game, camera, house), [-300.0, 0.0, 300.0]);
    assert_eq!(xs(&game, camera, smoke), [-130.0, 170.0]);
    assert_eq!(xs(&game, camera, sky), [-500.0, 0.0, 500.0]);
}

#[test]
fn a_minimap_that_draws_first_sees_its_own_parallax_and_leaves_the_entity_to_the_main_camera() {
    let mut game = Game::new();
    let viewport = Some(Viewport { physical_size: UVec2::splat(200), ..Default::default() });
    let minimap = game.spawn((Camera2d, Camera { order: -1, viewport, ..Default::default() }, at(-100.0, 0.0)));
    let camera = game.spawn((Camera2d, at(200.0, 0.0)));
    let mesh = slab(&mut game, 20.0);
    let hill = game.spawn((mesh, Parallax::splat(0.5)));
    game.step(0.1);
    near(game.shown(hill), 100.0, 0.0);
    assert_eq!([camera, minimap].map(|camera| xs(&game, camera, hill)), [[100.0], [-50.0]]);
}

#[test]
fn a_mesh_repeats_with_its_material_and_without_the_games_components() {
    let mut game = Game::new();
    game.0.register_type::<MeshMaterial2d>();
    let camera = game.spawn(Camera2d);
    let mesh = slab(&mut game, 300.0);
    let ground = game.spawn((mesh, MeshMaterial2d(1), Health, Repeat::X));
    for material in [1, 2] {
        game.edit::<MeshMaterial2d>(ground).0 = material;
        game.step(0.1);
        // The outer two are just out of view.
        assert_eq!(xs(&game, camera, ground), [-600.0, -300.0, 0.0, 300.0, 600.0]);
        assert!(game.drawn(camera).iter().all(|&copy| game.get::<MeshMaterial2d>(copy).0 == material));
    }
    assert_eq!(game.count::<Health>(), 1);
    game.world().despawn(ground);
    game.step(0.1);
    assert_eq!(game.count::<Mesh2d>(), 0);
}

#[cfg(feature = "text")]
#[test]
fn text_repeats_and_its_copies_follow_a_change() {
    let mut game = Game::new();
    let camera = game.spawn(Camera2d);
    let banner = game.spawn((Text2d::new("ab"), Repeat::every(Vec2::X * 300.0)));
    for text in ["ab", "abcde"] {
        game.edit::<Text2d>(banner).0 = text.into();
        (0..2).for_each(|_| game.step(0.1));
        assert_eq!(xs(&game, camera, banner), [-300.0, 0.0, 300.0]);
        let glyphs = |&copy: &Entity| game.get::<bevy_text::TextLayoutInfo>(copy).glyphs.len();
        assert_eq!(game.drawn(camera).iter().map(glyphs).collect::<Vec<_>>(), [text.len(); 3]);
    }
}
