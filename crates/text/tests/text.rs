//! Text, drawn by the CPU renderer. The embedded fonts make it the same on every machine.

use multiplane_core::{
    comment::{Emote, lay_out_comments},
    *,
};
use multiplane_raster::Rasterizer;
use multiplane_text::*;
use proptest::{prelude::*, test_runner::RngSeed};

const SCREEN: [u32; 2] = [400, 160];
const STYLE: TextStyle = TextStyle::new(24.0);

struct Rig {
    typesetter: Typesetter,
    stage: Stage,
}

impl Rig {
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
            painter.add(SpriteRef::new(0, &Transform::at([x, 10.0]), &sprite).with_mosaic(mosaic))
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
    let mut rig = Rig::new(Fonts::embedded());
    let mut seen = vec![rig.picture("", &STYLE), rig.picture("\u{fffd}", &STYLE)];
    let letters =
        "啊 欢 迎 滝 の ウ ワ ｡ ﾟ Д ω ∀ ◕ ‿ ╯ ╧ ═ ┳ ︶ ￣ ↗ ๑ ₃ 여 م 🐾 🎉 o o\u{301} o\u{35e} o\u{325} o\u{e34}";
    for letter in letters.split(' ') {
        let picture = rig.picture(letter, &STYLE);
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
    let mut rig = Rig::new(Fonts::embedded());
    let mut style = STYLE;
    style.markup = true;
    let picture = rig.picture("<color=red>م</color>رح<color=#00f>ب</color>", &style);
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
    let mut rig = Rig::new(Fonts::embedded());
    for color in [Color::WHITE, Color::BLACK] {
        let picture = rig.picture("田", &TextStyle::new(64.0).with_color(color).with_outline(0.05));
        assert!(picture.contains(&[255; 4]) && picture.contains(&[0, 0, 0, 255]));
    }
}

#[test]
fn text_glides_with_steady_weight_and_sharpness() {
    let mut rig = Rig::new(Fonts::embedded());
    let mosaic = rig.set("lil 川", &STYLE);
    // The ink, where its middle is, and how widely it is spread about that.
    let moments = |x: f64| {
        let picture = rig.print(&mosaic, x);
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
    let mut rig = Rig::new(Fonts::embedded());
    rig.typesetter = Typesetter::new(Fonts::embedded()).with_cache_budget(100_000);
    rig.stage.textures = Textures::with_page_size(256);
    let kept = rig.set("欢迎", &STYLE);
    let before = rig.print(&kept, 10.0);
    for line in ('\u{4e00}'..'\u{6e00}').collect::<Vec<_>>().chunks(8) {
        rig.set(&String::from_iter(line), &STYLE);
        assert!(rig.stage.textures.iter().len() <= 4);
    }
    assert!(rig.print(&kept, 10.0) == before && rig.picture("欢迎", &STYLE) == before);
}

#[test]
fn a_label_is_typeset_again_only_when_its_text_its_scale_or_the_stage_changes() {
    let mut rig = Rig::new(Fonts::embedded());
    let mut label = Label::new("一").with_style(STYLE);
    let mut sprite = Sprite::solid(Color::WHITE, [0.0; 2]);
    let mut state = LabelState::default();
    let mut update = |rig: &mut Rig, label: &Label, pixels_per_unit: f64| {
        let Rig { typesetter, stage } = rig;
        let changed =
            typesetter.update_label(label, &Transform::default(), &mut sprite, &mut state, pixels_per_unit, stage);
        (changed, (sprite.size[0] / 24.0) as usize)
    };
    assert_eq!(update(&mut rig, &label, 1.0), (true, 1));
    assert_eq!(update(&mut rig, &label, 1.1), (false, 1));
    assert_eq!(update(&mut rig, &label, 2.0), (true, 1));
    label.set_text("一二三");
    assert_eq!(update(&mut rig, &label, 1.0), (true, 3));
    rig.stage.textures = Textures::default();
    assert_eq!(update(&mut rig, &label, 1.0), (true, 3));
    assert!(rig.print(state.mosaic().unwrap(), 10.0) == Rig::new(Fonts::embedded()).picture("一二三", &STYLE));
}

#[test]
fn a_comment_is_typeset_again_when_it_gains_a_mark() {
    let Rig { mut typesetter, mut stage } = Rig::new(Fonts::embedded());
    let mut display = CommentDisplay::default();
    display.settings.merge_window = 5.0;
    let comment = typesetter.measured(Comment::new("一二三").with_mode(CommentMode::Top), &display.settings);
    let mut state = CommentState::default();
    // An ideograph is one quad. Each character of "×2" is two: its outline and its fill.
    for (sends, changes, quads) in [(true, true, 3), (false, false, 3), (true, true, 7)] {
        if sends {
            display.send(comment.clone(), &stage);
        }
        display.clock.advance(0.1);
        display.refresh(&stage);
        let placed = display.placed().next().unwrap();
        let changed = typesetter.update_comment(placed, &display.settings, &mut state, &mut stage);
        let mut frame = Frame::default();
        frame.begin(&stage);
        frame.paint_comments(&stage, &display, [(placed, state.mosaic())]);
        assert_eq!((changed, frame.flatten().count()), (changes, quads));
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
    let mut rig = Rig::new(Fonts::system());
    assert!(rig.picture("🦊", &STYLE).iter().any(|&[red, _, blue, _]| red > 200 && blue < 100));
    // What ends a right-to-left word is at its left, though it comes from another font.
    let is_orange = |[red, _, blue, _]: [u8; 4]| red > 200 && blue < 100;
    let picture = rig.picture("שלום🦊", &STYLE);
    assert!(picture.into_iter().enumerate().all(|(index, pixel)| !is_orange(pixel) || index % 400 < 45));
    let mut width = |text: &str| rig.typesetter.measure(text, &STYLE)[0];
    assert!((width("👨‍👩‍👧") - width("👨")).abs() < 1.0);
    assert!(width("ببببب") < 0.7 * width("ب\u{200c}ب\u{200c}ب\u{200c}ب\u{200c}ب"));
}

#[test]
fn ink_stays_in_the_box_whatever_the_text() {
    let config =
        ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 150, ..Default::default() };
    for rig in [Fonts::embedded(), Fonts::system()].map(|fonts| std::cell::RefCell::new(Rig::new(fonts))) {
        proptest!(config.clone(), |(text in "([jf弹ـمא\u{300}-\u{330}\u{e49}\u{202e}\u{200d}\n\0 🦊]|\\PC){0,9}")| {
            let mut rig = rig.borrow_mut();
            let mosaic = rig.set(&text, &STYLE.with_outline(0.05));
            let inside = Rect::new([8.5; 2], mosaic.size().map(|side| side + 10.5));
            let picture = rig.print(&mosaic, 10.0);
            prop_assert!(picture.iter().enumerate().all(|(i, pixel)| pixel[3] < 16 || inside.contains([(i % 400) as f64, (i / 400) as f64])));
        });
    }
}

#[test]
fn an_ideograph_in_one_image_with_its_outline_looks_as_it_does_in_two() {
    let (mut rig, style) = (Rig::new(Fonts::embedded()), STYLE.with_outline(0.05).with_color(Color::rgb(255, 200, 0)));
    // Only a black outline can share the image.
    let [one, two] = [0, 1].map(|blue| rig.picture("弹", &style.with_outline_color(Color::rgb(0, 0, blue))));
    let apart = one.as_flattened().iter().zip(two.as_flattened()).map(|(&a, &b)| u32::from(a.abs_diff(b)));
    let ink: u32 = two.as_flattened().iter().map(|&level| u32::from(level)).sum();
    assert!(ink > 50_000 && apart.sum::<u32>() * 100 < ink);
}

fn placed(typesetter: &mut Typesetter, comment: Comment, settings: &CommentSettings) -> PlacedComment {
    lay_out_comments([typesetter.measured(comment, settings)], settings, [1280.0, 720.0]).placed.remove(0)
}

#[test]
fn a_lane_a_little_tighter_than_the_font_still_holds_one_line() {
    let mut typesetter = Typesetter::new(Fonts::embedded());
    for line_height in [40.0, 44.0, 50.0] {
        let settings = CommentSettings::default().with_font_size(40.0).with_line_height(line_height);
        for text in ["弹幕", "Égypt", "😀"] {
            let [width, height] = typesetter.measured(Comment::new(text), &settings).size;
            assert!((height - line_height).abs() < 1e-6 && width > 25.0, "{text} in {line_height}: {height}");
        }
    }
}

#[test]
fn an_emote_plays_its_frames_and_a_stacked_one_takes_no_room() {
    let (mut rig, settings) = (Rig::new(Fonts::embedded()), CommentSettings::default());
    let (red, blue, green) = ([255, 0, 0, 255], [0, 0, 255, 255], [0, 255, 0, 255]);
    rig.typesetter.add_emote(Emote::new("Blink", [2, 1], [(red.repeat(2), 0.5), (blue.repeat(2), 0.25)]));
    let mut hat = Emote::new("Hat", [1, 1], [(green.into(), 1.0)]);
    hat.stacks = true;
    rig.typesetter.add_emote(hat);
    let [alone, stacked] =
        ["Blink", "Blink Hat"].map(|text| placed(&mut rig.typesetter, Comment::new(text), &settings));
    assert_eq!(alone.flight.size, stacked.flight.size);

    let mut state = CommentState::default();
    for (time, color, is_new) in
        [(0.1, red, true), (0.4, red, false), (0.6, blue, true), (0.8, red, true), (0.7, blue, true)]
    {
        rig.stage.time = time;
        assert_eq!(rig.typesetter.update_comment(&stacked, &settings, &mut state, &mut rig.stage), is_new);
        let picture = rig.print(state.mosaic().unwrap(), 0.0);
        assert_eq!([8, 34, 60].map(|x| picture[28 * 400 + x]), [color, green, color]);
    }
}

#[test]
fn a_name_has_its_own_colour_only_where_that_can_be_read_and_is_never_markup() {
    let (mut typesetter, settings) = (Typesetter::new(Fonts::embedded()), CommentSettings::default());
    for (chosen, is_kept) in [(Color::rgb(255, 69, 0), true), (Color::rgb(0, 0, 139), false)] {
        let mut comment = Comment::new("hi").with_markup(true).with_name("<color=red>\nA");
        comment.name_color = Some(chosen);
        let placed = placed(&mut typesetter, comment, &settings);
        let [name, text] = &typesetter.comment_runs(&placed, &settings)[..] else { panic!() };
        assert_eq!(
            (&*name.text, name.color == chosen, &*text.text, text.color),
            ("<color=red> A: ", is_kept, "hi", Color::WHITE)
        );
    }
}

fn mosaic_of(placed: &PlacedComment, settings: &CommentSettings, rig: &mut Rig) -> Mosaic {
    let mut state = multiplane_text::CommentState::default();
    rig.typesetter.update_comment(placed, settings, &mut state, &mut rig.stage);
    state.mosaic().unwrap().clone()
}

#[test]
fn no_name_reorders_its_message_or_becomes_an_emote() {
    let (mut rig, settings) = (Rig::new(Fonts::embedded()), CommentSettings::default());
    rig.typesetter.add_emote(Emote::new("fox", [1, 1], [(vec![0, 255, 0, 255], 1.0)]));
    for name in ["שלום", "\u{202e}ann", "a fox b", "[fox]"] {
        let comment = Comment::new("<color=red>5</color> <color=blue>apples</color>").with_markup(true).with_name(name);
        let placed = placed(&mut rig.typesetter, comment, &settings);
        let mosaic = mosaic_of(&placed, &settings, &mut rig);
        let picture = rig.print(&mosaic, 0.0);
        let left_edge = |channel: usize| {
            let is_pure =
                |pixel: [u8; 4]| (0..3).all(|at| if at == channel { pixel[at] > 200 } else { pixel[at] < 30 });
            (0..picture.len()).filter(|&at| is_pure(picture[at])).map(|at| at % 400).min()
        };
        assert!(Some(30) < left_edge(0) && left_edge(0) < left_edge(2) && left_edge(1).is_none(), "{name}");
    }
}

#[test]
fn a_subscription_keeps_what_its_sender_wrote() {
    let (mut typesetter, settings) = (Typesetter::new(Fonts::embedded()), CommentSettings::default());
    let text = "subscribed at Tier 1. They've subscribed for 24 months! Two years already, love the streams";
    let gift = placed(&mut typesetter, Comment::new(text).with_kind(CommentKind::Gift(1)), &settings);
    assert_eq!(typesetter.comment_runs(&gift, &settings).iter().map(|run| &*run.text).collect::<String>(), text);
    assert!(gift.flight.size[0] < 640.0 && gift.scale == 1.0);
}

#[test]
fn a_card_wraps_all_of_its_text_inside_its_panel() {
    let (mut rig, settings) = (Rig::new(Fonts::embedded()), CommentSettings::default());
    let text = format!("thank you for a wonderful stream {} 晚安晚安", "w".repeat(30));
    let comment = Comment::new(&*text).with_name("n".repeat(90)).with_kind(CommentKind::Paid("$5.00".into()));
    let card = placed(&mut rig.typesetter, comment.with_color(Color::rgb(0, 0, 200)), &settings);
    let runs = rig.typesetter.comment_runs(&card, &settings);
    assert!(runs[0].text.ends_with('…') && runs[1].text == "$5.00");
    assert_eq!(runs[2..].iter().map(|run| &*run.text).collect::<String>(), text);

    let [width, height] = card.flight.size;
    assert!(width < 360.0 && height < 150.0);
    let mosaic = mosaic_of(&card, &settings, &mut rig);
    for (index, pixel) in rig.print(&mosaic, 0.0).into_iter().enumerate() {
        let beyond = ((index % 400) as f64 - width).max((index / 400) as f64 - 10.0 - height);
        assert!(index < 4000 || beyond.abs() <= 1.0 || (pixel[3] == 255) == (beyond < 0.0), "{index}");
    }
}

#[test]
#[ignore = "needs Noto Sans CJK"]
fn chinese_keeps_its_face_beside_borrowed_kana_and_bold_has_its_own() {
    let mut fonts = Fonts::system();
    fonts.make_bold();
    let mut typesetter = Typesetter::new(fonts);
    for (text, face) in [("这是神の操作", "SC"), ("掀桌(ノ｀Д)ノ", "SC"), ("直角の骨です", "JP"), ("神ゲー", "JP")]
    {
        let run = typesetter.runs(text, &STYLE).remove(0);
        assert_eq!((run.family, run.bold), (format!("Noto Sans CJK {face}"), true), "{text}");
    }
}

#[test]
fn a_font_with_no_bold_face_is_thickened() {
    let ink = |is_bold: bool| {
        let mut fonts = Fonts::embedded();
        if is_bold {
            fonts.make_bold();
        }
        Rig::new(fonts).picture("Bold", &STYLE).iter().map(|pixel| f64::from(pixel[3])).sum::<f64>()
    };
    assert!(ink(true) > 1.3 * ink(false));
}

#[test]
fn the_pixel_font_gives_each_letter_eight_dots_of_unifont() {
    let mut rig = Rig { typesetter: Typesetter::pixel_font(), ..Rig::new(Fonts::latin()) };
    let style = TextStyle::new(32.0);
    let [one, five] = ["A", "Aж\u{200d} ω草"].map(|text| rig.typesetter.measure(text, &style)[0]);
    assert!((five - one - 4.0 * 16.0).abs() < 1e-3, "{one} {five}");
    assert!(rig.typesetter.runs("A", &style).is_empty());

    // Unifont's H has two stems of ten dots and a bar of four between them. At this size a dot is four pixels.
    let ink: f64 = rig.picture("H", &style).iter().map(|pixel| f64::from(pixel[3]) / 255.0).sum();
    assert!((ink - 24.0 * 4.0).abs() < 1.0, "{ink}");
}
