//! Finds the items of a JSON text by their brackets alone, so that damage to one does not hide the others.

use std::ops::Range;

const DEPTH_LIMIT: usize = 16;
const ITEM_LENGTH_LIMIT: usize = 1 << 20;

/// An object or a list that is in a list, or is in nothing.
pub(super) struct Item {
    pub range: Range<usize>,
    /// Where the list that it is in starts.
    pub list: Option<usize>,
    /// Where the object or list around that list starts.
    pub list_parent: Option<usize>,
}

/// An opening bracket that has not been closed yet.
struct Bracket {
    start: usize,
    is_list: bool,
    holds_records: bool,
}

/// Gives inner items before the ones around them.
pub(super) struct Scanner<'a> {
    bytes: &'a [u8],
    position: usize,
    open: Vec<Bracket>,
    /// How many brackets are open beyond the limit on depth.
    too_deep: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, range: Range<usize>) -> Self {
        Self { bytes: &text.as_bytes()[..range.end], position: range.start, open: Vec::new(), too_deep: 0 }
    }

    pub fn next_item(&mut self) -> Option<Item> {
        while let Some(&byte) = self.bytes.get(self.position) {
            let start = self.position;
            self.position += 1;
            match byte {
                b'"' => self.skip_string(),
                // The last record was never closed. It ends here, so that it does not swallow all the later ones.
                b'{' if self.stands_where_a_key_should(start) => {
                    self.position = start;
                    if let Some(item) = self.close_bracket() {
                        return Some(item);
                    }
                }
                b'[' | b'{' if self.open.len() == DEPTH_LIMIT => self.too_deep += 1,
                b'[' | b'{' => self.open.push(Bracket { start, is_list: byte == b'[', holds_records: false }),
                b']' | b'}' if self.too_deep > 0 => self.too_deep -= 1,
                b']' | b'}' => {
                    if let Some(item) = self.close_bracket() {
                        return Some(item);
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// Says that the last item was a record, so that nothing around it is given as an item.
    pub fn mark_record(&mut self) {
        for bracket in &mut self.open {
            bracket.holds_records = true;
        }
    }

    /// Where the innermost bracket that is still open stands.
    pub fn unclosed(&self) -> Option<usize> {
        self.open.last().map(|bracket| bracket.start)
    }

    fn stands_where_a_key_should(&self, offset: usize) -> bool {
        let in_object = self.too_deep == 0 && self.open.last().is_some_and(|bracket| !bracket.is_list);
        in_object && !self.bytes[..offset].trim_ascii_end().ends_with(b":")
    }

    fn close_bracket(&mut self) -> Option<Item> {
        let closed = self.open.pop()?;
        let range = closed.start..self.position;
        let is_member_of_object = self.open.last().is_some_and(|parent| !parent.is_list);
        if is_member_of_object || closed.holds_records || range.len() > ITEM_LENGTH_LIMIT {
            return None;
        }
        let mut outer_starts = self.open.iter().rev().map(|bracket| bracket.start);
        Some(Item { range, list: outer_starts.next(), list_parent: outer_starts.next() })
    }

    /// A quote ends a string only where the JSON could go on after it. So a quote that a viewer typed, and that was not
    /// escaped, does not turn all later strings into syntax.
    fn skip_string(&mut self) {
        while let Some(&byte) = self.bytes.get(self.position) {
            self.position += 1;
            let following = || self.bytes[self.position..].trim_ascii_start().first();
            if byte == b'"' && following().is_none_or(|next| b",:]}".contains(next)) {
                return;
            }
            if byte == b'\\' {
                self.position += 1;
            }
        }
    }
}
