//! Plays comments. Comments from the player's inputs and comments from a scene go through the same steps.

mod box_place;
mod measuring;
mod options;

pub use box_place::BoxPlace;
use multiplane_core::{
    CommentDisplay, Rect, Stage,
    hecs::{Entity, World},
};
use multiplane_formats::{CommentFile, EmoteFolder};
use multiplane_text::Typesetter;
pub use options::{CommentOptions, Font};

use crate::{CommentSource, Error, Loader, Scene};

pub struct Comments {
    /// The entity that displays the comments from the inputs. `None` if no input has comments, though a scene may then
    /// have displays of its own.
    pub input_display: Option<Entity>,
    options: CommentOptions,
    pub emotes: EmoteFolder,
}

impl Comments {
    /// Sets up the comment displays, loads the emotes that are used, and measures and schedules the files' comments.
    /// `inputs` has the file of each comment input, or `None` for a live input.
    pub fn load(
        options: &CommentOptions,
        inputs: Vec<Option<CommentFile>>,
        loader: &Loader<'_>,
        typesetter: &mut Typesetter,
        scene: &mut Scene,
        world: &mut World,
        stage: &Stage,
    ) -> Result<Self, Error> {
        let mut input_display = None;
        if !inputs.is_empty() {
            // Comments in two overlapping displays would collide, so the scene's own displays are removed.
            let of_scene: Vec<Entity> = world.query_mut::<Entity>().with::<&CommentDisplay>().into_iter().collect();
            for entity in of_scene {
                let _ = world.despawn(entity);
            }
            let has_file = inputs.iter().any(Option::is_some);
            let source = CommentSource::new(has_file.then(|| inputs.into_iter().flatten().collect()), None);
            input_display = Some(world.spawn((CommentOptions::usual_display(), source)));
        }
        for display in world.query_mut::<&mut CommentDisplay>() {
            options.apply(display, logical_size(stage));
            options.suit_outline(typesetter, &display.settings);
        }

        let mut comments = Self { input_display, options: options.clone(), emotes: options.emote_folder(loader)? };
        scene.comment_intake = options.intake(loader)?;
        let mut count = 0;
        for source in world.query_mut::<&CommentSource>() {
            if let Some(file) = &source.file {
                loader.add_emotes(file, &mut comments.emotes, typesetter);
                count += file.records.len();
            }
            for line in source.feed.iter().flat_map(|feed| feed.lines()) {
                loader.add_emotes_named_in(line, &mut comments.emotes, typesetter);
            }
        }
        comments.fit(world, stage);
        scene.deliver_comments(world, stage, loader.measurer(count, typesetter));
        Ok(comments)
    }

    pub fn display_in<'w>(&self, world: &'w mut World) -> Option<&'w mut CommentDisplay> {
        world.query_one_mut::<&mut CommentDisplay>(self.input_display?).ok()
    }

    /// Scales the text of the inputs' comments to the screen's current size.
    pub fn fit(&self, world: &mut World, stage: &Stage) {
        if let Some(display) = self.display_in(world) {
            self.options.fit(display, logical_size(stage));
        }
    }

    /// The part of the screen that a chat box at its side leaves for a video, in logical pixels.
    pub fn room_for_video(&self, stage: &Stage) -> Rect {
        let [width, height] = logical_size(stage);
        let side = self.options.chat_box.map_or(0.0, |place| place.side_width(height)).min(width);
        let left = if self.options.chat_box == Some(BoxPlace::Left) { side } else { 0.0 };
        Rect::new([left, 0.0], [left + width - side, height])
    }
}

pub(crate) fn logical_size(stage: &Stage) -> [f64; 2] {
    stage.screen_size.map(|side| f64::from(side) / stage.scale_factor)
}
