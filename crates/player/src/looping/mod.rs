//! Makes a clip's last frame lead into its first.
//!
//! 1. Whatever repeats has its speed changed a little, so that it comes round a whole number of times.
//! 2. A second copy of the content plays one loop ahead. If its picture differs, something has not come round, and the
//!    clip opens with a dissolve from that copy. All that has come round is the same in both, and so stays sharp.

mod dissolve;
mod laps;

use std::collections::HashSet;

use multiplane_core::{Curve, Emitter, Floor, LayerId, Light, LoopSpan, Parallax, Sprite, TileMap, Weather};
use multiplane_formats::CameraMove;

pub use self::dissolve::Dissolve;
use self::laps::{Travel, whole_distances};
use crate::content::Content;

/// The seconds after which an eased camera is assumed to have settled to a steady speed.
const SETTLING_SECONDS: f64 = 16.0;
/// The range of clip lengths to choose from when no length is given, in seconds.
const LENGTHS: std::ops::RangeInclusive<u32> = 5..=60;
/// A clip that has to dissolve gets at least this many seconds, unless its length is given.
const CALM_SECONDS: u32 = 12;
/// The longest dissolve, in seconds. A dissolve also takes at most a fifth of its loop.
const LONGEST_DISSOLVE: f64 = 4.0;
/// A relative change of speed up to this fraction is small enough to accept, and is not reported.
const SMALL_CHANGE: f64 = 0.1;

/// The result of [`Player::make_loop`](crate::Player::make_loop).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loop {
    /// The number of frames in the loop. The frame after the last is the same as the first.
    pub frames: u64,
    /// A message for each speed that had to change noticeably, and for a dissolve.
    pub changes: Vec<String>,
}

/// The state of a player that makes a loop.
pub(crate) struct Looping {
    /// The scene time at which the clip starts.
    pub start: f64,
    pub span: LoopSpan,
    /// The copy of the content that plays one loop ahead, until the dissolve from it has ended.
    pub ahead: Option<Content>,
}

impl Looping {
    /// The length of the dissolve, in seconds of scene time.
    pub fn dissolve_seconds(&self) -> f64 {
        (self.span.seconds / 5.0).min(LONGEST_DISSOLVE * self.span.pace)
    }

    /// The share of the copy that plays ahead, at a scene time.
    pub fn share_at(&self, time: f64) -> f64 {
        Curve::Smooth.at(1.0 - (time - self.start) / self.dissolve_seconds())
    }
}

/// A layer that moves and repeats along an axis.
struct Mover {
    layer: LayerId,
    /// The layer's speed, in layer units for each second of scene time. The sign is that of the camera's motion.
    speed: f64,
    period: f64,
    is_ground: bool,
}

/// Adjusts the speeds in `content` to loop. `ahead` is a second copy of the content, and `probe` a third, which is
/// played on to measure the camera's speed.
pub(crate) fn fit(
    content: &mut Content,
    [mut ahead, mut probe]: [Content; 2],
    seconds: Option<f64>,
    fps: f64,
) -> (Loop, Looping) {
    let velocity = steady_velocity(&mut probe);
    let wrap = content.stage.wrap.size;
    // In a wrapping world, layers must not slide under the sprites, so the playback rate changes to fit whole laps.
    let lap_seconds = (0..2).map(|axis| wrap[axis] / velocity[axis].abs()).find(|&lap| lap > 0.0 && lap.is_finite());
    let laps = content.scene.laps(&content.world);
    let day = content.stage.day.as_ref().map(|day| day.length);
    let longest = f64::from(*LENGTHS.end());
    let seconds = seconds.or(lap_seconds.map(|lap| lap.min(longest)));
    let seconds = seconds.or(day.map(|day| day.min(longest)).filter(|&day| day >= (*LENGTHS.start()).into()));
    let seconds = seconds.unwrap_or_else(|| best_length(&[0, 1].map(|axis| movers(content, axis, velocity)), &laps));
    let frames = (seconds * fps).round().max(1.0);
    let clip = LoopSpan::from(frames / fps);
    let whole_laps = lap_seconds.and_then(|lap| Some(clip.rounds(lap.recip())? * lap));
    let span = whole_laps.map_or(clip, |seconds| LoopSpan { seconds, pace: seconds / clip.seconds });
    let pace = span.pace;
    let mut changes =
        Vec::from_iter(is_noticeable(1.0, pace).then(|| format!("the scene plays {pace:.2} times as fast")));

    // Fitting a scene can change the speed of the sprite that the camera follows, so the probe is fitted too.
    for Content { scene, world, stage, .. } in [&mut *content, &mut ahead, &mut probe] {
        scene.fit_to_loop(world, stage, span);
    }
    let fitted = laps.iter().zip(content.scene.laps(&content.world)).map(|(&before, after)| (before, after / pace));
    if let Some((before, after)) = fitted.max_by(|a, b| change(a.0, a.1).total_cmp(&change(b.0, b.1)))
        && is_noticeable(before, after)
    {
        changes.push(format!("a path, a rail or a sequence repeats in {after:.1} s, not {before:.1}"));
    }
    let velocity = steady_velocity(&mut probe);
    drop(probe);
    fit_scenery(&mut ahead, span, velocity);
    changes.extend(fit_scenery(content, span, velocity));

    ahead.fast_forward(span.seconds);
    let mut looping = Looping { start: content.stage.time, span, ahead: None };
    if dissolve::is_needed(content, &mut ahead) {
        let seconds = looping.dissolve_seconds() / pace;
        changes.push(format!(
            "the first {seconds:.1} s cross-fade to hide the join, because not everything ends where it began; \
             the clip still loops, and a longer one may need no cross-fade"
        ));
        looping.ahead = Some(ahead);
    }
    (Loop { frames: frames as u64, changes }, looping)
}

/// Fits the layers and all else that is no sprite, and plays on until the scene has settled. Returns a message for each
/// noticeable change.
fn fit_scenery(content: &mut Content, span: LoopSpan, velocity: [f64; 2]) -> Vec<String> {
    let mut changes = Vec::new();
    for axis in 0..2 {
        let movers = movers(content, axis, velocity);
        for (mover, speed) in movers.iter().zip(looping_speeds(&movers, span)) {
            let layer = &mut content.stage.layers[mover.layer];
            let Some(speed) = speed else {
                let lap = mover.period / mover.speed.abs();
                changes.push(format!(
                    "the layer {:?} cannot end where it began; it would in a loop of {lap:.0} s",
                    layer.name()
                ));
                continue;
            };
            layer.parallax.autoscroll[axis] += mover.speed - speed;
            let [before, after] = [mover.speed.abs(), speed.abs() * span.pace];
            if is_noticeable(before, after) {
                changes.push(format!("the layer {:?} moves {after:.1} units a second, not {before:.1}", layer.name()));
            }
        }
    }
    if let Some(day) = &mut content.stage.day
        && let Some(length) = span.fit_period(day.length)
    {
        let [before, after] = [day.length, length / span.pace];
        changes.extend(is_noticeable(before, after).then(|| format!("the day takes {after:.1} s, not {before:.1}")));
        day.length = length;
    }
    let longest_life = fit_space(content, span, velocity.map(|speed| speed * span.seconds));
    if content.follows_something() || !content.scene.laps(&content.world).is_empty() || longest_life > 0.0 {
        settle(content, (SETTLING_SECONDS.max(longest_life) / span.seconds).ceil() * span.seconds);
    }
    changes
}

/// Plays on for some whole loops. The day and a running camera are then put back, since neither may have come round.
fn settle(content: &mut Content, seconds: f64) {
    let start = content.view().center();
    if let Some(day) = &mut content.stage.day {
        day.start = (day.start - seconds / day.length).rem_euclid(1.0);
    }
    content.fast_forward(seconds);
    if content.camera_move == Some(CameraMove::Run) {
        let camera = content.camera_mut();
        camera.position = start;
        camera.cut();
        content.advance(0.0);
    }
}

/// Fits the weather, floors, water, lights and steady emitters to a loop in which the camera travels this far. Returns
/// the longest life of those emitters' particles.
fn fit_space(Content { world, stage, .. }: &mut Content, span: LoopSpan, travel: [f64; 2]) -> f64 {
    world.query_mut::<&mut Weather>().into_iter().for_each(|weather| weather.fit_to_loop(span.seconds, travel));
    world.query_mut::<&mut Floor>().into_iter().for_each(|floor| floor.fit_to_loop(span, travel[0]));
    world.query_mut::<&mut Light>().into_iter().for_each(|light| light.fit_to_loop(span));
    let layers: Vec<LayerId> = stage.layers.iter().map(|(id, _)| id).collect();
    for id in layers {
        let layer = &mut stage.layers[id];
        let Parallax { factor, autoscroll, .. } = layer.parallax;
        let over_layer = [0, 1].map(|axis| factor[axis] * travel[axis] - autoscroll[axis] * span.seconds);
        layer.water.iter_mut().for_each(|water| water.fit_to_loop(span, over_layer));
    }
    let steady = world.query_mut::<&mut Emitter>().into_iter().filter(|emitter| emitter.rate > 0.0);
    steady.fold(0.0, |longest, emitter| {
        emitter.fit_to_loop(span);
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

/// The speed at which each layer comes round, or `None` for a layer that cannot.
fn looping_speeds(movers: &[Mover], LoopSpan { seconds, pace }: LoopSpan) -> Vec<Option<f64>> {
    let travel = |&Mover { speed, period, is_ground, .. }: &Mover| {
        let played = speed.abs() * seconds;
        Travel { distance: played / pace, period, fixed_distance: is_ground.then_some(played) }
    };
    let distances = whole_distances(&movers.iter().map(travel).collect::<Vec<_>>());
    distances
        .into_iter()
        .zip(movers)
        .map(|(distance, mover)| Some((distance? / seconds).copysign(mover.speed)))
        .collect()
}

/// Among the clip lengths at which most things come round, the shortest that needs only small changes of speed, or else
/// the one that needs the least change. If only one lap has to come round, its own length is best.
fn best_length(axes: &[Vec<Mover>; 2], laps: &[f64]) -> f64 {
    if let [lap] = *laps
        && axes.iter().all(Vec::is_empty)
        && (f64::from(*LENGTHS.start())..=f64::from(*LENGTHS.end())).contains(&lap)
    {
        return lap;
    }
    let cost = |seconds: u32| {
        let span = LoopSpan::from(f64::from(seconds));
        let speeds = axes.iter().flat_map(|movers| movers.iter().zip(looping_speeds(movers, span)));
        let of_layers = speeds.map(|(mover, speed)| Some(change(mover.speed, speed?)));
        let changes: Vec<_> =
            of_layers.chain(laps.iter().map(|&lap| Some(change(lap, span.fit_period(lap)?)))).collect();
        let dissolving = changes.iter().filter(|change| change.is_none()).count();
        let largest = changes.into_iter().flatten().fold(SMALL_CHANGE, f64::max);
        (dissolving > 0 && seconds < CALM_SECONDS, dissolving, largest.to_bits())
    };
    LENGTHS.min_by_key(|&seconds| cost(seconds)).map_or(0.0, f64::from)
}
