use std::{io, path::Path};

use multiplane_core::{hecs::World, *};
use multiplane_formats::{Problem, Scene, load_scene};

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

pub struct Rig {
    pub world: World,
    pub stage: Stage,
    pub scene: Scene,
}

impl Rig {
    /// Beside the scene are `art/sheet.png`, 64 x 32, and `cut.png`, which is half of it.
    pub fn try_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        let (mut world, mut stage, sheet) = (World::new(), Stage::new([800, 600]), png(64, 32));
        let files = [("level.toml", bytes), ("art/sheet.png", &sheet), ("cut.png", &sheet[..sheet.len() / 2])];
        let scene = load_scene("level.toml", &in_memory(&files), &mut world, &mut stage)?;
        let mut rig = Self { world, stage, scene };
        rig.advance(0.0);
        Ok(rig)
    }

    pub fn new(text: &str) -> Self {
        Self::try_bytes(format!("version = 1\n{text}").as_bytes()).unwrap_or_else(|problem| panic!("{problem}"))
    }

    pub fn advance(&mut self, dt: f64) {
        self.scene.advance(&mut self.world, &mut self.stage, dt);
    }

    pub fn get<T: hecs::Component + Clone>(&self, name: &str) -> T {
        (*self.world.get::<&T>(self.scene.find(name).unwrap()).unwrap()).clone()
    }

    pub fn at(&self, name: &str) -> [f64; 2] {
        self.get::<Transform>(name).position
    }

    pub fn view(&self) -> View {
        self.stage.view(&self.world.get::<&Camera>(self.scene.cameras()[0]).unwrap())
    }

    pub fn frame(&self) -> Frame {
        let mut frame = Frame::default();
        extract::<Transform>(&self.world, &self.stage, &mut frame);
        frame
    }
}

/// A map in a world with a camera, on a screen of 400 x 400. Beside its files is `t.png`, 64 x 32.
pub struct MapRig {
    pub world: World,
    pub stage: Stage,
    pub map: multiplane_formats::Map,
}

impl MapRig {
    pub fn with(files: &[(&str, &[u8])], options: multiplane_formats::MapOptions, y_up: bool) -> Result<Self, Problem> {
        let (mut world, mut stage, sheet) = (World::new(), Stage::new([400, 400]), png(64, 32));
        stage.y_up = y_up;
        let all = [files, &[("t.png", &sheet)]].concat();
        let loaded = multiplane_formats::load_map(files[0].0, &in_memory(&all), options, &mut world, &mut stage);
        assert!(loaded.is_ok() || world.is_empty());
        Ok(Self { world, stage, map: loaded? })
    }

    pub fn new(text: &str) -> Self {
        Self::with(&[("map", text.as_bytes())], Default::default(), false).unwrap_or_else(|problem| panic!("{problem}"))
    }

    pub fn frame(&mut self, camera: [f64; 2]) -> Frame {
        let (mut frame, camera) = (Frame::default(), self.world.spawn((Camera::at(camera),)));
        update::<Transform>(&mut self.world, &mut self.stage, 0.0);
        extract::<Transform>(&self.world, &self.stage, &mut frame);
        self.world.despawn(camera).unwrap();
        frame
    }

    /// For each quad, back to front: the world position and the texel of `t.png` at its top left corner, and its size.
    pub fn seen(&mut self, camera: [f64; 2]) -> Vec<[i32; 6]> {
        let (frame, down) = (self.frame(camera), if self.stage.y_up { -1.0 } else { 1.0 });
        let describe = |draw: &Draw, quad: &Quad| {
            let (corners, texels) = (quad.corners(), quad.corner_texels());
            let first = (0..4)
                .min_by(|&a, &b| (corners[a][0] + corners[a][1]).total_cmp(&(corners[b][0] + corners[b][1])))
                .unwrap();
            let inside = [0, 1]
                .map(|axis| texels[first][axis] + (texels[(first + 2) % 4][axis] - texels[first][axis]).signum() * 0.5);
            let texel = draw
                .texture
                .filter(|_| !quad.has(Quad::SOLID))
                .map_or(quad.color, |id| frame.texture(id).unwrap().row(inside[1] as u32).unwrap()[inside[0] as usize]);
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
        frame.draws.iter().flat_map(|draw| frame.quads_of(draw).iter().map(|quad| describe(draw, quad))).collect()
    }
}
