//! Sequences, and steps of a game's own.

use multiplane_core::*;
use proptest::prelude::*;

use crate::support::*;

fn tour() -> Sequence {
    let there = Cue::go_to([900.0, 0.0], 2.0).with_curve(Curve::Linear);
    Sequence::new([there, Cue::zoom(4.0, 2.0).together(), Cue::focus(3.0, 1.0), Cue::shake(1.0, 1.0), Cue::back(1.0)])
}

fn play(sequence: &mut Sequence, camera: &mut Camera, dt: f64) -> View {
    let stage = Stage::new([400, 300]);
    CameraRig::new(camera).with(&mut Follow::eased(0.0)).with(sequence).step(Some([100.0, 0.0]), &stage, dt);
    stage.view(camera)
}

#[test]
fn it_goes_there_and_returns_and_says_so() {
    let (mut sequence, mut camera) = (tour(), Camera::default());
    let view = play(&mut sequence, &mut camera, 1.0);
    near_point([view.center()[0], view.zoom()], [500.0, 2.0]);
    assert!(camera.events().eq([CameraEvent::SequenceBegan]));
    assert_ne!(play(&mut sequence, &mut camera, 2.3).center(), [900.0, 0.0]);
    assert_eq!(camera.events().count(), 0);
    sequence.skip();
    let view = play(&mut sequence, &mut camera, 0.0);
    assert_eq!((view.center(), view.zoom()), ([100.0, 0.0], 1.0));
    assert!(camera.events().eq([CameraEvent::SequenceEnded]));
}

#[test]
fn a_replay_sets_out_from_where_the_last_round_ended() {
    let steadily = |cue: Cue| cue.with_curve(Curve::Linear);
    let mut sequence = Sequence::new(
        [Cue::go_to([500.0, 0.0], 2.0), Cue::zoom(4.0, 2.0), Cue::go_to([-300.0, 0.0], 1.0)].map(steadily),
    );
    let mut camera = Camera::default();
    near(play(&mut sequence, &mut camera, 1.0).center()[0], 300.0, 1e-9);
    for _ in 0..3 {
        sequence.replay();
        for (dt, want) in [(0.0, [-300.0, 4.0]), (1.0, [100.0, 4.0]), (4.0, [-300.0, 4.0])] {
            let view = play(&mut sequence, &mut camera, dt);
            near_point([view.center()[0], view.zoom()], want);
        }
    }
}

#[test]
fn a_tour_round_a_wrapped_world_gains_a_lap_in_each_round() {
    let mut stage = Stage::new([400, 300]);
    stage.wrap = WorldWrap::new([3000.0, 0.0]);
    let mut sequence = Sequence::new([1000.0, 2000.0, 0.0].map(|x| Cue::go_to([x, 0.0], 1.0)));
    let mut camera = Camera::default();
    for round in 0..4 {
        for (dt, want) in [(0.0, 0.0), (3.0, 3000.0)] {
            CameraRig::new(&mut camera).with(&mut sequence).step(None, &stage, dt);
            near(stage.view(&camera).unwrapped_center()[0], f64::from(round) * 3000.0 + want, 1e-9);
        }
        sequence.replay();
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn seeking_gives_what_playing_does(frames in 1..400u32) {
        let new = || (tour(), Camera::default().with_lens(Lens::default().with_focus(Focus::new(1.0, 4.0))));
        let ((mut played, mut camera), (mut sought, mut other)) = (new(), new());
        let view = (0..frames).map(|_| play(&mut played, &mut camera, 1.0 / 64.0)).last().unwrap();
        sought.time = f64::from(frames) / 64.0;
        prop_assert_eq!(play(&mut sought, &mut other, 0.0).matrix(), view.matrix());
    }
}

#[derive(Debug)]
struct Lean(f64);

impl CameraStep for Lean {
    fn step(&mut self, nudge: &mut Nudge, _: &StepContext) {
        nudge.offset[0] += self.0;
    }
}

#[test]
fn a_step_of_the_games_own_comes_before_the_bounds() {
    for (lean, want) in [(50.0, 550.0), (5000.0, 800.0), (f64::NAN, 500.0)] {
        let (mut camera, mut bounds, stage) =
            (Camera::default(), Bounds::new([0.0; 2], [1000.0; 2]), Stage::new([400, 300]));
        let (mut follow, mut lean) = (Follow::eased(0.0), Lean(lean));
        CameraRig::new(&mut camera).with(&mut follow).with(&mut bounds).with_step(&mut lean).step(
            Some([500.0; 2]),
            &stage,
            0.1,
        );
        near_point(stage.view(&camera).center(), [want, 500.0]);
    }
}
