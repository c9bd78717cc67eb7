//! Adjusts a scene's periodic motion to repeat a whole number of times in a looping clip.

use multiplane_core::{Animation, LoopSpan, Rail, Sequence, Sprite, Stage, hecs::World};
use multiplane_formats::MotionAnimation;

use super::{Replays, Scene, motion::Motion};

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

    /// Makes the scene repeat after some seconds, with small changes to the speeds of sprites, animations and
    /// [laps](Self::laps). Whatever would need a larger change than a [`LoopSpan`] allows keeps its speed, and so does
    /// a sprite that neither walks a loop nor crosses a repeating layer.
    pub fn fit_to_loop(&mut self, world: &mut World, stage: &Stage, span: impl Into<LoopSpan>) {
        let span = span.into();
        let fit_animation = |animation: &mut Animation| {
            if let Some(cycle) = span.fit_period(animation.cycle()) {
                *animation = animation.fitted_to(cycle);
            }
        };
        world.query_mut::<&mut Animation>().into_iter().for_each(fit_animation);
        for (motion, animations, sprite) in world.query_mut::<(&mut Motion, &mut MotionAnimation, &Sprite)>() {
            animations.standing.iter_mut().chain(&mut animations.moving).for_each(fit_animation);
            for (speed, period) in motion.velocity.iter_mut().zip(stage.wrap_on(sprite.layer).size) {
                *speed = span.fit_speed(*speed, period, 0.0);
            }
            if let Some(walk) = &mut motion.walk
                && let Some(lap) = span.fit_period(walk.lap)
            {
                walk.stretch(lap / walk.lap);
            }
        }
        for rail in world.query_mut::<&mut Rail>() {
            if let Some(factor) = lap_of(rail).and_then(|lap| Some(lap / span.fit_period(lap)?)) {
                rail.speed = rail.speed.map(|speed| speed * factor);
            }
        }
        for (sequence, Replays(period)) in world.query_mut::<(&mut Sequence, &mut Replays)>() {
            // A looping clip has no first round: every round starts from the view that the previous round ended on.
            let time = sequence.time;
            sequence.replay();
            sequence.time = time;
            if let Some(fitted) = span.fit_period(*period) {
                sequence.stretch(fitted / *period);
                *period = fitted;
            }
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
