//! Comments in a show: reading them, and keeping them measured and set.

mod flags;

use std::{
    io::{self, Read},
    path::Path,
};

use anyhow::{Result, ensure};
pub use flags::{CommentFlags, typesetter_with};
use multiplane_core::{
    CommentDisplay, Stage, Transform,
    hecs::{Entity, World},
    systems,
};
use multiplane_formats::{CommentFilter, CommentRecord, Scene, load_comment_stream, load_comments};
use multiplane_text::Typesetter;

use crate::{
    sources::{Sources, is_stdin},
    terminal,
};

const STDIN_LIMIT: u64 = 64 << 20;

/// The records of a file, or of all of stdin. Its warnings are printed.
pub fn read(path: &Path, sources: &Sources) -> Result<Vec<CommentRecord>> {
    let file = if !is_stdin(path) {
        load_comments(path, sources)?
    } else if sources.live {
        return Ok(Vec::new());
    } else {
        load_comment_stream("stdin", &read_stdin()?)?
    };
    file.warnings.iter().for_each(|warning| terminal::say("warning", warning));
    Ok(file.records)
}

fn read_stdin() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().take(STDIN_LIMIT + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= STDIN_LIMIT, "stdin holds more than {} MiB; save it to a file", STDIN_LIMIT >> 20);
    Ok(bytes)
}

pub struct Overlay {
    /// The display of the files and the stream given on the command line. A scene may have others.
    pub display: Option<Entity>,
    flags: CommentFlags,
    filter: CommentFilter,
    typesetter: Typesetter,
}

impl Overlay {
    /// `None` where there are no comments, which saves looking for fonts.
    pub fn new(
        flags: &CommentFlags,
        records: Option<Vec<CommentRecord>>,
        sources: &Sources,
        world: &mut World,
    ) -> Result<Option<Self>> {
        if records.is_some() {
            // Two displays over the same area would know nothing of each other's comments.
            let scenes: Vec<Entity> = world.query_mut::<Entity>().with::<&CommentDisplay>().into_iter().collect();
            scenes.into_iter().for_each(|entity| drop(world.despawn(entity)));
        }
        let display = records.is_some().then(|| world.spawn((CommentDisplay::default(),)));
        if world.query_mut::<&mut CommentDisplay>().into_iter().map(|display| flags.apply(display)).count() == 0 {
            return Ok(None);
        }
        let (filter, mut typesetter) = (flags.filter()?, flags.typesetter(sources)?);
        if let Some((entity, records)) = display.zip(records) {
            let display = world.query_one_mut::<&mut CommentDisplay>(entity)?;
            let (settings, wanted) = (
                display.settings,
                records.into_iter().filter(|record| record.is_supported() && !filter.blocks(record)),
            );
            display.schedule(wanted.map(|record| typesetter.measured(record.comment, &settings)));
        }
        Ok(Some(Self { display, flags: flags.clone(), filter, typesetter }))
    }

    /// Takes one line of a live stream.
    pub fn send(&mut self, line: &str, world: &mut World, stage: &Stage) {
        let record = CommentRecord::from_line(line);
        if let Some(display) = self.display.and_then(|entity| world.query_one_mut::<&mut CommentDisplay>(entity).ok())
            && record.is_supported()
            && !self.filter.blocks(&record)
        {
            display.send(self.typesetter.measured(record.comment, &display.settings), stage);
        }
    }

    /// Readies the comments for a frame.
    pub fn dress(&mut self, scene: &mut Scene, world: &mut World, stage: &mut Stage) {
        if let Some(display) = self.display.and_then(|entity| world.query_one_mut::<&mut CommentDisplay>(entity).ok()) {
            self.flags.fit(&mut display.settings, stage.screen_size.map(|side| f64::from(side) / stage.scale_factor));
        }
        scene.deliver_comments(world, stage, |comment, settings| self.typesetter.measured(comment, settings));
        systems::comments(world, stage, 0.0);
        self.typesetter.update::<Transform>(world, stage);
    }
}
