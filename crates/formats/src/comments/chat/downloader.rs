//! Reads the Twitch and YouTube chat that chat-downloader saves, as a JSON list or as JSON Lines.

use multiplane_core::Color;
use serde::Deserialize;
use serde_json::Value;

use super::{
    log::{Log, Skipped},
    twitch, youtube,
};
use crate::comments::{CommentRecord, SCROLL, color, number, text};

/// Prefixes of the message types that are not shown, because they repeat or moderate another message.
const NOT_MESSAGES: [&str; 3] = ["ticker", "banner", "ban_user"];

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
    emotes: Value,
}

pub(super) fn read_item(json: &[u8], log: &mut Log<'_>) -> Result<(), Skipped> {
    let item: Item = serde_json::from_slice(json)?;
    let first_of =
        |values: &[&Value]| values.iter().map(|value| text(value)).find(|text| !text.is_empty()).unwrap_or_default();
    let author = &item.author;
    let kind = text(&item.message_type);
    let message = with_emoji(text(&item.message), &item.emotes);
    let sender = first_of(&[&author["id"], &author["target_id"], author]);
    let name = first_of(&[&author["display_name"], &author["name"], author]);
    // A live capture has only Unix timestamps in microseconds, which are too large for `number`.
    let microseconds = text(&item.timestamp).parse::<f64>().ok().filter(|time| time.is_finite());
    let timestamp = microseconds.map(|microseconds| microseconds / 1e6);
    let since_first = timestamp.map(|timestamp| timestamp - *log.first_timestamp.get_or_insert(timestamp));
    let time = number(&item.time_in_seconds).or(since_first).unwrap_or(log.last_time);

    log.delete(&text(&item.target_message_id));
    if kind == "ban_user" {
        log.delete_all_by(&sender);
    }
    let amount = first_of(&[&item.money["text"], &item.amount]);
    let is_gift =
        ["membership", "subscription", "gift", "paid_upgrade", "pay_forward"].iter().any(|word| kind.contains(word));
    let record = match number(&item.bits).filter(|&bits| bits > 0.0) {
        _ if NOT_MESSAGES.iter().any(|start| kind.starts_with(start)) || !item.target_message_id.is_null() => {
            return Ok(());
        }
        Some(bits) => twitch::cheer(time, bits, &message),
        _ if kind.starts_with("paid") || !amount.is_empty() => {
            let color = color::css(&first_of(&[&item.body_background_colour, &item.background_colour]));
            CommentRecord::paid(time, &amount, Color { a: 255, ..color.unwrap_or(youtube::PAID_COLOR) }, &message)
        }
        _ if is_gift => {
            let heading = first_of(&[&item.header_primary_text, &item.header_secondary_text, &item.system_message]);
            CommentRecord::gift(time, 1, &youtube::joined(heading.strip_prefix(&name).unwrap_or(&heading), &message))
        }
        // The sites keep adding message types, so any text that has an author is shown. A site's own notices have no
        // author.
        _ if matches!(kind.as_str(), "" | "text_message") || !message.is_empty() && !author.is_null() => {
            CommentRecord::new(time, SCROLL, &message)
        }
        _ => return Ok(()),
    };
    let mut record = record.sent_by(&sender, &name);
    record.set_login(&text(&author["name"]));
    record.comment.name_color = color::css(&first_of(&[&author["colour"], &item.colour]));
    // Twitch's badges have a name and a version. YouTube's have the name of an icon, unless they are a member's.
    let badge =
        |badge: &Value| [first_of(&[&badge["name"], &badge["icon_name"], &"member".into()]), text(&badge["version"])];
    record.set_badges(author["badges"].as_array().into_iter().flatten().map(badge));
    log.add(&text(&item.message_id), record)
}

/// Replaces YouTube's emoji shortcuts, such as `:fox:`, with the emoji. A standard emoji's id is the character itself.
fn with_emoji(mut message: String, emotes: &Value) -> String {
    /// The maximum number of emotes to replace. With the length limit, this stops a crafted message growing without
    /// bound.
    const MOST_EMOTES: usize = 200;
    const LONGEST_MESSAGE: usize = 1 << 16;
    for emote in emotes.as_array().into_iter().flatten().take(MOST_EMOTES) {
        let [shortcut, character] = ["name", "id"].map(|key| text(&emote[key]));
        let is_standard = emote["is_custom_emoji"] == false && shortcut.starts_with(':') && character.len() <= 64;
        if is_standard && message.len() <= LONGEST_MESSAGE {
            message = message.replace(&shortcut, &character);
        }
    }
    message
}
