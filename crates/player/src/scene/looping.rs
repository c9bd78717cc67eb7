//! Adjusts a scene's periodic motion to repeat a whole number of times in a looping clip.

use multiplane_core::{Animation, Rail, Sequence, Sprite, Stage, hecs::World};
use multiplane_formats::MotionAnimation;

use super::{Scene, event::Replays, motion::Motion};

impl Scene {
    /// The period in seconds of each of the scene's looping paths, closed rails and repeating sequences.
    pub fn laps(&self, world: &World) -> Vec<f64> {
        let mut laps: Vec<_> =
            world.query::<&Motion>().iter().filter_map(|motion| Some(motion.walk.as_ref()?.lap)).collect();
        laps.extend(world.query::<&Rail>().iter().filter_map(lap_of));
        laps.extend(world.query::<&Replays>().iter().map(|Replays(period)| period));
        laps.retain(|&lap| is_periodic(lap));
        laps
    }

    /// Makes the scene repeat after `seconds`, with the smallest changes to the speeds of sprites, animations and
    /// [laps](Self::laps). A sprite that neither walks a loop nor crosses a repeating layer keeps its speed.
    pub fn fit_to_loop(&mut self, world: &mut World, stage: &Stage, seconds: f64) {
        /// A sprite that would travel less than this fraction of a lap is stopped, and not sped up to a whole lap.
        const LEAST_LAPS: f64 = 0.125;
        if !is_periodic(seconds) {
            return;
        }
        let fitted = |lap: f64| seconds / (seconds / lap).round().max(1.0);
        for animation in world.query_mut::<&mut Animation>() {
            *animation = animation.fitted_to(seconds);
        }
        for (motion, animations, sprite) in world.query_mut::<(&mut Motion, &mut MotionAnimation, &Sprite)>() {
            for animation in animations.standing.iter_mut().chain(&mut animations.moving) {
                *animation = animation.fitted_to(seconds);
            }
            let axes = motion.velocity.iter_mut().zip(stage.wrap_on(sprite.layer).size);
            for (speed, period) in axes.filter(|(_, period)| *period > 0.0) {
                let laps = speed.abs() * seconds / period;
                *speed =
                    if laps < LEAST_LAPS { 0.0 } else { (laps.round().max(1.0) * period / seconds).copysign(*speed) };
            }
            if let Some(walk) = motion.walk.as_mut().filter(|walk| is_periodic(walk.lap)) {
                walk.stretch(fitted(walk.lap) / walk.lap);
            }
        }
        for rail in world.query_mut::<&mut Rail>() {
            if let Some(lap) = lap_of(rail) {
                rail.speed = rail.speed.map(|speed| speed * lap / fitted(lap));
            }
        }
        for (sequence, Replays(period)) in world.query_mut::<(&mut Sequence, &mut Replays)>() {
            // A looping clip has no first round: every round starts from the view that the previous round ended on.
            let time = sequence.time;
            sequence.replay();
            sequence.time = time;
            // The period must be long enough for the sequence to end before it plays again.
            *period = fitted(*period).max(seconds / (seconds / sequence.duration()).floor().max(1.0));
        }
    }
}

/// The seconds that a camera takes for one lap of a closed rail that has a speed.
fn lap_of(rail: &Rail) -> Option<f64> {
    let points = rail.points();
    let length: f64 = points.clone().zip(points.clone().skip(1)).map(|(a, b)| (b[0] - a[0]).hypot(b[1] - a[1])).sum();
    let lap = length / rail.speed?.abs();
    (points.clone().next() == points.last() && is_periodic(lap)).then_some(lap)
}

fn is_periodic(lap: f64) -> bool {
    lap.is_finite() && lap > 0.0
}
