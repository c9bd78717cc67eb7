//! Shows the text objects of Tiled maps.

use multiplane_core::{
    Color, Parent, Sprite, Transform,
    hecs::{Entity, World},
};
use multiplane_formats::{MapObject, ObjectShape};
use multiplane_text::{Label, TextStyle, Typesetter};

/// The most bytes of a map's text that are shown, which bounds the time that measuring takes.
const TEXT_LIMIT: usize = 100_000;
/// In ems, as Tiled sets its default font.
const LINE_HEIGHT: f64 = 1.17;

pub fn is_in(world: &mut World) -> bool {
    world.query_mut::<&MapObject>().into_iter().any(|object| object.text_style.is_some())
}

/// Gives each text object a child for each of its lines. Returns a warning if some are left out.
pub fn spawn_labels(world: &mut World, typesetter: &mut Typesetter) -> Option<String> {
    let (mut labels, mut bytes) = (Vec::new(), 0);
    for (entity, object) in world.query_mut::<(Entity, &MapObject)>() {
        let (ObjectShape::Text(text), Some(format), true) = (&object.shape, &object.text_style, object.visible) else {
            continue;
        };
        bytes += text.len();
        if bytes > TEXT_LIMIT {
            break;
        }
        let style = TextStyle::new(format.size).with_color(format.color).with_line_height(LINE_HEIGHT);
        let fits = |line: &str| !format.wrap || typesetter.measure(line, &style)[0] <= object.size[0];
        let (lines, line_height) = (break_lines(text, fits), format.size * LINE_HEIGHT);
        let top = (object.size[1] - line_height * lines.len() as f64) * format.align[1];
        let sprite =
            Sprite::solid(Color::WHITE, [0.0; 2]).with_layer(object.layer).with_anchor([format.align[0] as f32, 0.5]);
        for (index, line) in lines.into_iter().enumerate() {
            let place = Transform::at([object.size[0] * format.align[0], top + line_height * (index as f64 + 0.5)]);
            labels.push((place, sprite, Label::new(line).with_style(style), Parent::new(entity)));
        }
    }
    world.spawn_batch(labels);
    (bytes > TEXT_LIMIT).then(|| format!("the map has more than {TEXT_LIMIT} bytes of text, so some is not shown"))
}

/// Breaks at line ends, and at the last space that fits. A word that fits no line has one to itself.
fn break_lines(text: &str, mut fits: impl FnMut(&str) -> bool) -> Vec<&str> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let (mut start, mut end) = (0, 0);
        for word in paragraph.split_inclusive(' ') {
            if end > start && !fits(paragraph[start..end + word.len()].trim_end()) {
                lines.push(paragraph[start..end].trim_end());
                start = end;
            }
            end += word.len();
        }
        lines.push(paragraph[start..].trim_end());
    }
    lines
}
