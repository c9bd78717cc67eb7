//! Turns bytes into text, for files and streams alike.

use std::{fmt, path::Path};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use quick_xml::{
    Reader,
    encoding::{DetectedEncoding, detect_encoding},
    events::Event,
};

use crate::Problem;

/// The detector sees this many bytes, from the first that is not ASCII. Damage after them cannot mislead it.
const SAMPLE_LENGTH: usize = 4096;
/// Enough of a file to tell its format.
pub(crate) const START_LENGTH: usize = 1 << 16;

/// Gives the text without its byte-order mark, and with every line ending in `\n`.
pub(crate) fn decode(file: &Path, bytes: &[u8], warnings: &mut Vec<Problem>) -> String {
    let guess = guess_encoding(bytes);
    let declared = declared_encoding(bytes, guess);
    // A byte-order mark overrides the encoding that `decode` is called on.
    let (text, used, is_damaged) = declared.unwrap_or(guess).decode(bytes);
    let text = text.trim_start_matches('\u{feff}');
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() };

    let name = used.name();
    if declared.is_none() && used == guess && used.output_encoding() != UTF_8 {
        warnings.push(Problem::new(file, format!("the text is not valid UTF-8, and was read as {name}")));
    }
    // A file that ends inside a character was cut off, and its reader reports that.
    if is_damaged && let Some(offset) = text.trim_end_matches('\u{fffd}').find('\u{fffd}') {
        let advice = if declared == Some(used) { "; check the encoding that the file declares" } else { "" };
        let cause = format!("some bytes are not valid {name}, and are shown as \u{fffd}{advice}");
        warnings.push(Problem::at(file, &text, offset, cause));
    }
    text
}

/// The start of the text, to tell a file's format without decoding all of it.
pub(crate) fn decode_start(bytes: &[u8]) -> String {
    decode(Path::new(""), &bytes[..bytes.len().min(START_LENGTH)], &mut Vec::new())
}

pub(crate) fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_LENGTH)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    // The detector knows no UTF-16, and rules UTF-8 out at the first bad byte.
    match bytes {
        [1..=127, 0, 1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, 0, 1..=127, ..] => UTF_16BE,
        _ if is_mostly_utf8(sample) => UTF_8,
        _ => detector.guess(None, Utf8Detection::Allow),
    }
}

fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let valid = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).filter(|letter| !letter.is_ascii());
    valid.count() > bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum()
}

/// The encoding that an XML declaration gives.
fn declared_encoding(bytes: &[u8], guess: &'static Encoding) -> Option<&'static Encoding> {
    match detect_encoding(bytes)? {
        DetectedEncoding::Utf16LeLike => Some(UTF_16LE),
        DetectedEncoding::Utf16BeLike => Some(UTF_16BE),
        // Editors convert a file to UTF-8 without changing its declaration.
        _ if guess == UTF_8 && !bytes.is_ascii() => None,
        _ => {
            let Ok(Event::Decl(declaration)) = Reader::from_reader(bytes).read_event() else { return None };
            let label = declaration.encoding()?.ok()?;
            // Editors leave "UTF-8" and "UTF-16" in the declaration when they save in a legacy encoding.
            Encoding::for_label(label.as_bytes()).filter(|&encoding| encoding.output_encoding() != UTF_8)
        }
    }
}

/// Decodes the lines of a live stream as they come, for [`CommentRecord::from_line`](crate::CommentRecord::from_line).
pub struct LineDecoder(EncodingDetector);

impl LineDecoder {
    /// A line that is not UTF-8 is read in the encoding that best fits all such lines so far.
    pub fn decode(&mut self, line: &[u8]) -> String {
        let mut encoding = guess_encoding(line);
        if encoding.output_encoding() != UTF_8 {
            self.0.feed(line, false);
            encoding = self.0.guess(None, Utf8Detection::Deny);
        }
        encoding.decode_with_bom_removal(line).0.into()
    }
}

impl Default for LineDecoder {
    fn default() -> Self {
        Self(EncodingDetector::new(Iso2022JpDetection::Deny))
    }
}

impl fmt::Debug for LineDecoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LineDecoder").finish_non_exhaustive()
    }
}
