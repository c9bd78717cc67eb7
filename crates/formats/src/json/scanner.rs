//! Takes the objects out of a stream of JSON by their brackets alone, so that damage to one does not hide the others.

use std::io::{self, BufRead};

/// In bytes. It is enough for an embedded animation.
const OBJECT_LIMIT: usize = 64 << 20;
/// A file that goes on for this many bytes with nothing wanted in them is refused.
const GAP_LIMIT: usize = 256 << 20;
const DEPTH_LIMIT: usize = 64;
const KEY_LIMIT: usize = 32;

pub(super) struct Objects<R> {
    source: R,
    scan: Scan,
}

pub(super) struct Object<'a> {
    /// It may be damaged.
    pub json: &'a [u8],
    /// The key that it stands under, or that its list does. It is empty at the top.
    pub key: &'a [u8],
    /// From 0.
    pub line: usize,
}

#[derive(Default)]
struct Scan {
    /// The brackets that are open outside any object that is being taken, each with the key that it stands under.
    outer: Vec<(u8, Vec<u8>)>,
    last_string: Vec<u8>,
    /// The object so far, and the brackets that are open in it.
    taken: Vec<u8>,
    inner: Vec<u8>,
    key: Vec<u8>,
    first_line: usize,
    line: usize,
    string: StringState,
    /// Whether a string of the object has gone on past a quote. It may have swallowed brackets.
    has_stray_quote: bool,
    /// The last byte outside strings that is not space, and the very last byte.
    token: u8,
    previous: u8,
    since_taken: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum StringState {
    #[default]
    Outside,
    Inside,
    Escaped,
    /// A quote ends a string only if the JSON can go on after it. Otherwise it is one that was not escaped.
    AfterQuote,
}

enum Step {
    Next,
    /// An object has ended with this byte, or before it.
    Ends,
    Ended,
}

impl<R: BufRead> Objects<R> {
    pub fn new(source: R) -> Self {
        Self { source, scan: Scan::default() }
    }

    /// The next object that `is_wanted` says yes to, given its key and whether it is in a list.
    pub fn take_next(&mut self, is_wanted: impl Fn(&[u8], bool) -> bool) -> io::Result<Option<Object<'_>>> {
        let scan = &mut self.scan;
        scan.taken.clear();
        loop {
            let bytes = self.source.fill_buf()?;
            if bytes.is_empty() {
                let is_whole = scan.inner.is_empty() && scan.outer.is_empty();
                return if is_whole {
                    Ok(None)
                } else {
                    Err(io::Error::other(format!("it ends early, on line {}", scan.line + 1)))
                };
            }
            let (used, has_ended) = scan.feed(bytes, &is_wanted);
            self.source.consume(used);
            scan.since_taken += used;
            if has_ended {
                scan.since_taken = 0;
                return Ok(Some(Object { json: &scan.taken, key: &scan.key, line: scan.first_line }));
            }
            if scan.taken.len() > OBJECT_LIMIT || scan.since_taken > GAP_LIMIT {
                let cause =
                    format!("line {} has over {} MiB with no end of a message", scan.line + 1, OBJECT_LIMIT >> 20);
                return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
            }
        }
    }
}

impl Scan {
    /// Gives the bytes that it has used, and whether an object has ended.
    fn feed(&mut self, bytes: &[u8], is_wanted: &impl Fn(&[u8], bool) -> bool) -> (usize, bool) {
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            // Most of a chat is the inside of strings.
            if self.string == StringState::Inside && !self.inner.is_empty() {
                let plain = bytes[at..]
                    .iter()
                    .position(|byte| matches!(byte, b'"' | b'\\' | b'\n' | 0))
                    .unwrap_or(bytes.len() - at);
                if plain > 0 {
                    self.taken.extend_from_slice(&bytes[at..at + plain]);
                    at += plain;
                    continue;
                }
            }
            let step = self.step(byte, is_wanted);
            if let Step::Ended = step {
                return (at, true);
            }
            at += 1;
            self.previous = byte;
            self.line += usize::from(byte == b'\n');
            if let Step::Ends = step {
                return (at, true);
            }
        }
        (at, false)
    }

    fn step(&mut self, byte: u8, is_wanted: &impl Fn(&[u8], bool) -> bool) -> Step {
        let was_taking = !self.inner.is_empty();
        if !self.is_in_string(byte) && !byte.is_ascii_whitespace() {
            if was_taking && self.cannot_go_on_with(byte) {
                self.inner.clear();
                return Step::Ended;
            }
            let before = std::mem::replace(&mut self.token, byte);
            match byte {
                b'"' => {
                    self.string = StringState::Inside;
                    self.last_string.clear();
                }
                b'{' | b'[' if was_taking => self.inner.push(byte),
                b'{' | b'[' => self.open(byte, before, is_wanted),
                b'}' | b']' if was_taking => _ = self.inner.pop(),
                // A bracket that does not match is damage, and closes nothing.
                b'}' | b']' => _ = self.outer.pop_if(|(open, _)| closing(*open) == byte),
                _ => {}
            }
        }
        if was_taking || !self.inner.is_empty() {
            self.taken.push(byte);
        }
        if was_taking && self.inner.is_empty() { Step::Ends } else { Step::Next }
    }

    fn is_in_string(&mut self, byte: u8) -> bool {
        let follows_a_quote = self.string == StringState::AfterQuote;
        self.string = match (self.string, byte) {
            (StringState::Outside, _) => return false,
            // No string holds a line break or a zero, so this one was cut off.
            (_, b'\n' | 0) | (StringState::AfterQuote, b',' | b':' | b']' | b'}') => StringState::Outside,
            (StringState::Escaped, _) => StringState::Inside,
            (_, b'"') => StringState::AfterQuote,
            (StringState::AfterQuote, b' ' | b'\t' | b'\r') => StringState::AfterQuote,
            (_, b'\\') => StringState::Escaped,
            _ => StringState::Inside,
        };
        self.has_stray_quote |= follows_a_quote && self.string == StringState::Inside;
        if self.string == StringState::Inside && self.inner.is_empty() && self.last_string.len() < KEY_LIMIT {
            self.last_string.push(byte);
        }
        self.string != StringState::Outside
    }

    /// Whether a byte shows that the object that is being taken is damaged, so that its end would never be found.
    fn cannot_go_on_with(&self, byte: u8) -> bool {
        match byte {
            b'{' => self.starts_another(),
            b'}' | b':' => self.is_in_list(),
            // A crash leaves zeros where a file was not written.
            _ => byte == 0,
        }
    }

    fn is_in_list(&self) -> bool {
        self.inner.last() == Some(&b'[')
    }

    fn starts_another(&self) -> bool {
        let can_be_a_value = self.token == b':'
            || self.is_in_list() && (self.token == b'[' || self.token == b',' && !self.has_stray_quote);
        // In a file with an object on each line, nothing else starts a line. Indented files have a space there.
        let starts_a_line = self.previous == b'\n' && self.outer.is_empty() && self.line == self.first_line + 1;
        !can_be_a_value || starts_a_line
    }

    /// After damage the open brackets may be wrong, so the token `before` this one says whether it is in a list.
    fn open(&mut self, bracket: u8, before: u8, is_wanted: &impl Fn(&[u8], bool) -> bool) {
        let key = match self.outer.last() {
            _ if before == b':' => &self.last_string,
            Some((b'[', key)) => key,
            _ => &[][..],
        };
        if bracket == b'{' && is_wanted(key, matches!(before, b'[' | b',' | b'}')) {
            key.clone_into(&mut self.key);
            (self.first_line, self.has_stray_quote) = (self.line, false);
            self.inner.push(bracket);
        } else if self.outer.len() < DEPTH_LIMIT {
            self.outer.push((bracket, key.into()));
        }
    }
}

fn closing(bracket: u8) -> u8 {
    if bracket == b'{' { b'}' } else { b']' }
}
