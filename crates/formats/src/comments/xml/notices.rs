//! Reads the paid messages, gifts and guards (memberships) in XML recordings of Bilibili live chat.

use multiplane_core::Color;

use super::element::Element;
use crate::comments::{CommentRecord, Parsed, parse_number};

/// The value of one yuan in gold seeds, Bilibili's virtual currency. Most recorders write prices in gold seeds.
const SEEDS_PER_YUAN: f64 = 1000.0;
/// Bilibili's colours for paid messages, each with the minimum price in yuan that gets the colour.
const PAID_COLORS: [(f64, Color); 6] = [
    (2000.0, Color::rgb(171, 26, 50)),
    (1000.0, Color::rgb(229, 77, 77)),
    (500.0, Color::rgb(224, 148, 67)),
    (100.0, Color::rgb(226, 181, 43)),
    (50.0, Color::rgb(66, 125, 158)),
    (0.0, Color::rgb(42, 96, 178)),
];

/// A reader of paid messages, gifts and guards, which knows the recording's price unit and start time.
pub(crate) struct Notices {
    /// The number of price units in one yuan, or `None` if the recorder is unknown.
    price_unit: Option<f64>,
    /// The Unix time at which the recording began. biliup gives its notices only Unix times, so this value is
    /// subtracted.
    began: Option<f64>,
    /// The Unix time of the first notice, which is used in place of `began` until a comment reveals the real start.
    first_date: Option<f64>,
}

impl Notices {
    /// Detects the recorder's price unit and start time from `start`, the first part of the file.
    pub fn of(start: &str) -> Self {
        let is_early =
            |version: &str| ["v0.", "v1.0.", "v1.1.", "v1.2.", "v1.3."].iter().any(|early| version.starts_with(early));
        let price_unit = match blrec_version(start) {
            Some(version) => Some(if is_early(version) { 1.0 } else { SEEDS_PER_YUAN }),
            // biliLive-tools has this header, and may embed BililiveRecorder's stylesheet too.
            None if start.contains("<video_start_time>") => Some(SEEDS_PER_YUAN),
            None => start.contains("<BililiveRecorder").then_some(1.0),
        };
        let milliseconds =
            start.split_once("recording_start_time_ms=\"").and_then(|(_, rest)| parse_number(rest.split('"').next()?));
        Self { price_unit, began: milliseconds.map(|milliseconds| milliseconds / 1000.0), first_date: None }
    }

    /// Works out when the recording began from a `<d>` comment, whose `p` has the time in the video as its first field
    /// and the Unix time as its fifth.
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

/// Guesses the price unit of a file that has no header. biliup writes no header, and biliLive-tools writes its header
/// last. Both programs give each notice a Unix time, and both write prices in gold seeds.
fn likely_price_unit(price: f64, is_dated: bool) -> f64 {
    /// No paid message costs this many yuan, so a price this high is in gold seeds.
    const SURELY_SEEDS: f64 = 30_000.0;
    if is_dated || price >= SURELY_SEEDS { SEEDS_PER_YUAN } else { 1.0 }
}

/// The version of the blrec recorder, from the file's header, or `None` if blrec did not write the file.
pub(crate) fn blrec_version(start: &str) -> Option<&str> {
    Some(start.split_once("<recorder>")?.1.trim_start().strip_prefix("blrec")?.trim_start())
}
