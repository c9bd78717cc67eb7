//! Layered art, written here from each format's specification, and the scenes that come of it.

mod folder;
mod open_raster;
mod photoshop;

use std::{io, path::Path};

use multiplane_core::*;
use multiplane_formats::{Files, Problem, read_art, read_scene};

pub use crate::aseprite::{BLUE, CLEAR, GREEN, Pixel, RED};
use crate::rig::in_memory;

pub fn png(width: u32, pixels: &[Pixel]) -> Vec<u8> {
    let mut bytes = io::Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_raw(width, pixels.len() as u32 / width, pixels.concat()).unwrap();
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// The scene that some art shows as.
pub struct Shown {
    pub stage: Stage,
    pub sprites: Vec<(Transform, Sprite)>,
    pub warnings: String,
}

impl Shown {
    pub fn read(path: &str, files: &dyn Files) -> Result<Self, Problem> {
        let art = read_art(path, files)?;
        let (text, mut stage) = (art.scene_text(path), Stage::new(art.size()));
        let with_scene = |path: &Path| if path == "scene" { Ok(text.clone().into()) } else { files.read(path) };
        let scene = read_scene("scene", &with_scene, &mut stage).unwrap_or_else(|problem| panic!("{problem}\n{text}"));
        let sprites = scene.sprites().map(|item| (item.transform, item.sprite.unwrap())).collect();
        Ok(Self { stage, sprites, warnings: art.warnings.iter().map(|warning| format!("{warning}\n")).collect() })
    }

    pub fn of(bytes: &[u8]) -> Result<Self, Problem> {
        Self::read("art", &|_: &Path| Ok(bytes.to_vec()))
    }

    /// The file as one sprite of a scene.
    pub fn flattened(path: &str, bytes: &[u8], size: [u32; 2]) -> Result<Self, Problem> {
        let text = format!("version = 1\n[[sprite]]\nimage = '{path}'");
        let mut stage = Stage::new(size);
        let scene = read_scene("scene", &in_memory(&[("scene", text.as_bytes()), (path, bytes)]), &mut stage)?;
        let sprites = scene.sprites().map(|item| (item.transform, item.sprite.unwrap())).collect();
        Ok(Self { stage, sprites, warnings: scene.warnings.iter().map(|warning| format!("{warning}\n")).collect() })
    }

    /// The premultiplied pixel that a renderer makes of the visible sprites, which have to be normal or to add.
    pub fn pixel(&self, at: [u32; 2]) -> Pixel {
        let mut seen = [0.0; 4];
        for (index, (_, sprite)) in self.sprites.iter().enumerate() {
            assert!(matches!(sprite.blend, Blend::Normal | Blend::Add));
            let texel = self.texel(index, at).map(|level| f32::from(level) * f32::from(sprite.color.a) / 255.0);
            let kept = if sprite.blend == Blend::Add { 1.0 } else { 1.0 - texel[3] / 255.0 };
            seen = [0, 1, 2, 3].map(|channel| (texel[channel] + seen[channel] * kept).min(255.0));
        }
        seen.map(|level| level.round() as u8)
    }

    /// The names of the visible planes, from the back.
    pub fn planes(&self) -> Vec<&str> {
        let own = self.stage.layers.iter().take_while(|&(id, _)| id != LayerId::MAP);
        own.filter(|(_, layer)| layer.visible).map(|(_, layer)| layer.name()).collect()
    }

    /// The premultiplied texel that one sprite has at a pixel of the canvas.
    pub fn texel(&self, sprite: usize, [x, y]: [u32; 2]) -> Pixel {
        let (mut frame, (transform, sprite)) = (Frame::default(), &self.sprites[sprite]);
        frame.begin(&self.stage);
        frame.paint(&self.stage, &Camera::default(), |painter| painter.sprite(0, transform, sprite));
        let point = [0, 1].map(|axis| [x, y][axis] as f32 + 0.5 - self.stage.screen_size[axis] as f32 / 2.0);
        let covers = |quad: &Quad| (0..2).all(|axis| (quad.rect[axis]..quad.rect[axis + 2]).contains(&point[axis]));
        let Some(quad) = frame.flatten().map(|flat| flat.quad).find(covers) else { return CLEAR };
        let [column, row] = [0, 1].map(|axis| u32::from(quad.source[axis]) + (point[axis] - quad.rect[axis]) as u32);
        frame.texture(frame.draws[0].texture.unwrap()).unwrap().row(row).unwrap()[column as usize]
    }
}

/// Fails if the work ever holds more memory than this.
#[track_caller]
pub fn within_mebibytes<T>(limit: u64, work: impl FnOnce() -> T) -> T {
    let mut result = None;
    let held = allocation_counter::measure(|| result = Some(work())).bytes_max >> 20;
    assert!(held <= limit, "it took {held} MiB");
    result.unwrap()
}

#[track_caller]
pub fn expect_refusal(bytes: &[u8], words: &str) {
    let error = Shown::of(bytes).err().expect("it should be refused").to_string();
    assert!(error.starts_with("art: ") && error.contains(words), "{error}");
}

/// Every cut, and some seeded changes of a few bytes. None may panic, or give a scene that does not load.
pub fn survives_damage(bytes: &[u8]) {
    let (mut random, mut loaded) = (oorandom::Rand32::new(7), 0);
    for round in 0..bytes.len() + 600 {
        let mut damaged = bytes[..round.min(bytes.len())].to_vec();
        for _ in (0..3).filter(|_| round >= bytes.len()) {
            damaged[random.rand_range(0..bytes.len() as u32) as usize] =
                [0, 1, 127, 255][random.rand_range(0..4) as usize];
        }
        loaded += usize::from(Shown::of(&damaged).is_ok());
    }
    assert!(loaded > 0);
}
