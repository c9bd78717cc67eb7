//! Takes objects out of a stream of JSON, and holds only one object in memory.

use std::io::{self, BufRead};

use super::{Scanner, Wanted};

/// The maximum size of one object in bytes, which is enough for an embedded animation.
const OBJECT_LIMIT: usize = 64 << 20;
/// The maximum number of bytes between the ends of two wanted objects.
const GAP_LIMIT: usize = 256 << 20;

pub(crate) struct ObjectStream<R> {
    source: R,
    scanner: Scanner,
    /// The text of the current object so far.
    text: Vec<u8>,
}

pub(crate) struct StreamedObject<'a> {
    /// The object's text, which may be damaged.
    pub json: &'a [u8],
    /// The key of the object or of the object's list. The key is empty at the top level.
    pub key: &'a [u8],
    /// The line on which the object starts, counted from 0.
    pub line: usize,
}

impl<R: BufRead> ObjectStream<R> {
    /// Creates a stream of the objects that `is_wanted` accepts. See [`Wanted::Objects`].
    pub fn new(source: R, is_wanted: fn(&[u8], bool) -> bool) -> Self {
        Self { source, scanner: Scanner::new(Wanted::Objects(is_wanted), 0), text: Vec::new() }
    }

    /// Reads the next object. Returns `None` at the end of the stream, or an error if a bracket is still open there.
    pub fn next_object(&mut self) -> io::Result<Option<StreamedObject<'_>>> {
        let Self { source, scanner, text } = self;
        text.clear();
        // Offsets count from the end of the last object, so they fit in 32 bits however long the stream is.
        scanner.position = 0;
        loop {
            let bytes = source.fill_buf()?;
            if bytes.is_empty() {
                let cause = || io::Error::other(format!("it ends early, on line {}", scanner.line + 1));
                return if scanner.unclosed().is_some() { Err(cause()) } else { Ok(None) };
            }
            let offset = scanner.position;
            let item = scanner.next_item(&mut &*bytes);
            let used = scanner.position - offset;
            if let Some(start) = item.as_ref().map(|item| item.range.start).or_else(|| scanner.item_start()) {
                text.extend_from_slice(&bytes[start.saturating_sub(offset)..used]);
            }
            source.consume(used);
            if let Some(item) = item {
                return Ok(Some(StreamedObject { json: text, key: &scanner.key, line: item.line }));
            }
            if text.len() > OBJECT_LIMIT || scanner.position > GAP_LIMIT {
                let cause =
                    format!("line {} has over {} MiB with no end of a message", scanner.line + 1, OBJECT_LIMIT >> 20);
                return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
            }
        }
    }
}
