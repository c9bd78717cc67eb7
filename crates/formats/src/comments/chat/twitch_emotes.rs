//! The pictures that TwitchDownloader embeds.

use std::collections::{BTreeMap, HashMap, HashSet};

use base64::{Engine, prelude::BASE64_STANDARD};
use multiplane_core::{CommentKind, comment::Emote};
use serde_json::Value;

use super::log::Log;
use crate::{
    comments::{emotes, value::text},
    problem::{Fault, Problem, Result, quoted},
    texel_budget::TexelBudget,
};

const EMOTE_LIMIT: usize = 1 << 16;

/// The pictures may come before or after the messages, so they stay packed until it is known which are used.
#[derive(Default)]
pub(super) struct Pictures {
    /// Twitch's own are known by their ids, and only messages give their names.
    names_by_id: HashMap<String, Vec<String>>,
    by_id: Vec<(String, Packed)>,
    by_name: Vec<(String, Packed)>,
    /// For each prefix in lower case, by the least bits that get them.
    cheers: HashMap<String, BTreeMap<u64, Packed>>,
}

struct Packed {
    base64: String,
    stacks: bool,
}

impl Pictures {
    pub fn name(&mut self, id: String, name: &str) {
        // One smiley has several spellings.
        const MOST_NAMES: usize = 8;
        if self.names_by_id.len() < EMOTE_LIMIT && id.len() + name.len() < 256 {
            let names = self.names_by_id.entry(id).or_default();
            if names.len() < MOST_NAMES && !names.iter().any(|known| known == name) {
                names.push(name.into());
            }
        }
    }

    pub fn add(&mut self, list: &[u8], entry: &Value) {
        let packed = |entry: &Value| Packed { base64: text(&entry["data"]), stacks: entry["isZeroWidth"] == true };
        match list {
            b"firstParty" => self.by_id.push((text(&entry["id"]), packed(entry))),
            b"thirdParty" => self.by_name.push((text(&entry["name"]), packed(entry))),
            _ => {
                let tiers = entry["tierList"].as_object().into_iter().flatten();
                let tiers = tiers.filter_map(|(least, tier)| Some((least.parse().ok()?, packed(tier))));
                self.cheers.insert(text(&entry["prefix"]).to_lowercase(), tiers.collect());
            }
        }
    }

    /// The picture of a word such as `Cheer100`.
    fn cheer(&self, word: &str) -> Option<&Packed> {
        let prefix = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let bits: u64 = word[prefix.len()..].parse().ok()?;
        Some(self.cheers.get(&prefix.to_lowercase())?.range(..=bits).next_back()?.1)
    }

    pub fn decode_used(&self, log: &mut Log<'_>) -> Result<()> {
        let own = self
            .by_id
            .iter()
            .flat_map(|(id, packed)| self.names_by_id.get(id).into_iter().flatten().map(move |name| (name, packed)));
        let named = self.by_name.iter().map(|(name, packed)| (name, packed));
        let by_name: HashMap<&str, &Packed> = named.chain(own).map(|(name, packed)| (name.as_str(), packed)).collect();
        if by_name.is_empty() && self.cheers.is_empty() {
            return Ok(());
        }
        let (mut seen, mut used) = (HashSet::new(), Vec::new());
        for comment in log.reading.file.records.iter().map(|record| &record.comment) {
            let is_paid = matches!(comment.kind, CommentKind::Paid(_));
            let look_up = |name: &str| {
                let packed = by_name.get(name).copied().or_else(|| is_paid.then(|| self.cheer(name)).flatten())?;
                if !seen.contains(name) {
                    seen.insert(name.to_owned());
                    used.push((name.to_owned(), packed));
                }
                Some(())
            };
            Emote::find_in(&comment.text, look_up);
        }

        // Many names can share one picture, which is decoded once.
        let (mut budget, mut decoded) = (TexelBudget::default(), HashMap::<*const Packed, Emote>::new());
        for (name, packed) in used {
            // One picture that is too large is refused, as a file would be. Many ordinary ones cost only the last.
            let budget_was_ample = budget.is_mostly_unspent();
            let emote = decoded.get(&std::ptr::from_ref(packed)).cloned().map(Ok).unwrap_or_else(|| {
                let bytes = BASE64_STANDARD.decode(&packed.base64).map_err(|_| Fault::from("it is not base64"))?;
                emotes::decode(&name, &bytes, &mut budget)
            });
            match emote {
                Ok(mut emote) => {
                    (emote.name, emote.stacks) = (name, packed.stacks);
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
