//! The steps before comments can be laid out: loading the emotes that they name, and measuring them.

use multiplane_core::{Comment, CommentSettings};
use multiplane_formats::{CommentFile, EmoteFolder};
use multiplane_text::Typesetter;

use crate::Loader;

/// Progress is reported each time that this many more comments have been measured.
const PROGRESS_STEP: usize = 4096;

impl Loader<'_> {
    /// Gives the typesetter the emotes that a file embeds, and the emotes from `folder` that the file's comments use.
    /// Call this before measuring comments. Skip the call for subtitles, which show an emote's name.
    pub fn add_emotes(&self, file: &CommentFile, folder: &mut EmoteFolder, typesetter: &mut Typesetter) {
        file.emotes.iter().for_each(|emote| typesetter.add_emote(emote.clone()));
        for record in &file.records {
            self.add_emotes_of(&record.comment, folder, typesetter);
        }
    }

    pub(crate) fn add_emotes_of(&self, comment: &Comment, folder: &mut EmoteFolder, typesetter: &mut Typesetter) {
        for text in comment.badge_names().flatten().chain([&*comment.text]) {
            self.add_emotes_named_in(text, folder, typesetter);
        }
    }

    pub(crate) fn add_emotes_named_in(&self, text: &str, folder: &mut EmoteFolder, typesetter: &mut Typesetter) {
        for emote in folder.read_named_in(text, self) {
            match emote {
                Ok(emote) => typesetter.add_emote(emote),
                Err(warning) => self.add_warnings(&[warning]),
            }
        }
    }

    /// Returns a function that measures a comment and reports the progress. `all` is the most comments to expect.
    pub fn measurer(
        &self,
        all: usize,
        typesetter: &mut Typesetter,
    ) -> impl FnMut(Comment, &CommentSettings) -> Comment {
        let mut progress = Progress { report: self.progress, done: 0, all };
        move |comment, settings| {
            progress.count_one();
            typesetter.measured(comment, settings)
        }
    }
}

/// Counts measured comments. Filtered comments are never measured, so completion is reported when the counter is
/// dropped.
struct Progress<'a> {
    report: &'a dyn Fn(usize, usize),
    done: usize,
    all: usize,
}

impl Progress<'_> {
    fn count_one(&mut self) {
        self.done += 1;
        if self.done.is_multiple_of(PROGRESS_STEP) && self.done < self.all {
            (self.report)(self.done, self.all);
        }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        (self.report)(self.all, self.all);
    }
}
