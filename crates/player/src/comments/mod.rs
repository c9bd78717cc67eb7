//! Filters and measures the comments that are playing.

mod intake;
mod options;

use multiplane_core::{
    CommentDisplay, Stage,
    hecs::{Entity, World},
    systems,
};
use multiplane_formats::{CommentFile, CommentFilter, CommentRecord, Scene};
use multiplane_text::Typesetter;
pub use options::{CommentOptions, Font};

use crate::{Error, Input, Loader};

pub struct Comments {
    /// The display of the comments among the inputs. Without those, a scene may have displays of its own.
    pub input_display: Option<Entity>,
    options: CommentOptions,
    filter: CommentFilter,
}

impl Comments {
    /// `files` has one for each input that holds comments.
    pub fn new(
        options: &CommentOptions,
        inputs: &[Input],
        files: Vec<CommentFile>,
        loader: &Loader<'_>,
        typesetter: &mut Typesetter,
        world: &mut World,
    ) -> Result<Self, Error> {
        let scene_displays: Vec<Entity> = world.query_mut::<Entity>().with::<&CommentDisplay>().into_iter().collect();
        let filter = options.filter(loader)?;

        let mut input_display = None;
        options.add_emotes(&files, inputs.contains(&Input::Live) || files.is_empty(), typesetter, loader)?;
        if !files.is_empty() {
            // Two displays over the same area would not keep their comments apart, so the scene's are removed.
            for entity in scene_displays {
                let _ = world.despawn(entity);
            }
            let mut display = options.unfitted_display();
            display.schedule(loader.measured(
                options.records(files).into_iter(),
                &filter,
                display.settings,
                typesetter,
            ));
            input_display = Some(world.spawn((display,)));
        } else {
            for display in world.query_mut::<&mut CommentDisplay>() {
                options.apply(display);
            }
        }
        Ok(Self { input_display, options: options.clone(), filter })
    }

    pub fn display_in<'w>(&self, world: &'w mut World) -> Option<&'w mut CommentDisplay> {
        world.query_one_mut::<&mut CommentDisplay>(self.input_display?).ok()
    }

    /// Takes one line of a live stream.
    pub fn send(&self, line: &str, typesetter: &mut Typesetter, world: &mut World, stage: &Stage) {
        let mut record = CommentRecord::from_line(line);
        self.options.name(&mut record);
        if let Some(display) = self.display_in(world)
            && intake::is_wanted(&record, &self.filter)
        {
            display.send(typesetter.measured(record.comment, &display.settings), stage);
        }
    }

    /// Lays out the comments for the frame that is about to be extracted.
    pub fn prepare_frame(&self, typesetter: &mut Typesetter, scene: &mut Scene, world: &mut World, stage: &mut Stage) {
        if let Some(display) = self.display_in(world) {
            self.options.fit(&mut display.settings, stage.screen_size.map(|side| f64::from(side) / stage.scale_factor));
        }
        scene.deliver_comments(world, stage, |comment, settings| typesetter.measured(comment, settings));
        systems::comments(world, stage, 0.0);
    }
}
