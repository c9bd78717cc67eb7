//! Finds the items of a JSON text by their brackets alone, so that damage to one item does not hide the others.

use std::ops::Range;

/// A bracket that is nested deeper than this counts as damage.
const DEPTH_LIMIT: usize = 128;
/// The maximum nesting depth of an item under [`Wanted::AllItems`]. This limits how often the same text is parsed.
const ITEM_DEPTH_LIMIT: usize = 16;
const KEY_LENGTH_LIMIT: usize = 32;

/// Selects the parts of the text that a [`Scanner`] returns as items.
#[derive(Clone, Copy, Default)]
pub(crate) enum Wanted {
    /// Every object or list that is in a list or at the top level. An inner item comes before the item around it.
    #[default]
    AllItems,
    /// The outermost objects that a function accepts, given an object's [key](Scanner::key) and whether the object is
    /// in a list.
    Objects(fn(&[u8], bool) -> bool),
}

/// The location of a JSON object or list, whose text may be damaged.
pub(crate) struct Item {
    pub range: Range<usize>,
    /// The line on which the item starts, counted from 0.
    pub line: usize,
    /// The offset of the list that the item is in.
    pub list: Option<usize>,
    /// The offset of the object or list that contains `list`.
    pub list_parent: Option<usize>,
}

/// A state machine that takes the text in pieces of any size, and keeps none of the text.
#[derive(Default)]
pub(crate) struct Scanner {
    /// The offset of the next byte.
    pub position: usize,
    /// The line of the next byte, counted from 0.
    pub line: usize,
    /// With [`Wanted::Objects`], the key of the latest item or of that item's list. The key is empty at the top level.
    pub key: Vec<u8>,
    wanted: Wanted,
    open: Vec<Bracket>,
    /// The number of brackets in `open` that start an item.
    open_items: usize,
    string: StringState,
    /// The first bytes of the latest string outside any item. That string may turn out to be a key.
    last_string: Vec<u8>,
    /// Whether a string in the current item has continued past an unescaped quote, and so may have swallowed brackets.
    has_stray_quote: bool,
    /// The last byte that was neither white space nor inside a string.
    last_token: u8,
    last_byte: u8,
}

/// An opening bracket that has not been closed yet.
struct Bracket {
    start: usize,
    line: usize,
    is_list: bool,
    is_item: bool,
    /// For a list outside any item, the key whose value is the list.
    key: Vec<u8>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum StringState {
    #[default]
    Outside,
    Inside,
    Escaped,
    /// The state after a quote inside a string. The quote ends the string only if valid JSON can follow. Otherwise a
    /// viewer typed the quote, and the recorder did not escape it.
    AfterQuote,
    /// The state after a raw line break inside a string. If an object starts the next line, the string was truncated.
    /// Otherwise a viewer typed the line break.
    AfterLineBreak,
}

impl Scanner {
    /// Creates a scanner. `position` is the offset of the first byte that the scanner will be given.
    pub fn new(wanted: Wanted, position: usize) -> Self {
        Self { wanted, position, ..Self::default() }
    }

    /// Takes bytes off the front of `bytes` until an item ends. Returns `None` when the bytes run out.
    pub fn next_item(&mut self, bytes: &mut &[u8]) -> Option<Item> {
        loop {
            self.skip_plain_bytes(bytes);
            let (&byte, rest) = bytes.split_first()?;
            let is_token = !self.is_in_string(byte) && !byte.is_ascii_whitespace();
            if is_token && self.open_items > 0 && self.breaks_item(byte) {
                // The damaged item ends before this byte, so that the item does not swallow all the later ones.
                return std::iter::repeat_with(|| self.close_bracket()).flatten().next();
            }
            let item = if is_token { self.read_token(byte) } else { None };
            *bytes = rest;
            self.position += 1;
            self.line += usize::from(byte == b'\n');
            self.last_byte = byte;
            if let Some(item) = item {
                return Some(Item { range: item.range.start..self.position, ..item });
            }
        }
    }

    /// Marks the last item as a record, so that the lists and objects around the record are not returned as items.
    pub fn mark_record(&mut self) {
        self.open.iter_mut().for_each(|bracket| bracket.is_item = false);
        self.open_items = 0;
    }

    /// The offset of the innermost bracket that is still open.
    pub fn unclosed(&self) -> Option<usize> {
        self.open.last().map(|bracket| bracket.start)
    }

    /// The offset of the outermost item that has started and not ended.
    pub fn item_start(&self) -> Option<usize> {
        self.open.iter().find(|bracket| bracket.is_item).map(|bracket| bracket.start)
    }

    /// The fast path, which skips the bytes that cannot start, end or break an item. Most of a file is such bytes.
    fn skip_plain_bytes(&mut self, bytes: &mut &[u8]) {
        if self.open_items == 0 || !matches!(self.string, StringState::Outside | StringState::Inside) {
            return;
        }
        let is_in_list = self.is_in_list();
        let mut length = 0;
        while let Some(&byte) = bytes.get(length) {
            if self.string == StringState::Inside {
                let text = &bytes[length..];
                length += text.iter().position(|byte| matches!(byte, b'"' | b'\\' | b'\n' | 0)).unwrap_or(text.len());
                let [b'"', b',' | b':' | b']' | b'}' | b'\n', ..] = bytes[length..] else { break };
                self.string = StringState::Outside;
            } else {
                match byte {
                    b' ' | b'\t' | b'\r' | b'\x0c' => {}
                    b'\n' => self.line += 1,
                    b'{' | b'}' | b'[' | b']' | 0 => break,
                    b':' if is_in_list => break,
                    b'"' => {
                        self.string = StringState::Inside;
                        self.last_token = byte;
                    }
                    _ => self.last_token = byte,
                }
            }
            length += 1;
        }
        let (skipped, rest) = bytes.split_at(length);
        self.last_byte = *skipped.last().unwrap_or(&self.last_byte);
        self.position += length;
        *bytes = rest;
    }

    /// Advances the state of the current string, and returns whether the byte belongs to a string.
    fn is_in_string(&mut self, byte: u8) -> bool {
        use StringState::*;
        let follows_a_quote = self.string == AfterQuote;
        self.string = match (self.string, byte) {
            (Outside, _) => return false,
            // Two zero bytes end a string, since a recorder's crash leaves a run of zeros in the file.
            (_, 0) if self.last_byte == 0 => Outside,
            (AfterQuote, b',' | b':' | b']' | b'}' | b'\n') | (AfterLineBreak, b'{') => Outside,
            // A recorder escapes line breaks, so a string in a chat that reaches the end of a line was cut off.
            (_, b'\n') if matches!(self.wanted, Wanted::Objects(_)) => Outside,
            (_, b'\n') => AfterLineBreak,
            (Escaped, _) => Inside,
            (_, b'"') => AfterQuote,
            (waiting @ (AfterQuote | AfterLineBreak), b' ' | b'\t' | b'\r') => waiting,
            (_, b'\\') => Escaped,
            _ => Inside,
        };
        self.has_stray_quote |= follows_a_quote && self.string == Inside;
        if self.string == Inside && self.open_items == 0 && self.last_string.len() < KEY_LENGTH_LIMIT {
            self.last_string.push(byte);
        }
        self.string != Outside
    }

    /// Whether a token shows that the current item is damaged, so that the item's closing bracket would never be found.
    fn breaks_item(&self, token: u8) -> bool {
        match token {
            b'{' | b'[' if self.open.len() > DEPTH_LIMIT => true,
            b'{' => !self.expects_value() || self.starts_next_line(),
            b'}' | b':' => self.is_in_list(),
            _ => token == 0,
        }
    }

    fn is_in_list(&self) -> bool {
        self.open.last().is_some_and(|bracket| bracket.is_list)
    }

    fn expects_value(&self) -> bool {
        match self.last_token {
            b':' => true,
            b'[' => self.is_in_list(),
            b',' => self.is_in_list() && !self.has_stray_quote,
            _ => false,
        }
    }

    /// Whether the current `{` starts the next record of a JSON Lines file, which shows that the previous line was
    /// truncated. A pretty-printed file has indentation at that place.
    fn starts_next_line(&self) -> bool {
        let outermost = &self.open[0];
        let is_second_line = self.last_byte == b'\n' && self.line == outermost.line + 1;
        is_second_line && outermost.is_item && matches!(self.wanted, Wanted::Objects(_))
    }

    fn read_token(&mut self, token: u8) -> Option<Item> {
        let before = std::mem::replace(&mut self.last_token, token);
        match token {
            b'"' => {
                self.string = StringState::Inside;
                self.last_string.clear();
            }
            b'{' | b'[' => self.open_bracket(token == b'[', before),
            // Outside an item, a bracket that does not match is damage, and closes nothing.
            b'}' | b']' if self.open_items > 0 || self.is_in_list() == (token == b']') => return self.close_bracket(),
            _ => {}
        }
        None
    }

    /// Handles `{` or `[`. After damage the stack of open brackets may be wrong, so the previous token, `before`,
    /// decides whether the new bracket is in a list.
    fn open_bracket(&mut self, is_list: bool, before: u8) {
        let mut bracket = Bracket { start: self.position, line: self.line, is_list, is_item: false, key: Vec::new() };
        match self.wanted {
            Wanted::AllItems => bracket.is_item = before != b':' && self.open.len() < ITEM_DEPTH_LIMIT,
            Wanted::Objects(_) if self.open_items > 0 => {}
            Wanted::Objects(is_wanted) => {
                let list_key = self.open.last().map_or(&[][..], |parent| &parent.key);
                let key = if before == b':' { &self.last_string } else { list_key };
                if is_list {
                    bracket.key = key.into();
                } else if is_wanted(key, matches!(before, b'[' | b',' | b'}')) {
                    key.clone_into(&mut self.key);
                    bracket.is_item = true;
                }
            }
        }
        self.has_stray_quote &= !bracket.is_item;
        self.open_items += usize::from(bracket.is_item);
        // Damage can leave unclosed brackets outside the items. Such brackets may use only half of the depth limit.
        if self.open_items > 0 || self.open.len() < DEPTH_LIMIT / 2 {
            self.open.push(bracket);
        }
    }

    /// Closes the innermost bracket before the next byte, and returns the item if that bracket started one.
    fn close_bracket(&mut self) -> Option<Item> {
        let Bracket { start, line, .. } = self.open.pop().filter(|bracket| bracket.is_item)?;
        self.open_items -= 1;
        let mut outer_starts = self.open.iter().rev().map(|bracket| bracket.start).filter(|_| self.is_in_list());
        Some(Item { range: start..self.position, line, list: outer_starts.next(), list_parent: outer_starts.next() })
    }
}
