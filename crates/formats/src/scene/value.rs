//! Reads typed values from TOML, with the line number in every error.

use std::{fmt::Display, ops::RangeInclusive, path::Path};

use multiplane_core::{Color, Rect};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::problem::{Problem, Result, quoted, unknown};

/// The largest allowed coordinate. Not far beyond this value, f64 can no longer tell one pixel from the next.
const MAX_COORDINATE: f64 = 1e15;
const MAX_LENGTH: f64 = 1e9;
const MIN_LENGTH: f64 = 1e-3;
/// Groups of key names that mean much the same, including other tools' names. The groups give "did you mean" hints that
/// similar spelling would not find.
const SYNONYMS: [&[&str]; 5] = [
    &["opacity", "color", "tint", "background", "colour", "alpha", "modulate"],
    &["image", "texture", "file", "source", "src"],
    &["rotation", "angle"],
    &["anchor", "pivot"],
    &["half_life", "smoothing", "damping", "lerp"],
];

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    source: Source<'a>,
    key: &'a str,
    node: &'a Spanned<DeValue<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    value: Value<'a>,
    entries: &'a DeTable<'a>,
}

impl<'a> Source<'a> {
    pub fn root(self, node: &'a Spanned<DeValue<'a>>) -> Value<'a> {
        Value { source: self, key: "a scene", node }
    }
}

impl<'a> Table<'a> {
    pub fn problem(&self, cause: impl Display) -> Problem {
        self.value.problem(cause)
    }

    pub fn value(&self, key: &'a str) -> Option<Value<'a>> {
        self.entries.get(key).map(|node| Value { key, node, ..self.value })
    }

    pub fn get<T>(&self, key: &'a str, read: impl FnOnce(Value<'a>) -> Result<T>) -> Result<Option<T>> {
        self.value(key).map(read).transpose()
    }

    pub fn need<T>(&self, key: &'a str, read: impl FnOnce(Value<'a>) -> Result<T>) -> Result<T> {
        self.get(key, read)?.ok_or_else(|| self.problem(format!("{} needs the key \"{key}\"", self.value.key)))
    }

    /// Reads a key into `field`. If the key is absent, `field` keeps its value.
    pub fn set<T>(&self, key: &'a str, field: &mut T, read: impl FnOnce(Value<'a>) -> Result<T>) -> Result<()> {
        if let Some(value) = self.get(key, read)? {
            *field = value;
        }
        Ok(())
    }

    /// Returns whichever of some mutually exclusive keys is present, with its value. Two present keys are an error.
    pub fn one_of(&self, keys: &[&'a str]) -> Result<Option<(&'a str, Value<'a>)>> {
        let mut present = keys.iter().filter_map(|&key| Some((key, self.value(key)?)));
        match (present.next(), present.next()) {
            (Some((first, _)), Some((second, value))) => {
                Err(value.problem(format!("give {first} or {second}, not both")))
            }
            (only, _) => Ok(only),
        }
    }

    pub fn corners(&self, side: impl Fn(Value<'a>) -> Result<f64> + Copy) -> Result<Rect> {
        let min = self.need("min", |corner| corner.pair(side))?;
        let max = self.need("max", |corner| corner.pair(side))?;
        let is_valid =
            |axis: usize| min[axis] <= max[axis] && min[axis] < f64::INFINITY && max[axis] > f64::NEG_INFINITY;
        if !(is_valid(0) && is_valid(1)) {
            return Err(self.problem(format!("in {}, min is beyond max", self.value.key)));
        }
        Ok(Rect::new(min, max))
    }

    /// Returns the tables under a key, whether written `[key]` or `[[key]]`. `known` lists the keys allowed in each
    /// table.
    pub fn tables(&self, key: &'a str, known: &[&str]) -> Result<Vec<Table<'a>>> {
        match self.value(key) {
            None => Ok(Vec::new()),
            Some(value) if value.is_list() => value.list(|item| item.table(known)),
            Some(value) => Ok(vec![value.table(known)?]),
        }
    }

    /// Returns the tables under a key as [`tables`](Self::tables) does, and refuses more than `limit` of them.
    pub fn at_most(&self, limit: usize, key: &'a str, known: &[&str]) -> Result<Vec<Table<'a>>> {
        let tables = self.tables(key, known)?;
        match tables.get(limit) {
            Some(extra) => Err(extra.problem(format!("there can be at most {limit} of these"))),
            None => Ok(tables),
        }
    }
}

impl<'a> Value<'a> {
    pub fn problem(&self, cause: impl Display) -> Problem {
        Problem::at(self.source.path, self.source.text, self.node.span().start, cause)
    }

    pub fn must_be(&self, wanted: impl Display) -> Problem {
        let written = self.source.text.get(self.node.span()).unwrap_or_default();
        let found = if written.len() <= 60 && !written.contains('\n') { written } else { "this" };
        self.problem(format!("{} must be {wanted}, not {found}", self.key))
    }

    pub fn is_list(&self) -> bool {
        self.node.get_ref().is_array()
    }

    pub fn is_table(&self) -> bool {
        self.node.get_ref().is_table()
    }

    /// Reads the value as a table, without checking for unknown keys.
    pub fn any_table(self) -> Result<Table<'a>> {
        let entries = self.node.get_ref().as_table().ok_or_else(|| self.must_be("a table of keys"))?;
        Ok(Table { value: self, entries })
    }

    pub fn table(self, known: &[&str]) -> Result<Table<'a>> {
        let table = self.any_table()?;
        let unknown_keys = table.entries.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
        let Some(key) = unknown_keys.min_by_key(|key| key.span().start) else { return Ok(table) };
        let name: &str = key.get_ref();
        let mut synonyms = SYNONYMS.iter().filter(|words| words.contains(&name)).flat_map(|words| *words);
        let cause = match synonyms.find(|word| known.contains(word)) {
            Some(word) => format!("unknown key {}; did you mean {}?", quoted(name), quoted(word)),
            None => unknown("key", name, known.iter().copied()),
        };
        Err(Problem::at(self.source.path, self.source.text, key.span().start, cause))
    }

    pub fn list<T>(self, mut read: impl FnMut(Value<'a>) -> Result<T>) -> Result<Vec<T>> {
        let items = self.node.get_ref().as_array().ok_or_else(|| self.must_be("a list in [ ]"))?;
        items.iter().map(|node| read(Self { node, ..self })).collect()
    }

    pub fn list_of_at_most<T>(self, most: usize, read: impl FnMut(Value<'a>) -> Result<T>) -> Result<Vec<T>> {
        let items = self.list(read)?;
        if items.len() > most {
            return Err(self.must_be(format!("a list of at most {most}")));
        }
        Ok(items)
    }

    pub fn pair<T>(self, read: impl FnMut(Value<'a>) -> Result<T>) -> Result<[T; 2]> {
        let items = if self.is_list() { self.list(read)? } else { Vec::new() };
        items.try_into().map_err(|_| self.must_be("a pair of values in [ ]"))
    }

    /// Reads a pair of values, or a single value that is used for both.
    pub fn both<T: Copy>(self, mut read: impl FnMut(Value<'a>) -> Result<T>) -> Result<[T; 2]> {
        if self.is_list() { self.pair(read) } else { Ok([read(self)?; 2]) }
    }

    pub fn text(self) -> Result<&'a str> {
        self.node.get_ref().as_str().ok_or_else(|| self.must_be("text in quotes"))
    }

    pub fn flag(self) -> Result<bool> {
        self.node.get_ref().as_bool().ok_or_else(|| self.must_be("true or false"))
    }

    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let word = self.text()?;
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim()));
        let names = || choices.iter().map(|(name, _)| quoted(name)).collect::<Vec<_>>().join(" or ");
        chosen.map(|&(_, choice)| choice).ok_or_else(|| self.must_be(names()))
    }

    /// Reads a name, and returns the first match in `named`. `what` is the noun for the error, such as "camera".
    pub fn look_up<'n, T>(self, what: &str, named: impl Iterator<Item = (&'n str, T)> + Clone) -> Result<T> {
        let text = self.text()?;
        let found = named.clone().find(|(name, _)| *name == text).map(|(_, thing)| thing);
        found.ok_or_else(|| self.problem(unknown(what, text, named.map(|(name, _)| name))))
    }

    pub fn color(self) -> Result<Color> {
        self.text().ok().and_then(|text| text.parse().ok()).ok_or_else(|| self.must_be("\"#rrggbb\" or \"#rrggbbaa\""))
    }

    fn any_number(self) -> Option<f64> {
        match self.node.get_ref() {
            DeValue::Integer(whole) => {
                i128::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64)
            }
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => None,
        }
    }

    pub fn within(self, range: RangeInclusive<f64>) -> Result<f64> {
        let short = |end: &f64| if end.abs() >= 1e6 { format!("{end:e}") } else { end.to_string() };
        let wanted = || format!("a number from {} to {}", short(range.start()), short(range.end()));
        self.any_number().filter(|number| range.contains(number)).ok_or_else(|| self.must_be(wanted()))
    }

    pub fn whole(self, range: RangeInclusive<i64>) -> Result<i64> {
        let number = self.any_number().filter(|number| number.fract() == 0.0).map(|number| number as i64);
        let wanted = || format!("a whole number from {} to {}", range.start(), range.end());
        number.filter(|number| range.contains(number)).ok_or_else(|| self.must_be(wanted()))
    }

    pub fn count(self, range: RangeInclusive<u32>) -> Result<u32> {
        Ok(self.whole((*range.start()).into()..=(*range.end()).into())? as u32)
    }

    pub fn number(self) -> Result<f64> {
        self.within(-MAX_COORDINATE..=MAX_COORDINATE)
    }

    /// Reads a number that is zero or more, such as a time, a speed or a distance.
    pub fn amount(self) -> Result<f64> {
        self.within(0.0..=MAX_LENGTH)
    }

    pub fn length(self) -> Result<f64> {
        self.within(MIN_LENGTH..=MAX_LENGTH)
    }

    /// Reads a repeat or wrap period: a length, or 0 for no repetition.
    pub fn period(self) -> Result<f64> {
        self.within(0.0..=0.0).or_else(|_| self.length()).map_err(|_| self.must_be("0, or a length from 0.001 to 1e9"))
    }

    /// Reads a depth: a positive distance from the camera, or `inf` for the sky.
    pub fn depth(self) -> Result<f64> {
        self.within(MIN_LENGTH..=f64::INFINITY).map_err(|_| self.must_be("a number from 0.001 up, or inf"))
    }

    /// Reads the depth of something that has a size in the world, and so cannot be infinitely far away.
    pub fn finite_depth(self) -> Result<f64> {
        self.within(MIN_LENGTH..=1e6)
    }

    /// Reads a near and a far depth, or one depth for both.
    pub fn depths(self, read: impl FnMut(Value<'a>) -> Result<f64>) -> Result<[f64; 2]> {
        let [near, far] = self.both(read)?;
        if near <= far { Ok([near, far]) } else { Err(self.must_be("the near depth first and then the far one")) }
    }

    pub fn fraction(self) -> Result<f64> {
        self.within(0.0..=1.0)
    }

    /// Reads an angle in degrees, and returns the angle in radians.
    pub fn angle(self) -> Result<f64> {
        self.number().map(f64::to_radians)
    }

    pub fn point(self) -> Result<[f64; 2]> {
        self.pair(Self::number)
    }

    pub fn size(self) -> Result<[f64; 2]> {
        self.pair(Self::length)
    }

    pub fn rect(self) -> Result<Rect> {
        self.rect_of(Self::number)
    }

    /// Reads a coordinate of a rectangle's side, which may be `inf` or `-inf` for an unbounded side.
    pub fn open_side(self) -> Result<f64> {
        self.any_number().filter(|number| number.is_infinite()).map_or_else(|| self.number(), Ok)
    }

    pub fn open_rect(self) -> Result<Rect> {
        self.rect_of(Self::open_side)
    }

    pub fn rect_of(self, side: impl Fn(Value<'a>) -> Result<f64> + Copy) -> Result<Rect> {
        self.table(&["min", "max"])?.corners(side)
    }

    /// Reads the priority of a shot or a zone.
    pub fn priority(self) -> Result<i32> {
        Ok(self.whole(-1_000_000..=1_000_000)? as i32)
    }

    /// Reads a camera's zoom factor.
    pub fn zoom(self) -> Result<f64> {
        self.within(1e-4..=1e4)
    }
}
