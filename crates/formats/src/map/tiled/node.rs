//! Parses Tiled's XML and JSON into one kind of tree, with limits on the tree's size. In JSON, a key with a plain value
//! becomes an attribute, a key with an object becomes a child, and a key with a list becomes one child per item. A list
//! of tile ids goes in the node's `numbers`.

use std::{cell::Cell, fmt};

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use crate::problem::{Fault, FileFault, quoted};

const DEPTH_LIMIT: usize = 100;
const NODE_LIMIT: usize = 4_000_000;
const JSON_VALUE_LIMIT: usize = 8 * NODE_LIMIT;

/// The placeholder for a cell whose tile id is not a valid number. No tileset is large enough to have this id.
pub(super) const NOT_AN_ID: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    pub name: String,
    /// The line on which the element starts. Nodes from JSON have no line.
    pub line: Option<usize>,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
    pub text: String,
    pub numbers: Vec<u32>,
}

impl Node {
    pub fn parse(text: &str) -> Result<Self, FileFault> {
        if text.trim_start().starts_with('<') {
            return from_xml(text);
        }
        let mut holder = Self::default();
        let mut json = serde_json::Deserializer::from_str(text);
        let count = Cell::new(0);
        let read = Json { parent: &mut holder, key: "", in_list: false, count: &count }.deserialize(&mut json);
        if let Err(error) = read.and_then(|()| json.end()) {
            if count.get() > JSON_VALUE_LIMIT {
                return Err(FileFault { line: Some(error.line()), fault: Fault::Limit(error.to_string()) });
            }
            return Err(FileFault::bad_json(text, &error));
        }
        let root = holder.children.pop().ok_or_else(|| Fault::from("this is not a Tiled file"))?;
        Ok(Self { name: root.get("type").unwrap_or_default().into(), ..root })
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn all<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a Self> + Clone {
        self.children.iter().filter(|child| names.contains(&child.name.as_str()))
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn flag(&self, key: &str, default: bool) -> bool {
        self.get(key).map_or(default, |value| !matches!(value.trim(), "0" | "false"))
    }

    pub fn number(&self, key: &str, default: f64) -> Result<f64, String> {
        let Some(text) = self.get(key) else { return Ok(default) };
        let number = text.trim().parse().ok().filter(|number: &f64| number.abs() <= 1e12);
        number.ok_or_else(|| format!("{key} must be a number, not {}", quoted(text)))
    }

    pub fn pair(&self, keys: [&str; 2], default: f64) -> Result<[f64; 2], String> {
        Ok([self.number(keys[0], default)?, self.number(keys[1], default)?])
    }

    pub fn whole(&self, key: &str, range: std::ops::RangeInclusive<i64>, default: Option<i64>) -> Result<i64, String> {
        let number =
            self.get(key).map(|_| self.number(key, 0.0)).transpose()?.or(default.map(|default| default as f64));
        let number = number.ok_or_else(|| format!("{key} is missing"))?;
        if number.fract() != 0.0 || !range.contains(&(number as i64)) {
            let (least, most) = range.into_inner();
            return Err(format!("{key} must be a whole number from {least} to {most}, not {number}"));
        }
        Ok(number as i64)
    }
}

fn from_xml(text: &str) -> Result<Node, FileFault> {
    let mut reader = Reader::from_str(text);
    let mut open = vec![Node::default()];
    let mut count = 0;
    let mut line = 1;
    let mut counted = 0;
    loop {
        let start = reader.buffer_position() as usize;
        line += text.as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count();
        counted = start;
        let fail = |cause: &dyn fmt::Display| {
            let written = text.get(start..).and_then(|rest| rest.lines().next());
            let near = written.map(|written| format!(", at {}", quoted(written.trim()))).unwrap_or_default();
            FileFault { line: Some(line), fault: Fault::Damage(format!("this is not valid XML: {cause}{near}")) }
        };
        let event = reader.read_event().map_err(|error| fail(&error))?;
        let depth = open.len();
        let parent = &mut open[depth - 1];
        match &event {
            // A layer can have millions of `<tile>` elements, so each is stored as a number and not as a node.
            Event::Empty(tag) | Event::Start(tag)
                if tag.name().as_ref() == "tile" && matches!(&*parent.name, "data" | "chunk") =>
            {
                let gid = element(tag, line).map_err(|error| fail(&error))?.whole("gid", 0..=u32::MAX.into(), Some(0));
                parent.numbers.push(gid.map_or(NOT_AN_ID, |gid| gid as u32));
                if matches!(event, Event::Start(_)) {
                    reader.read_to_end(tag.name()).map_err(|error| fail(&error))?;
                }
            }
            Event::Empty(_) | Event::Start(_) if count >= NODE_LIMIT || depth > DEPTH_LIMIT => {
                let cause = format!("a file can have at most {NODE_LIMIT} elements, nested {DEPTH_LIMIT} deep");
                return Err(FileFault { line: Some(line), fault: Fault::Limit(cause) });
            }
            Event::Empty(tag) | Event::Start(tag) => {
                let node = element(tag, line).map_err(|error| fail(&error))?;
                count += 1 + node.attributes.len() / 8;
                if matches!(event, Event::Start(_)) { open.push(node) } else { parent.children.push(node) }
            }
            Event::End(_) if depth > 1 => {
                let node = open.remove(depth - 1);
                open[depth - 2].children.push(node);
            }
            Event::Text(content) => parent.text.push_str(content),
            Event::CData(content) => parent.text.push_str(content),
            Event::GeneralRef(name) => parent
                .text
                .push_str(&quick_xml::escape::unescape(&format!("&{};", &**name)).map_err(|error| fail(&error))?),
            Event::Eof if depth > 1 => return Err(fail(&format!("it ends inside <{}>", parent.name))),
            Event::Eof => return parent.children.pop().ok_or_else(|| fail(&"it has no element")),
            _ => {}
        }
    }
}

fn element(tag: &BytesStart<'_>, line: usize) -> Result<Node, quick_xml::Error> {
    let mut node = Node { name: tag.name().as_ref().into(), line: Some(line), ..Node::default() };
    for attribute in tag.attributes().with_checks(false).take(256) {
        let attribute = attribute?;
        node.attributes
            .push((attribute.key.as_ref().into(), attribute.normalized_value(XmlVersion::Implicit1_0)?.into()));
    }
    Ok(node)
}

/// A serde visitor that adds one JSON value to its parent node.
struct Json<'a> {
    parent: &'a mut Node,
    key: &'a str,
    in_list: bool,
    count: &'a Cell<usize>,
}

impl Json<'_> {
    fn count_one<E: de::Error>(&self) -> Result<(), E> {
        self.count.set(self.count.get() + 1);
        if self.count.get() > JSON_VALUE_LIMIT { Err(E::custom("it has too many values")) } else { Ok(()) }
    }

    fn is_cell(&self) -> bool {
        self.in_list && self.key == "data"
    }

    fn plain<E: de::Error>(self, value: impl ToString) -> Result<(), E> {
        if self.is_cell() {
            self.parent.numbers.push(NOT_AN_ID);
            return Ok(());
        }
        self.parent.attributes.push((self.key.into(), value.to_string()));
        self.count_one()
    }
}

impl<'de> DeserializeSeed<'de> for Json<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Json<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        if self.is_cell() {
            self.parent.numbers.push(NOT_AN_ID);
        }
        Ok(())
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.plain(value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.plain(value)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        // Scripts that make maps often write a tile id as 1.0.
        if f64::from(value as u32) == value { self.visit_u64(value as u64) } else { self.plain(value) }
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<(), E> {
        if self.is_cell()
            && let Ok(number) = value.parse()
        {
            return self.visit_u64(number);
        }
        self.plain(value)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        match u32::try_from(value) {
            Ok(number) if self.is_cell() => self.parent.numbers.push(number),
            _ => return self.plain(value),
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Json { parent: self.parent, in_list: true, ..self })?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut node = Node { name: self.key.into(), ..Node::default() };
        while let Some(key) = entries.next_key::<String>()? {
            entries.next_value_seed(Json { parent: &mut node, key: &key, in_list: false, count: self.count })?;
        }
        self.count.set(self.count.get() + 7);
        self.parent.children.push(node);
        self.count_one()
    }
}
