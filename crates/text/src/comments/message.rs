//! Lays out a message of a chat box: its time, its badges, its sender's name and its wrapped text.

use multiplane_core::{ChatBox, Color, Comment, CommentKind, Rect};

use super::{design::Design, line::LONGEST_NAME};
use crate::{TextStyle, Typesetter, layout::Layout, markup::PlainText, style::brightness};

/// The horizontal and vertical space around a message, in ems.
const MARGIN: [f64; 2] = [0.6, 0.2];
const LINE_HEIGHT: f64 = 1.4;
/// The width of the bar at the left of a highlighted message, in ems.
const BAR: f64 = 0.22;
const TIME_COLOR: Color = Color::rgb(150, 150, 160);
/// A sender who chose no colour gets one of these, by the letters of the name.
const NAME_COLORS: [Color; 8] = [
    Color::rgb(255, 128, 128),
    Color::rgb(255, 176, 88),
    Color::rgb(226, 214, 96),
    Color::rgb(120, 220, 130),
    Color::rgb(88, 214, 204),
    Color::rgb(116, 180, 255),
    Color::rgb(184, 152, 255),
    Color::rgb(255, 142, 208),
];
/// The least contrast of text with its background that WCAG 2 accepts.
const LEAST_CONTRAST: f64 = 4.5;
/// The colour that a translucent box is assumed to have. Text that is readable on this grey still has a contrast of 3
/// where the default box lies over white video, and its black outline does the rest.
const BOX_OVER_VIDEO: Color = Color::rgb(80, 80, 80);

impl Typesetter {
    pub(super) fn design_message(&mut self, comment: &Comment, chat_box: &ChatBox, em: f64) -> Design {
        let width = chat_box.ems() * em;
        let margin = MARGIN.map(|ems| ems * em);
        let inner_width = (width - 2.0 * margin[0]).max(em);
        let mut design = match &comment.kind {
            CommentKind::Paid(amount) => self.design_card(comment, amount, em, inner_width / em),
            _ => Design::of_text(self.message_text(comment, chat_box, em, inner_width)),
        };
        let shifted = |[x, y]: [f64; 2]| [x + margin[0], y + margin[1]];
        design.texts.iter_mut().for_each(|text| text.corner = shifted(text.corner));
        design.panels.iter_mut().for_each(|(rect, _)| *rect = Rect::new(shifted(rect.min), shifted(rect.max)));
        design.size = [width, design.size[1] + 2.0 * margin[1]];
        if let CommentKind::Gift(_) = comment.kind {
            let band = |right: f64| Rect::new([0.0, margin[1] / 2.0], [right, design.size[1] - margin[1] / 2.0]);
            design.panels = vec![(band(width), comment.color.with_alpha(40)), (band(BAR * em), comment.color)];
        }
        design
    }

    fn message_text(&mut self, comment: &Comment, chat_box: &ChatBox, em: f64, width: f64) -> Layout {
        let readable = |color: Color| readable_on(chat_box.background, color);
        let outline = if chat_box.background.a == 255 { 0.0 } else { self.comment_outline };
        let style = TextStyle::new(em).with_color(readable(comment.color)).with_outline(outline);
        let style = style.with_line_height(LINE_HEIGHT).with_wrap(width).clamped();

        let mut text = comment.text.trim().replace(['\r', '\n'], " ");
        if let CommentKind::Gift(count @ 2..) = comment.kind {
            text += &format!(" ×{count}");
        }
        let mut plain = PlainText::new(&text, comment.markup);
        if let Some(name) = comment.name.as_deref().filter(|name| !name.trim().is_empty()) {
            let by_name = || NAME_COLORS[name.bytes().map(usize::from).sum::<usize>() % NAME_COLORS.len()];
            let color = readable(comment.name_color.unwrap_or_else(by_name)).with_alpha(comment.color.a);
            plain = plain.after_name(&self.cut_to(name, LONGEST_NAME), color);
        }
        let has_picture = |name: &&str| self.shaper.emotes.contains(name);
        let badges = comment.badge_names().filter_map(|names| names.into_iter().find(has_picture));
        plain = plain.after_badges(&badges.flat_map(|name| [name, " "]).collect::<String>(), style.color);
        if chat_box.timestamps {
            plain = plain.after(&(timestamp(comment.time) + " "), readable(TIME_COLOR));
        }
        Layout::of_plain(&mut self.shaper, plain, &style, true)
    }
}

/// Writes a time in seconds as a chat box shows it: `M:SS` or `H:MM:SS`.
pub fn timestamp(time: f64) -> String {
    let sign = if time <= -1.0 { "-" } else { "" };
    let all = time.abs() as u64;
    match [all / 3600, all / 60 % 60, all % 60] {
        [0, minutes, seconds] => format!("{sign}{minutes}:{seconds:02}"),
        [hours, minutes, seconds] => format!("{sign}{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// Moves a colour toward white, or toward black on a light background, until the two contrast enough.
fn readable_on(background: Color, color: Color) -> Color {
    let background = if background.a == 255 { background } else { BOX_OVER_VIDEO };
    let goal = if brightness(background) > 117 { Color::BLACK } else { Color::WHITE }.with_alpha(color.a);
    let behind = luminance(background) + 0.05;
    let contrasts = |color: &Color| {
        let own = luminance(*color) + 0.05;
        (own / behind).max(behind / own) >= LEAST_CONTRAST
    };
    (0..10).map(|step| color.mix(goal, f64::from(step) / 10.0)).find(contrasts).unwrap_or(goal)
}

/// The relative luminance of WCAG 2, from 0 to 1.
fn luminance(Color { r, g, b, .. }: Color) -> f64 {
    let linear = |level: u8| match f64::from(level) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    };
    0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b)
}
