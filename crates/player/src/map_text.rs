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
    let (mut roots, mut labels, mut bytes) = (Vec::new(), Vec::new(), 0);
    for (entity, object) in world.query_mut::<(Entity, &MapObject)>() {
        let (ObjectShape::Text(text), Some(format), true) = (&object.shape, &object.text_style, object.visible) else {
            continue;
        };
        bytes += text.len();
        if bytes > TEXT_LIMIT {
            break;
        }
        let style = TextStyle::new(format.size).with_color(format.color).with_line_height(LINE_HEIGHT);
        let margins = typesetter.measure("", &style)[0];
        let width_of = |word: &str| typesetter.measure(word, &style)[0] - margins;
        let lines = if format.wrap { break_lines(text, object.size[0], width_of) } else { text.lines().collect() };
        let line_height = format.size * LINE_HEIGHT;
        // Its lines are drawn at the place in the order that this gives it.
        roots.push((entity, Sprite::slot([0.0; 2]).with_layer(object.layer).with_z(format.z)));
        let top = (object.size[1] - line_height * lines.len() as f64) * format.align[1];
        let sprite =
            Sprite::solid(Color::WHITE, [0.0; 2]).with_layer(object.layer).with_anchor([format.align[0] as f32, 0.5]);
        for (index, line) in lines.into_iter().enumerate() {
            let place = Transform::at([object.size[0] * format.align[0], top + line_height * (index as f64 + 0.5)]);
            labels.push((place, sprite, Label::new(line).with_style(style), Parent::new(entity)));
        }
    }
    for (entity, sprite) in roots {
        let _ = world.insert_one(entity, sprite);
    }
    world.spawn_batch(labels);
    (bytes > TEXT_LIMIT).then(|| format!("the map has more than {TEXT_LIMIT} bytes of text, so some is not shown"))
}

/// Breaks at line ends, and at the last space that fits. A word that fits no line has one to itself.
fn break_lines(text: &str, room: f64, mut width_of: impl FnMut(&str) -> f64) -> Vec<&str> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let (mut start, mut end, mut used) = (0, 0, 0.0);
        for word in paragraph.split_inclusive(' ') {
            if end > start && used + width_of(word.trim_end()) > room {
                lines.push(paragraph[start..end].trim_end());
                (start, used) = (end, 0.0);
            }
            end += word.len();
            used += width_of(word);
        }
        lines.push(paragraph[start..].trim_end());
    }
    lines
}
