//! Finds the records of an XML comment file by their tags.
//!
//! Real files are often not well-formed, and an XML parser would stop at the first error. Here each record is read
//! separately, so an error loses only that record.

use std::{borrow::Cow, ops::Range};

use quick_xml::events::attributes::Attributes;

/// The element name of each kind of record, and the attribute that holds the record's time.
const RECORDS: [(&str, &str); 7] = [
    ("d", "p="),
    ("chat", "vpos="),
    ("sc", "ts="),
    ("gift", "ts="),
    ("guard", "ts="),
    ("toast", "ts="),
    ("s", "timestamp="),
];

/// The XML element of one record.
pub(crate) struct Element<'a> {
    pub name: &'static str,
    /// The unparsed text of the element's attributes.
    tag: &'a str,
    content: &'a str,
}

impl Element<'_> {
    pub fn attribute(&self, name: &str) -> Option<String> {
        attribute(self.tag, name)
    }

    pub fn text(&self) -> String {
        unescape(&unindent(self.content))
    }
}

/// Iterates over the records. Each item is the record's byte range, and the element or the reason that it is
/// unreadable.
pub(crate) fn elements(text: &str) -> impl Iterator<Item = (Range<usize>, Result<Element<'_>, String>)> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let (start, name) = next_record(text, from, true)?;
        // A record never extends past the start of the next record, so a missing quote or end tag damages only one
        // record.
        let body_start = start + 1 + name.len();
        let limit = next_record(text, body_start, false).map_or(text.len(), |(start, _)| start);
        let split = split_element(&text[body_start..limit], name);
        from = split.map_or(limit, |(.., length)| body_start + length);
        let element = split.map(|(tag, content, _)| Element { name, tag, content });
        Some((start..from, element.ok_or_else(|| "it is cut off or never closed".into())))
    })
}

/// Finds the offset and the element name of the next record.
///
/// With `between_records`, XML comments are skipped and a bare `<d/>` counts as a record. Inside a record, both could
/// be a viewer's text, so there a tag counts only if it has its time attribute.
fn next_record(text: &str, mut from: usize, between_records: bool) -> Option<(usize, &'static str)> {
    let mut skips_comments = between_records;
    loop {
        let start = from + text[from..].find('<')?;
        let rest = &text[start + 1..];
        from = start + 1;
        if skips_comments && rest.starts_with("!--") {
            match rest.find("-->") {
                Some(end) => from += end,
                // No later XML comment can be closed either, and searching again for each would take quadratic time.
                None => skips_comments = false,
            }
        }
        for (name, required) in RECORDS {
            let Some(after) = rest.strip_prefix(name) else { continue };
            let tag = || after.split(['<', '>']).next().unwrap_or_default();
            // `<s>` is also an HTML tag, which may appear in a recorder's embedded stylesheet.
            let may_be_bare = between_records && name != "s";
            if after.starts_with(char::is_whitespace) && (may_be_bare || tag().contains(required))
                || may_be_bare && after.starts_with(['/', '>'])
            {
                return Some((start, name));
            }
        }
    }
}

/// Splits the text after an element's name. Returns the attributes, the content, and the number of bytes used.
fn split_element<'a>(body: &'a str, name: &str) -> Option<(&'a str, &'a str, usize)> {
    let mut quote = None;
    let ends_tag = |letter: char| {
        if quote == Some(letter) {
            quote = None;
        } else if quote.is_none() && matches!(letter, '"' | '\'') {
            quote = Some(letter);
        }
        letter == '>' && quote.is_none()
    };
    let (tag, rest) = body.split_once(ends_tag)?;
    if let Some(tag) = tag.strip_suffix('/') {
        return Some((tag, "", tag.len() + 2));
    }
    let closes = |&(at, _): &(usize, &str)| {
        rest[at + 2..].strip_prefix(name).is_some_and(|after| after.trim_start().starts_with('>'))
    };
    let (end, _) = rest.match_indices("</").find(closes)?;
    Some((tag, &rest[..end], tag.len() + 1 + end + 2))
}

pub(super) fn attribute(tag: &str, name: &str) -> Option<String> {
    let mut attributes = Attributes::html(tag, 0);
    let found = attributes.with_checks(false).take(64).flatten().find(|attribute| attribute.key.as_ref() == name)?;
    Some(unescape(&found.value))
}

/// Removes the line breaks and indentation that an XML formatter adds around an element's text. Other white space is
/// kept, since viewers draw ASCII art with it.
fn unindent(content: &str) -> Cow<'_, str> {
    const INDENT: [char; 2] = [' ', '\t'];
    let own_lines = content.strip_prefix('\n').and_then(|rest| rest.trim_end_matches(INDENT).strip_suffix('\n'));
    let Some(lines) = own_lines.filter(|lines| lines.starts_with(INDENT)) else { return content.into() };
    let indent = &lines[..lines.len() - lines.trim_start_matches(INDENT).len()];
    lines.split('\n').map(|line| line.strip_prefix(indent).unwrap_or(line)).collect::<Vec<_>>().join("\n").into()
}

/// Resolves XML references such as `&amp;`, or unwraps a CDATA section. An `&` that starts no known reference is kept.
pub(crate) fn unescape(text: &str) -> String {
    const LONGEST_NAME: usize = 10;
    if let Some(literal) = text.trim().strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>")) {
        return literal.into();
    }
    let resolve = |after_ampersand: &str| {
        let (name, rest) = after_ampersand.split_once(';').filter(|(name, _)| name.len() <= LONGEST_NAME)?;
        Some(quick_xml::escape::unescape(&format!("&{name};")).ok()?.into_owned() + rest)
    };
    let mut pieces = text.split('&');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    plain.extend(pieces.map(|piece| resolve(piece).unwrap_or_else(|| format!("&{piece}"))));
    plain
}
