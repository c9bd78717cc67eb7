//! The edits that change a scene's structure. Each changes only the text, which the page then plays.

use multiplane_player::Player;
use serde::Deserialize;
use toml_edit::{DocumentMut, Item, Table};

use crate::{additions::Addition, text};

/// The keys of a layer that give its place among the others. They stay behind when the layer moves.
const PLACE_KEYS: [&str; 3] = ["in_front_of", "depth", "parallax"];

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Edit {
    Add(Addition),
    /// Removes the table with this name and index.
    Remove(String, usize),
    /// Shows or hides the layer with this name.
    Show(String, bool),
    /// Makes the layers with these names change places.
    Swap(String, String),
}

impl Edit {
    /// Returns the edited text, or `None` if the edit does not apply to this scene.
    pub fn apply(&self, mut document: DocumentMut, player: &Player) -> Option<String> {
        match self {
            Self::Add(addition) => {
                let (name, table) = addition.table(player)?;
                if document.contains_key(name) {
                    text::array_of_tables(&mut document, name).filter(|_| name != "day")?;
                }
                return Some(format!("{}\n\n{table}", document.to_string().trim_end()));
            }
            Self::Remove(name, index) => remove(&mut document, name, *index)?,
            Self::Show(name, true) => drop(text::layer(&mut document, name)?.remove("visible")),
            Self::Show(name, false) => text::set(text::layer(&mut document, name)?, "visible", false.into()),
            Self::Swap(first, second) => swap_layers(&mut document, [first, second])?,
        }
        Some(document.to_string())
    }
}

/// Removes a table with the comment that is directly above it. Comments that stand apart from the table are kept.
fn remove(document: &mut DocumentMut, name: &str, index: usize) -> Option<()> {
    let tables = text::array_of_tables(document, name).filter(|tables| index < tables.len())?;
    let removed = tables.remove(index);
    let apart = comments_above(&removed)[0].trim_end().to_owned();
    if tables.is_empty() {
        document.remove(name);
    }
    if apart.is_empty() {
        return Some(());
    }
    let all = document.iter_mut().flat_map(|(_, item)| match item {
        Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
        item => Vec::from_iter(item.as_table_mut()),
    });
    match all.filter(|table| table.position() > removed.position()).min_by_key(|table| table.position()) {
        Some(next) => {
            let prefix = format!("{apart}\n{}", comments_above(next).concat());
            next.decor_mut().set_prefix(prefix);
        }
        None => document.set_trailing(format!("{apart}\n{}", document.trailing().as_str().unwrap_or_default())),
    }
    Some(())
}

/// The text above a table's header: what comes up to the last blank line, and the table's own comment after that.
fn comments_above(table: &Table) -> [String; 2] {
    let above = table.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or("\n");
    let own = above.split_inclusive('\n').rev().take_while(|line| line.trim_start().starts_with('#'));
    let (apart, own) = above.split_at(above.len() - own.map(str::len).sum::<usize>());
    [apart, own].map(Into::into)
}

fn swap_layers(document: &mut DocumentMut, names: [&str; 2]) -> Option<()> {
    let tables = text::array_of_tables(document, "layer")?;
    let is_named = |table: &Table, key: &str, name: &str| table.get(key).and_then(Item::as_str) == Some(name);
    let [first, second] = names.map(|name| tables.iter().position(|table| is_named(table, "name", name)));
    let indices = [first?, second?];
    let old = [tables.get(indices[0])?.clone(), tables.get(indices[1])?.clone()];
    for (place, &index) in indices.iter().enumerate() {
        let (staying, mut arriving) = (&old[place], old[1 - place].clone());
        // A `[layer.key]` table has a position of its own in the file, and would be left behind.
        arriving.iter_mut().for_each(|(_, item)| item.make_value());
        for key in PLACE_KEYS {
            match staying.get(key).and_then(Item::as_value) {
                Some(value) => text::set(&mut arriving, key, value.clone()),
                None => drop(arriving.remove(key)),
            }
        }
        let ([apart, _], [_, own]) = (comments_above(staying), comments_above(&arriving));
        arriving.decor_mut().set_prefix(apart + &own);
        arriving.set_position(staying.position());
        *tables.get_mut(index)? = arriving;
    }
    for table in tables.iter_mut() {
        if let Some(side) = (0..2).find(|&side| is_named(table, "in_front_of", names[side])) {
            text::set(table, "in_front_of", names[1 - side].into());
        }
    }
    Some(())
}
