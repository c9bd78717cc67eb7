//! The survivors example, played from recorded input.

#[path = "../examples/survivors/game/mod.rs"]
mod game;

use std::{io, path::Path};

use game::rules::{FULL_HEALTH, Player, Slime};
use multiplane::{app::Headless, prelude::*};

/// Recorded input. An entry is a number of steps, and the keys that are held during those steps.
type Route = [(u32, &'static [KeyCode])];
const TO_THE_LAIR: &Route = &[(80, &[KeyCode::ArrowUp]), (330, &[KeyCode::ArrowRight])];

fn play(headless: &mut Headless<HecsGame>, route: &Route, frames_a_step: u32) -> Player {
    for &(steps, keys) in route {
        keys.iter().for_each(|&key| headless.press(key));
        (0..steps * frames_a_step).for_each(|_| _ = headless.play(1.0 / 64.0 / f64::from(frames_a_step)));
        keys.iter().for_each(|&key| headless.release(key));
    }
    *headless.game.world.query_mut::<&Player>().into_iter().next().unwrap()
}

fn start(slimes: usize) -> Headless<HecsGame> {
    let files =
        |path: &Path| Ok(multiplane_assets::file(&path.to_string_lossy()).ok_or(io::ErrorKind::NotFound)?.to_vec());
    Headless::new(game::settings().with_step(1.0 / 64.0), game::new(&files, slimes).unwrap()).unwrap()
}

fn count<Q: hecs::Query>(headless: &mut Headless<HecsGame>) -> usize {
    headless.game.world.query_mut::<Q>().into_iter().count()
}

#[test]
fn a_run_through_the_horde_beats_slimes_and_leaks_no_entities() {
    let mut headless = start(5000);
    let children = count::<&Parent>(&mut headless);
    let player = play(&mut headless, &[(200, &[KeyCode::ArrowLeft]), (60, &[KeyCode::ArrowLeft, KeyCode::Space])], 1);
    assert!(player.score > 0 && player.roar_in > 0.0, "{player:?}");
    assert_eq!((count::<&Slime>(&mut headless), count::<&Parent>(&mut headless)), (5000, children));
    assert!(count::<&PlacedComment>(&mut headless) > 0);
}

#[test]
fn the_menu_pauses_the_game_until_its_button_is_tapped() {
    let mut headless = start(50);
    let before = play(&mut headless, &[(10, &[]), (1, &[KeyCode::Escape])], 1);
    assert_eq!(play(&mut headless, &[(30, &[KeyCode::ArrowLeft])], 1), before);
    for (y, is_paused) in [(300.0, true), (416.0, false)] {
        headless.send(multiplane::app::Event::TouchDown(0, [645.0, y]));
        headless.play(0.0);
        assert_eq!(headless.game.stage.pace.paused, is_paused);
    }
}

#[test]
fn the_king_is_shown_in_a_pause_and_beaten_at_any_frame_rate() {
    for frames_a_step in [1, 4] {
        let mut headless = start(1);
        play(&mut headless, TO_THE_LAIR, frames_a_step);
        play(&mut headless, &[(20, &[KeyCode::ArrowRight])], frames_a_step);
        assert!(headless.game.stage.pace.paused && count::<&Sequence>(&mut headless) == 1);
        // The fox lets the king come, and backs away as fast as the king hops.
        play(&mut headless, &[(540, &[])], frames_a_step);
        let retreat: &Route = &[(4, &[KeyCode::ArrowLeft, KeyCode::Space]), (8, &[])];
        let mut rounds = (0..400).map(|_| play(&mut headless, retreat, frames_a_step));
        let end = rounds.find(|player| player.has_won || player.health == 0).unwrap();
        assert!(end.has_won, "{end:?}");
        let again = play(&mut headless, &[(3, &[KeyCode::Enter])], frames_a_step);
        assert_eq!((again.has_won, again.health, again.score), (false, FULL_HEALTH, 0));
    }
}
