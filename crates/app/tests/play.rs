//! A game as a player meets it: pauses, gamepads and touches.

#![cfg(feature = "hecs")]

use std::{cell::RefCell, rc::Rc};

use multiplane_app::{multiplane_core::*, *};

/// A game of 800 x 400 with steps of 1/8 s, and the input that each of its steps has seen.
fn watched() -> (Headless<HecsGame>, Rc<RefCell<Vec<Input>>>) {
    let (mut game, seen) = (HecsGame::new(), Rc::new(RefCell::new(Vec::new())));
    let steps = seen.clone();
    game.on_step(move |_, _, context| steps.borrow_mut().push(context.input().clone()));
    let controls = TouchControls::default().with_stick(true).with_button(KeyCode::Space);
    let settings = Settings::new("").with_step(0.125).with_size([800, 400]).with_dead_zone(0.2);
    (Headless::new(settings.with_touch_controls(controls), game).unwrap(), seen)
}

fn after(events: &[Event], (headless, seen): &mut (Headless<HecsGame>, Rc<RefCell<Vec<Input>>>)) -> Input {
    events.iter().for_each(|&event| headless.send(event));
    headless.play(0.125);
    seen.borrow_mut().pop().unwrap()
}

#[test]
fn steps_obey_the_pace_and_only_a_hit_stop_keeps_a_press() {
    let (mut headless, seen) = watched();
    let mut presses_in = |change: fn(&mut Pace), frames: usize| {
        change(&mut headless.game.stage.pace);
        headless.press('a');
        headless.release('a');
        (0..frames).for_each(|_| _ = headless.play(0.125));
        seen.take().iter().map(|input| input.pressed('a')).collect::<Vec<_>>()
    };
    assert_eq!(presses_in(|pace| pace.hit_stop(0.25), 4), [true, false]);
    assert_eq!(presses_in(|pace| pace.slow_motion(0.25, 0.5), 5), [true, false]);
    assert_eq!(presses_in(Pace::toggle_pause, 3), []);
    headless.game.stage.pace.toggle_pause();
    headless.play(0.125);
    assert!(!seen.take()[0].pressed('a'));
}

#[test]
fn two_gamepads_count_apart_and_together_until_unplugged() {
    let (mut game, south) = (watched(), PadButton::South);
    let sticks = [Event::StickMoved(0, Stick::Left, [0.1, 0.1]), Event::StickMoved(3, Stick::Left, [0.0, -0.6])];
    let input = after(&[sticks[0], sticks[1], Event::PadDown(0, south), Event::PadDown(3, south)], &mut game);
    assert_eq!((input.pads().collect::<Vec<_>>(), input.stick_of(0, Stick::Left)), (vec![0, 3], [0.0; 2]));
    assert!(input.pressed(south) && (input.direction()[1] + 0.5).abs() < 1e-9);
    let input = after(&[Event::PadUp(0, south)], &mut game);
    assert!(input.held(south) && input.released(Button::PadOf(0, south)) && !input.released(south));
    let input = after(&[Event::PadDisconnected(3)], &mut game);
    assert!(input.released(south) && input.direction() == [0.0; 2]);
    game.0.press(PadButton::DPadLeft);
    assert_eq!(after(&[], &mut game).direction(), [-1.0, 0.0]);
}

#[test]
fn touch_controls_show_with_a_touch_and_take_two_fingers() {
    let mut game = watched();
    assert_eq!(game.0.play(0.0).quad_count(), 0);
    let fingers = [
        Event::TouchDown(1, [100.0, 300.0]),
        Event::TouchMoved(1, [300.0, 300.0]),
        Event::TouchDown(2, [727.0, 300.0]),
    ];
    let input = after(&fingers, &mut game);
    assert!(input.pressed(KeyCode::Space) && input.direction() == [1.0, 0.0] && input.tap() == Some([100.0, 300.0]));
    assert_eq!(game.0.play(0.0).quad_count(), 3);
    let input = after(&[Event::TouchUp(1)], &mut game);
    assert!(input.held(KeyCode::Space) && input.direction() == [0.0; 2]);
    assert!(after(&[Event::FocusLost], &mut game).released(KeyCode::Space));
    after(&[Event::PadDown(0, PadButton::East)], &mut game);
    assert_eq!(game.0.play(0.0).quad_count(), 0);
}

#[test]
fn a_game_with_no_camera_shows_its_origin_in_a_screenshot() {
    let (mut headless, _) = watched();
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("screenshot.png");
    let saved = path.clone();
    headless.game.world.spawn((Transform::default(), Sprite::solid(Color::rgb(9, 8, 7), [4.0; 2])));
    headless.game.on_frame(move |_, _, context| context.screenshot(&saved));
    headless.play(0.0);
    let file = std::io::Cursor::new(std::fs::read(&path).unwrap());
    std::fs::remove_file(path).unwrap();
    let mut pixels = vec![0; 800 * 400 * 4];
    png::Decoder::new(file).read_info().unwrap().next_frame(&mut pixels).unwrap();
    assert_eq!([0, 200 * 800 + 400].map(|pixel| &pixels[4 * pixel..][..4]), [[0, 0, 0, 255], [9, 8, 7, 255]]);
    assert_eq!(headless.game.world.len(), 1);
}
