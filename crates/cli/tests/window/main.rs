//! Drives the window with keys, clicks, resizes and saves, and looks at the screen.

mod desktop;
#[path = "../support/mod.rs"]
mod support;

use std::{fs, process::Command};

use desktop::Desktop;

type Test = fn(&str);

const TESTS: &[(&str, Test)] = support::named![
    keys_pause_switch_scenes_and_show_the_overlay,
    keys_and_clicks_move_the_hero_and_zoom,
    it_survives_resizing_and_hiding,
    a_map_pans_and_zooms_to_the_cursor,
    saving_reloads_and_a_broken_save_keeps_the_last_good_scene,
    a_dense_display_shows_things_at_the_same_size,
    comments_seek_while_paused_and_come_live_from_stdin,
];

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const SCENE: &str = "version = 1\nbackground = '#00f'\n[[sprite]]\ncolor = '#f00'\nsize = [40, 40]\n\
                     control = { speed = 400, area = { min = [-100, -100], max = [100, 100] } }\n";

impl Desktop {
    fn open(&mut self, arguments: &str, environment: &[(&str, &str)]) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_multiplane"));
        self.start(command.args(arguments.split(' ')).envs(environment.iter().copied()), "Multiplane:");
    }
}

fn red_square(renderer: &str, environment: &[(&str, &str)]) -> Desktop {
    let mut desktop = Desktop::new();
    fs::write(desktop.path("scene.toml"), SCENE).unwrap();
    desktop.open(&format!("scene.toml --size 400x300 --renderer {renderer}"), environment);
    desktop
}

fn keys_pause_switch_scenes_and_show_the_overlay(renderer: &str) {
    let mut desktop = Desktop::new();
    desktop.open(&format!("--size 480x270 --renderer {renderer}"), &[]);
    desktop.until("the demo shows", |desktop| desktop.screen().iter().any(|&[red, _, _]| red > 250));
    let first = desktop.screen();
    desktop.until("it moves", |desktop| desktop.screen() != first);
    desktop.xdotool("key space");
    desktop.until_title_has("paused");
    let is_dead_zone = |pixel: &[u8; 3]| *pixel == [96, 255, 96];
    assert!(!desktop.screen().iter().any(is_dead_zone));
    desktop.xdotool("key Tab");
    desktop.until_title_has("field");
    desktop.xdotool("key 3 g");
    desktop.until_title_has("town");
    desktop.until("the overlay shows", |desktop| desktop.screen().iter().any(is_dead_zone));
    desktop.quit();
}

fn keys_and_clicks_move_the_hero_and_zoom(renderer: &str) {
    let desktop = red_square(renderer, &[]);
    desktop.until_pixel([200, 150], RED);
    desktop.xdotool("keydown Right");
    desktop.until_pixel([319, 150], RED);
    desktop.xdotool("keyup Right");
    // A reload leaves it where it has been steered to.
    for (text, color) in [(SCENE.replace("#f00", "#0f0"), [0, 255, 0]), (SCENE.into(), RED)] {
        fs::write(desktop.path("scene.toml"), text).unwrap();
        desktop.until_pixel([319, 150], color);
    }
    desktop.xdotool("mousemove 200 150 click 1");
    desktop.until_pixel([180, 150], RED);
    desktop.until_pixel([176, 150], BLUE);
    desktop.xdotool("key equal");
    desktop.until_pixel([176, 150], RED);
    desktop.quit();
}

fn a_map_pans_and_zooms_to_the_cursor(renderer: &str) {
    let mut desktop = Desktop::new();
    image::save_buffer(desktop.path("t.png"), &[RED, BLUE].concat(), 2, 1, image::ColorType::Rgb8).unwrap();
    fs::write(
        desktop.path("a.tmx"),
        "<map width='2' height='1' tilewidth='1' tileheight='1'><imagelayer><image source='t.png'/></imagelayer></map>",
    )
    .unwrap();
    desktop.open(&format!("a.tmx --size 400x300 --zoom 100 --renderer {renderer}"), &[]);
    desktop.until_pixel([199, 150], RED);
    desktop.xdotool("mousemove 200 150 mousedown 1 mousemove 250 150 sleep 1 mouseup 1");
    desktop.until_pixel([249, 150], RED);
    desktop.xdotool("mousemove 150 150 click 4");
    desktop.until_pixel([274, 150], RED);
    desktop.until_pixel([149, 150], [16, 19, 28]);
    desktop.until_pixel([150, 150], RED);
    desktop.quit();
}

fn it_survives_resizing_and_hiding(renderer: &str) {
    let desktop = red_square(renderer, &[]);
    desktop.xdotool("windowsize WINDOW 1 1 sleep 0.2 windowsize WINDOW 700 500");
    desktop.until_pixel([350, 250], RED);
    desktop.xdotool("windowunmap --sync WINDOW");
    desktop.until_pixel([350, 250], [0; 3]);
    desktop.xdotool("windowmap --sync WINDOW");
    desktop.until_pixel([350, 250], RED);
    desktop.quit();
}

fn saving_reloads_and_a_broken_save_keeps_the_last_good_scene(renderer: &str) {
    let desktop = red_square(renderer, &[]);
    let paint =
        |color: [u8; 3]| image::save_buffer(desktop.path("dot.png"), &color, 1, 1, image::ColorType::Rgb8).unwrap();
    desktop.until_pixel([200, 150], RED);

    // Saved as many editors do, by renaming a new file over the old.
    fs::write(desktop.path("draft"), SCENE.replace("color = '#f00'", "image = 'dot.png'")).unwrap();
    fs::rename(desktop.path("draft"), desktop.path("scene.toml")).unwrap();
    desktop.until_title_has("scene.toml:4: cannot read the image");
    desktop.until_pixel([200, 150], RED);

    for color in [[0, 255, 0], [255, 255, 0]] {
        paint(color);
        desktop.until_pixel([200, 150], color);
    }
    desktop.quit();
}

fn a_dense_display_shows_things_at_the_same_size(renderer: &str) {
    let desktop = red_square(renderer, &[("WINIT_X11_SCALE_FACTOR", "2")]);
    desktop.until_pixel([439, 300], RED);
    desktop.until_pixel([440, 300], BLUE);
    desktop.quit();
}

fn comments_seek_while_paused_and_come_live_from_stdin(renderer: &str) {
    let mut desktop = Desktop::new();
    fs::write(desktop.path("a.xml"), "<i><d p='500,5,25,16711680'>HH</d></i>").unwrap();
    desktop.open(&format!("a.xml - --size 400x300 --font-size 90 --pinned-time 400 --renderer {renderer}"), &[]);
    desktop.type_in(r##"{"text": "HH", "color": "#0000ff", "mode": "top"}"##);
    desktop.until("the live comment shows", |desktop| desktop.screen().contains(&BLUE));
    desktop.xdotool("key space key --repeat 100 Right");
    desktop.until("the later comment shows", |desktop| desktop.screen().contains(&RED));
    desktop.until_title_has("paused");
    desktop.xdotool("key --repeat 50 j");
    desktop.until("it has gone again", |desktop| !desktop.screen().contains(&RED));
    desktop.quit();
}

fn an_overlay_with_no_compositor_is_on_a_key_colour_with_no_fringe() {
    const GREEN: [u8; 3] = [0, 255, 0];
    let mut desktop = Desktop::new();
    desktop.open("- --overlay --size 400x300 --font-size 60 --pinned-time 400", &[]);
    desktop.type_in(r##"{"text": "Oval", "color": "#ff0000", "mode": "top"}"##);
    desktop.type_in(r##"{"text": "Oval", "color": "#00ff00", "mode": "bottom"}"##);
    desktop
        .until("both show", |desktop| desktop.screen().contains(&RED) && desktop.screen().contains(&[170, 255, 170]));
    desktop.until_pixel([2, 298], GREEN);
    // Round the red comment there is nothing with green in it but the key itself.
    let top_rows = desktop.screen().len() / 8;
    assert!(desktop.screen()[..top_rows].iter().all(|&pixel| pixel[1] == 0 || pixel == GREEN));
    assert!(desktop.log().contains("key out #00ff00"));
    desktop.quit();
}

fn an_overlay_is_dragged_while_it_has_the_focus_and_lets_clicks_through_otherwise() {
    const GREEN: [u8; 3] = [0, 255, 0];
    let mut desktop = Desktop::new();
    desktop.start_window_manager();
    desktop.open("- --key 00ff00 --size 200x100", &[]);
    desktop.until_pixel([10, 10], GREEN);
    let under_pointer = |desktop: &Desktop| desktop.xdotool("getmouselocation").rsplit(':').next().map(String::from);
    desktop.xdotool("mousemove 700 550");
    let root = under_pointer(&desktop);
    let is_under_pointer = |desktop: &Desktop| under_pointer(desktop) != root;
    desktop.xdotool("mousemove 50 50");
    desktop.until("it takes the pointer", is_under_pointer);
    desktop.xdotool("mousedown 1 sleep 1 mousemove 200 200 sleep 0.3 mousemove 350 350 sleep 0.3 mouseup 1");
    desktop.until_pixel([490, 390], GREEN);
    desktop.xdotool("set_desktop 1 sleep 0.5");
    desktop.xdotool("set_desktop_for_window WINDOW 1");
    desktop.until_pixel([490, 390], GREEN);
    desktop.until("clicks go through it", |desktop| !is_under_pointer(desktop));
    desktop.xdotool("windowactivate --sync WINDOW");
    desktop.until("it takes the pointer again", is_under_pointer);
    desktop.quit();
}

fn a_video_plays_pauses_and_seeks_behind_the_comments() {
    let mut desktop = Desktop::new();
    let colors =
        "color=red:160x90:r=5:d=1[a];color=blue:160x90:r=5:d=299[b];color=white:160x90:r=5:d=300[c];[a][b][c]concat=3";
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-filter_complex", colors, "-c:v", "png"]).arg(desktop.path("a.mkv"));
    assert!(ffmpeg.status().unwrap().success());
    fs::write(desktop.path("a.xml"), "<i><d p='300,5,25,65280'>HH</d></i>").unwrap();
    desktop.open("a.xml --over a.mkv --size 400x300 --font-size 90 --pinned-time 400 --renderer cpu", &[]);
    let is_near = |desktop: &Desktop, want: [u8; 3]| {
        let count = desktop.screen().iter().filter(|pixel| (0..3).all(|at| pixel[at].abs_diff(want[at]) < 8)).count();
        count > 400 * 150
    };
    desktop.until("it plays on to blue", |desktop| is_near(desktop, BLUE));
    desktop.xdotool("key space key --repeat 65 Right");
    desktop.until("white and the comment show", |desktop| {
        is_near(desktop, [255; 3]) && desktop.screen().contains(&[0, 255, 0])
    });
    desktop.xdotool("key --repeat 90 Left");
    desktop.until("it is back at the start", |desktop| is_near(desktop, RED));
    desktop.quit();
}

fn with_no_adapter_it_draws_on_the_cpu_and_says_so() {
    let desktop = red_square("auto", &[("WGPU_BACKEND", "metal")]);
    desktop.until_pixel([200, 150], RED);
    assert!(desktop.log().contains("drawing on the CPU"));
    desktop.quit();
}

fn keys_work_on_russian_and_colemak_layouts() {
    // X numbers keys by their place. On a US keyboard these are S, R and =.
    let (down, restart, zoom_in) = (39, 27, 21);
    for layout in ["ru", "us -variant colemak"] {
        let mut desktop = Desktop::new();
        desktop.set_layout(layout);
        fs::write(desktop.path("scene.toml"), SCENE).unwrap();
        desktop.open("scene.toml --size 400x300 --renderer cpu", &[]);
        desktop.until_pixel([200, 150], RED);
        desktop.xdotool(&format!("keydown {down}"));
        desktop.until_pixel([200, 231], RED);
        desktop.until_pixel([200, 229], BLUE);
        desktop.xdotool(&format!("keyup {down} sleep 0.2 key {restart}"));
        desktop.until_pixel([200, 150], RED);
        desktop.until_pixel([176, 150], BLUE);
        desktop.xdotool(&format!("key {zoom_in}"));
        desktop.until_pixel([176, 150], RED);
        desktop.quit();
    }
}

fn reloading_goes_on_after_a_folder_is_replaced() {
    let mut desktop = Desktop::new();
    let save = |desktop: &Desktop, folder: &str, color: &str| {
        fs::create_dir_all(desktop.path(folder)).unwrap();
        fs::write(desktop.path(folder).join("scene.toml"), SCENE.replace("#f00", color)).unwrap();
    };
    save(&desktop, "game/levels", "#f00");
    desktop.open("game/levels/scene.toml --size 400x300 --renderer cpu", &[]);
    desktop.until_pixel([200, 150], RED);

    for (replaced, old) in [("game/levels", "old-levels"), ("game", "old-game")] {
        fs::rename(desktop.path(replaced), desktop.path(old)).unwrap();
        for (name, color) in [("#0f0", [0, 255, 0]), ("#f00", RED)] {
            save(&desktop, "game/levels", name);
            desktop.until_pixel([200, 150], color);
        }
    }

    fs::remove_dir_all(desktop.path("game")).unwrap();
    desktop.until_title_has("there is no such file");
    save(&desktop, "game/levels", "#0f0");
    desktop.until_pixel([200, 150], [0, 255, 0]);
    desktop.quit();
}

fn with_an_unmatched_adapter_name_it_draws_on_the_cpu_and_says_why() {
    let desktop = red_square("auto", &[("WGPU_ADAPTER_NAME", "Voodoo")]);
    desktop.until_pixel([200, 150], RED);
    assert!(desktop.log().contains("WGPU_ADAPTER_NAME is \"Voodoo\""), "{}", desktop.log());
    desktop.quit();
}

fn a_lost_device_is_opened_again() {
    let desktop = red_square("gpu", &[("MULTIPLANE_LOSE_DEVICE", "lose")]);
    desktop.until_pixel([200, 150], RED);
    fs::write(desktop.path("lose"), "").unwrap();
    desktop.until("the loss is reported", |desktop| desktop.log().contains("opening the GPU again"));
    desktop.xdotool("keydown Right");
    desktop.until_pixel([319, 150], RED);
    desktop.quit();
}

fn main() {
    let (display, gpu) = (desktop::is_available(), multiplane_render::Offscreen::new().is_ok());
    let display_tests: &[(&str, fn())] = support::named![
        with_no_adapter_it_draws_on_the_cpu_and_says_so,
        keys_work_on_russian_and_colemak_layouts,
        an_overlay_with_no_compositor_is_on_a_key_colour_with_no_fringe,
        reloading_goes_on_after_a_folder_is_replaced,
    ];
    let adapter_tests: &[(&str, fn())] =
        support::named![with_an_unmatched_adapter_name_it_draws_on_the_cpu_and_says_why];
    let debug_tests: &[(&str, fn())] = support::named![a_lost_device_is_opened_again];
    let can_lose = display && gpu && cfg!(debug_assertions);
    let video_tests: &[(&str, fn())] = support::named![a_video_plays_pauses_and_seeks_behind_the_comments];
    let can_decode = display && Command::new("ffmpeg").arg("-version").output().is_ok();
    let managed_tests: &[(&str, fn())] =
        support::named![an_overlay_is_dragged_while_it_has_the_focus_and_lets_clicks_through_otherwise];
    let can_manage = display && Command::new("openbox").arg("--version").output().is_ok();
    let mut trials = Vec::new();
    for (tests, available) in [
        (display_tests, display),
        (managed_tests, can_manage),
        (video_tests, can_decode),
        (adapter_tests, display && gpu),
        (debug_tests, can_lose),
    ] {
        trials.extend(tests.iter().map(|&(name, test)| support::trial(name, available, test)));
    }
    for (renderer, available) in [("gpu", display && gpu), ("cpu", display)] {
        trials.extend(
            TESTS
                .iter()
                .map(|&(name, test)| support::trial(format!("{renderer}::{name}"), available, move || test(renderer))),
        );
    }
    support::run(trials)
}
