//! Games on `multiplane-app`, in real windows.

#[allow(dead_code, reason = "the binary's window tests use the rest")]
#[path = "../../cli/tests/window/desktop.rs"]
mod desktop;
#[path = "../../cli/tests/support/mod.rs"]
mod support;

use std::{env, process::Command};

use desktop::Desktop;
use multiplane::{
    Camera, Color, ReadTransform, Sprite, Still, Transform, WriteTransform,
    app::{App, HecsGame, KeyCode, MouseButton, RendererChoice, Settings},
};

/// A window needs a process of its own, so with this variable set, the test program is a game.
const PLAY: &str = "MULTIPLANE_TEST_GAME";
const FIRST_GAME: &str = include_str!("../src/bin/first_game.rs");

fn the_readme_starts_with_the_first_game_in_30_lines_on_one_crate() {
    let readme = include_str!("../../../README.md").replace("\r\n", "\n");
    let (_, from_first_example) = readme.split_once("```rust").unwrap();
    let (_, code) = from_first_example.split_once('\n').unwrap();
    assert_eq!(code.split_once("```").unwrap().0, FIRST_GAME.replace("\r\n", "\n"));
    assert!(FIRST_GAME.lines().count() <= 30);
    let mut imports = FIRST_GAME.lines().filter(|line| line.starts_with("use "));
    assert!(imports.all(|line| line.starts_with("use multiplane::")));
}

fn an_arrow_key_moves_the_first_games_square() {
    const ORANGE: [u8; 3] = [255, 138, 61];
    let mut desktop = Desktop::new();
    desktop.start(&mut Command::new(env!("CARGO_BIN_EXE_first_game")), "My.game");
    let left_edge =
        |desktop: &Desktop| desktop.screen()[360 * 800..361 * 800].iter().position(|&pixel| pixel == ORANGE);
    desktop.until("the square is in the middle", |desktop| left_edge(desktop) == Some(640 - 24));

    // However short a tap is, it lasts for a step, which is 5 pixels.
    desktop.xdotool("key --delay 0 Left");
    desktop.until("it has moved left by whole steps", |desktop| {
        left_edge(desktop).is_some_and(|edge| edge < 616 && (616 - edge) % 5 == 0)
    });
    desktop.xdotool("keydown Right");
    desktop.until("it has left the screen", |desktop| !desktop.screen().contains(&ORANGE));
}

struct Body([f32; 2]);

impl ReadTransform for Body {
    type Scalar = f32;

    fn position(&self) -> [f32; 2] {
        self.0
    }
}

impl WriteTransform for Body {
    fn set_position(&mut self, position: [f32; 2]) {
        self.0 = position;
    }
}

/// It has a transform type of its own, makes both silent mistakes, and tells of its input in its title.
fn play_careless_game(report_mistakes: &str) {
    let mut game = HecsGame::<Body>::default();
    game.report_mistakes = report_mistakes.parse().unwrap_or(game.report_mistakes);
    let square = Sprite::solid(Color::WHITE, [40.0; 2]);
    game.world.spawn((Camera::default(),));
    game.world.spawn((Transform::default(), square));
    let rock = game.world.spawn((Body([0.0; 2]), square, Still));
    let mut notches = 0.0;
    game.on_step(move |world, _, context| {
        let input = context.input();
        notches += input.wheel();
        if input.pressed(KeyCode::Escape) {
            context.quit();
        } else if input.pressed('m') {
            world.get::<&mut Body>(rock).unwrap().0[0] += 10.0;
            context.set_title("moved");
        } else if input.released(MouseButton::Left) {
            context.set_title(format!("clicked {:?} after {}", input.cursor(), notches > 0.0));
        }
    });
    let settings = Settings::new("Careless").with_size([400, 300]).with_renderer(RendererChoice::Cpu);
    App::new(settings).unwrap().run(game).unwrap();
}

fn careless_game(report_mistakes: &str) -> Desktop {
    let mut desktop = Desktop::new();
    desktop.start(Command::new(env::current_exe().unwrap()).env(PLAY, report_mistakes), "Careless");
    desktop.until_pixel([200, 150], [255; 3]);
    desktop
}

fn silent_mistakes_are_printed_once_in_debug_builds_or_when_asked_for() {
    for (setting, reported) in [("default", cfg!(debug_assertions)), ("true", true), ("false", false)] {
        let desktop = careless_game(setting);
        desktop.xdotool("key m");
        desktop.until_title_has("moved");
        if reported {
            desktop.until("the edit is reported", |desktop| desktop.log().contains("touch"));
        }
        desktop.xdotool("mousemove 30 40 click 1");
        desktop.until_title_has("clicked");
        let log = desktop.log();
        let warnings = log.lines().filter(|line| line.starts_with("warning: ")).count();
        assert_eq!(warnings, if reported { 2 } else { 0 }, "{setting}: {log}");
        desktop.quit();
    }
}

fn a_game_sees_the_mouse_and_the_wheel() {
    let desktop = careless_game("false");
    desktop.xdotool("mousemove 30 40 click 4 click 1");
    desktop.until_title_has("clicked [30.0, 40.0] after true");
    desktop.quit();
}

fn the_materials_example_swaps_a_palette_and_tints_its_water() {
    let mut desktop = Desktop::new();
    desktop.start(&mut Command::new(env!("CARGO_BIN_EXE_materials")), "Materials");
    let shows = |desktop: &Desktop, color: [u8; 3]| {
        desktop.screen().iter().any(|pixel| (0..3).all(|channel| pixel[channel].abs_diff(color[channel]) <= 1))
    };
    // A petal as it is painted, as it is swapped, and under 47% of the water's colour.
    desktop.until("all three show", |desktop| {
        [[240, 90, 110], [120, 110, 240], [146, 95, 134]].iter().all(|&color| shows(desktop, color))
    });
    desktop.xdotool("key space");
    desktop.until("the palette has changed", |desktop| shows(desktop, [110, 240, 120]));
}

fn the_effects_example_shows_its_hero_through_the_wall_and_its_minimap() {
    let mut desktop = Desktop::new();
    desktop.start(&mut Command::new(env!("CARGO_BIN_EXE_effects")), "Effects");
    let count = |desktop: &Desktop, color: [u8; 3]| desktop.screen().iter().filter(|pixel| pixel[..3] == color).count();
    desktop.until("the whole hero shows", |desktop| count(desktop, [40, 110, 240]) >= 32 * 48);
    // The minimap's disc has 25,400 pixels, of which the posts and the wall cover some. Its square would have 32,400.
    let background = count(&desktop, [30, 60, 50]);
    assert!((15_000..23_500).contains(&background), "{background}");
}

fn main() {
    if let Ok(report_mistakes) = env::var(PLAY) {
        return play_careless_game(&report_mistakes);
    }
    let plain_tests: &[(&str, fn())] = support::named![the_readme_starts_with_the_first_game_in_30_lines_on_one_crate];
    let display_tests: &[(&str, fn())] = support::named![
        an_arrow_key_moves_the_first_games_square,
        silent_mistakes_are_printed_once_in_debug_builds_or_when_asked_for,
        a_game_sees_the_mouse_and_the_wheel,
    ];
    let mut trials = Vec::new();
    for (tests, available) in [(plain_tests, true), (display_tests, desktop::is_available())] {
        trials.extend(tests.iter().map(|&(name, test)| support::trial(name, available, test)));
    }
    let has_adapter = desktop::is_available() && multiplane::render::Offscreen::new().is_ok();
    let shader_tests: &[(&str, fn())] = support::named![
        the_materials_example_swaps_a_palette_and_tints_its_water,
        the_effects_example_shows_its_hero_through_the_wall_and_its_minimap,
    ];
    trials.extend(shader_tests.iter().map(|&(name, test)| support::trial(name, has_adapter, test)));
    support::run(trials)
}
