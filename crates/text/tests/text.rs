//! Text, drawn by the CPU renderer. The embedded fonts make it the same on every machine.

use multiplane_core::{hecs::World, *};
use multiplane_raster::Rasterizer;
use multiplane_text::*;
use proptest::{prelude::*, test_runner::RngSeed};

const SCREEN: [u32; 2] = [400, 160];
const STYLE: TextStyle = TextStyle::new(24.0);

struct Press {
    typesetter: Typesetter,
    stage: Stage,
}

impl Press {
    fn new(fonts: Fonts) -> Self {
        let mut stage = Stage::new(SCREEN);
        stage.background = Color::TRANSPARENT;
        Self { typesetter: Typesetter::new(fonts), stage }
    }

    fn set(&mut self, text: &str, style: &TextStyle) -> Mosaic {
        self.typesetter.typeset(text, style, 1.0, &mut self.stage.textures)
    }

    /// With its top left at (x, 10).
    fn print(&self, mosaic: &Mosaic, x: f64) -> Vec<[u8; 4]> {
        let (mut frame, mut pixels) = (Frame::default(), Vec::new());
        let sprite = Sprite::solid(Color::WHITE, mosaic.size()).with_anchor([0.0; 2]);
        frame.begin(&self.stage);
        frame.paint(&self.stage, &Camera::at([200.0, 80.0]), |painter| {
            painter.mosaic(0, &Transform::at([x, 10.0]), &sprite, mosaic)
        });
        Rasterizer::default().render(&frame, &mut pixels).unwrap();
        pixels.as_chunks().0.to_vec()
    }

    fn picture(&mut self, text: &str, style: &TextStyle) -> Vec<[u8; 4]> {
        let mosaic = self.set(text, style);
        self.print(&mosaic, 10.0)
    }
}

#[test]
fn with_no_fonts_installed_every_character_has_a_picture_of_its_own() {
    let mut press = Press::new(Fonts::embedded());
    let mut seen = vec![press.picture("", &STYLE), press.picture("\u{fffd}", &STYLE)];
    let letters =
        "啊 欢 迎 滝 の ウ ワ ｡ ﾟ Д ω ∀ ◕ ‿ ╯ ╧ ═ ┳ ︶ ￣ ↗ ๑ ₃ 여 م 🐾 🎉 o o\u{301} o\u{35e} o\u{325} o\u{e34}";
    for letter in letters.split(' ') {
        let picture = press.picture(letter, &STYLE);
        assert!(!seen.contains(&picture), "{letter}");
        seen.push(picture);
    }
}

#[test]
fn ideographs_are_an_em_wide_marks_take_no_room_and_lines_stack() {
    let mut typesetter = Typesetter::new(Fonts::embedded());
    let mut size = |text: &str| typesetter.measure(text, &STYLE);
    assert!((size("一二三四")[0] - size("一")[0] - 72.0).abs() < 1e-3);
    assert!((size("xox\u{325}ox")[0] - size("xoxox")[0]).abs() < 1.0);
    assert!((size("一\r\n二\n三")[1] - 3.0 * 1.3 * 24.0).abs() < 1e-9);
}

#[test]
fn right_to_left_text_starts_at_the_right() {
    let mut press = Press::new(Fonts::embedded());
    let mut style = STYLE;
    style.markup = true;
    let picture = press.picture("<color=red>م</color>رح<color=#00f>ب</color>", &style);
    let column = |channel: usize| picture.iter().position(|pixel| pixel[channel] > 200 && pixel[1] == 0).unwrap() % 400;
    assert!(column(0) > column(2));
}

#[test]
fn markup_is_text_unless_it_is_asked_for() {
    let (mut typesetter, mut style) = (Typesetter::new(Fonts::embedded()), STYLE);
    let mut runs = |style: &TextStyle| -> Vec<String> {
        let runs = typesetter.runs("a<color=yellow>b<COLOR=#f00>c</color>d</color></color><color=x>", style);
        runs.iter().map(|run| format!("{} {}", run.color, run.text)).collect()
    };
    assert_eq!(runs(&style), ["#ffffff a<color=yellow>b<COLOR=#f00>c</color>d</color></color><color=x>"]);
    style.markup = true;
    assert_eq!(runs(&style), ["#ffffff a", "#ffff00 b", "#ff0000 c", "#ffff00 d", "#ffffff </color><color=x>"]);
}

#[test]
fn an_outline_contrasts_with_its_text() {
    let mut press = Press::new(Fonts::embedded());
    for color in [Color::WHITE, Color::BLACK] {
        let picture = press.picture("田", &TextStyle::new(64.0).with_color(color).with_outline(0.05));
        assert!(picture.contains(&[255; 4]) && picture.contains(&[0, 0, 0, 255]));
    }
}

#[test]
fn text_glides_with_steady_weight_and_sharpness() {
    let mut press = Press::new(Fonts::embedded());
    let mosaic = press.set("lil 川", &STYLE);
    // The ink, where its middle is, and how widely it is spread about that.
    let moments = |x: f64| {
        let picture = press.print(&mosaic, x);
        let sum = |power: i32| {
            picture
                .iter()
                .enumerate()
                .map(|(i, pixel)| f64::from(pixel[3]) * ((i % 400) as f64 - x).powi(power))
                .sum::<f64>()
        };
        [sum(0), sum(1) / sum(0), sum(2) / sum(0) - (sum(1) / sum(0)).powi(2)]
    };
    let still = moments(10.0);
    for step in 1..16 {
        let moved = moments(10.0 + f64::from(step) / 16.0);
        assert!(
            (moved[0] / still[0] - 1.0).abs() < 0.005 && (moved[1] - still[1]).abs() < 0.1,
            "{moved:?} and {still:?}"
        );
    }
}

#[test]
fn an_endless_stream_keeps_the_cache_bounded_and_what_is_on_show_whole() {
    let mut press = Press::new(Fonts::embedded());
    press.typesetter = Typesetter::new(Fonts::embedded()).with_cache_budget(100_000);
    press.stage.textures = Textures::with_page_size(256);
    let kept = press.set("欢迎", &STYLE);
    let before = press.print(&kept, 10.0);
    for line in ('\u{4e00}'..'\u{6e00}').collect::<Vec<_>>().chunks(8) {
        press.set(&String::from_iter(line), &STYLE);
        assert!(press.stage.textures.iter().len() <= 4);
    }
    assert!(press.print(&kept, 10.0) == before && press.picture("欢迎", &STYLE) == before);
}

#[test]
fn a_label_sizes_its_sprite_and_follows_its_text() {
    let (mut press, mut world, mut frame) = (Press::new(Fonts::embedded()), World::new(), Frame::default());
    world.spawn((Camera::default(),));
    let label = world.spawn((Transform::default(), Label::new("一").with_style(STYLE)));
    for (text, glyphs) in [("一", 1), ("一二三", 3)] {
        world.get::<&mut Label>(label).unwrap().set_text(text);
        press.typesetter.update::<Transform>(&mut world, &mut press.stage);
        extract::<Transform>(&world, &press.stage, &mut frame);
        assert_eq!(
            (frame.quads.len(), (world.get::<&Sprite>(label).unwrap().size[0] / 24.0) as usize),
            (glyphs, glyphs)
        );
    }
}

#[test]
fn a_font_can_be_chosen_and_a_wrong_one_is_an_error() {
    let mut fonts = Fonts::embedded();
    assert_eq!(fonts.prefer_file(vec![0; 99]), Err(FontError::NotAFont));
    assert_eq!(fonts.prefer_family("Nonesuch"), Err(FontError::UnknownFamily("Nonesuch".into())));
    fonts.prefer_file(epaint_default_fonts::HACK_REGULAR.into()).unwrap();
    let mut typesetter = Typesetter::new(fonts);
    assert!((typesetter.measure("iiii", &STYLE)[0] - typesetter.measure("mmmm", &STYLE)[0]).abs() < 0.1);
}

#[test]
#[ignore = "needs Noto Color Emoji and Noto Sans Arabic"]
fn installed_fonts_give_colour_emoji_and_joined_arabic() {
    let mut press = Press::new(Fonts::system());
    assert!(press.picture("🦊", &STYLE).iter().any(|&[red, _, blue, _]| red > 200 && blue < 100));
    // What ends a right-to-left word is at its left, though it comes from another font.
    let is_orange = |[red, _, blue, _]: [u8; 4]| red > 200 && blue < 100;
    let picture = press.picture("שלום🦊", &STYLE);
    assert!(picture.into_iter().enumerate().all(|(index, pixel)| !is_orange(pixel) || index % 400 < 45));
    let mut width = |text: &str| press.typesetter.measure(text, &STYLE)[0];
    assert!((width("👨‍👩‍👧") - width("👨")).abs() < 1.0);
    assert!(width("ببببب") < 0.7 * width("ب\u{200c}ب\u{200c}ب\u{200c}ب\u{200c}ب"));
}

#[test]
fn ink_stays_in_the_box_whatever_the_text() {
    let config =
        ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 150, ..Default::default() };
    for press in [Fonts::embedded(), Fonts::system()].map(|fonts| std::cell::RefCell::new(Press::new(fonts))) {
        proptest!(config.clone(), |(text in "([jf弹ـمא\u{300}-\u{330}\u{e49}\u{202e}\u{200d}\n\0 🦊]|\\PC){0,9}")| {
            let mut press = press.borrow_mut();
            let mosaic = press.set(&text, &STYLE.with_outline(0.05));
            let inside = Rect::new([8.5; 2], mosaic.size().map(|side| side + 10.5));
            let picture = press.print(&mosaic, 10.0);
            prop_assert!(picture.iter().enumerate().all(|(i, pixel)| pixel[3] < 16 || inside.contains([(i % 400) as f64, (i / 400) as f64])));
        });
    }
}

#[test]
fn an_ideograph_in_one_image_with_its_outline_looks_as_it_does_in_two() {
    let (mut press, style) =
        (Press::new(Fonts::embedded()), STYLE.with_outline(0.05).with_color(Color::rgb(255, 200, 0)));
    // Only a black outline can share the image.
    let [one, two] = [0, 1].map(|blue| press.picture("弹", &style.with_outline_color(Color::rgb(0, 0, blue))));
    let apart = one.as_flattened().iter().zip(two.as_flattened()).map(|(&a, &b)| u32::from(a.abs_diff(b)));
    let ink: u32 = two.as_flattened().iter().map(|&level| u32::from(level)).sum();
    assert!(ink > 50_000 && apart.sum::<u32>() * 100 < ink);
}
