use std::sync::Arc;

use multiplane_core::{Color, Comment, CommentDisplay, CommentMode, Key};
use oorandom::Rand64;

use crate::CommentFile;

/// A comment display of a scene, with the comments that the display is to show.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DisplayData {
    /// The key that identifies the display within the scene.
    pub key: Key,
    /// The comment display, with its settings and no comments yet.
    pub display: CommentDisplay,
    /// The display's comment file. Pass each record through a [`CommentIntake`](crate::CommentIntake), measure the
    /// comment, and schedule the comment on the display.
    pub file: Option<CommentFile>,
    /// The generator of the display's endless random comments.
    pub feed: Option<CommentFeed>,
}

/// Makes comments from a list of lines, at a steady rate and without end.
#[derive(Clone, Debug)]
pub struct CommentFeed {
    /// The seconds between two comments.
    pub every: f64,
    pub(crate) seed: u32,
    pub(crate) lines: Vec<Arc<str>>,
    pub(crate) markup: bool,
    pub(crate) colors: Vec<(Color, f64)>,
    pub(crate) modes: Vec<(CommentMode, f64)>,
    pub(crate) boxed: f64,
}

impl CommentFeed {
    /// The texts that the feed chooses from.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|line| &**line)
    }

    /// Makes the comment that is due at `number * every` seconds. The comment's text is not measured yet. The same
    /// number always gives the same comment.
    pub fn comment(&self, number: u64) -> Comment {
        let mut random = Rand64::new(u128::from(Rand64::new(number.into()).rand_u64()) << 64 | u128::from(self.seed));
        let mut comment = Comment::new(self.lines[random.rand_range(0..self.lines.len() as u64) as usize].clone());
        comment.color = pick(&self.colors, random.rand_float()).unwrap_or(comment.color);
        comment.mode = pick(&self.modes, random.rand_float()).unwrap_or(comment.mode);
        comment.boxed = random.rand_float() < self.boxed;
        comment.markup = self.markup;
        comment
    }
}

/// Picks one of the weighted choices. `chance` is a random number from 0 to 1.
fn pick<T: Copy>(choices: &[(T, f64)], chance: f64) -> Option<T> {
    let mut left = chance * choices.iter().map(|(_, weight)| weight).sum::<f64>();
    choices.iter().find_map(|&(choice, weight)| {
        left -= weight;
        (left < 0.0).then_some(choice)
    })
}
