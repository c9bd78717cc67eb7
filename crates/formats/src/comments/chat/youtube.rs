//! Reads the YouTube chat that yt-dlp saves as `.live_chat.json`, from a replay or a live stream.

use std::collections::BTreeMap;

use multiplane_core::Color;
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::log::{Log, Skipped};
use crate::comments::{CommentRecord, SCROLL, color, number, parse_number, text};

/// The colour of a paid message for which the file gives no colour.
pub(super) const PAID_COLOR: Color = Color::rgb(30, 136, 229);

/// The fields that are read from one line. Most of a line is URLs and tracking data, which serde skips without storing.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line<'a> {
    #[serde(borrow)]
    replay_chat_item_action: Option<Box<Line<'a>>>,
    video_offset_time_msec: Value,
    #[serde(borrow)]
    actions: Vec<Line<'a>>,
    #[serde(
        borrow,
        alias = "replaceChatItemAction",
        alias = "removeChatItemAction",
        alias = "markChatItemAsDeletedAction"
    )]
    #[serde(alias = "removeChatItemByAuthorAction", alias = "markChatItemsByAuthorAsDeletedAction")]
    add_chat_item_action: Option<Action<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Action<'a> {
    #[serde(borrow, alias = "replacementItem")]
    item: BTreeMap<String, &'a RawValue>,
    target_item_id: Value,
    external_channel_id: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Item {
    id: Value,
    author_name: Value,
    author_badges: Option<Vec<Badge>>,
    author_external_channel_id: Value,
    timestamp_text: Value,
    #[serde(alias = "text")]
    message: Value,
    purchase_amount_text: Value,
    body_background_color: Value,
    background_color: Value,
    sticker: Value,
    header: Value,
    header_primary_text: Value,
    header_subtext: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Badge {
    live_chat_author_badge_renderer: BadgeRenderer,
}

/// A member's badge has a picture of the channel's own, and so no `icon`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct BadgeRenderer {
    icon: Value,
}

pub(super) fn read_line(json: &[u8], log: &mut Log<'_>) -> Result<(), Skipped> {
    let line: Line<'_> = serde_json::from_slice(json)?;
    let replay = line.replay_chat_item_action.as_deref().unwrap_or(&line);
    let milliseconds = number(&replay.video_offset_time_msec).or(number(&line.video_offset_time_msec));
    let time = milliseconds.map_or(log.last_time, |milliseconds| milliseconds / 1000.0);
    for action in replay.actions.iter().chain([replay]).filter_map(|action| action.add_chat_item_action.as_ref()) {
        log.delete(&text(&action.target_item_id));
        log.delete_all_by(&text(&action.external_channel_id));
        for (kind, item) in action.item.iter().filter(|(_, item)| item.get().starts_with('{')) {
            let item: Item = serde_json::from_str(item.get())?;
            if let Some(record) = record(kind, &item, time) {
                log.add(&text(&item.id), record)?;
            }
        }
    }
    Ok(())
}

fn record(kind: &str, item: &Item, time: f64) -> Option<CommentRecord> {
    // A replay gives time 0 to every message from before the video began, so the displayed timestamp is used.
    let time = if time == 0.0 { time_before_start(&words(&item.timestamp_text)).unwrap_or(time) } else { time };
    let header = &item.header["liveChatSponsorshipsHeaderRenderer"];
    let mut name = words(if header.is_null() { &item.author_name } else { &header["authorName"] });
    let paid = |color: &Value, text: &str| {
        let color = number(color).map_or(PAID_COLOR, |argb| color::decimal(argb.rem_euclid(16_777_216.0)));
        CommentRecord::paid(time, &words(&item.purchase_amount_text), color, text)
    };
    let record = match kind {
        "liveChatTextMessageRenderer" => CommentRecord::new(time, SCROLL, &words(&item.message)),
        "liveChatPaidMessageRenderer" => paid(&item.body_background_color, &words(&item.message)),
        "liveChatPaidStickerRenderer" => {
            paid(&item.background_color, &text(&item.sticker["accessibility"]["accessibilityData"]["label"]))
        }
        "liveChatMembershipItemRenderer" => {
            let heading =
                if item.header_primary_text.is_null() { &item.header_subtext } else { &item.header_primary_text };
            CommentRecord::gift(time, 1, &joined(&words(heading), &words(&item.message)))
        }
        "liveChatSponsorshipsGiftPurchaseAnnouncementRenderer" => {
            CommentRecord::gift(time, 1, &words(&header["primaryText"]))
        }
        "liveChatSponsorshipsGiftRedemptionAnnouncementRenderer" => {
            // One gift can produce up to fifty of these notices. Without names they are identical, and merge into one.
            name.clear();
            CommentRecord::gift(time, 1, &words(&item.message))
        }
        "giftMessageViewModel" => CommentRecord::gift(time, 1, &words(&item.message)),
        _ => return None,
    };
    let mut record = record.sent_by(&text(&item.author_external_channel_id), &name);
    let icons = item.author_badges.iter().flatten().map(|badge| &badge.live_chat_author_badge_renderer.icon);
    record.set_badges(icons.map(|icon| [icon["iconType"].as_str().unwrap_or("member").into(), String::new()]));
    Some(record)
}

/// Joins a notice's heading and the sender's message with a middle dot. An empty part is left out.
pub(super) fn joined(heading: &str, message: &str) -> String {
    [heading.trim(), message.trim()].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

/// Parses a negative timestamp such as `-1:34` into seconds.
fn time_before_start(shown: &str) -> Option<f64> {
    shown.strip_prefix('-')?.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 - parse_number(part)?))
}

/// Extracts text from any of YouTube's three forms: `runs`, `simpleText` or `content`.
fn words(value: &Value) -> String {
    let run = |run: &Value| match &run["emoji"] {
        Value::Null => text(&run["text"]),
        emoji if emoji["isCustomEmoji"] == true => text(&emoji["shortcuts"][0]),
        emoji => text(&emoji["emojiId"]),
    };
    let runs = value["runs"].as_array().into_iter().flatten().map(run);
    runs.chain([text(&value["simpleText"]), text(&value["content"])]).collect()
}
