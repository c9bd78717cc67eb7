//! Draws a chat's density over time, with its busiest moments marked.

use multiplane_core::{Camera, Color, Frame, Sprite, Stage, Transform, extract, hecs::World};
use multiplane_text::{Fonts, Label, TextStyle, Typesetter, timestamp};

use super::moments::{Moment, count_between};

pub const SIZE: [u32; 2] = [1280, 360];
/// The plot's left, top, right and bottom edges, in pixels.
const PLOT: [f64; 4] = [40.0, 72.0, 1240.0, 320.0];
/// A moment's number stands above every bar that is this many pixels to its left or right.
const LABEL_REACH: f64 = 12.0;
/// A number that would touch a busier moment's number stands this many pixels higher.
const LABEL_HEIGHT: f64 = 16.0;
const MOST_BARS: f64 = 300.0;
const MOST_TICKS: f64 = 12.0;
/// Round lengths of time, in seconds, for a bar or from one tick to the next.
const STEPS: [f64; 14] = [1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 900.0, 1800.0, 3600.0, 7200.0];
const BACKGROUND: Color = Color::rgb(24, 24, 27);
const CALM: Color = Color::rgb(96, 132, 190);
const BUSY: Color = Color::rgb(255, 184, 76);
const TEXT: Color = Color::rgb(190, 190, 200);

/// `times` must be sorted.
pub fn draw(times: &[f64], moments: &[Moment]) -> Frame {
    let [left, top, right, bottom] = PLOT;
    let length = times.last().map_or(1.0, |last| last.max(0.0).floor() + 1.0);
    let x_of = |time: f64| left + (right - left) * (time / length).min(1.0);
    let step = round_step(length / MOST_BARS);
    let starts = (0..(length / step).ceil() as u32).map(|bar| f64::from(bar) * step);
    let bars: Vec<(f64, usize)> = starts.map(|start| (start, count_between(times, start, start + step))).collect();
    let highest = bars.iter().map(|&(_, count)| count).max().unwrap_or(0).max(1);
    let height_of = |count: usize| (bottom - top) * count as f64 / highest as f64;
    let is_in = |moment: &Moment, start: f64| start < moment.end && moment.start < start + step;

    let mut world = World::new();
    let mut fill = |color: Color, [x, y]: [f64; 2], size: [f64; 2]| {
        world.spawn((Transform::at([x, y]), Sprite::solid(color, size).with_anchor([0.0, 1.0])));
    };
    for &(start, count) in &bars {
        let color = if moments.iter().any(|moment| is_in(moment, start)) { BUSY } else { CALM };
        let [from, to] = [start, start + step].map(|time| x_of(time).round());
        fill(color, [from, bottom], [(to - from - 1.0).max(1.0), height_of(count).ceil()]);
    }
    fill(TEXT, [left, bottom + 1.0], [right - left, 1.0]);

    let mut write = |text: String, color: Color, position: [f64; 2], anchor: [f32; 2]| {
        let label = Label::new(text).with_style(TextStyle::new(15.0).with_color(color)).with_anchor(anchor);
        world.spawn((Transform::at(position.map(f64::round)), label.sprite(), label));
    };
    let title =
        format!("{}. A bar is {step} s, and the highest has {highest}.", crate::terminal::comments(times.len()));
    write(title, TEXT, [left, 14.0], [0.0; 2]);
    let tick = round_step(length / MOST_TICKS);
    for time in (0..=(length / tick) as u32).map(|index| f64::from(index) * tick) {
        write(timestamp(time), TEXT, [x_of(time), bottom + 8.0], [0.5, 0.0]);
    }
    let mut labels: Vec<[f64; 2]> = Vec::new();
    for (moment, rank) in moments.iter().zip(1..) {
        let own = bars.iter().filter(|&&(start, _)| is_in(moment, start));
        if let Some(&(start, _)) = own.max_by_key(|&&(_, count)| count) {
            let x = x_of(start + step / 2.0);
            let under_label = bars.iter().filter(|&&(start, _)| (x_of(start + step / 2.0) - x).abs() < LABEL_REACH);
            let count = under_label.map(|&(_, count)| count).max().unwrap_or(0);
            let place = first_free_place([x, bottom - height_of(count) - 2.0], &labels);
            labels.push(place);
            write(format!("{rank}"), BUSY, place, [0.5, 1.0]);
        }
    }

    let mut stage = Stage::new(SIZE);
    stage.background = BACKGROUND;
    let mut camera = Camera::default();
    camera.position = SIZE.map(|side| f64::from(side) / 2.0);
    world.spawn((camera,));
    Typesetter::new(Fonts::system()).update::<Transform>(&mut world, &mut stage);
    let mut frame = Frame::default();
    extract::<Transform>(&world, &stage, &mut frame);
    frame
}

/// Raises a label until it touches none of the labels that are already placed.
fn first_free_place([x, mut y]: [f64; 2], taken: &[[f64; 2]]) -> [f64; 2] {
    while taken.iter().any(|other| (other[0] - x).abs() < 2.0 * LABEL_REACH && (other[1] - y).abs() < LABEL_HEIGHT) {
        y -= LABEL_HEIGHT;
    }
    [x, y]
}

/// The shortest round length of time that is at least this many seconds.
fn round_step(least: f64) -> f64 {
    STEPS.into_iter().find(|&step| step >= least).unwrap_or((least / 3600.0).ceil() * 3600.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_numbers_of_neighbouring_moments_stack() {
        let taken = [[100.0, 200.0], [104.0, 184.0]];
        assert_eq!(first_free_place([108.0, 205.0], &taken), [108.0, 157.0]);
        assert_eq!(first_free_place([140.0, 205.0], &taken), [140.0, 205.0]);
    }
}
