//! The emotes and badges that TwitchDownloader embeds in a chat file.

use std::collections::{BTreeMap, HashMap, HashSet};

use base64::{Engine, prelude::BASE64_STANDARD};
use multiplane_core::{CommentKind, comment::Emote};
use serde_json::Value;

use super::log::Log;
use crate::{
    comments::{emotes, record::badge, text},
    problem::{Fault, Problem, Result, quoted},
    texel_budget::TexelBudget,
};

const EMOTE_LIMIT: usize = 1 << 16;

/// A file's embedded emotes. The images stay encoded until all the messages are read, and only used emotes are decoded.
#[derive(Default)]
pub(super) struct Pictures {
    /// The names of Twitch's own emotes, keyed by id. The images have only ids, so the names come from the messages.
    names_by_id: HashMap<String, Vec<String>>,
    by_id: Vec<(String, Encoded)>,
    by_name: Vec<(String, Encoded)>,
    /// The cheer images, keyed by lower-case prefix and then by the minimum number of bits that gets the image.
    cheers: HashMap<String, BTreeMap<u64, Encoded>>,
}

struct Encoded {
    base64: String,
    stacks: bool,
}

impl Pictures {
    pub fn name(&mut self, id: String, name: &str) {
        // One emote can have several names, as `:)` and `:-)` do.
        const MOST_NAMES: usize = 8;
        if self.names_by_id.len() < EMOTE_LIMIT && id.len() + name.len() < 256 {
            let names = self.names_by_id.entry(id).or_default();
            if names.len() < MOST_NAMES && !names.iter().any(|known| known == name) {
                names.push(name.into());
            }
        }
    }

    pub fn add(&mut self, list: &[u8], entry: &Value) {
        let packed = |entry: &Value| Encoded { base64: text(&entry["data"]), stacks: entry["isZeroWidth"] == true };
        match list {
            b"firstParty" => self.by_id.push((text(&entry["id"]), packed(entry))),
            b"thirdParty" => self.by_name.push((text(&entry["name"]), packed(entry))),
            b"twitchBadges" => {
                for (version, picture) in entry["versions"].as_object().into_iter().flatten() {
                    // Older files have the picture itself in place of an object.
                    let base64 = text(if picture.is_object() { &picture["bytes"] } else { picture });
                    let name = badge(&text(&entry["name"]), version);
                    self.by_name.extend(name.map(|name| (name, Encoded { base64, stacks: false })));
                }
            }
            _ => {
                let tiers = entry["tierList"].as_object().into_iter().flatten();
                let tiers = tiers.filter_map(|(least, tier)| Some((least.parse().ok()?, packed(tier))));
                self.cheers.insert(text(&entry["prefix"]).to_lowercase(), tiers.collect());
            }
        }
    }

    /// Finds the image for a cheer word such as `Cheer100`.
    fn cheer(&self, word: &str) -> Option<&Encoded> {
        let prefix = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let bits: u64 = word[prefix.len()..].parse().ok()?;
        Some(self.cheers.get(&prefix.to_lowercase())?.range(..=bits).next_back()?.1)
    }

    pub fn decode_used(&self, log: &mut Log<'_>) -> Result<()> {
        let names_of = |id: &String| self.names_by_id.get(id).into_iter().flatten();
        let own = self.by_id.iter().flat_map(|(id, packed)| names_of(id).map(move |name| (name, packed)));
        let named = self.by_name.iter().map(|(name, packed)| (name, packed));
        let by_name: HashMap<&str, &Encoded> = named.chain(own).map(|(name, packed)| (name.as_str(), packed)).collect();
        if by_name.is_empty() && self.cheers.is_empty() {
            return Ok(());
        }
        let mut seen = HashSet::new();
        let mut used = Vec::new();
        for comment in log.reading.file.records.iter().map(|record| &record.comment) {
            let is_paid = matches!(comment.kind, CommentKind::Paid(_));
            let mut look_up = |name: &str| {
                let packed = by_name.get(name).copied().or_else(|| is_paid.then(|| self.cheer(name)).flatten())?;
                if !seen.contains(name) {
                    seen.insert(name.to_owned());
                    used.push((name.to_owned(), packed));
                }
                Some(())
            };
            for text in [&comment.text].into_iter().chain(&comment.badges) {
                Emote::find_in(text, &mut look_up);
            }
        }

        let mut budget = TexelBudget::default();
        // Many names can share one image, so this cache decodes each image once.
        let mut decoded = HashMap::<*const Encoded, Emote>::new();
        for (name, packed) in used {
            // One oversized image is an error. If many ordinary images use up the budget, the remaining emotes stay as
            // text.
            let budget_was_ample = budget.is_mostly_unspent();
            let emote = decoded.get(&std::ptr::from_ref(packed)).cloned().map(Ok).unwrap_or_else(|| {
                let bytes = BASE64_STANDARD.decode(&packed.base64).map_err(|_| Fault::from("it is not base64"))?;
                emotes::decode(&name, &bytes, &mut budget)
            });
            match emote {
                Ok(mut emote) => {
                    emote.name = name;
                    emote.stacks = packed.stacks;
                    decoded.insert(packed, emote.clone());
                    log.reading.file.emotes.push(emote);
                }
                Err(Fault::Limit(cause)) if !budget_was_ample => {
                    let cause = format!("the emotes from {} on are shown as their names: {cause}", quoted(&name));
                    log.reading.warn(None, cause);
                    break;
                }
                Err(Fault::Limit(cause)) => {
                    return Err(Problem::new(log.reading.path, format!("the emote {}: {cause}", quoted(&name))));
                }
                Err(cause) => log.reading.warn(None, emotes::shown_as_its_name(&name, &cause)),
            }
        }
        Ok(())
    }
}
