//! The example game, played from recorded input and in a real window.

#[allow(dead_code, reason = "the binary's window tests use the rest")]
#[path = "../window/desktop.rs"]
mod desktop;
#[path = "../../examples/platformer/main.rs"]
mod platformer;
mod session;
#[path = "../support/mod.rs"]
mod support;

use std::{env, fs, process::Command, thread::sleep, time::Duration};

use desktop::Desktop;
use multiplane_core::*;
use session::{Session, copy_assets};

/// A window needs a process of its own, so with this variable set, the test program is the game.
const PLAY: &str = "MULTIPLANE_TEST_GAME";
/// Each line is a number of steps, and the keys that are held for them.
const ROUTE: &str = include_str!("route.txt");

fn the_recorded_route_lights_the_beacon_at_any_frame_rate() {
    let ends = [1, 3].map(|frames_a_step| {
        let mut session = Session::new();
        session.frames_a_step = frames_a_step;
        let mut rooms = Vec::new();
        for line in ROUTE.lines() {
            assert!(!session.game().has_won);
            session.play(line);
            rooms.push(session.game().valley.rooms.maps().map(|(room, _)| room).collect::<Vec<_>>());
        }
        assert!(!rooms[0].contains(&2) && !rooms[rooms.len() - 1].contains(&0), "{rooms:?}");
        let game = session.game();
        assert!(game.has_won && game.progress.sparks >= 6, "{} sparks", game.progress.sparks);
        // The beacon is 32 wide, and stands at (552, 96) in the third room.
        assert!((game.hero.feet[0] - 1832.0).abs() <= 20.0 && game.hero.feet[1] == 96.0, "{:?}", game.hero.feet);
        let end = (game.hero.feet, game.progress.done.clone());
        // A shrine that is touched after the ending must not save a game whose beacon is lit already.
        session.game_mut().progress.done.clear();
        session.put([1336.0, 224.0]);
        session.play("5");
        assert_eq!(session.restart().game().hero.feet, [80.0, 240.0]);
        end
    });
    assert_eq!(ends[0], ends[1]);
}

fn the_hero_keeps_to_a_slope_up_and_down() {
    let mut session = Session::new();
    for (key, goal) in [("right", 320.0), ("left", 100.0)] {
        while (session.game().hero.feet[0] - goal).abs() > 2.0 {
            session.play(&format!("1 {key}"));
            let hero = &session.game().hero;
            // The map rises by 16 from x = 176 to 208, and again from 272 to 288. The foot in front is 4 ahead.
            let toe = hero.feet[0] + 4.0;
            let ground = 240.0 - (toe - 176.0).clamp(0.0, 32.0) / 2.0 - (toe - 272.0).clamp(0.0, 16.0);
            assert!(hero.is_grounded && (hero.feet[1] - ground).abs() < 1e-6, "{:?} should be at {ground}", hero.feet);
        }
    }
}

fn the_view_keeps_inside_the_room_that_the_streamed_map_draws() {
    let mut session = Session::new();
    session.play("60");
    let game = session.game();
    // The room is 640 x 288, the view is 320 x 180, and the hero starts near the bottom left corner.
    assert_eq!(game.stage.view(&game.world.get::<&Camera>(game.camera).unwrap()).center(), [160.0, 198.0]);
}

fn planks_hold_from_above_and_let_the_hero_through_from_below() {
    let mut session = Session::new();
    session.put([470.0, 224.0]);
    for (keys, y) in [("50 jump", 192.0), ("20", 192.0), ("30 down", 224.0)] {
        session.play(keys);
        assert_eq!(session.game().hero.feet[1], y, "after {keys}");
    }
}

fn thorns_flash_the_hero_and_three_hurts_send_it_back() {
    let mut session = Session::new();
    session.put([416.0, 250.0]);
    assert!(session.play("2").flatten().any(|flat| flat.quad.has(Quad::SILHOUETTE)));
    assert_eq!(session.game().hearts, 2);
    session.play("180");
    assert_eq!((session.game().hearts, session.game().hero.feet), (3, [80.0, 240.0]));
}

fn a_checkpoint_survives_a_restart_with_its_camera_and_its_sparks() {
    let mut session = Session::new();
    for line in ROUTE.lines() {
        session.play(line);
        if session.game().progress.feet.is_some() {
            break;
        }
    }
    let saved = session.game().progress.clone();
    let (camera, _) = saved.camera.unwrap().restore(&session.game().stage);
    let mut session = session.restart();
    let game = session.game();
    // The first shrine is 16 wide, and stands at (72, 240) in the second room.
    assert!((game.hero.feet[0] - 712.0).abs() <= 12.0 && Some(game.hero.feet) == saved.feet);
    let position = game.world.get::<&Camera>(game.camera).unwrap().position;
    assert!((0..2).all(|axis| (position[axis] - camera.position[axis]).abs() < 1e-3), "{position:?}");
    assert!((1..=saved.sparks).contains(&game.progress.sparks));

    // The first spark is gone, although its room has been loaded anew.
    let sparks = game.progress.sparks;
    session.put([192.0, 230.0]);
    session.play("10");
    assert_eq!((session.game().progress.sparks, session.game().hero.feet[1]), (sparks, 230.0));
}

fn a_damaged_save_is_named_and_kept() {
    let folder = copy_assets();
    let save = folder.path().join("save.json");
    fs::write(&save, "{\"feet\": [1,").unwrap();
    let error = platformer::game::Platformer::open(folder.path(), save.clone()).err().unwrap();
    assert!(format!("{error:#}").contains("save.json") && format!("{error:#}").contains("line 1"), "{error:#}");
    assert_eq!(fs::read_to_string(save).unwrap(), "{\"feet\": [1,");
}

fn saving_a_map_changes_the_game_and_a_broken_save_does_not() {
    let mut session = Session::new();
    let path = session.folder.path().join("meadow.tmx");
    let text = fs::read_to_string(&path).unwrap();
    session.play("5");
    fs::write(&path, &text[..500]).unwrap();
    for _ in 0..20 {
        sleep(Duration::from_millis(20));
        session.play("1");
        assert_eq!(session.game().hero.feet, [80.0, 240.0]);
    }
    fs::write(&path, text.replace(r#"x="192" y="208""#, r#"x="80" y="230""#)).unwrap();
    let is_taken = |_| {
        sleep(Duration::from_millis(20));
        session.play("1");
        session.game().progress.sparks == 1
    };
    assert!((0..1500).any(is_taken), "the spark never came to the hero");
}

fn it_plays_in_a_window_and_saves_at_the_shrine() {
    let (folder, mut desktop) = (copy_assets(), Desktop::new());
    let path = folder.path().join("meadow.tmx");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace(r#"x="80" y="240""#, r#"x="620" y="240""#)).unwrap();
    desktop.start(Command::new(env::current_exe().unwrap()).arg(folder.path()).env(PLAY, "1"), "The.Last.Lantern");
    let is_heart = |desktop: &Desktop| matches!(desktop.screen()[40 * 800 + 42], [200..=255, 0..120, _]);
    desktop.until("a heart shows", is_heart);
    desktop.xdotool("keydown Right");
    desktop.until("it has saved", |desktop| desktop.path("platformer-save.json").exists());
    desktop.xdotool("keyup Right");
    assert!(!desktop.log().contains("warning"), "{}", desktop.log());
    desktop.quit();
}

fn main() {
    if env::var_os(PLAY).is_some() {
        return platformer::main().unwrap();
    }
    let tests: &[(&str, fn())] = support::named![
        the_recorded_route_lights_the_beacon_at_any_frame_rate,
        the_hero_keeps_to_a_slope_up_and_down,
        the_view_keeps_inside_the_room_that_the_streamed_map_draws,
        planks_hold_from_above_and_let_the_hero_through_from_below,
        thorns_flash_the_hero_and_three_hurts_send_it_back,
        a_checkpoint_survives_a_restart_with_its_camera_and_its_sparks,
        a_damaged_save_is_named_and_kept,
        saving_a_map_changes_the_game_and_a_broken_save_does_not,
    ];
    let mut trials: Vec<_> = tests.iter().map(|&(name, test)| support::trial(name, true, test)).collect();
    let in_window = it_plays_in_a_window_and_saves_at_the_shrine;
    trials.push(support::trial("it_plays_in_a_window_and_saves_at_the_shrine", desktop::is_available(), in_window));
    support::run(trials)
}
