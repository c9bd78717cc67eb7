use multiplane_core::{frame::FlatQuad, *};
use multiplane_formats::{MapData, MapOptions, Problem, read_map, read_scene};

pub use crate::fixtures::*;
use crate::plain_host::{PlainHost, paint};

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
