//! The settings of comments, as serde writes them.

use crate::{
    comment::{CommentSettings, Overflow},
    math::config::{choices, settings},
};

settings! {
    CommentSettings = Self::default() => {
        line_height: Number,
        font_size: Number,
        gap: Number,
        scale: Number,
        lanes: Option<u32>,
        align: Number,
        crossing_time: Number,
        pinned_time: Number,
        linger: Number,
        overflow: Overflow,
        merge_window: Number,
        pinned_may_scroll: bool,
        pinned_lanes: u32,
        limit: usize,
        fair: bool,
        min_line_height: Option<f64>,
    }
}

choices!(Overflow { Drop, Wait(seconds: Number), RandomLane(seed: u64), KeepAll });
