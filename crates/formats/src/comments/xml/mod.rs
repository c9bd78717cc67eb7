//! Reads the XML comment files of Bilibili and niconico.

mod element;
mod notices;

pub(super) use self::{
    element::{Element, elements, unescape},
    notices::{Notices, blrec_version},
};
use super::{Parsed, Reading, fields, niconico, parse_number};
use crate::{encoding::START_LENGTH, problem::Result, sniff::root_name};

/// Reads all the records in the text. Returns whether the text is a known kind of XML comment file.
pub(super) fn read(text: &str, reading: &mut Reading<'_>) -> Result<bool> {
    let declaration = text.trim_start().strip_prefix("<?xml").and_then(|rest| Some(rest.split_once("?>")?.0));
    let is_version_2 = declaration.and_then(|tag| element::attribute(tag, "version")).as_deref() == Some("2.0");
    let mut notices = Notices::of(&text[..text.floor_char_boundary(START_LENGTH)]);
    let mut has_records = false;
    for (place, element) in elements(text) {
        has_records = true;
        let parsed = element.and_then(|element| match element.name {
            "d" => {
                notices.see_comment(&element);
                bilibili(&element, is_version_2)
            }
            "chat" => chat(&element),
            _ => notices.read(&element),
        });
        match parsed {
            Ok(record) => reading.push(record)?,
            Err(cause) => reading.leave_out(text, place.start, cause),
        }
    }
    Ok(has_records || matches!(root_name(text), Some("i" | "packet")))
}

pub(super) fn bilibili(element: &Element<'_>, is_version_2: bool) -> Parsed {
    let p = element.attribute("p").ok_or("it has no p attribute")?;
    let columns = if is_version_2 { fields::BILIBILI_2 } else { fields::Columns::in_xml(&p) };
    let mut record = columns.read(&p, &element.text())?;
    record.name = element.attribute("user").unwrap_or_default();
    Ok(record)
}

fn chat(element: &Element<'_>) -> Parsed {
    let hundredths = element.attribute("vpos").and_then(|vpos| parse_number(&vpos)).ok_or("it has no vpos")?;
    let mut record = niconico::legacy_record(&element.text(), |name| element.attribute(name).unwrap_or_default());
    record.comment.time = hundredths / 100.0;
    Ok(record)
}
