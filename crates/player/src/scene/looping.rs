//! Makes what goes round in a scene do so a whole number of times in a clip.

use multiplane_core::{Animation, Rail, Sequence, Sprite, Stage, hecs::World};

use super::{Motion, Replays};
use crate::scene::motion::MotionLook;

pub(super) fn laps(world: &World) -> Vec<f64> {
    let mut laps: Vec<_> =
        world.query::<&Motion>().iter().filter_map(|motion| Some(motion.walk.as_ref()?.lap)).collect();
    laps.extend(world.query::<&Rail>().iter().filter_map(lap_of));
    laps.extend(world.query::<&Replays>().iter().map(|Replays(period)| period));
    laps.retain(|&lap| comes_round(lap));
    laps
}

pub(super) fn fit(world: &mut World, stage: &Stage, seconds: f64) {
    /// A sprite that would go less than this part of a lap stops, which changes less than a whole lap would.
    const LEAST_LAPS: f64 = 0.125;
    let fitted = |lap: f64| seconds / (seconds / lap).round().max(1.0);
    for animation in world.query_mut::<&mut Animation>() {
        *animation = animation.fitted_to(seconds);
    }
    for (motion, look, sprite) in world.query_mut::<(&mut Motion, &mut MotionLook, &Sprite)>() {
        for animation in look.standing.iter_mut().chain(&mut look.moving) {
            *animation = animation.fitted_to(seconds);
        }
        for (speed, period) in
            motion.velocity.iter_mut().zip(stage.wrap_on(sprite.layer).size).filter(|(_, period)| *period > 0.0)
        {
            let laps = speed.abs() * seconds / period;
            *speed = if laps < LEAST_LAPS { 0.0 } else { (laps.round().max(1.0) * period / seconds).copysign(*speed) };
        }
        if let Some(walk) = motion.walk.as_mut().filter(|walk| comes_round(walk.lap)) {
            walk.stretch(fitted(walk.lap) / walk.lap);
        }
    }
    for rail in world.query_mut::<&mut Rail>() {
        if let Some(lap) = lap_of(rail) {
            rail.speed = rail.speed.map(|speed| speed * lap / fitted(lap));
        }
    }
    for (sequence, Replays(period)) in world.query_mut::<(&mut Sequence, &mut Replays)>() {
        // A clip that loops has no first round: each sets out from where the one before ended.
        let time = sequence.time;
        sequence.replay();
        sequence.time = time;
        // It must have ended before it plays again.
        *period = fitted(*period).max(seconds / (seconds / sequence.duration()).floor().max(1.0));
    }
}

/// The seconds that a camera takes to ride round it by itself, if it is closed.
fn lap_of(rail: &Rail) -> Option<f64> {
    let points = rail.points();
    let length: f64 = points.clone().zip(points.clone().skip(1)).map(|(a, b)| (b[0] - a[0]).hypot(b[1] - a[1])).sum();
    let lap = length / rail.speed?.abs();
    (points.clone().next() == points.last() && comes_round(lap)).then_some(lap)
}

fn comes_round(lap: f64) -> bool {
    lap.is_finite() && lap > 0.0
}
