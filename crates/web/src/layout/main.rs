//! The wasm module that lays out comments for the npm package. JavaScript measures and draws the comments' text.

mod pictures;
mod projection;

use multiplane_core::{
    ChatBox, Comment, CommentDisplay, CommentKind, CommentMode, CommentSettings, Overflow, PlacedComment, Rect, Stage,
    comment::Keyframe, comment::Positioning,
};
use pictures::{Painter, Pictures};
use projection::Projection;
use wasm_bindgen::prelude::*;

/// The minimum gap between two comments in a lane, in ems.
const GAP: f64 = 0.8;

fn main() {}

/// The layout of the comments over one video. Lengths are in CSS pixels, and times are in seconds.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Layout {
    display: CommentDisplay,
    stage: Stage,
    /// The comments that have been added, but not yet scheduled or sent.
    batch: Vec<Comment>,
    pictures: Pictures,
}

#[wasm_bindgen]
impl Layout {
    /// Creates an empty layout. The texture atlas of comment images never grows past `largest_atlas` pixels a side.
    #[wasm_bindgen(constructor)]
    pub fn new(keep_all: bool, largest_atlas: i32) -> Self {
        let usual = CommentSettings::for_chat();
        let settings = if keep_all { usual.with_overflow(Overflow::KeepAll) } else { usual };
        let display = CommentDisplay::new(settings).with_carry_over(true);
        Self { display, stage: Stage::new([0; 2]), batch: Vec::new(), pictures: Pictures::new(largest_atlas) }
    }

    /// Sets the canvas's size in device pixels. `density` is the number of device pixels per CSS pixel.
    pub fn set_size(&mut self, width: u32, height: u32, density: f64) {
        self.stage.screen_size = [width, height];
        self.stage.scale_factor = density;
    }

    /// Sets the top and bottom margins that comments keep clear of, as fractions of the canvas's height.
    pub fn set_margins(&mut self, top: f64, bottom: f64) {
        self.display.area = Rect::new([0.0, top], [1.0, (1.0 - bottom).max(top)]);
    }

    /// Sets the lane height and the default font size, which are both multiplied by `scale`. A comment's duration is
    /// the canvas's width divided by `speed`.
    pub fn set_look(&mut self, line_height: f64, font_size: f64, scale: f64, speed: f64) {
        let duration = f64::from(self.stage.screen_size[0]) / self.stage.scale_factor / speed;
        let sized = self.display.settings.with_line_height(line_height).with_font_size(font_size).with_scale(scale);
        self.display.settings = sized.with_gap(GAP * font_size).with_crossing_time(duration).with_pinned_time(duration);
    }

    /// Sets the smallest lane height, before `scale`, that comments may shrink to when the screen is crowded. `None`
    /// disables shrinking.
    pub fn set_lowest_lane(&mut self, height: Option<f64>) {
        self.display.settings.min_line_height = height;
    }

    /// Makes the layout a chat box, whose messages were measured for this width and this font size.
    pub fn set_box(&mut self, width: f64, font_size: f64, fade_after: Option<f64>) {
        let mut chat_box = ChatBox::default().with_width(width / font_size);
        chat_box.fade_after = fade_after;
        self.display.settings = self.display.settings.with_font_size(font_size).with_chat_box(chat_box);
    }

    /// How many seconds in advance comments must be scheduled, so that their duplicates can be merged and counted.
    pub fn look_ahead(&self) -> f64 {
        self.display.settings.merge_window
    }

    /// Jumps to a time. The layout is the same as if playback had reached that time at the current size and speed.
    pub fn seek(&mut self, time: f64) {
        self.display.clock.seek(time);
    }

    /// Sets the exact time that playback has reached.
    pub fn snap_to(&mut self, time: f64) {
        self.display.clock.snap_to(time);
    }

    /// Advances the clock by `dt` at the playback `rate`, and steers it toward the video's `reported` time, which some
    /// browsers round. Returns the clock's new time.
    pub fn follow(&mut self, reported: f64, dt: f64, rate: f64) -> f64 {
        let clock = &mut self.display.clock;
        clock.rate = rate;
        clock.advance(dt);
        clock.follow(reported);
        clock.time()
    }

    /// Adds a measured comment to the batch. The `make_` methods modify the comment that was added last.
    pub fn add(&mut self, tag: u32, time: f64, mode: u8, width: f64, height: f64, own: bool) {
        let modes = [CommentMode::Scroll, CommentMode::Reverse, CommentMode::Top, CommentMode::Bottom];
        let mode = modes.get(usize::from(mode)).copied().unwrap_or_default();
        let mut comment = Comment::new("").with_time(time).with_mode(mode).with_size([width, height]).with_own(own);
        comment.tag = tag.into();
        self.batch.push(comment);
    }

    /// Sets the last added comment's merge key. Comments with the same key are merged as duplicates.
    pub fn make_repeat_of(&mut self, key: &str) {
        self.change(|mut comment| {
            comment.text = key.into();
            comment
        });
    }

    /// Sets how many seconds the last added comment stays on screen.
    pub fn make_last(&mut self, seconds: f64) {
        self.change(|comment| comment.with_duration(seconds));
    }

    /// Stops the last added comment from shrinking when the screen is crowded.
    pub fn make_unshrinkable(&mut self) {
        self.change(|comment| comment.with_may_shrink(false));
    }

    /// Marks the last added comment as a paid message, which is shown as a card.
    pub fn make_paid(&mut self) {
        self.change(|comment| comment.with_kind(CommentKind::Paid("".into())));
    }

    /// Marks the last added comment as `count` gifts from the sender `name`.
    pub fn make_gift(&mut self, count: u32, name: &str) {
        self.change(|comment| comment.with_kind(CommentKind::Gift(count)).with_name(name));
    }

    /// Makes the last added comment follow keyframes instead of a lane. A keyframe is four numbers: age, x, y and
    /// opacity.
    pub fn make_positioned(&mut self, keyframes: &[f64], anchor_x: f64, anchor_y: f64, rotation: f64, yaw: f64) {
        let keyframe = |&[age, x, y, opacity]: &[f64; 4]| Keyframe { age, position: [x, y], opacity };
        let mut art = Positioning::new("", 0.0, keyframes.as_chunks().0.iter().map(keyframe).collect());
        art.anchor = [anchor_x, anchor_y];
        art.rotation = rotation;
        art.yaw = yaw;
        self.change(|comment| comment.with_kind(CommentKind::Positioned(art.into())));
    }

    fn change(&mut self, change: impl FnOnce(Comment) -> Comment) {
        let last = self.batch.pop();
        self.batch.extend(last.map(change));
    }

    /// Moves the batch of added comments onto the timeline.
    pub fn schedule(&mut self) {
        self.display.schedule(self.batch.drain(..));
    }

    /// Moves the batch onto the timeline, as comments that arrived during playback.
    pub fn schedule_live(&mut self) {
        self.display.schedule_live(self.batch.drain(..));
    }

    /// Shows the batch as live comments, which are not kept on the timeline after they finish.
    pub fn send(&mut self) {
        for comment in self.batch.drain(..) {
            self.display.send_at(comment.time, comment, &self.stage);
        }
    }

    /// Removes every comment.
    pub fn clear(&mut self) {
        self.display.clear();
    }

    /// Discards the cached comment images. Call this when the painter has lost its texture atlas.
    pub fn forget_pictures(&mut self) {
        self.pictures.forget();
    }

    /// Draws the comments that are currently visible.
    pub fn draw(&mut self, painter: &Painter) {
        self.display.refresh(&self.stage);
        let shown: Vec<_> = self.display.placed().collect();
        self.pictures.draw(&shown, self.display.clock.time(), &Projection::new(&self.display, &self.stage), painter);
    }

    /// Whether the picture will change with no new comment. A chat box rests once its messages have slid in and faded.
    pub fn is_moving(&self) -> bool {
        let has_comments = self.unfinished_comments().next().is_some();
        let Some(chat_box) = self.display.settings.chat_box else { return has_comments };
        has_comments && chat_box.fade_after.is_some() || self.display.end_time() > Some(self.display.clock.time())
    }

    /// The number of comments that are on screen or waiting for a lane.
    pub fn unfinished_count(&self) -> usize {
        self.unfinished_comments().count()
    }

    /// Returns three numbers for each comment that is on screen or waiting: its tag, its start time, and its count of
    /// duplicates. For a waiting comment, the start time is the current time.
    pub fn unfinished(&self) -> Vec<f64> {
        let now = self.display.clock.time();
        let numbers =
            |placed: &PlacedComment| [placed.comment.tag as f64, placed.flight.start.min(now), placed.repeats.into()];
        self.unfinished_comments().flat_map(numbers).collect()
    }

    fn unfinished_comments(&self) -> impl Iterator<Item = &PlacedComment> {
        self.display.placed().chain(self.display.waiting())
    }

    /// Returns the tag of the topmost comment at this device pixel in the last drawn frame.
    pub fn tag_at(&self, x: f32, y: f32) -> Option<u32> {
        self.pictures.tag_at([x, y])
    }
}
