//! A JSON list that skips damaged items and keeps the others.

use std::ops::Deref;

use serde::{Deserialize, Deserializer, de::DeserializeOwned};

use crate::{
    json::Members,
    problem::{Place, RepeatedDamage, Warnings},
};

/// A list that dereferences to the items that could be read.
#[derive(Debug)]
pub(super) struct List<T> {
    pub items: Vec<T>,
    /// The record of skipped items. It is boxed, since damage is rare and a project can have millions of lists.
    damage: Option<Box<Damage>>,
}

#[derive(Debug, Default)]
struct Damage {
    /// The positions in the file's list of the items that are left out.
    gaps: Vec<u32>,
    causes: RepeatedDamage,
}

impl<T> List<T> {
    /// Warns of the damaged items. `key` is the list's name in the file.
    pub fn report(&self, key: &str, warnings: &mut Warnings, place: Place<'_>) {
        if let Some(damage) = &self.damage {
            damage.causes.report(warnings, &|cause| place(format!("{key}{cause}")));
        }
    }

    /// Iterates over every position of the file's list, with `None` in place of each damaged item.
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
        let mut list = Self::default();
        let mut index = 0;
        json.deserialize_seq(Members(|_, text: &'de str| {
            match serde_json::from_str(text) {
                Ok(item) => list.items.push(item),
                Err(error) => {
                    let damage = list.damage.get_or_insert_default();
                    damage.gaps.push(index);
                    damage.causes.add(|| format!("[{index}] is damaged: {}", without_position(&error)));
                }
            }
            index += 1;
            true
        }))?;
        Ok(list)
    }
}

/// An error's message without its line and column, which count from the start of the item and would mislead.
fn without_position(error: &serde_json::Error) -> String {
    let position = format!(" at line {} column {}", error.line(), error.column());
    error.to_string().trim_end_matches(&position).chars().take(200).collect()
}
