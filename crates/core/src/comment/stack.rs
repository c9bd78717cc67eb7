//! Lays out a chat box.
//!
//! All messages stand in one long column, and the box scrolls down it. Each message adds its own height to the scroll,
//! over a short slide. So the picture is a function of the time, and a binary search finds the messages in view.

use super::{ChatBox, Comment, CommentKind, CommentSettings, Flight, PlacedComment, timeline::Scheduled};
use crate::math::{positive_or, smooth};

/// The seconds that a message takes to slide in.
const SLIDE_SECONDS: f64 = 0.3;
/// The seconds that a message takes to fade out.
const FADE_SECONDS: f64 = 1.0;
/// The box's top speed while no message is late, in ems a second.
const CALM_SPEED: f64 = 24.0;

/// A message's place in the column. Lengths are in the units of [`Comment::size`].
#[derive(Clone, Copy, Debug)]
struct Slot {
    /// The time at which the message starts to slide in.
    start: f64,
    top: f64,
    bottom: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Stack {
    /// A slot for each comment of the timeline.
    slots: Vec<Slot>,
    /// The font size for which the slots were timed.
    font_size: f64,
    /// The messages in view at the last [`show`](Self::show), oldest first.
    pub placed: Vec<PlacedComment>,
    /// The timeline index of the first message that had not scrolled out by then.
    pub first_in_view: usize,
}

/// A chat box on a display of some size.
#[derive(Clone, Copy)]
pub(super) struct Window {
    font_size: f64,
    /// The display's pixels for each unit of the column.
    zoom: f64,
    /// The [`PlacedComment::scale`] of every message.
    scale: f64,
    /// The display's height, in units of the column.
    height: f64,
    lifetime: f64,
}

impl Window {
    pub fn new(settings: &CommentSettings, chat_box: &ChatBox, [width, height]: [f64; 2]) -> Self {
        let font_size = positive_or(settings.font_size, CommentSettings::default().font_size);
        let zoom = positive_or(width / (chat_box.ems() * font_size), 1.0);
        let lifetime = chat_box.fade_after.map_or(f64::INFINITY, |seconds| positive_or(seconds, 0.0) + FADE_SECONDS);
        Self { font_size, zoom, scale: zoom / positive_or(settings.scale, 1.0), height: height / zoom, lifetime }
    }
}

/// The height that a comment takes in the column. A comment that a chat box cannot show takes none.
pub(super) fn height_of(comment: &Comment) -> f64 {
    const TALLEST: f64 = 1e6;
    if let CommentKind::Positioned(_) = comment.kind { 0.0 } else { positive_or(comment.size[1], 0.0).min(TALLEST) }
}

impl Stack {
    /// Forgets the slots from this timeline index on, because the timeline has changed there.
    pub fn forget_from(&mut self, index: usize) {
        self.slots.truncate(index);
    }

    /// Keeps the slots for which `kept` is true, and moves none of them.
    pub fn retain(&mut self, kept: &[bool]) {
        let mut verdicts = kept.iter();
        self.slots.retain(|_| verdicts.next() == Some(&true));
    }

    /// Gives a slot to each comment that has none. Messages that come together queue, so that each is seen, and the box
    /// scrolls faster the later they are.
    pub fn stack_up(&mut self, timeline: &[Scheduled], window: &Window) {
        if std::mem::replace(&mut self.font_size, window.font_size) != window.font_size {
            self.slots.clear();
        }
        for Scheduled { comment, .. } in &timeline[self.slots.len()..] {
            let (start, top) = self.slots.last().map_or((comment.time, 0.0), |last| {
                let haste = (1.0 + (last.start - comment.time).max(0.0)).powi(2);
                let turn = last.start + (last.bottom - last.top) / (CALM_SPEED * window.font_size * haste);
                (turn.max(comment.time), last.bottom)
            });
            self.slots.push(Slot { start, top, bottom: top + height_of(comment) });
        }
    }

    /// The number of messages that have started to slide in by this time.
    fn started_by(&self, time: f64) -> usize {
        self.slots.partition_point(|slot| slot.start <= time)
    }

    /// Finds the messages that are in view at this time.
    pub fn show(&mut self, timeline: &[Scheduled], window: &Window, time: f64) {
        let started = &self.slots[..self.started_by(time)];
        let sliding = &started[self.started_by(time - SLIDE_SECONDS)..];
        let still_to_slide =
            |slot: &Slot| (slot.bottom - slot.top) * (1.0 - smooth((time - slot.start) / SLIDE_SECONDS));
        let bottom = started.last().map_or(0.0, |last| last.bottom) - sliding.iter().map(still_to_slide).sum::<f64>();
        let top = bottom - window.height;
        self.first_in_view = started.partition_point(|slot| slot.bottom <= top);
        let mut placed = std::mem::take(&mut self.placed);
        placed.clear();
        for index in self.first_in_view..started.partition_point(|slot| slot.top < bottom) {
            let slot = self.slots[index];
            let opacity = smooth((slot.start + window.lifetime - time) / FADE_SECONDS);
            if opacity > 0.0 && slot.bottom > slot.top {
                placed.push(PlacedComment { opacity, ..self.place(timeline, window, index, slot.top - top) });
            }
        }
        self.placed = placed;
    }

    /// A message with its top edge `y` units below the top of the box.
    fn place(&self, timeline: &[Scheduled], window: &Window, index: usize, y: f64) -> PlacedComment {
        let Scheduled { id, comment, .. } = &timeline[index];
        let Slot { start, bottom, .. } = self.slots[index];
        let pusher = self.slots.get(self.slots.partition_point(|slot| slot.bottom < bottom + window.height));
        let end = pusher.map_or(f64::INFINITY, |slot| slot.start + SLIDE_SECONDS).min(start + window.lifetime);
        let size = [positive_or(comment.size[0], 0.0), height_of(comment)].map(|side| side * window.zoom);
        let flight = Flight { start, end, x: [0.0; 2], y: y * window.zoom, size };
        PlacedComment { repeats: 1, ..PlacedComment::new(*id, comment, flight, window.scale) }
    }

    /// The time by which the last message has slid in.
    pub fn end_time(&self) -> Option<f64> {
        self.slots.last().map(|last| last.start + SLIDE_SECONDS)
    }

    /// The place at which a message comes to rest after sliding in, or `None` if the box cannot show it.
    pub fn place_at_rest(&self, timeline: &[Scheduled], window: &Window, index: usize) -> Option<PlacedComment> {
        let height = height_of(&timeline[index].comment);
        (height > 0.0).then(|| self.place(timeline, window, index, window.height - height))
    }
}
