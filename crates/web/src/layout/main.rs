//! Lays out the npm package's comments. The page measures and draws their text.

mod pictures;
mod projection;

use multiplane_core::{
    Comment, CommentDisplay, CommentKind, CommentMode, CommentSettings, Overflow, PlacedComment, Rect, Stage,
    comment::Keyframe, comment::Positioning,
};
use pictures::{Painter, Pictures};
use projection::Projection;
use wasm_bindgen::prelude::*;

/// In ems.
const GAP: f64 = 0.8;

fn main() {}

/// The comments over one video. Lengths are in CSS pixels, and times in seconds.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Layout {
    display: CommentDisplay,
    stage: Stage,
    /// Added, and not yet scheduled or sent.
    batch: Vec<Comment>,
    pictures: Pictures,
}

#[wasm_bindgen]
impl Layout {
    /// The atlas of pictures never grows past `largest_atlas` pixels a side.
    #[wasm_bindgen(constructor)]
    pub fn new(keep_all: bool, largest_atlas: i32) -> Self {
        let usual = CommentSettings::for_chat();
        let settings = if keep_all { usual.with_overflow(Overflow::KeepAll) } else { usual };
        let display = CommentDisplay::new(settings).with_carry_over(true);
        Self { display, stage: Stage::new([0; 2]), batch: Vec::new(), pictures: Pictures::new(largest_atlas) }
    }

    /// The canvas's size in device pixels, and how many of those make a CSS pixel.
    pub fn set_size(&mut self, width: u32, height: u32, density: f64) {
        (self.stage.screen_size, self.stage.scale_factor) = ([width, height], density);
    }

    /// The parts of the canvas's height, at its top and its bottom, that comments keep clear of.
    pub fn set_margins(&mut self, top: f64, bottom: f64) {
        self.display.area = Rect::new([0.0, top], [1.0, (1.0 - bottom).max(top)]);
    }

    /// The height of a lane and the usual font size, which `scale` multiplies. A comment shows for the canvas's width
    /// over `speed`.
    pub fn set_look(&mut self, line_height: f64, font_size: f64, scale: f64, speed: f64) {
        let duration = f64::from(self.stage.screen_size[0]) / self.stage.scale_factor / speed;
        let sized = self.display.settings.with_line_height(line_height).with_font_size(font_size).with_scale(scale);
        self.display.settings = sized.with_gap(GAP * font_size).with_crossing_time(duration).with_pinned_time(duration);
    }

    /// The lane that comments may shrink to in a rush, before `scale`. With none, they keep their size.
    pub fn set_lowest_lane(&mut self, height: Option<f64>) {
        self.display.settings.min_line_height = height;
    }

    /// How many seconds ahead comments must be scheduled, for their repeats to be counted.
    pub fn look_ahead(&self) -> f64 {
        self.display.settings.merge_window
    }

    /// Jumps to a time, and shows what playing up to there with the present size and speed would show.
    pub fn seek(&mut self, time: f64) {
        self.display.clock.seek(time);
    }

    /// Sets the exact time that playback has reached.
    pub fn snap_to(&mut self, time: f64) {
        self.display.clock.snap_to(time);
    }

    /// Plays on toward the time that a video reports, which some browsers round. It returns the time reached.
    pub fn follow(&mut self, reported: f64, dt: f64, rate: f64) -> f64 {
        let clock = &mut self.display.clock;
        clock.rate = rate;
        clock.advance(dt);
        clock.follow(reported);
        clock.time()
    }

    /// Adds a measured comment to the batch. The `make_` methods change the last one.
    pub fn add(&mut self, tag: u32, time: f64, mode: u8, width: f64, height: f64, own: bool) {
        let modes = [CommentMode::Scroll, CommentMode::Reverse, CommentMode::Top, CommentMode::Bottom];
        let mode = modes.get(usize::from(mode)).copied().unwrap_or_default();
        let mut comment = Comment::new("").with_time(time).with_mode(mode).with_size([width, height]).with_own(own);
        comment.tag = tag.into();
        self.batch.push(comment);
    }

    /// Comments with the same key are folded together.
    pub fn make_repeat_of(&mut self, key: &str) {
        self.change(|mut comment| {
            comment.text = key.into();
            comment
        });
    }

    /// Gives it a duration of its own.
    pub fn make_last(&mut self, seconds: f64) {
        self.change(|comment| comment.with_duration(seconds));
    }

    /// Keeps its size in a rush.
    pub fn make_unshrinkable(&mut self) {
        self.change(|comment| comment.with_may_shrink(false));
    }

    /// Makes it a card.
    pub fn make_paid(&mut self) {
        self.change(|comment| comment.with_kind(CommentKind::Paid("".into())));
    }

    /// Makes it a gift from this sender.
    pub fn make_gift(&mut self, count: u32, name: &str) {
        self.change(|comment| comment.with_kind(CommentKind::Gift(count)).with_name(name));
    }

    /// Each keyframe is four numbers: its age, x, y and opacity.
    pub fn make_positioned(&mut self, keyframes: &[f64], anchor_x: f64, anchor_y: f64, rotation: f64, yaw: f64) {
        let keyframe = |&[age, x, y, opacity]: &[f64; 4]| Keyframe { age, position: [x, y], opacity };
        let mut art = Positioning::new("", 0.0, keyframes.as_chunks().0.iter().map(keyframe).collect());
        (art.anchor, art.rotation, art.yaw) = ([anchor_x, anchor_y], rotation, yaw);
        self.change(|comment| comment.with_kind(CommentKind::Positioned(art.into())));
    }

    fn change(&mut self, change: impl FnOnce(Comment) -> Comment) {
        let last = self.batch.pop();
        self.batch.extend(last.map(change));
    }

    /// Puts the batch on the timeline.
    pub fn schedule(&mut self) {
        self.display.schedule(self.batch.drain(..));
    }

    /// Puts the batch on the timeline as comments that have arrived during playback.
    pub fn schedule_live(&mut self) {
        self.display.schedule_live(self.batch.drain(..));
    }

    /// Shows the batch live. Each comment is forgotten once it has finished.
    pub fn send(&mut self) {
        for comment in self.batch.drain(..) {
            self.display.send_at(comment.time, comment, &self.stage);
        }
    }

    /// Forgets every comment.
    pub fn clear(&mut self) {
        self.display.clear();
    }

    /// For a painter whose atlas is gone.
    pub fn forget_pictures(&mut self) {
        self.pictures.forget();
    }

    /// Draws the comments that show.
    pub fn draw(&mut self, painter: &Painter) {
        self.display.refresh(&self.stage);
        let shown: Vec<_> = self.display.placed().collect();
        self.pictures.draw(&shown, self.display.clock.time(), &Projection::new(&self.display, &self.stage), painter);
    }

    /// How many comments are showing or waiting.
    pub fn unfinished_count(&self) -> usize {
        self.unfinished_comments().count()
    }

    /// Three numbers for each comment that is showing or waiting: its tag, the time at which it set out, and its count
    /// of repeats. A waiting comment has the present time.
    pub fn unfinished(&self) -> Vec<f64> {
        let now = self.display.clock.time();
        let numbers =
            |placed: &PlacedComment| [placed.comment.tag as f64, placed.flight.start.min(now), placed.repeats.into()];
        self.unfinished_comments().flat_map(numbers).collect()
    }

    fn unfinished_comments(&self) -> impl Iterator<Item = &PlacedComment> {
        self.display.placed().chain(self.display.waiting())
    }

    /// The tag of the comment that was last drawn at a device pixel.
    pub fn tag_at(&self, x: f32, y: f32) -> Option<u32> {
        self.pictures.tag_at([x, y])
    }
}
