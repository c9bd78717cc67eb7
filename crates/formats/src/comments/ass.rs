//! Writes laid-out comments as ASS subtitles.

use multiplane_core::{Color, Flight};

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
            let (mut content, mut before) = (String::new(), [const { String::new() }; 7]);
            for span in line {
                let tags = span_tags(span);
                let changed: String = tags
                    .iter()
                    .zip(&before)
                    .filter(|(tag, before)| tag != before)
                    .map(|(tag, _)| tag.as_str())
                    .collect();
                if !changed.is_empty() {
                    content += &format!("{{{changed}}}");
                }
                escape(span.text, &mut content);
                before = tags;
            }
            // The tallest font of a line decides where its top is.
            let ascent = line.iter().map(|span| span.extent[0]).fold(0.0, f64::max);
            self.event(flight, [line[0].baseline[0], line[0].baseline[1] - ascent], &content);
        }
    }

    /// Adds a line just inside a comment's box.
    pub fn add_box(&mut self, flight: &Flight, color: Color) {
        let [outer, inner] =
            [0.0, 1.5].map(|inset| [inset, inset, flight.size[0] - inset, flight.size[1] - inset].map(short));
        let ([a, b, c, d], [e, f, g, h]) = (outer, inner);
        let shape = format!("m {a} {b} l {c} {b} {c} {d} {a} {d} m {e} {f} l {e} {h} {g} {h} {g} {f}");
        self.event(flight, [0.0; 2], &format!("{{{}\\p1}}{shape}", color_tags(1, color).concat()));
    }

    /// The whole file.
    pub fn finish(self) -> String {
        self.text
    }

    /// The format counts in hundredths of a second from zero, so the ends of the move are those of the rounded times.
    fn event(&mut self, flight: &Flight, offset: [f64; 2], content: &str) {
        let [start, end] = [(flight.start * 100.0 - 1e-6).ceil().max(0.0), (flight.end * 100.0 + 1e-6).floor()];
        if end <= start {
            return;
        }
        let ([from, to], y) = (
            [start, end].map(|time| short(flight.rect_at(time / 100.0).min[0] + offset[0])),
            short(flight.y + offset[1]),
        );
        let place = if from == to { format!("\\pos({from},{y})") } else { format!("\\move({from},{y},{to},{y})") };
        let [start, end] = [start, end]
            .map(|time| time as u64)
            .map(|time| format!("{}:{:02}:{:02}.{:02}", time / 360_000, time / 6000 % 60, time / 100 % 60, time % 100));
        self.text += &format!("Dialogue: 0,{start},{end},Comment,,0,0,0,,{{{place}}}{content}\n");
    }
}

fn short(number: f64) -> f64 {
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
    let ([fill, fill_alpha], [outline, outline_alpha]) = (color_tags(1, span.color), color_tags(3, span.outline.1));
    let (size, border) = (short(span.extent[0] + span.extent[1]), short(span.outline.0));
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
