//! Reads a sprite's `image`, `region` and `sheet` keys, and cuts frames and animations from the image.

use multiplane_core::{Animation, Image, Playback};

use super::{Reader, Table, Value, layered};
use crate::{files::beside, problem::Result};

const NEEDS_IMAGE: &str = "this key needs an image";

/// An image cut into equal frames.
pub(super) struct Sheet {
    pub image: Image,
    /// The columns and rows of frames.
    pub grid: [u32; 2],
    /// The default anchor of a sprite that shows a frame.
    pub anchor: [f32; 2],
}

impl Sheet {
    /// Loads a sprite's image and its grid of frames. Returns `None` for a sprite with no image.
    pub fn read(reader: &mut Reader<'_>, table: &Table<'_>) -> Result<Option<Self>> {
        if let Some(("camera", name)) = table.one_of(&["image", "camera"])? {
            table.one_of(&["camera", "region", "sheet", "image_layer"])?;
            let images = reader.camera_images.iter().map(|(name, &image)| (name.as_str(), image));
            return Ok(Some(Self {
                image: name.look_up("camera with to_image", images)?,
                grid: [1, 1],
                anchor: [0.5; 2],
            }));
        }
        let Some(name) = table.value("image") else {
            if let Some(value) = table.value("region").or(table.value("sheet")).or(table.value("image_layer")) {
                return Err(value.problem(NEEDS_IMAGE));
            }
            return Ok(None);
        };
        let path = beside(reader.files, reader.path, name.text()?);
        table.one_of(&["image_layer", "region"])?;
        table.one_of(&["image_layer", "sheet"])?;
        let (whole, anchor) = match table.value("image_layer") {
            layer if layer.is_some() || layered::is_needed_for(&path) => layered::load(reader, &path, name, layer)?,
            _ => {
                let whole = reader.images.load(reader.files, &path, &mut reader.stage.textures);
                (whole.map_err(|cause| name.problem(cause))?, [0.5; 2])
            }
        };
        let region = |value: Value<'_>| {
            let inside = match value.list(|side| side.count(0..=Image::SIDE_LIMIT))?[..] {
                [x, y, width, height] => whole.region([x, y], [width, height]),
                _ => None,
            };
            let [width, height] = whole.size();
            inside.ok_or_else(|| value.must_be(format!("[x, y, width, height] inside the {width} x {height} image")))
        };
        let image = table.get("region", region)?.unwrap_or(whole);
        let grid = |value: Value<'_>| {
            let [columns, rows] = value.pair(Ok)?;
            Ok([columns.count(1..=image.size()[0])?, rows.count(1..=image.size()[1])?])
        };
        let grid = table.get("sheet", grid)?.unwrap_or([1, 1]);
        let [width, height] = image.size();
        if let Some(sheet) = table.value("sheet")
            && (width % grid[0] != 0 || height % grid[1] != 0)
        {
            let cause = format!("{width} x {height} pixels do not divide into these frames; the rest is left out");
            reader.scene.warnings.push(sheet.problem(cause));
        }
        Ok(Some(Self { image, grid, anchor }))
    }

    /// Returns the sprite's sheet. If the sprite has no image, returns an error at the key `needed_by`.
    pub fn of<'s>(sheet: Option<&'s Self>, needed_by: Value<'_>) -> Result<&'s Self> {
        sheet.ok_or_else(|| needed_by.problem(NEEDS_IMAGE))
    }

    pub fn cell(&self, number: u32) -> Option<Image> {
        let size = [0, 1].map(|axis| self.image.size()[axis] / self.grid[axis]);
        self.image.region([number % self.grid[0] * size[0], number / self.grid[0] * size[1]], size)
    }

    pub fn frame(&self, number: Value<'_>) -> Result<Image> {
        let cell = self.cell(number.count(0..=self.grid[0] * self.grid[1] - 1)?);
        cell.ok_or_else(|| number.must_be("a frame of the sheet"))
    }

    pub fn animation(&self, value: Value<'_>) -> Result<Animation> {
        const MAX_FRAMES: usize = 4096;
        const PLAYBACKS: &[(&str, Playback)] =
            &[("loop", Playback::Loop), ("once", Playback::Once), ("ping_pong", Playback::PingPong)];
        let table = value.table(&["frames", "fps", "playback"])?;
        let frames = table.get("frames", |frames| frames.list(|frame| self.frame(frame)))?;
        let frames = frames.unwrap_or_else(|| self.image.cells(self.grid).take(MAX_FRAMES + 1).collect());
        if !(1..=MAX_FRAMES).contains(&frames.len()) {
            return Err(value.problem(format!("an animation needs from 1 to {MAX_FRAMES} frames")));
        }
        let playback = table.get("playback", |playback| playback.choice(PLAYBACKS))?.unwrap_or_default();
        Ok(Animation::new(frames, table.need("fps", |fps| fps.within(1e-3..=1e3))?).with_playback(playback))
    }
}
