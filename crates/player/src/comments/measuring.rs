//! The steps before comments can be laid out: loading the emotes that they name, and measuring them.

use multiplane_core::{Comment, CommentSettings};
use multiplane_formats::{CommentFile, EmoteFolder};
use multiplane_text::Typesetter;

use crate::Loader;

/// The progress of measuring is reported after this many comments.
const PROGRESS_STEP: usize = 4096;

impl Loader<'_> {
    /// Gives the typesetter the emotes that a file embeds, and those of the folder that the file names. Call it before
    /// measuring, unless that is for subtitles, which show an emote's name.
    pub fn add_emotes(&self, file: &CommentFile, folder: &mut EmoteFolder, typesetter: &mut Typesetter) {
        file.emotes.iter().for_each(|emote| typesetter.add_emote(emote.clone()));
        for record in &file.records {
            self.add_emotes_named_in(&record.comment.text, folder, typesetter);
        }
    }

    pub(super) fn add_emotes_named_in(&self, text: &str, folder: &mut EmoteFolder, typesetter: &mut Typesetter) {
        for emote in folder.read_named_in(text, self) {
            match emote {
                Ok(emote) => typesetter.add_emote(emote),
                Err(warning) => self.add_warnings(&[warning]),
            }
        }
    }

    /// A function that fills in a comment's size, and reports the progress through at most `all` comments.
    pub fn measurer(
        &self,
        all: usize,
        typesetter: &mut Typesetter,
    ) -> impl FnMut(Comment, &CommentSettings) -> Comment {
        let mut progress = Progress { loader: self, done: 0, all };
        move |comment, settings| {
            progress.count_one();
            typesetter.measured(comment, settings)
        }
    }
}

/// Filtered comments are never measured, so the end is reported when this is dropped.
struct Progress<'a> {
    loader: &'a Loader<'a>,
    done: usize,
    all: usize,
}

impl Progress<'_> {
    fn count_one(&mut self) {
        self.done += 1;
        if self.done.is_multiple_of(PROGRESS_STEP) && self.done < self.all {
            self.loader.report_progress(self.done, self.all);
        }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.loader.report_progress(self.all, self.all);
    }
}
