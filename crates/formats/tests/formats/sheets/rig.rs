use multiplane_core::*;
use multiplane_formats::{Problem, Sheet, load_sheet};
use serde_json::{Value, json};

use crate::{
    aseprite::{CLEAR, Pixel},
    rig::{in_memory, png},
};

/// A sheet, which is the first of its files. Beside them is `t.png`, 64 x 32, whose pixels are given by [`at`].
#[derive(Debug)]
pub struct SheetRig {
    pub stage: Stage,
    pub sheet: Sheet,
}

impl SheetRig {
    pub fn with(files: &[(&str, &[u8])]) -> Result<Self, Problem> {
        let (mut stage, page) = (small_stage(), png(64, 32));
        let all = [files, &[("t.png", &page)]].concat();
        let sheet = load_sheet(files[0].0, &in_memory(&all), &mut stage);
        assert!(sheet.is_ok() || stage.textures.iter().len() == 0);
        Ok(Self { stage, sheet: sheet? })
    }

    #[track_caller]
    pub fn new(json: &Value) -> Self {
        Self::with(&[("a.json", json.to_string().as_bytes())]).unwrap()
    }

    /// Row by row.
    pub fn pixels(&self, frame: usize) -> Vec<Pixel> {
        pixels(&self.stage, self.sheet.frames[frame].image)
    }

    pub fn first_pixels(&self) -> Vec<Pixel> {
        (0..self.sheet.frames.len()).map(|frame| self.pixels(frame)[0]).collect()
    }

    /// The frame that a clip shows in each of its first tenths of a second.
    pub fn played(&self, clip: &str, tenths: u32) -> Vec<usize> {
        let clip = self.sheet.clip(clip).unwrap();
        let index = |image| self.sheet.frames.iter().position(|frame| Some(frame.image) == image).unwrap();
        (0..tenths).map(|tenth| index(clip.frame_at(f64::from(tenth) / 10.0 + 0.05))).collect()
    }

    pub fn clip_names(&self) -> Vec<&str> {
        self.sheet.clips().map(|(name, _)| name).collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        self.sheet.warnings.iter().map(Problem::to_string).collect()
    }

    #[track_caller]
    pub fn warns_once(&self, words: &str) {
        let warnings = self.warnings();
        assert!(warnings.len() == 1 && warnings[0].contains(words), "wanted {words:?}, got {warnings:?}");
    }
}

/// Its pages are small, so that a test can make hundreds.
pub fn small_stage() -> Stage {
    let mut stage = Stage::new([400, 400]);
    stage.textures = Textures::with_page_size(128);
    stage
}

/// What a renderer is given for a sprite of this image, row by row.
pub fn pixels(stage: &Stage, image: Image) -> Vec<Pixel> {
    let mut frame = Frame::default();
    frame.begin(stage);
    frame.paint(stage, &Camera::default(), |painter| painter.sprite(0u64, &Transform::default(), &Sprite::new(image)));
    let texture = frame.texture(frame.draws[0].texture.unwrap()).unwrap();
    let ([left, top], [width, height]) =
        (frame.flatten().next().unwrap().quad.corner_texels()[0].map(|side| side as u32), image.size());
    (top..top + height).flat_map(|y| texture.row(y).unwrap()[left as usize..][..width as usize].to_vec()).collect()
}

/// The pixel of `t.png` at a place.
pub fn at(x: u8, y: u8) -> Pixel {
    [x, y, 9, 255]
}

pub fn is_blank(pixels: &[Pixel]) -> bool {
    pixels.iter().all(|&pixel| pixel == CLEAR)
}

/// A frame of 1 x 1 from the top row.
pub fn dot(name: &str, x: usize) -> Value {
    json!({"filename": name, "frame": {"x": x, "y": 0, "w": 1, "h": 1}})
}

/// A sheet of `t.png`.
pub fn sheet(frames: impl Into<Value>, mut meta: Value) -> Value {
    meta["image"] = "t.png".into();
    json!({"frames": frames.into(), "meta": meta})
}

/// A sheet of dots with these names, from left to right.
pub fn dots(names: &[&str], meta: Value) -> Value {
    sheet(names.iter().enumerate().map(|(x, name)| dot(name, x)).collect::<Value>(), meta)
}

#[track_caller]
pub fn refusal(name: &str, bytes: &[u8]) -> String {
    SheetRig::with(&[(name, bytes)]).unwrap_err().to_string()
}
