//! From the records of files to measured comments. Pictures and subtitles both come this way.

use std::{borrow::Borrow, collections::HashSet};

use multiplane_core::{Comment, CommentSettings, Emote};
use multiplane_formats::{CommentFile, CommentFilter, CommentRecord, Files, load_emotes};
use multiplane_text::Typesetter;

use crate::{CommentOptions, Error, Loader};

/// The progress of measuring is reported after this many comments.
const PROGRESS_STEP: usize = 4096;

impl CommentOptions {
    /// The records of some files and then their notices, with the offset added and the names shown if they are asked for.
    pub fn records(&self, files: Vec<CommentFile>) -> Vec<CommentRecord> {
        let mut all = Vec::new();
        for CommentFile { mut records, notices, .. } in files {
            // One long chat is moved, and not copied.
            if all.is_empty() {
                all = records
            } else {
                all.append(&mut records)
            }
            all.extend(notices);
        }
        for record in &mut all {
            record.comment.time += self.offset;
            self.name(record);
        }
        all
    }

    pub(super) fn name(&self, record: &mut CommentRecord) {
        if self.names && !record.name.is_empty() {
            record.comment.name = Some(record.name.as_str().into());
        }
    }

    /// Gives the typesetter the emotes that the files embed, and those of the folder that they use. Live comments may
    /// use any. Call it before measuring, unless that is for subtitles.
    pub fn add_emotes(
        &self,
        files: &[CommentFile],
        is_live: bool,
        typesetter: &mut Typesetter,
        loader: &Loader<'_>,
    ) -> Result<(), Error> {
        files.iter().flat_map(|file| &file.emotes).for_each(|emote| typesetter.add_emote(emote.clone()));
        let Some(folder) = &self.emotes else { return Ok(()) };
        let listed = loader.list_folder(folder).unwrap_or_default();
        let known: HashSet<_> = listed.iter().filter_map(|file| Some(file.file_stem()?.to_string_lossy())).collect();
        let records = files.iter().flat_map(|file| file.records.iter().chain(&file.notices));
        let found = records.flat_map(|record| Emote::find_in(&record.comment.text, |name| known.get(name)));
        let used: HashSet<&str> = found.map(|(_, name)| &**name).collect();
        let (emotes, warnings) = load_emotes(folder, loader, |name| is_live || used.contains(name))?;
        loader.add_warnings(&warnings);
        emotes.into_iter().for_each(|emote| typesetter.add_emote(emote));
        Ok(())
    }
}

/// Whether a record is to be laid out.
pub(super) fn is_wanted(record: &CommentRecord, filter: &CommentFilter) -> bool {
    record.can_be_shown() && !filter.blocks(record)
}

impl Loader<'_> {
    /// The comments of the records that can be shown and are not blocked, in order, each with its size.
    pub fn measured<R: Borrow<CommentRecord>>(
        &self,
        records: impl ExactSizeIterator<Item = R>,
        filter: &CommentFilter,
        settings: CommentSettings,
        typesetter: &mut Typesetter,
    ) -> impl Iterator<Item = Comment> {
        let all = records.len();
        records.zip(1..).filter_map(move |(record, done)| {
            if done % PROGRESS_STEP == 0 || done == all {
                self.report_progress(done, all);
            }
            is_wanted(record.borrow(), filter).then(|| typesetter.measured(record.borrow().comment.clone(), &settings))
        })
    }
}
