//! What chat-downloader writes of Twitch and YouTube, as a list or one a line.

use multiplane_core::Color;
use serde::Deserialize;
use serde_json::Value;

use super::{
    log::{Log, Skipped},
    twitch, youtube,
};
use crate::comments::{
    CommentRecord, SCROLL, color,
    json::value::{number, text},
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    time_in_seconds: Value,
    timestamp: Value,
    message: Value,
    message_id: Value,
    message_type: Value,
    target_message_id: Value,
    author: Value,
    colour: Value,
    bits: Value,
    money: Value,
    amount: Value,
    body_background_colour: Value,
    background_colour: Value,
    header_primary_text: Value,
    header_secondary_text: Value,
    system_message: Value,
}

pub(super) fn read_item(json: &[u8], log: &mut Log<'_>) -> Result<(), Skipped> {
    let item: Item = serde_json::from_slice(json)?;
    let first_of =
        |values: &[&Value]| values.iter().map(|value| text(value)).find(|text| !text.is_empty()).unwrap_or_default();
    let (author, kind, message) = (&item.author, text(&item.message_type), text(&item.message));
    let (sender, name) = (
        first_of(&[&author["id"], &author["target_id"], author]),
        first_of(&[&author["display_name"], &author["name"], author]),
    );
    // A live capture has only Unix microseconds, which are too large for `number`.
    let timestamp = text(&item.timestamp)
        .parse::<f64>()
        .ok()
        .filter(|time| time.is_finite())
        .map(|microseconds| microseconds / 1e6);
    let since_first = timestamp.map(|timestamp| timestamp - *log.first_timestamp.get_or_insert(timestamp));
    let time = number(&item.time_in_seconds).or(since_first).unwrap_or(log.last_time);

    log.delete(&text(&item.target_message_id));
    if kind == "ban_user" {
        log.delete_all_by(&sender);
    }
    let amount = first_of(&[&item.money["text"], &item.amount]);
    let is_gift = ["membership", "subscription", "gift"].iter().any(|word| kind.contains(word));
    let record = match (kind.as_str(), number(&item.bits).filter(|&bits| bits > 0.0)) {
        _ if kind.starts_with("ticker") || !item.target_message_id.is_null() => return Ok(()),
        (_, Some(bits)) => twitch::cheer(time, bits, &message),
        _ if kind.starts_with("paid") || !amount.is_empty() => {
            let color = color::css(&first_of(&[&item.body_background_colour, &item.background_colour]));
            CommentRecord::paid(time, &amount, Color { a: 255, ..color.unwrap_or(youtube::PAID_COLOR) }, &message)
        }
        _ if is_gift => {
            let heading = first_of(&[&item.header_primary_text, &item.header_secondary_text, &item.system_message]);
            CommentRecord::gift(time, 1, &youtube::joined(heading.strip_prefix(&name).unwrap_or(&heading), &message))
        }
        ("" | "text_message" | "highlighted_message", _) => CommentRecord::new(time, SCROLL, &message),
        _ => return Ok(()),
    };
    let mut record = record.sent_by(&sender, &name);
    record.set_login(&text(&author["name"]));
    record.comment.name_color = color::css(&first_of(&[&author["colour"], &item.colour]));
    log.add(&text(&item.message_id), record)
}
