//! Changes speeds so that a clip's last frame leads into its first.

mod laps;

use std::collections::HashSet;

use multiplane_core::{Emitter, Floor, LayerId, Light, Parallax, Sprite, TileMap, Weather};

use self::laps::{Travel, whole_distances};
use crate::content::Content;

/// The seconds after which an eased camera is assumed to have settled to a steady speed.
const SETTLING_SECONDS: f64 = 16.0;
/// The range of clip lengths to choose from when no length is given, in seconds.
const LENGTHS: std::ops::RangeInclusive<u32> = 5..=60;
/// A relative change of speed up to this fraction is small enough to accept, and is not reported.
const SMALL_CHANGE: f64 = 0.1;

/// The result of [`Player::make_loop`](crate::Player::make_loop).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loop {
    /// The number of frames in the loop. The frame after the last is the same as the first.
    pub frames: u64,
    /// A message for each speed that had to change noticeably.
    pub changes: Vec<String>,
    /// The scene's playback rate: the seconds of scene time that pass in one second of the clip.
    pub(crate) pace: f64,
}

/// A layer that moves and repeats along an axis.
struct Mover {
    layer: LayerId,
    /// The layer's speed, in layer units for each second of scene time. The sign is that of the camera's motion.
    speed: f64,
    period: f64,
    is_ground: bool,
}

/// Adjusts the speeds in `content` to loop. `probe` is a second copy of `content`, played ahead to measure the camera's
/// speed.
pub(crate) fn fit(content: &mut Content, mut probe: Content, seconds: Option<f64>, fps: f64) -> Loop {
    let velocity = steady_velocity(&mut probe);
    let wrap = content.stage.wrap.size;
    // In a wrapping world, layers must not slide under the sprites, so the playback rate changes to fit whole laps.
    let lap_seconds = (0..2).map(|axis| wrap[axis] / velocity[axis].abs()).find(|&lap| lap > 0.0 && lap.is_finite());
    let seconds = seconds.or(lap_seconds.map(|lap| lap.min((*LENGTHS.end()).into())));
    let laps = content.scene.laps(&content.world);
    let day = content.stage.day.as_ref().map(|day| day.length);
    let seconds =
        seconds.or(day.map(|day| day.min((*LENGTHS.end()).into())).filter(|&day| day >= (*LENGTHS.start()).into()));
    let seconds = seconds.unwrap_or_else(|| best_length(&[0, 1].map(|axis| movers(content, axis, velocity)), &laps));
    let frames = (seconds * fps).round().max(1.0);
    let span = lap_seconds.map_or(frames / fps, |lap| (frames / fps / lap).round().max(1.0) * lap);
    let pace = span * fps / frames;
    let mut changes =
        Vec::from_iter(is_noticeable(1.0, pace).then(|| format!("the scene plays {pace:.2} times as fast")));

    // Fitting a scene can change the speed of the sprite that the camera follows, so the probe is fitted too.
    for Content { scene, world, stage, .. } in [&mut *content, &mut probe] {
        scene.fit_to_loop(world, stage, span);
    }
    let fitted = laps.iter().zip(content.scene.laps(&content.world));
    let in_clip = fitted.map(|(before, after)| (before / pace, after / pace));
    if let Some((before, after)) = in_clip.max_by(|a, b| change(a.0, a.1).total_cmp(&change(b.0, b.1)))
        && is_noticeable(before, after)
    {
        changes.push(format!("a path, a rail or a sequence comes round in {after:.1} s, not {before:.1}"));
    }
    let velocity = steady_velocity(&mut probe);
    for axis in 0..2 {
        let movers = movers(content, axis, velocity);
        for (mover, speed) in movers.iter().zip(looping_speeds(&movers, span)) {
            let layer = &mut content.stage.layers[mover.layer];
            layer.parallax.autoscroll[axis] += mover.speed - speed;
            if is_noticeable(mover.speed, speed) {
                let (before, after) = (mover.speed.abs() * pace, speed.abs() * pace);
                changes.push(format!("the layer {:?} moves {after:.1} units a second, not {before:.1}", layer.name()));
            }
        }
    }
    let longest_life = fit_space(content, span, velocity.map(|speed| speed * span));
    if let Some((before, after)) = day.zip(content.stage.day.as_ref().map(|day| day.length))
        && is_noticeable(before, after)
    {
        changes.push(format!("the day takes {:.1} s, not {:.1}", after / pace, before / pace));
    }
    if content.follows_something() || !laps.is_empty() || longest_life > 0.0 {
        content.fast_forward((SETTLING_SECONDS.max(longest_life) / span).ceil() * span);
    }
    Loop { frames: frames as u64, changes, pace }
}

/// Makes the weather, floors, water, lights, day and steady emitters repeat every `seconds`, in which the camera
/// travels this far. Returns the longest life of those emitters' particles.
fn fit_space(Content { world, stage, .. }: &mut Content, seconds: f64, travel: [f64; 2]) -> f64 {
    world.query_mut::<&mut Weather>().into_iter().for_each(|weather| weather.fit_to_loop(seconds, travel));
    world.query_mut::<&mut Floor>().into_iter().for_each(|floor| floor.fit_to_loop(seconds, travel[0]));
    world.query_mut::<&mut Light>().into_iter().for_each(|light| light.fit_to_loop(seconds));
    stage.day.iter_mut().for_each(|day| day.length = seconds / (seconds / day.length).round().max(1.0));
    let layers: Vec<LayerId> = stage.layers.iter().map(|(id, _)| id).collect();
    for id in layers {
        let layer = &mut stage.layers[id];
        let Parallax { factor, autoscroll, .. } = layer.parallax;
        let over_layer = [0, 1].map(|axis| factor[axis] * travel[axis] - autoscroll[axis] * seconds);
        layer.water.iter_mut().for_each(|water| water.fit_to_loop(seconds, over_layer));
    }
    let steady = world.query_mut::<&mut Emitter>().into_iter().filter(|emitter| emitter.rate > 0.0);
    steady.fold(0.0, |longest, emitter| {
        emitter.fit_to_loop(seconds);
        emitter.life.max(longest)
    })
}

fn change(before: f64, after: f64) -> f64 {
    (after / before - 1.0).abs()
}

fn is_noticeable(before: f64, after: f64) -> bool {
    change(before, after) > SMALL_CHANGE
}

/// Measures the camera's velocity after settling. An axis on which the speed keeps changing gives 0, as when the camera
/// follows a sprite round a path.
fn steady_velocity(probe: &mut Content) -> [f64; 2] {
    let [first, second, third] = [SETTLING_SECONDS, 1.0, 7.0].map(|seconds| {
        probe.fast_forward(seconds);
        probe.view().unwrapped_center()
    });
    [0, 1].map(|axis| {
        let early = second[axis] - first[axis];
        let late = (third[axis] - second[axis]) / 7.0;
        if (early - late).abs() < late.abs() * 0.01 && late.abs() > 1e-6 { late } else { 0.0 }
    })
}

fn movers(Content { world, stage, .. }: &mut Content, axis: usize, velocity: [f64; 2]) -> Vec<Mover> {
    let mut in_use: HashSet<LayerId> = world.query_mut::<&Sprite>().into_iter().map(|sprite| sprite.layer).collect();
    in_use.extend(world.query_mut::<&TileMap>().into_iter().map(|map| map.layer));
    let shown = stage.layers.iter().filter(|(id, layer)| layer.visible && in_use.contains(id));
    let all = shown.map(|(id, layer)| {
        let factor = if layer.screen_anchor.is_some() { 0.0 } else { layer.factor_under(stage.motion)[axis] };
        let speed = factor * velocity[axis] - layer.parallax.autoscroll[axis];
        let is_ground = stage.wrap.size[axis] > 0.0 && speed == velocity[axis];
        Mover { layer: id, speed, period: stage.wrap_on(id).size[axis], is_ground }
    });
    all.filter(|mover| mover.period > 0.0 && mover.speed != 0.0).collect()
}

fn looping_speeds(movers: &[Mover], seconds: f64) -> Vec<f64> {
    let travel =
        |&Mover { speed, period, is_ground, .. }: &Mover| Travel { distance: speed.abs() * seconds, period, is_ground };
    let distances = whole_distances(&movers.iter().map(travel).collect::<Vec<_>>());
    distances.into_iter().zip(movers).map(|(distance, mover)| (distance / seconds).copysign(mover.speed)).collect()
}

/// The shortest clip length that needs only small changes of speed, or else the length that needs the least change.
fn best_length(axes: &[Vec<Mover>; 2], laps: &[f64]) -> f64 {
    let fastest = axes.iter().flatten().map(|mover| mover.speed.abs()).fold(0.0, f64::max);
    let largest_change = |seconds: u32| {
        let speeds = axes.iter().flat_map(|movers| movers.iter().zip(looping_speeds(movers, seconds.into())));
        let rounds = laps.iter().map(|lap| f64::from(seconds) / lap).map(|exact| change(exact, exact.round().max(1.0)));
        speeds.map(|(mover, speed)| (speed - mover.speed).abs() / fastest).chain(rounds).fold(SMALL_CHANGE, f64::max)
    };
    let candidates = LENGTHS.map(|seconds| (largest_change(seconds), f64::from(seconds)));
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, seconds)| seconds)
}
