//! The light and the colour that one camera's view is painted with.

use super::art::DerivedArt;
use crate::{
    camera::Camera,
    frame::{Color, Grading, MaterialId, Toning},
    math::clamp,
    scene::{ColorTableId, Fog, Grade},
    stage::Stage,
};

/// A camera's own settings, under the changes of the day, its zones and its sequence.
#[derive(Clone, Copy)]
pub(super) struct ViewSetting {
    pub ambient: Color,
    /// The factor on the intensity of every light.
    pub light_level: f64,
    pub fog: Option<Fog>,
    /// The colour to paint over the viewport first.
    pub backdrop: Option<Color>,
    /// The colour that is behind the view, whether the camera or the stage paints it.
    pub background: Color,
    grade: Grade,
    tables: [Option<(ColorTableId, f32)>; 3],
    effect: MaterialId,
}

impl ViewSetting {
    pub fn of(stage: &Stage, camera: &Camera, is_rearmost: bool) -> Self {
        let own = Self {
            ambient: Color { a: u8::MAX, ..camera.lens.ambient },
            light_level: 1.0,
            fog: camera.lens.fog,
            backdrop: camera.background,
            background: camera.background.unwrap_or(stage.background),
            grade: camera.lens.grade,
            tables: [camera.lens.grade.table.map(|table| (table, 1.0)), None, None],
            effect: camera.effect,
        };
        let changes = stage.changes_to(camera);
        if changes.is_empty() {
            return own;
        }
        let mix = stage.mix_of(camera);
        let look = mix.look();
        // A camera with no background of its own must not hide the cameras behind it.
        let has_backdrop = own.backdrop.is_some() || is_rearmost && changes.look().background.is_some();
        Self {
            ambient: look.ambient.unwrap_or(own.ambient),
            light_level: look.lights.unwrap_or(1.0),
            fog: look.fog,
            backdrop: look.background.filter(|_| has_backdrop),
            background: look.background.unwrap_or(own.background),
            grade: look.grade.unwrap_or(own.grade),
            tables: mix.tables,
            ..own
        }
    }

    /// What finishes the view's picture, or `None` if nothing does.
    pub fn grading(&self, stage: &Stage, art: &mut DerivedArt) -> Option<Grading> {
        /// A weaker bloom or vignette than this changes no pixel by a whole level.
        const LEAST: f64 = 1.0 / 512.0;
        let strength = |value: f64, most: f64| if value > LEAST { clamp(value, 0.0, most) as f32 } else { 0.0 };
        let table = art.table(&self.tables, &stage.color_tables);
        let toning = Toning { glow: 0.0, table, vignette: strength(self.grade.vignette, 1.0) };
        let grading = Grading { bloom: strength(self.grade.bloom, 4.0), toning, material: self.effect };
        (grading.bloom > 0.0 || toning != Toning::default() || self.effect != MaterialId::NONE).then_some(grading)
    }
}
