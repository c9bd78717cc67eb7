//! Reads the JSON chat files of TwitchDownloader, in both its old and its new format.

use std::io::BufRead;

use multiplane_core::Color;
use serde::Deserialize;
use serde_json::Value;

use super::{
    log::{Ending, Log, Skipped},
    twitch_emotes::Pictures,
};
use crate::{
    comments::{CommentRecord, SCROLL, color, number, text},
    json::ObjectStream,
    problem::Result,
    sniff::has_key,
};

const NO_START: &str = "the video's \"start\" is not a number, so times count from the start of the whole stream";
const SUBSCRIPTION_IDS: [&str; 12] = [
    "sub",
    "resub",
    "extendsub",
    "subgift",
    "anonsubgift",
    "submysterygift",
    "anonsubmysterygift",
    "giftpaidupgrade",
    "anongiftpaidupgrade",
    "primepaidupgrade",
    "standardpayforward",
    "communitypayforward",
];
/// Phrases that follow the sender's name in a subscription notice. New files have no other mark of a subscription.
const SUBSCRIPTION_WORDS: [&str; 8] = [
    "subscribed at Tier",
    "subscribed with Prime",
    "gifted a Tier",
    "is gifting",
    "is continuing the Gift Sub",
    "is paying forward the Gift",
    "converted from a Prime sub",
    "converted from a Tier",
];
/// The id of the account that Twitch uses only to announce anonymous gift subscriptions.
const ANONYMOUS_GIFTER: &str = "274598607";
/// Twitch's colours for cheers, each with the minimum number of bits that gets the colour.
const BITS_COLORS: [(f64, Color); 5] = [
    (10_000.0, Color::rgb(244, 48, 33)),
    (5000.0, Color::rgb(0, 153, 254)),
    (1000.0, Color::rgb(29, 178, 165)),
    (100.0, Color::rgb(156, 62, 232)),
    (0.0, Color::rgb(120, 120, 128)),
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    content_offset_seconds: Value,
    state: Value,
    commenter: Option<Commenter>,
    message: Option<Message>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Commenter {
    _id: Value,
    display_name: Value,
    name: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    body: Value,
    bits_spent: Value,
    fragments: Option<Vec<Fragment>>,
    user_color: Value,
    user_badges: Value,
    user_notice_params: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fragment {
    text: Value,
    emoticon: Value,
}

pub(super) fn read<const EMOTES: bool>(source: impl BufRead, log: &mut Log<'_>) -> Result<Ending> {
    let mut objects = ObjectStream::new(source, |key, is_in_list| is_in_list || key == b"video");
    let mut pictures = Pictures::default();
    let mut start = 0.0;
    let ending = loop {
        let object = match objects.next_object() {
            Ok(Some(object)) => object,
            ended => break ended.map(drop),
        };
        let read = match object.key {
            b"comments" | b"" => read_message(object.json, log, &mut pictures),
            b"video" => read_start(object.json, &mut start, log),
            key @ (b"firstParty" | b"thirdParty" | b"twitchBits" | b"twitchBadges") => {
                serde_json::from_slice(object.json).map_err(Skipped::from).and_then(|value: Value| {
                    pictures.add(key, &value);
                    log.reading.keep(object.json.len().max(1024)).map_err(Skipped::Refused)
                })
            }
            // Damage can leave a list inside a message unclosed, so later messages appear under that list's key.
            _ if has_key(&String::from_utf8_lossy(object.json), &["content_offset_seconds"]) => {
                read_message(object.json, log, &mut pictures)
            }
            _ => log.reading.keep(1024).map_err(Skipped::Refused),
        };
        read.or_else(|skipped| log.skip(object.line, skipped))?;
    };
    // Bursts are spread before the clip's start is subtracted, since a fractional start would hide whole-second times.
    log.spread_bursts();
    log.reading.file.records.iter_mut().for_each(|record| record.comment.time -= start);
    if EMOTES {
        pictures.decode_used(log)?;
    }
    Ok(ending)
}

/// Reads `start` from the `video` object. That value is the time in the stream at which the clip starts, in seconds.
fn read_start(json: &[u8], start: &mut f64, log: &mut Log<'_>) -> Result<(), Skipped> {
    match serde_json::from_slice::<Value>(json)?.get("start").map(number) {
        Some(Some(seconds)) => *start = seconds,
        Some(None) => log.reading.warn(None, NO_START),
        None => {}
    }
    Ok(())
}

fn read_message(json: &[u8], log: &mut Log<'_>, pictures: &mut Pictures) -> Result<(), Skipped> {
    let item: Item = serde_json::from_slice(json)?;
    let time = number(&item.content_offset_seconds).ok_or_else(|| Skipped::Damaged("it has no time".into()))?;
    let commenter = item.commenter.unwrap_or_default();
    let message = item.message.unwrap_or_default();
    let name = text(if commenter.display_name.is_null() { &commenter.name } else { &commenter.display_name });
    let fragments = message.fragments.unwrap_or_default();
    let body = match &message.body {
        Value::Null => fragments.iter().map(|fragment| text(&fragment.text)).collect(),
        body => text(body),
    };
    for fragment in fragments.iter().filter(|fragment| fragment.emoticon.is_object()) {
        pictures.name(text(&fragment.emoticon["emoticon_id"]), text(&fragment.text).trim());
    }

    let after_name = body.strip_prefix(&name).filter(|rest| rest.starts_with(' ')).map(str::trim_start);
    let notice = ["msg-id", "msg_id"].map(|key| text(&message.user_notice_params[key]));
    let is_subscription = notice.iter().any(|id| SUBSCRIPTION_IDS.contains(&id.as_str()))
        || after_name.is_some_and(|rest| SUBSCRIPTION_WORDS.iter().any(|words| rest.starts_with(words)))
        || text(&commenter._id) == ANONYMOUS_GIFTER;
    let record = match number(&message.bits_spent).filter(|&bits| bits > 0.0) {
        Some(bits) => cheer(time, bits, &body),
        None if is_subscription => CommentRecord::gift(time, 1, after_name.unwrap_or(&body)),
        None => CommentRecord::new(time, SCROLL, &body),
    };
    let mut record = record.sent_by(&text(&commenter._id), &name);
    record.set_login(&text(&commenter.name));
    record.comment.name_color = color::css(&text(&message.user_color));
    let badges = message.user_badges.as_array().into_iter().flatten();
    record.set_badges(badges.map(|badge| ["_id", "version"].map(|key| text(&badge[key]))));
    record.hidden = item.state.as_str().is_some_and(|state| state != "published");
    log.add("", record)
}

pub(super) fn cheer(time: f64, bits: f64, text: &str) -> CommentRecord {
    let color = BITS_COLORS.iter().find(|(least, _)| bits >= *least).map_or(Color::WHITE, |&(_, color)| color);
    CommentRecord::paid(time, &format!("{bits} {}", if bits == 1.0 { "bit" } else { "bits" }), color, text)
}
