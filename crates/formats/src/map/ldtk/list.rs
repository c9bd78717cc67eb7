//! A JSON list in which a damaged item costs only itself.

use std::{fmt, marker::PhantomData, ops::Deref};

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, SeqAccess, Visitor},
};
use serde_json::value::RawValue;

use crate::map::warnings::{Place, RepeatedDamage, Warnings};

/// It dereferences to the items that could be read.
#[derive(Debug)]
pub(super) struct List<T> {
    pub items: Vec<T>,
    /// Boxed, since it is rare and a project can have millions of lists.
    damage: Option<Box<Damage>>,
}

#[derive(Debug, Default)]
struct Damage {
    /// The positions in the file's list of the items that are left out.
    gaps: Vec<u32>,
    causes: RepeatedDamage,
}

impl<T> List<T> {
    /// `key` is the list's name in the file.
    pub fn report(&self, key: &str, warnings: &mut Warnings, place: Place<'_>) {
        if let Some(damage) = &self.damage {
            damage.causes.report(warnings, &|cause| place(format!("{key}{cause}")));
        }
    }

    /// Every item of the file's list, with `None` for each that is damaged.
    pub fn with_gaps(&self) -> impl ExactSizeIterator<Item = Option<&T>> {
        let gaps = self.damage.as_ref().map_or(&[][..], |damage| &damage.gaps);
        let count = (self.items.len() + gaps.len()) as u32;
        let mut gaps = gaps.iter().peekable();
        let mut items = self.items.iter();
        (0..count).map(move |index| if gaps.next_if_eq(&&index).is_some() { None } else { items.next() })
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new(), damage: None }
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_seq(Items(PhantomData))
    }
}

struct Items<T>(PhantomData<T>);

impl<'de, T: DeserializeOwned> Visitor<'de> for Items<T> {
    type Value = List<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<List<T>, A::Error> {
        let mut list = List::default();
        let mut index = 0;
        // The parser cannot carry on after an error, so each item's text is parsed by itself.
        while let Some(text) = items.next_element::<&RawValue>()? {
            match serde_json::from_str(text.get()) {
                Ok(item) => list.items.push(item),
                Err(error) => {
                    let damage = list.damage.get_or_insert_default();
                    damage.gaps.push(index);
                    damage.causes.add(|| format!("[{index}] is damaged: {}", without_position(&error)));
                }
            }
            index += 1;
        }
        Ok(list)
    }
}

/// Its line and column count from the start of the item, and would mislead.
fn without_position(error: &serde_json::Error) -> String {
    let position = format!(" at line {} column {}", error.line(), error.column());
    error.to_string().trim_end_matches(&position).chars().take(200).collect()
}
