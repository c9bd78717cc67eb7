//! Turns bytes into text, for files and streams alike.
//!
//! The encoding comes from the byte-order mark, or else from what the file or its format declares, or else from the
//! detector. Every format here is UTF-8 unless an XML declaration says otherwise. Editors save files in other encodings
//! without changing what the files declare, so text that contradicts its declaration goes to the detector too.

use std::{fmt, path::Path};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use quick_xml::{
    Reader,
    encoding::{DetectedEncoding, detect_encoding},
    events::Event,
};

use crate::Problem;

/// The number of non-ASCII bytes that are sampled to check a file's encoding. Damage after the sample is ignored.
const SAMPLE_LENGTH: usize = 64;
/// The number of bytes that the encoding detector examines, counted from the first non-ASCII byte.
const DETECTOR_LENGTH: usize = 4096;
/// The number of bytes at the start of a file from which the file's format is detected.
pub(crate) const START_LENGTH: usize = 1 << 16;

/// Decodes a file as text, without the byte-order mark and with every line ending changed to `\n`.
pub(crate) fn decode(file: &Path, bytes: &[u8], warnings: &mut Vec<Problem>) -> String {
    let declared = if cfg!(feature = "legacy-encodings") { declared_encoding(bytes) } else { Some(UTF_8) };
    let encoding = declared.unwrap_or_else(|| detected_encoding(bytes));
    let (text, is_damaged) = if cfg!(feature = "legacy-encodings") {
        encoding.decode_with_bom_removal(bytes)
    } else {
        // Any use of encoding_rs's decoder would bring the tables of every encoding into the program.
        (String::from_utf8_lossy(bytes), !is_utf8(bytes))
    };
    let text = text.trim_start_matches('\u{feff}');
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() };

    let name = encoding.name();
    if declared.is_none() && encoding != UTF_8 {
        warnings.push(Problem::new(file, format!("the text is not valid UTF-8, and was read as {name}")));
    }
    // A bad character at the very end means that the file is truncated, which the format's own reader reports.
    if is_damaged && let Some(offset) = text.trim_end_matches('\u{fffd}').find('\u{fffd}') {
        let is_declared_legacy = declared.is_some() && encoding.output_encoding() != UTF_8;
        let advice = if is_declared_legacy { "; check the encoding that the file declares" } else { "" };
        let cause = format!("some bytes are not valid {name}, and are shown as \u{fffd}{advice}");
        warnings.push(Problem::at(file, &text, offset, cause));
    }
    text
}

/// Decodes only the start of a file, which is enough to detect the file's format.
pub(crate) fn decode_start(bytes: &[u8]) -> String {
    decode(Path::new(""), &bytes[..bytes.len().min(START_LENGTH)], &mut Vec::new())
}

/// The encoding that [`decode`] uses.
pub(crate) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    declared_encoding(bytes).unwrap_or_else(|| detected_encoding(bytes))
}

/// The encoding that the byte-order mark, the XML declaration or the format gives, unless the text contradicts it.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return Some(marked);
    }
    let sample = sample_of(bytes);
    match xml_encoding(bytes) {
        Some(legacy) if legacy.output_encoding() != UTF_8 && !sample.is_empty() && is_utf8(sample) => Some(UTF_8),
        Some(declared) => Some(declared),
        None => is_utf8_apart_from_one_character(sample).then_some(UTF_8),
    }
}

/// The encoding that an XML declaration gives, unless that is UTF-8.
fn xml_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    match detect_encoding(bytes)? {
        DetectedEncoding::Utf16LeLike => Some(UTF_16LE),
        DetectedEncoding::Utf16BeLike => Some(UTF_16BE),
        _ => {
            let Ok(Event::Decl(declaration)) = Reader::from_reader(bytes).read_event() else { return None };
            let label = declaration.encoding()?.ok()?;
            // A declaration that is readable as ASCII cannot be in UTF-16, whatever encoding the declaration names.
            Encoding::for_label(label.as_bytes()).filter(|&encoding| encoding.output_encoding() != UTF_8)
        }
    }
}

fn detected_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + DETECTOR_LENGTH)], false);
    detector.guess(None, Utf8Detection::Allow)
}

/// The slice that runs from the first non-ASCII byte through [`SAMPLE_LENGTH`] non-ASCII bytes.
fn sample_of(bytes: &[u8]) -> &[u8] {
    let bytes = &bytes[Encoding::ascii_valid_up_to(bytes)..];
    let past_next = |end: usize| (end + Encoding::ascii_valid_up_to(&bytes[end..]) + 1).min(bytes.len());
    &bytes[..(0..SAMPLE_LENGTH).fold(0, |end, _| past_next(end))]
}

/// Whether the bytes are valid UTF-8. The last character may be cut off.
pub(crate) fn is_utf8(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).err().is_none_or(|error| error.error_len().is_none())
}

/// Whether the bytes are UTF-8 with at most one damaged character. The encoding detector rules out UTF-8 at the first
/// invalid byte, so such a file must not reach the detector.
fn is_utf8_apart_from_one_character(bytes: &[u8]) -> bool {
    let (before, damaged) = bytes.split_at(Encoding::utf8_valid_up_to(bytes));
    let is_continuation = |byte: &&u8| (0x80..0xc0).contains(*byte);
    let after = damaged.iter().skip(char::MAX_LEN_UTF8).skip_while(is_continuation);
    let undamaged: Vec<u8> = before.iter().chain(after).copied().collect();
    is_utf8(bytes) || !undamaged.is_ascii() && is_utf8(&undamaged)
}

/// Decodes the lines of a live stream one at a time, for [`CommentRecord::from_line`](crate::CommentRecord::from_line).
#[derive(Default)]
pub struct LineDecoder {
    /// The encoding detector, which has been fed every line that was not UTF-8. `None` until the first such line.
    detector: Option<EncodingDetector>,
}

impl LineDecoder {
    /// Decodes one line. A line that is not UTF-8 is read in the encoding that best fits all such lines so far.
    pub fn decode(&mut self, line: &[u8]) -> String {
        // Once the stream has had a legacy line, an invalid line is more likely legacy text than damaged UTF-8.
        let declared = if self.detector.is_none() { declared_encoding(line) } else { is_utf8(line).then_some(UTF_8) };
        let encoding = declared.unwrap_or_else(|| {
            let detector = self.detector.get_or_insert_with(|| EncodingDetector::new(Iso2022JpDetection::Deny));
            detector.feed(line, false);
            detector.guess(None, Utf8Detection::Deny)
        });
        encoding.decode_with_bom_removal(line).0.into()
    }
}

impl fmt::Debug for LineDecoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LineDecoder").finish_non_exhaustive()
    }
}
