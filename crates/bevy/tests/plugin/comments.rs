use bevy_text::TextLayoutInfo;

use crate::game::*;

/// Each comment's box in logical pixels, as Bevy has laid it out and would show it.
fn boxes(game: &Game, camera: Entity) -> Vec<Rect> {
    let on_screen = |entity: Entity| {
        let corner = game.get::<GlobalTransform>(entity).translation();
        let corner = game.get::<Camera>(camera).world_to_viewport(game.get(camera), corner).unwrap();
        Rect::from_corners(corner, corner + game.get::<TextLayoutInfo>(entity).size)
    };
    game.drawn(camera).into_iter().map(on_screen).collect()
}

#[test]
fn a_comment_crosses_its_own_cameras_screen_whatever_that_does_and_is_despawned() {
    let mut game = Game::new();
    let zoom = Zoom { level: 3.0, ..Default::default() };
    let camera =
        game.spawn((Camera2d, Comments::default(), zoom, ForcedScroll { velocity: Vec2::ONE, can_hurry: false }));
    let other = game.spawn(Camera2d);
    game.edit::<CommentFeed>(camera).send(Comment::new("0123456789"));
    game.step(0.0);
    game.step(2.0);
    game.step(2.0);
    // Fira Mono advances by 0.6 em.
    let [middle] = boxes(&game, camera)[..] else { panic!() };
    assert!(
        (middle.center().x - 400.0).abs() < 1.5
            && (middle.center().y - 18.0).abs() < 2.0
            && (middle.width() - 150.0).abs() <= 1.0,
        "{middle:?}"
    );
    assert_eq!(game.drawn(other), []);
    game.step(4.1);
    assert_eq!(game.count::<CommentText>(), 0);
}

#[test]
fn a_rush_never_overlaps_and_a_seek_shows_what_playing_did() {
    let mut game = Game::new();
    let camera = game.spawn((Camera2d, Comments::default()));
    let comment = |index: usize| Comment::new("ha ".repeat(1 + index * 7 % 9) + "!").with_time(index as f64 * 0.05);
    game.edit::<CommentFeed>(camera).schedule((0..200).map(comment));
    (0..12).for_each(|_| game.step(0.5));
    let played = boxes(&game, camera);
    assert!(played.len() > 30);
    for (index, one) in played.iter().enumerate() {
        assert!(played[..index].iter().all(|other| one.intersect(*other).is_empty()));
    }
    game.step(20.0);
    game.edit::<CommentFeed>(camera).clock().seek(6.0);
    game.step(0.0);
    game.step(0.0);
    assert_eq!(boxes(&game, camera), played);

    game.world().entity_mut(camera).remove::<Comments>();
    game.step(0.0);
    assert_eq!(game.count::<CommentText>(), 0);
}
