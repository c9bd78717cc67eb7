//! What goes by the stage's clock, when a game changes a speed or sets the clock back.

use multiplane_core::*;

use crate::{rig::*, support::*};

fn offset_of(stage: &Stage, layer: LayerId) -> [f64; 2] {
    stage.view(&Camera::default()).layer(&stage.layers[layer]).offset()
}

fn scrolling(speed: f64) -> (Stage, LayerId) {
    let mut stage = Stage::new([400, 300]);
    let road = stage.layers.add(Layer::new("road").with_parallax(Parallax::default().with_autoscroll([speed, 0.0])));
    (stage, road.unwrap())
}

#[test]
fn a_layer_that_changes_speed_goes_on_from_where_it_is() {
    let (mut stage, road) = scrolling(-100.0);
    stage.advance(60.0);
    stage.layers[road].parallax.autoscroll = [-300.0, 10.0];
    near_point(offset_of(&stage, road), [-6000.0, 0.0]);
    stage.advance(0.5);
    near_point(offset_of(&stage, road), [-6150.0, 5.0]);
}

#[test]
fn a_runner_that_speeds_up_steadily_covers_half_a_t_squared() {
    let (mut stage, road) = scrolling(0.0);
    stage.advance(1e6);
    for frame in 0..600 {
        stage.layers[road].parallax.autoscroll[0] = 40.0 * (f64::from(frame) + 0.5) / 60.0;
        stage.advance(1.0 / 60.0);
    }
    near_point(offset_of(&stage, road), [0.5 * 40.0 * 100.0, 0.0]);
}

#[test]
fn a_saved_autoscroll_is_restored() {
    let (mut stage, road) = scrolling(10.0);
    stage.advance(9.0);
    stage.time = 4.0;
    stage.layers[road].parallax.autoscroll = [30.0, 0.0];
    stage.layers[road].set_autoscrolled([75.0, 0.0], 4.0);
    stage.advance(1.0);
    assert_eq!(stage.layers[road].autoscrolled_at(stage.time), [105.0, 0.0]);
}

#[test]
fn a_spent_flash_does_not_fire_again_after_the_clock_is_set_back() {
    let mut rig = Rig::new([400, 300]);
    let hero = rig.world.spawn((Transform::default(), tagged(1, 8.0), Flash::new(Color::WHITE, 10.0, 0.5)));
    let flashes_within = |rig: &mut Rig, steps: u32| {
        let is_lit = |_: &u32| {
            rig.step(0.25);
            rig.world.get::<&Flash>(hero).unwrap().color_at(rig.stage.time).is_some()
        };
        (0..steps).filter(is_lit).count()
    };
    assert_eq!(flashes_within(&mut rig, 80), 2);
    rig.stage.time = 5.0;
    assert_eq!(flashes_within(&mut rig, 80), 0);
    rig.stage.time = 5.0;
    rig.world.insert_one(hero, Flash::new(Color::WHITE, 5.0, 0.5)).unwrap();
    assert_eq!(flashes_within(&mut rig, 80), 1);
}

#[test]
fn the_fade_that_hides_a_load_stays_closed_through_it() {
    let mut stage = Stage::new([400, 300]);
    stage.advance(100.0);
    stage.transitions.push(Transition::new(TransitionShape::Fade, stage.time, 0.5));
    stage.advance(0.5);
    stage.time = 7.0;
    stage.advance(0.1);
    assert_eq!(stage.transitions[0].closure_at(stage.time), 1.0);
    stage.advance(1.0);
    assert_eq!(stage.transitions, []);
}
