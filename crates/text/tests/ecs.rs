//! Labels in a world that the host goes on changing.

use multiplane_core::{
    hecs::{DynamicBundle, Entity, World},
    *,
};
use multiplane_raster::Rasterizer;
use multiplane_text::*;

struct Game {
    world: World,
    stage: Stage,
    typesetter: Typesetter,
}

impl Game {
    fn with(parts: impl DynamicBundle) -> (Self, Entity) {
        let mut world = World::new();
        world.spawn((Camera::default(),));
        let entity = world.spawn(parts);
        let mut game = Self { world, stage: Stage::new([200, 60]), typesetter: Typesetter::new(Fonts::embedded()) };
        game.frame();
        (game, entity)
    }

    fn saying(text: &str) -> (Self, Entity) {
        Self::with((Transform::default(), Label::new(text)))
    }

    fn frame(&mut self) -> Frame {
        let mut frame = Frame::default();
        update::<Transform>(&mut self.world, &mut self.stage, 0.0);
        self.typesetter.update::<Transform>(&mut self.world, &mut self.stage);
        extract::<Transform>(&self.world, &self.stage, &mut frame);
        frame
    }

    fn picture(&mut self) -> Vec<u8> {
        let mut pixels = Vec::new();
        Rasterizer::default().render(&self.frame(), &mut pixels).unwrap();
        assert!(pixels.as_chunks::<4>().0.iter().any(|pixel| pixel[0] > 100));
        pixels
    }

    fn say(&mut self, label: Entity, text: &str) {
        self.world.get::<&mut Label>(label).unwrap().set_text(text);
    }
}

#[test]
fn a_label_can_be_cloned_given_a_new_sprite_and_removed() {
    let (mut game, first) = Game::saying("Hello");
    let label = Label::clone(&game.world.get::<&Label>(first).unwrap());
    let second = game.world.spawn((Transform::default(), label));
    assert_eq!(game.frame().flatten().count(), 10);
    game.world.insert_one(first, Sprite::solid(Color::WHITE, [0.0; 2]).with_layer(LayerId::TIP)).unwrap();
    assert_eq!(game.frame().flatten().count(), 10);
    game.world.remove_one::<Label>(second).unwrap();
    assert_eq!(game.frame().flatten().count(), 5);
}

#[test]
fn text_is_right_after_the_stage_is_rolled_back_or_replaced() {
    let want = Game::saying("Score 78 12").0.picture();
    let (mut game, label) = Game::saying("Score 0");
    let saved = game.stage.clone();
    game.say(label, "Score 12");
    game.frame();
    game.stage = saved;
    game.say(label, "Score 78 12");
    assert!(game.picture() == want);
    game.stage = Stage::new([200, 60]);
    assert!(game.picture() == want);
}

#[test]
fn a_still_label_shows_in_the_frame_in_which_it_grows_into_view() {
    let (mut game, label) = Game::with((Transform::at([-140.0, 0.0]), Label::new("a"), Still));
    assert!(game.frame().flatten().next().is_none());
    game.say(label, "a much longer piece of text");
    assert!(game.frame().flatten().next().is_some());
}

#[test]
fn a_scaled_label_is_as_sharp_as_one_of_that_size() {
    let sized = |size: f64, scale: f64| {
        let label = Label::new("Up").with_style(TextStyle::new(size));
        Game::with((Transform::default().with_scale([scale; 2]), label)).0.picture()
    };
    assert!(sized(4.0, 8.0) == sized(32.0, 1.0));
}

#[test]
fn a_label_sizes_its_sprite_and_follows_its_text() {
    let (mut game, label) = Game::with((Transform::default(), Label::new("一").with_style(TextStyle::new(24.0))));
    for (text, glyphs) in [("一", 1), ("一二三", 3)] {
        game.say(label, text);
        assert_eq!(game.frame().flatten().count(), glyphs);
        assert_eq!((game.world.get::<&Sprite>(label).unwrap().size[0] / 24.0) as usize, glyphs);
    }
}

#[test]
fn a_child_label_is_on_its_parents_layer_until_it_is_given_one() {
    let (mut game, button) = Game::with((Transform::at([100.0, 30.0]),));
    let hud = game.stage.layers.add_in_front_of(LayerId::TIP, Layer::new("hud").with_screen_anchor([0.0; 2])).unwrap();
    game.world.insert_one(button, Sprite::solid(Color::BLACK, [80.0, 40.0]).with_layer(hud)).unwrap();
    let label = game.world.spawn((Transform::default(), Label::new("Play"), Parent::new(button)));
    let tinted = Sprite::solid(Color::rgb(255, 0, 0), [0.0; 2]);
    let second = game.world.spawn((Transform::default(), Label::new("!"), tinted, Parent::new(label)));
    game.picture();
    let layers = |game: &mut Game| {
        game.frame();
        [label, second].map(|entity| game.world.get::<&Sprite>(entity).unwrap().layer)
    };
    assert_eq!(layers(&mut game), [hud; 2]);
    game.world.get::<&mut Sprite>(button).unwrap().layer = LayerId::EFFECT;
    assert_eq!(layers(&mut game), [LayerId::EFFECT; 2]);
    game.world.get::<&mut Sprite>(label).unwrap().layer = LayerId::TIP;
    assert_eq!(layers(&mut game), [LayerId::TIP; 2]);
}

#[test]
fn a_label_that_is_never_typeset_is_reported_once() {
    let (mut game, _) = Game::saying("Hello");
    let mut finder = MistakeFinder::default();
    for _ in 0..3 {
        game.world.spawn((Transform::default(), Label::new("new")));
        assert_eq!(finder.check::<Transform>(&game.world, &game.stage), []);
        game.frame();
    }
    let forgotten = game.world.spawn((Transform::default(), Label::new("never")));
    let found: Vec<_> = (0..4).flat_map(|_| finder.check::<Transform>(&game.world, &game.stage)).collect();
    assert!(found.len() == 1 && found[0].entity() == forgotten && found[0].to_string().contains("Typesetter::update"));
}

#[test]
fn the_packed_fonts_draw_what_the_embedded_ones_do() {
    let picture_in = |fonts: Fonts, text: &str| {
        let (mut game, label) = Game::saying("");
        game.typesetter = Typesetter::new(fonts);
        game.say(label, text);
        game.picture()
    };
    assert_eq!(Fonts::from_packed([0; 9].into()).err(), Some(FontError::NotAFont));
    let fetched = Fonts::from_packed(Fonts::packed().into()).unwrap();
    assert!(picture_in(Fonts::pixel(), "a") != picture_in(Fonts::pixel(), "b弹"));
    let embedded = picture_in(Fonts::embedded(), "a弹ｱ😀");
    assert!(picture_in(fetched, "a弹ｱ😀") == embedded && picture_in(Fonts::latin(), "a弹ｱ😀") != embedded);
    assert!(picture_in(Fonts::latin(), "Ωжé") == picture_in(Fonts::embedded(), "Ωжé"));
}

#[test]
fn a_label_that_returns_to_a_text_looks_as_a_new_one_does() {
    let (mut game, label) = Game::saying("12");
    for (text, size) in [("120", 16.0), ("12", 16.0), ("12", 30.0), ("120", 30.0), ("12", 16.0), ("12\0", 16.0)] {
        game.say(label, text);
        game.world.get::<&mut Label>(label).unwrap().set_style(TextStyle::new(size));
        let mut new = Game::with((Transform::default(), Label::new(text).with_style(TextStyle::new(size)))).0;
        assert!(game.picture() == new.picture(), "{text} at {size}");
    }
}

#[test]
fn a_far_label_is_typeset_only_when_it_could_show() {
    let (mut game, label) = Game::with((Transform::at([90_000.0, 0.0]), Label::new("1")));
    let width = |game: &Game| game.world.get::<&Sprite>(label).unwrap().size[0];
    let first = width(&game);
    game.say(label, "22");
    game.frame();
    assert!(first > 0.0 && width(&game) == first);

    game.world.get::<&mut Transform>(label).unwrap().position = [0.0; 2];
    assert!(game.picture() == Game::saying("22").0.picture());

    // The old text is out of view here, and the new text reaches into the view.
    game.world.get::<&mut Transform>(label).unwrap().position = [900.0, 0.0];
    game.say(label, &"W".repeat(150));
    assert!(game.frame().flatten().count() > 5);
}

#[test]
fn a_label_has_its_own_layer_and_is_picked_as_its_button() {
    let (mut game, button) = Game::with((Transform::default(), Sprite::solid(Color::BLACK, [10.0; 2])));
    let label = Label::new("Play").with_layer(LayerId::TIP).with_anchor([0.0, 0.5]);
    let label = game.world.spawn((Transform::default(), label, Parent::new(button)));
    game.frame();
    assert_eq!(game.world.get::<&Sprite>(label).unwrap().layer, LayerId::TIP);
    let picked = [120.0, 90.0].map(|x| pick::<Transform>(&game.world, &game.stage, [x, 30.0]));
    assert_eq!(picked, [Some(button), None]);
}

#[test]
fn lines_wrap_between_words_and_can_be_centred() {
    // Each letter of the pixel font is 8 wide, so a line holds seven.
    let style = TextStyle::new(16.0).with_wrap(56.0);
    let mut typesetter = Typesetter::pixel_font();
    for (text, lines) in
        [("one two  three", "one two\nthree"), ("well-known", "well-\nknown"), ("a abcdefghi\nb", "a\nabcdefg\nhi\nb")]
    {
        assert_eq!(typesetter.measure(text, &style), typesetter.measure(lines, &TextStyle::new(16.0)), "{text}");
    }
    let lefts = [Align::Left, Align::Center, Align::Right].map(|align| {
        let (mut game, _) =
            Game::with((Transform::default(), Label::new("H\nHHH").with_style(style.with_align(align))));
        let lefts: Vec<f32> = game.frame().flatten().map(|flat| flat.corners()[0][0]).collect();
        (1..4).find(|&below| (lefts[below] - lefts[0]).abs() < 0.1)
    });
    assert_eq!(lefts, [Some(1), Some(2), Some(3)]);
}
