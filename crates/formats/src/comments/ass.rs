//! Writes laid-out comments as ASS subtitles.

use multiplane_core::{Color, CommentKind, PlacedComment, Rect, comment::Flight};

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
    /// Whether it is bold, where the whole file is not.
    pub bold: bool,
}

impl<'a> AssSpan<'a> {
    /// White, with no outline.
    pub fn new(text: &'a str, family: &'a str, baseline: [f64; 2], extent: [f64; 2]) -> Self {
        Self { text, family, baseline, extent, color: Color::WHITE, outline: (0.0, Color::BLACK), bold: false }
    }
}

/// Builds an ASS file. Each line of a comment is one event, with its own position, fonts and colours.
#[derive(Clone, Debug)]
pub struct AssWriter {
    text: String,
    is_bold: bool,
}

impl AssWriter {
    /// Starts a file for a picture of this many pixels. `family` and `bold` are the default font, which spans override.
    pub fn new([width, height]: [u32; 2], family: &str, bold: bool) -> Self {
        let (family, bold) = (font_name(family).replace(',', ""), -i8::from(bold));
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

    /// Adds a comment's text. A positioned comment gets its moves, turns and fades. Later events are drawn over earlier ones.
    pub fn add_comment(&mut self, placed: &PlacedComment, spans: &[AssSpan<'_>]) {
        let lines: Vec<_> =
            spans.chunk_by(|a, b| a.baseline == b.baseline).map(|line| line_of(line, self.is_bold)).collect();
        let CommentKind::Positioned(art) = &placed.comment.kind else {
            return lines.iter().for_each(|(offset, content)| self.event(&placed.flight, *offset, content));
        };
        // An event has one straight move, so there is one for each pair of keyframes.
        for pair in art.keyframes.windows(2) {
            let [start, end] =
                [pair[0].age, pair[1].age].map(|age| ((placed.flight.start + age) * 100.0).round().max(0.0));
            // Keyframes at one moment make a jump, which belongs to neither event.
            let ages =
                [start, end].map(|time| (time / 100.0 - placed.flight.start).min(pair[1].age - 1e-6).max(pair[0].age));
            let [(from, first), (to, last)] = ages.map(|age| placed.pose_at(placed.flight.start + age));
            let ([first, last], milliseconds) =
                ([first, last].map(|opacity| (255.0 - opacity * 255.0).round()), (end - start) * 10.0);
            let (stretch, (sin, cos)) = (from.scale[0], from.rotation.sin_cos());
            // A text that is seen from behind is turned over, since a scale cannot be negative.
            // That comes after the turn, and so reverses it.
            let (mirror, way) = if stretch < 0.0 { ("\\fry180", 1.0) } else { ("", -1.0) };
            let (turn, width) = (rounded(way * from.rotation.to_degrees()), rounded(stretch.abs() * 100.0));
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

    /// Fills a rectangle, which is measured from the top left of a comment's box. Add it before the text that goes on it.
    pub fn add_panel(&mut self, flight: &Flight, rect: Rect, color: Color) {
        let [width, height] = rect.size().map(rounded);
        let shape = format!("m 0 0 l {width} 0 {width} {height} 0 {height}");
        self.event(flight, rect.min, &format!("{{{}\\p1}}{shape}", color_tags(FILL, color).concat()));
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
        let path = [start, end].map(|time| [flight.rect_at(time / 100.0).min[0] + offset[0], flight.y + offset[1]]);
        self.write_event([start, end], path, content);
    }

    /// The times are in hundredths of a second.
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

fn font_name(family: &str) -> String {
    family.replace(|letter: char| "{}\\()".contains(letter) || letter.is_control(), "")
}

/// The start of a line from the top left of its comment's box, and its tags and text.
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
    // The tallest font of a line decides where its top is.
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
            // The format has no way to escape a backslash, but an unseen joiner keeps it from starting anything.
            '\\' => out.push_str("\\\u{2060}"),
            // Plain spaces would be trimmed from the start of a line.
            ' ' if out.ends_with('}') || out.ends_with("\\h") => out.push_str("\\h"),
            _ => out.push(letter),
        }
    }
}
