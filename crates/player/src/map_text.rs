//! Shows the text objects of Tiled maps.

use multiplane_core::{
    Color, Parent, Sprite, Transform,
    hecs::{Entity, World},
};
use multiplane_formats::{MapObject, ObjectShape};
use multiplane_text::{Label, TextStyle, Typesetter};

/// The maximum number of bytes of a map's text that are shown, which bounds the time that measuring takes.
const TEXT_LIMIT: usize = 100_000;
/// The line height in ems, which matches Tiled's default font.
const LINE_HEIGHT: f64 = 1.17;

pub fn is_in(world: &mut World) -> bool {
    world.query_mut::<&MapObject>().into_iter().any(|object| object.text_style.is_some())
}

/// Spawns a child label for each line of each text object. Returns a warning if the text limit leaves some text out.
pub fn spawn_labels(world: &mut World, typesetter: &mut Typesetter) -> Option<String> {
    let mut roots = Vec::new();
    let mut labels = Vec::new();
    let mut bytes = 0;
    for (entity, object) in world.query_mut::<(Entity, &MapObject)>() {
        let ObjectShape::Text(text) = &object.shape else { continue };
        let Some(format) = object.text_style.as_ref().filter(|_| object.visible) else { continue };
        bytes += text.len();
        if bytes > TEXT_LIMIT {
            break;
        }
        let style = TextStyle::new(format.size).with_color(format.color).with_line_height(LINE_HEIGHT);
        let margins = typesetter.measure("", &style)[0];
        let width_of = |word: &str| typesetter.measure(word, &style)[0] - margins;
        let lines = if format.wrap { break_lines(text, object.size[0], width_of) } else { text.lines().collect() };
        let line_height = format.size * LINE_HEIGHT;
        // This invisible sprite gives the text object's child labels their place in the draw order.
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

/// Word-wraps text to the width `room`. A word that is wider than `room` gets a line to itself.
fn break_lines(text: &str, room: f64, mut width_of: impl FnMut(&str) -> f64) -> Vec<&str> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let (mut start, mut end) = (0, 0);
        let mut used = 0.0;
        for word in paragraph.split_inclusive(' ') {
            if end > start && used + width_of(word.trim_end()) > room {
                lines.push(paragraph[start..end].trim_end());
                start = end;
                used = 0.0;
            }
            end += word.len();
            used += width_of(word);
        }
        lines.push(paragraph[start..].trim_end());
    }
    lines
}
