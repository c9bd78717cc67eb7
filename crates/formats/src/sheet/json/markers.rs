//! Reads the tags and slices in Aseprite's JSON export.

use multiplane_core::Rect;

use crate::{
    aseprite::{Direction, Tag},
    json::{Node, Object},
    problem::{Fault, quoted, unknown},
    sheet::{Slice, SliceKey, slice},
};

type Result<T> = std::result::Result<T, Fault>;

pub(super) fn tag(node: &Node<'_>) -> Result<Tag> {
    named("tag", node, |name, tag| {
        let frames = [tag.required("from")?.count()? as usize, tag.required("to")?.count()? as usize];
        let word = tag.optional("direction", Node::string)?.unwrap_or_else(|| Direction::NAMES[0].into());
        let number = Direction::NAMES.iter().position(|known| known.eq_ignore_ascii_case(&word));
        let direction = number.and_then(Direction::from_number);
        let direction = direction.ok_or_else(|| unknown("direction", &word, Direction::NAMES))?;
        Ok(Tag { name, frames, direction, repeat: tag.optional("repeat", Node::count)?.unwrap_or(0) as usize })
    })
}

/// Reads a slice. `first_frame` is added to the frame number of each of the slice's keys.
pub(super) fn slice(node: &Node<'_>, first_frame: usize) -> Result<Slice> {
    named("slice", node, |name, slice| {
        let keys = slice.optional("keys", Node::members)?.unwrap_or_default();
        let keys = keys.iter().map(|node| key(&node.object()?, first_frame)).collect::<Result<_>>()?;
        Ok(Slice { name, user_data: slice.optional("data", Node::string)?.unwrap_or_default(), keys })
    })
}

fn key(key: &Object<'_>, first_frame: usize) -> Result<SliceKey> {
    Ok(SliceKey {
        frame: first_frame + key.required("frame")?.count()? as usize,
        rect: rect(key.required("bounds")?)?,
        center: key.optional("center", rect)?,
        pivot: key.optional("pivot", |pivot| pivot.object()?.point(Node::number))?,
    })
}

fn rect(node: &Node<'_>) -> Result<Rect> {
    let object = node.object()?;
    Ok(slice::rect(object.point(Node::integer)?, object.size()?))
}

/// Reads a JSON object that has a "name", and puts that name in any error message.
fn named<T>(what: &str, node: &Node<'_>, read: impl FnOnce(String, &Object<'_>) -> Result<T>) -> Result<T> {
    let left_out = |which: String, fault: Fault| fault.reworded(|cause| format!("{which} is left out: {cause}"));
    let found = node.object().and_then(|object| Ok((object.required("name")?.string()?, object)));
    let (name, object) = found.map_err(|fault| left_out(format!("a {what}"), fault))?;
    read(name.clone(), &object).map_err(|fault| left_out(format!("the {what} {}", quoted(&name)), fault))
}
