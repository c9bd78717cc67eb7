//! Text as editors really save it.

use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::Problem;

/// Decodes any common encoding, without its byte-order mark, and ends every line with `\n`.
pub(crate) fn decode(file: &Path, bytes: &[u8], warnings: &mut Vec<Problem>) -> String {
    let encoding = certain_encoding(bytes).unwrap_or_else(|| {
        let guess = guess_encoding(bytes);
        warnings.push(Problem::new(file, format!("the text is not valid UTF-8, and was read as {}", guess.name())));
        guess
    });
    let text = encoding.decode_with_bom_removal(bytes).0;
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}

/// Whether the start has far more control bytes than any text does.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(512)];
    let controls = start.iter().filter(|&&byte| byte < 9 || (14..32).contains(&byte)).count();
    controls * 25 > start.len() && certain_encoding(start).is_none_or(|encoding| encoding == UTF_8)
}

fn certain_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let unmarked = || match bytes {
        [1..=127, 0, 1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, 0, 1..=127, ..] => Some(UTF_16BE),
        // A file that was cut off may end inside a character.
        _ => str::from_utf8(bytes).err().and_then(|error| error.error_len()).is_none().then_some(UTF_8),
    };
    Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or_else(unmarked)
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|letter| !letter.is_ascii()).count();
        broken += chunk.invalid().len();
    }
    if sound > broken {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(1 << 20)], true);
    detector.guess(None, Utf8Detection::Deny)
}
