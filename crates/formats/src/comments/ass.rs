//! Writes laid-out comments as ASS subtitles.

use multiplane_core::{Color, CommentKind, PlacedComment, Rect, comment::Flight};

// The numbers by which ASS tags such as `\1c` and `\3c` select the fill colour and the outline colour.
const FILL: u8 = 1;
const OUTLINE: u8 = 3;

/// A run of text in one line of a comment, with one font and one colour.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AssSpan<'a> {
    /// The span's text. Characters that are special in ASS are escaped when the text is written.
    pub text: &'a str,
    /// The font's family name.
    pub family: &'a str,
    /// The start of the line's baseline, in pixels from the top left of the comment's box. Consecutive spans with the
    /// same value form one line.
    pub baseline: [f64; 2],
    /// The font's ascent and descent, in pixels.
    pub extent: [f64; 2],
    /// The fill colour of the text.
    pub color: Color,
    /// The width in pixels and the colour of the text's outline.
    pub outline: (f64, Color),
    /// Whether this span is bold even if the file's default font is not.
    pub bold: bool,
}

impl<'a> AssSpan<'a> {
    /// Creates a white span with no outline.
    pub fn new(text: &'a str, family: &'a str, baseline: [f64; 2], extent: [f64; 2]) -> Self {
        Self { text, family, baseline, extent, color: Color::WHITE, outline: (0.0, Color::BLACK), bold: false }
    }
}

/// Builds an ASS subtitle file. Each line of a comment becomes one event, with its own position, fonts and colours.
#[derive(Clone, Debug)]
pub struct AssWriter {
    text: String,
    is_bold: bool,
}

impl AssWriter {
    /// Starts a file for a video of this size in pixels. `family` and `bold` set the default font, which spans
    /// override.
    pub fn new([width, height]: [u32; 2], family: &str, bold: bool) -> Self {
        let family = font_name(family).replace(',', "");
        let bold = -i8::from(bold);
        let text = format!(
            "\u{feff}[Script Info]\nScriptType: v4.00+\nPlayResX: {width}\nPlayResY: {height}\nWrapStyle: 2\n\
             ScaledBorderAndShadow: yes\nKerning: yes\nYCbCr Matrix: None\n\n[V4+ Styles]\n\
             Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, Italic, \
             Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, Alignment, MarginL, \
             MarginR, MarginV, Encoding\n\
             Style: Comment,{family},25,&H00FFFFFF,&H00FFFFFF,&H00000000,&H00000000,{bold},0,0,0,100,100,0,0,1,0,0,7,0,0,0,-1\n\n\
             [Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
        );
        Self { text, is_bold: bold != 0 }
    }

    /// Adds a comment's text, including the motion, rotation and fades of a positioned comment. Text that is added
    /// later is drawn on top.
    pub fn add_comment(&mut self, placed: &PlacedComment, spans: &[AssSpan<'_>]) {
        let lines: Vec<_> =
            spans.chunk_by(|a, b| a.baseline == b.baseline).map(|line| line_of(line, self.is_bold)).collect();
        let CommentKind::Positioned(art) = &placed.comment.kind else {
            return lines.iter().for_each(|(offset, content)| self.event(&placed.flight, *offset, content));
        };
        // An ASS event can move along only one straight line, so each pair of keyframes gets its own event.
        for pair in art.keyframes.windows(2) {
            let [start, end] =
                [pair[0].age, pair[1].age].map(|age| ((placed.flight.start + age) * 100.0).round().max(0.0));
            // Two keyframes with the same time make a jump. Sampling just before the second keyframe leaves the jump
            // out.
            let ages =
                [start, end].map(|time| (time / 100.0 - placed.flight.start).min(pair[1].age - 1e-6).max(pair[0].age));
            let [(from, first), (to, last)] = ages.map(|age| placed.pose_at(placed.flight.start + age));
            let [first, last] = [first, last].map(|opacity| (255.0 - opacity * 255.0).round());
            let milliseconds = (end - start) * 10.0;
            let stretch = from.scale[0];
            let (sin, cos) = from.rotation.sin_cos();
            // An ASS scale cannot be negative, so mirrored text is flipped with `\fry180`. The flip is applied after
            // the rotation, and so reverses the rotation's direction.
            let (mirror, way) = if stretch < 0.0 { ("\\fry180", 1.0) } else { ("", -1.0) };
            let turn = rounded(way * from.rotation.to_degrees());
            let width = rounded(stretch.abs() * 100.0);
            let tags = format!(
                "\\frz{turn}\\fscx{width}{mirror}\\fade({first},{last},{last},0,{milliseconds},{milliseconds},{milliseconds})"
            );
            for ([x, y], content) in &lines {
                let turned = [x * stretch * cos - y * sin, x * stretch * sin + y * cos];
                let path = [from, to].map(|pose| [0, 1].map(|axis| pose.position[axis] + turned[axis]));
                self.write_event([start, end], path, &format!("{{{tags}}}{content}"));
            }
        }
    }

    /// Adds a filled rectangle that moves with a comment. `rect` is measured from the top left of the comment's box.
    /// Add the panel before the text that goes on top.
    pub fn add_panel(&mut self, flight: &Flight, rect: Rect, color: Color) {
        let [width, height] = rect.size().map(rounded);
        let shape = format!("m 0 0 l {width} 0 {width} {height} 0 {height}");
        self.event(flight, rect.min, &format!("{{{}\\p1}}{shape}", color_tags(FILL, color).concat()));
    }

    /// Adds a thin border just inside a comment's box.
    pub fn add_box(&mut self, flight: &Flight, color: Color) {
        let [outer, inner] =
            [0.0, 1.5].map(|inset| [inset, inset, flight.size[0] - inset, flight.size[1] - inset].map(rounded));
        // The inner rectangle has the opposite winding, which makes it a hole.
        let [left, top, right, bottom] = outer;
        let mut shape = format!("m {left} {top} l {right} {top} {right} {bottom} {left} {bottom}");
        let [left, top, right, bottom] = inner;
        shape += &format!(" m {left} {top} l {left} {bottom} {right} {bottom} {right} {top}");
        self.event(flight, [0.0; 2], &format!("{{{}\\p1}}{shape}", color_tags(FILL, color).concat()));
    }

    /// Returns the text of the finished ASS file.
    pub fn finish(self) -> String {
        self.text
    }

    /// Adds an event that follows a comment's flight. ASS times are whole, non-negative hundredths of a second, so the
    /// start is rounded up and the end down, and the positions are sampled at the rounded times.
    fn event(&mut self, flight: &Flight, offset: [f64; 2], content: &str) {
        let [start, end] = [(flight.start * 100.0 - 1e-6).ceil().max(0.0), (flight.end * 100.0 + 1e-6).floor()];
        let path = [start, end].map(|time| [flight.rect_at(time / 100.0).min[0] + offset[0], flight.y + offset[1]]);
        self.write_event([start, end], path, content);
    }

    /// Writes one `Dialogue` line. `start` and `end` are in hundredths of a second.
    fn write_event(&mut self, [start, end]: [f64; 2], path: [[f64; 2]; 2], content: &str) {
        if end <= start {
            return;
        }
        let [from, to] = path.map(|[x, y]| format!("{},{}", rounded(x), rounded(y)));
        let place = if from == to { format!("\\pos({from})") } else { format!("\\move({from},{to})") };
        let [start, end] = [start, end]
            .map(|time| time as u64)
            .map(|time| format!("{}:{:02}:{:02}.{:02}", time / 360_000, time / 6000 % 60, time / 100 % 60, time % 100));
        self.text += &format!("Dialogue: 0,{start},{end},Comment,,0,0,0,,{{{place}}}{content}\n");
    }
}

/// Rounds to two decimal places. Adding zero turns -0 into 0.
fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}

fn color_tags(which: u8, Color { r, g, b, a }: Color) -> [String; 2] {
    [
        format!("\\{which}c&H{b:02X}{g:02X}{r:02X}&"),
        if a == 255 { format!("\\{which}a0") } else { format!("\\{which}a&H{:02X}&", 255 - a) },
    ]
}

fn font_name(family: &str) -> String {
    family.replace(|letter: char| "{}\\()".contains(letter) || letter.is_control(), "")
}

/// Returns a line's offset from the top left of the comment's box, and the line's ASS tags and text.
fn line_of(spans: &[AssSpan<'_>], is_style_bold: bool) -> ([f64; 2], String) {
    let mut content = String::new();
    let mut previous_tags = [const { String::new() }; 8];
    previous_tags[7] = format!("\\b{}", u8::from(is_style_bold));
    for span in spans {
        let tags = span_tags(span, is_style_bold);
        let changed = tags.iter().zip(&previous_tags).filter(|(tag, previous)| tag != previous);
        let changed: String = changed.map(|(tag, _)| tag.as_str()).collect();
        if !changed.is_empty() {
            content += &format!("{{{changed}}}");
        }
        escape(span.text, &mut content);
        previous_tags = tags;
    }
    // The font with the largest ascent decides where the top of the line is.
    let ascent = spans.iter().map(|span| span.extent[0]).fold(0.0, f64::max);
    ([spans[0].baseline[0], spans[0].baseline[1] - ascent], content)
}

fn span_tags(span: &AssSpan<'_>, is_style_bold: bool) -> [String; 8] {
    let family = font_name(span.family);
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
        format!("\\b{}", u8::from(span.bold || is_style_bold)),
    ]
}

fn escape(text: &str, out: &mut String) {
    for letter in text.chars().filter(|letter| !letter.is_control()) {
        match letter {
            '{' | '}' => out.extend(['\\', letter]),
            // ASS cannot escape a backslash, but an invisible word joiner after the backslash keeps it from starting a
            // tag.
            '\\' => out.push_str("\\\u{2060}"),
            // ASS renderers trim plain spaces from the start of a line, so leading spaces become hard spaces.
            ' ' if out.ends_with('}') || out.ends_with("\\h") => out.push_str("\\h"),
            _ => out.push(letter),
        }
    }
}
