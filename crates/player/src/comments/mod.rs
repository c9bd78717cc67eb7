//! The comments that are playing. Those among the inputs and those of a scene are taken in the same way.

mod measuring;
mod options;

use multiplane_core::{
    CommentDisplay, Stage,
    hecs::{Entity, World},
    systems,
};
use multiplane_formats::{CommentFile, CommentRecord, EmoteFolder};
use multiplane_text::Typesetter;
pub use options::{CommentOptions, Font};

use crate::{CommentSource, Error, Loader, Scene};

pub struct Comments {
    /// The display of the comments among the inputs. Without those, a scene may have displays of its own.
    pub input_display: Option<Entity>,
    options: CommentOptions,
    emotes: EmoteFolder,
}

impl Comments {
    /// `inputs` has an entry for each input that holds comments, which is `None` for a live one.
    pub fn new(
        options: &CommentOptions,
        inputs: Vec<Option<CommentFile>>,
        loader: &Loader<'_>,
        world: &mut World,
    ) -> Result<Self, Error> {
        let mut input_display = None;
        if !inputs.is_empty() {
            // Two displays over the same area would not keep their comments apart, so the scene's are removed.
            let of_scene: Vec<Entity> = world.query_mut::<Entity>().with::<&CommentDisplay>().into_iter().collect();
            for entity in of_scene {
                let _ = world.despawn(entity);
            }
            let has_file = inputs.iter().any(Option::is_some);
            let source = CommentSource::new(has_file.then(|| inputs.into_iter().flatten().collect()), None);
            input_display = Some(world.spawn((CommentOptions::usual_display(), source)));
        }
        for display in world.query_mut::<&mut CommentDisplay>() {
            options.apply(display);
        }
        Ok(Self { input_display, options: options.clone(), emotes: options.emote_folder(loader)? })
    }

    /// Loads the emotes that the files and the feeds name, and measures and schedules the files' comments.
    pub fn take_in(
        &mut self,
        loader: &Loader<'_>,
        typesetter: &mut Typesetter,
        scene: &mut Scene,
        world: &mut World,
        stage: &Stage,
    ) -> Result<(), Error> {
        scene.comment_intake = self.options.intake(loader)?;
        let mut count = 0;
        for source in world.query_mut::<&CommentSource>() {
            if let Some(file) = &source.file {
                loader.add_emotes(file, &mut self.emotes, typesetter);
                count += file.records.len();
            }
            for line in source.feed.iter().flat_map(|feed| feed.lines()) {
                loader.add_emotes_named_in(line, &mut self.emotes, typesetter);
            }
        }
        self.fit(world, stage);
        scene.deliver_comments(world, stage, loader.measurer(count, typesetter));
        Ok(())
    }

    pub fn display_in<'w>(&self, world: &'w mut World) -> Option<&'w mut CommentDisplay> {
        world.query_one_mut::<&mut CommentDisplay>(self.input_display?).ok()
    }

    /// Takes one line of a live stream.
    pub fn send(
        &mut self,
        line: &str,
        loader: &Loader<'_>,
        typesetter: &mut Typesetter,
        scene: &Scene,
        world: &mut World,
        stage: &Stage,
    ) {
        if let Some(display) = self.display_in(world)
            && let Some(comment) = scene.comment_intake.comment(&CommentRecord::from_line(line))
        {
            loader.add_emotes_named_in(&comment.text, &mut self.emotes, typesetter);
            display.send(typesetter.measured(comment, &display.settings), stage);
        }
    }

    /// Lays out the comments for the frame that is about to be extracted.
    pub fn prepare_frame(&self, typesetter: &mut Typesetter, scene: &mut Scene, world: &mut World, stage: &mut Stage) {
        self.fit(world, stage);
        scene.deliver_comments(world, stage, |comment, settings| typesetter.measured(comment, settings));
        systems::comments(world, stage, 0.0);
    }

    fn fit(&self, world: &mut World, stage: &Stage) {
        if let Some(display) = self.display_in(world) {
            self.options.fit(&mut display.settings, stage.screen_size.map(|side| f64::from(side) / stage.scale_factor));
        }
    }
}
