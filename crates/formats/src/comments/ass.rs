//! Writes laid-out comments as ASS subtitles.

use multiplane_core::{Color, Flight};

// The numbers by which ASS tags name a colour.
const FILL: u8 = 1;
const OUTLINE: u8 = 3;

/// A stretch of one line of a comment, in one font and one colour.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AssSpan<'a> {
    /// Its characters. They stay text, whatever they are.
    pub text: &'a str,
    /// The font's family name.
    pub family: &'a str,
    /// The start of its line's baseline, from the top left of the comment's box. Spans that share it are one line.
    pub baseline: [f64; 2],
    /// How far the font's cell reaches above and below the baseline, in pixels.
    pub extent: [f64; 2],
    /// The colour of its glyphs.
    pub color: Color,
    /// The width and the colour of its outline.
    pub outline: (f64, Color),
}

impl<'a> AssSpan<'a> {
    /// White, with no outline.
    pub fn new(text: &'a str, family: &'a str, baseline: [f64; 2], extent: [f64; 2]) -> Self {
        Self { text, family, baseline, extent, color: Color::WHITE, outline: (0.0, Color::BLACK) }
    }
}

/// Builds an ASS file. Each line of a comment is one event, with its own position, fonts and colours.
#[derive(Clone, Debug)]
pub struct AssWriter {
    text: String,
}

impl AssWriter {
    /// For a picture of this many pixels.
    pub fn new([width, height]: [u32; 2]) -> Self {
        let text = format!(
            "\u{feff}[Script Info]\nScriptType: v4.00+\nPlayResX: {width}\nPlayResY: {height}\nWrapStyle: 2\n\
             ScaledBorderAndShadow: yes\nKerning: yes\nYCbCr Matrix: None\n\n[V4+ Styles]\n\
             Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, Italic, \
             Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, Alignment, MarginL, \
             MarginR, MarginV, Encoding\n\
             Style: Comment,sans-serif,25,&H00FFFFFF,&H00FFFFFF,&H00000000,&H00000000,0,0,0,0,100,100,0,0,1,0,0,7,0,0,0,-1\n\n\
             [Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
        );
        Self { text }
    }

    /// Adds a comment's text.
    pub fn add_text(&mut self, flight: &Flight, spans: &[AssSpan<'_>]) {
        for line in spans.chunk_by(|a, b| a.baseline == b.baseline) {
            let mut content = String::new();
            let mut previous_tags = [const { String::new() }; 7];
            for span in line {
                let tags = span_tags(span);
                let changed: String = tags
                    .iter()
                    .zip(&previous_tags)
                    .filter(|(tag, previous_tags)| tag != previous_tags)
                    .map(|(tag, _)| tag.as_str())
                    .collect();
                if !changed.is_empty() {
                    content += &format!("{{{changed}}}");
                }
                escape(span.text, &mut content);
                previous_tags = tags;
            }
            // The tallest font of a line decides where its top is.
            let ascent = line.iter().map(|span| span.extent[0]).fold(0.0, f64::max);
            self.event(flight, [line[0].baseline[0], line[0].baseline[1] - ascent], &content);
        }
    }

    /// Adds a line just inside a comment's box.
    pub fn add_box(&mut self, flight: &Flight, color: Color) {
        let [outer, inner] =
            [0.0, 1.5].map(|inset| [inset, inset, flight.size[0] - inset, flight.size[1] - inset].map(rounded));
        // The inner rectangle runs the other way round, which makes it a hole.
        let [left, top, right, bottom] = outer;
        let mut shape = format!("m {left} {top} l {right} {top} {right} {bottom} {left} {bottom}");
        let [left, top, right, bottom] = inner;
        shape += &format!(" m {left} {top} l {left} {bottom} {right} {bottom} {right} {top}");
        self.event(flight, [0.0; 2], &format!("{{{}\\p1}}{shape}", color_tags(FILL, color).concat()));
    }

    /// The whole file.
    pub fn finish(self) -> String {
        self.text
    }

    /// ASS times are whole hundredths of a second, and never negative. So the times are rounded inward first, and the
    /// comment moves between the places that it has at those times.
    fn event(&mut self, flight: &Flight, offset: [f64; 2], content: &str) {
        let [start, end] = [(flight.start * 100.0 - 1e-6).ceil().max(0.0), (flight.end * 100.0 + 1e-6).floor()];
        if end <= start {
            return;
        }
        let [from, to] = [start, end].map(|time| rounded(flight.rect_at(time / 100.0).min[0] + offset[0]));
        let y = rounded(flight.y + offset[1]);
        let place = if from == to { format!("\\pos({from},{y})") } else { format!("\\move({from},{y},{to},{y})") };
        let [start, end] = [start, end]
            .map(|time| time as u64)
            .map(|time| format!("{}:{:02}:{:02}.{:02}", time / 360_000, time / 6000 % 60, time / 100 % 60, time % 100));
        self.text += &format!("Dialogue: 0,{start},{end},Comment,,0,0,0,,{{{place}}}{content}\n");
    }
}

/// To two decimals. Adding zero turns -0 into 0.
fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}

fn color_tags(which: u8, Color { r, g, b, a }: Color) -> [String; 2] {
    [
        format!("\\{which}c&H{b:02X}{g:02X}{r:02X}&"),
        if a == 255 { format!("\\{which}a0") } else { format!("\\{which}a&H{:02X}&", 255 - a) },
    ]
}

fn span_tags(span: &AssSpan<'_>) -> [String; 7] {
    let family = span.family.replace(|letter: char| "{}\\()".contains(letter) || letter.is_control(), "");
    let [fill, fill_alpha] = color_tags(FILL, span.color);
    let [outline, outline_alpha] = color_tags(OUTLINE, span.outline.1);
    let size = rounded(span.extent[0] + span.extent[1]);
    let border = rounded(span.outline.0);
    [
        format!("\\fn{family}"),
        format!("\\fs{size}"),
        format!("\\bord{border}"),
        fill,
        fill_alpha,
        outline,
        outline_alpha,
    ]
}

fn escape(text: &str, out: &mut String) {
    for letter in text.chars().filter(|letter| !letter.is_control()) {
        match letter {
            '{' | '}' => out.extend(['\\', letter]),
            // The format has no way to escape a backslash, but an unseen joiner keeps it from starting anything.
            '\\' => out.push_str("\\\u{2060}"),
            // Plain spaces would be trimmed from the start of a line.
            ' ' if out.ends_with('}') || out.ends_with("\\h") => out.push_str("\\h"),
            _ => out.push(letter),
        }
    }
}
