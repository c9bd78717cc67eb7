//! The paid messages, gifts and guards in the XML that recorders write of a live room.

use multiplane_core::Color;

use super::element::Element;
use crate::comments::{CommentRecord, Parsed, value::parse_number};

/// Most recorders write a price in gold seeds.
const SEEDS_A_YUAN: f64 = 1000.0;
/// Bilibili's colours, each with the least yuan that get it.
const PAID_COLORS: [(f64, Color); 6] = [
    (2000.0, Color::rgb(171, 26, 50)),
    (1000.0, Color::rgb(229, 77, 77)),
    (500.0, Color::rgb(224, 148, 67)),
    (100.0, Color::rgb(226, 181, 43)),
    (50.0, Color::rgb(66, 125, 158)),
    (0.0, Color::rgb(42, 96, 178)),
];

/// What has to be known of a recording to read its notices.
pub(crate) struct Notices {
    /// How many of a price's units make a yuan, if the recorder is known.
    price_unit: Option<f64>,
    /// The Unix time at which the recording began. biliup dates its notices, and gives them no other time.
    began: Option<f64>,
    /// The Unix time of the first dated notice, which stands in for `began` until a comment has told that.
    first_date: Option<f64>,
}

impl Notices {
    /// `start` is the first part of the file.
    pub fn of(start: &str) -> Self {
        let is_early =
            |version: &str| ["v0.", "v1.0.", "v1.1.", "v1.2.", "v1.3."].iter().any(|early| version.starts_with(early));
        let price_unit = match blrec_version(start) {
            Some(version) => Some(if is_early(version) { 1.0 } else { SEEDS_A_YUAN }),
            // biliLive-tools has this header, and may embed BililiveRecorder's stylesheet too.
            None if start.contains("<video_start_time>") => Some(SEEDS_A_YUAN),
            None => start.contains("<BililiveRecorder").then_some(1.0),
        };
        let milliseconds =
            start.split_once("recording_start_time_ms=\"").and_then(|(_, rest)| parse_number(rest.split('"').next()?));
        Self { price_unit, began: milliseconds.map(|milliseconds| milliseconds / 1000.0), first_date: None }
    }

    /// Learns when the recording began from a `<d>`, whose `p` has both its time and, in the fifth field, its date.
    pub fn see_comment(&mut self, element: &Element<'_>) {
        self.began = self.began.or_else(|| {
            let fields: Vec<_> = element.attribute("p")?.splitn(6, ',').map(parse_number).collect();
            Some(fields.get(4).copied().flatten().filter(|&date| date > 0.0)? - fields[0]?)
        });
    }

    /// Reads an `<sc>`, a `<gift>`, a `<guard>`, a `<toast>`, or biliup's `<s>`, which may be any of them.
    pub fn read(&mut self, element: &Element<'_>) -> Parsed {
        let text = |keys: &[&str]| keys.iter().find_map(|key| element.attribute(key)).unwrap_or_default();
        let value = |keys: &[&str]| parse_number(&text(keys));
        let date = value(&["timestamp"]);
        let time = match element.name {
            "s" => date.map(|date| date - self.began.unwrap_or_else(|| *self.first_date.get_or_insert(date))),
            _ => value(&["ts"]),
        };
        let time = time.ok_or("it has no time")?;
        let count = value(&["giftcount", "count", "num"]).map_or(1, |count| count as u32);
        let record = match element.name {
            name if name == "sc" || name == "s" && text(&["type"]) == "super_chat" => {
                let price = value(&["price"]).unwrap_or(0.0).max(0.0);
                let yuan = price / self.price_unit.unwrap_or_else(|| likely_price_unit(price, date.is_some()));
                let color =
                    PAID_COLORS.iter().find(|(least, _)| yuan >= *least).map_or(Color::WHITE, |&(_, color)| color);
                CommentRecord::paid(time, &format!("¥{yuan}"), color, &element.text())
            }
            "gift" | "s" => CommentRecord::gift(time, count, &text(&["giftname"])),
            _ => {
                let level = value(&["level"]).unwrap_or(3.0) as usize;
                CommentRecord::gift(time, count, ["总督", "提督"].get(level.wrapping_sub(1)).unwrap_or(&"舰长"))
            }
        };
        Ok(record.sent_by(&text(&["uid"]), &text(&["user", "username"])))
    }
}

/// For a file with no header: biliup's never have one, and biliLive-tools writes its own last. Both date each notice,
/// and both count in seeds.
fn likely_price_unit(price: f64, is_dated: bool) -> f64 {
    /// Nobody can pay this many yuan.
    const SURELY_SEEDS: f64 = 30_000.0;
    if is_dated || price >= SURELY_SEEDS { SEEDS_A_YUAN } else { 1.0 }
}

/// The version in the header that blrec writes.
pub(crate) fn blrec_version(start: &str) -> Option<&str> {
    Some(start.split_once("<recorder>")?.1.trim_start().strip_prefix("blrec")?.trim_start())
}
