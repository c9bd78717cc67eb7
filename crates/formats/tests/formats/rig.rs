use std::{io, path::Path};

use multiplane_core::*;
use multiplane_formats::{Files, MapData, MapOptions, Problem, read_map, read_scene};

#[cfg(feature = "hecs")]
pub use crate::ecs::rig::Rig;
use crate::plain_host::{PlainHost, paint};

pub fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = io::Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_fn(width, height, |x, y| [x as u8, y as u8, 9, 255].into());
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn in_memory<'a>(files: &'a [(&str, &[u8])]) -> impl Fn(&Path) -> io::Result<Vec<u8>> + 'a {
    |path| {
        files
            .iter()
            .find(|(name, _)| Path::new(name) == path)
            .map(|(_, bytes)| bytes.to_vec())
            .ok_or(io::ErrorKind::NotFound.into())
    }
}

#[track_caller]
pub fn near(got: [f64; 2], want: [f64; 2]) {
    assert!((0..2).all(|axis| (got[axis] - want[axis]).abs() < 1e-6), "got {got:?}, want {want:?}");
}

/// Gives `load` a scene, `level.toml`. Beside it are `art/sheet.png`, 64 x 32, and `cut.png`, which is half of that file.
pub fn with_scene_files<T>(bytes: &[u8], load: impl FnOnce(&dyn Files) -> T) -> T {
    let sheet = png(64, 32);
    load(&in_memory(&[("level.toml", bytes), ("art/sheet.png", &sheet), ("cut.png", &sheet[..sheet.len() / 2])]))
}

/// Reads a scene with no ECS, on a screen of 800 x 600, and places its cameras.
pub fn try_scene(bytes: &[u8]) -> Result<PlainHost, Problem> {
    let mut stage = Stage::new([800, 600]);
    let scene = with_scene_files(bytes, |files| read_scene("level.toml", files, &mut stage))?;
    let mut host = PlainHost::new(scene, stage);
    host.step(0.0);
    Ok(host)
}

/// As [`try_scene`], for a valid scene without its first line.
pub fn scene(text: &str) -> PlainHost {
    try_scene(format!("version = 1\n{text}").as_bytes()).unwrap_or_else(|problem| panic!("{problem}"))
}

/// A map, read with no ECS, on a screen of 400 x 400. Beside its files is `t.png`, 64 x 32.
pub struct MapRig {
    pub stage: Stage,
    pub map: MapData,
}

impl MapRig {
    pub fn with(files: &[(&str, &[u8])], options: MapOptions, y_up: bool) -> Result<Self, Problem> {
        let (mut stage, sheet) = (Stage::new([400, 400]), png(64, 32));
        stage.y_up = y_up;
        let all = [files, &[("t.png", &sheet)]].concat();
        let map = read_map(files[0].0, &in_memory(&all), options, &mut stage);
        assert!(map.is_ok() || (stage.layers == Layers::default() && stage.textures.iter().len() == 0));
        Ok(Self { stage, map: map? })
    }

    pub fn new(text: &str) -> Self {
        Self::with(&[("map", text.as_bytes())], Default::default(), false).unwrap_or_else(|problem| panic!("{problem}"))
    }

    pub fn frame(&mut self, camera: [f64; 2]) -> Frame {
        let mut frame = Frame::default();
        frame.begin(&self.stage);
        paint(&mut frame, &self.stage, &Camera::at(camera), &self.map.items);
        frame
    }

    /// For each quad, back to front: the world position and the texel of `t.png` at its top left corner, and its size.
    pub fn seen(&mut self, camera: [f64; 2]) -> Vec<[i32; 6]> {
        let (frame, down) = (self.frame(camera), if self.stage.y_up { -1.0 } else { 1.0 });
        let describe = |FlatQuad { quad, draw, .. }| {
            let (corners, texels) = (quad.corners(), quad.corner_texels());
            let first = (0..4)
                .min_by(|&a, &b| (corners[a][0] + corners[a][1]).total_cmp(&(corners[b][0] + corners[b][1])))
                .unwrap();
            let inside = [0, 1]
                .map(|axis| texels[first][axis] + (texels[(first + 2) % 4][axis] - texels[first][axis]).signum() * 0.5);
            let texel = match draw.texture {
                Some(id) if !quad.has(Quad::SOLID) => {
                    frame.texture(id).unwrap().row(inside[1] as u32).unwrap()[inside[0] as usize]
                }
                _ => quad.color,
            };
            let ([x, y], [far_x, far_y]) = (corners[first], corners[(first + 2) % 4]);
            [
                x + camera[0] as f32,
                y + (camera[1] * down) as f32,
                texel[0].into(),
                texel[1].into(),
                far_x - x,
                far_y - y,
            ]
            .map(|number| number.round() as i32)
        };
        frame.flatten().map(describe).collect()
    }
}
