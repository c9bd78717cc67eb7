//! A macroquad game with its own hecs world and position type, which draws Multiplane's frame with macroquad.
//!
//! `cargo run -p multiplane-examples --bin with_macroquad`. Given a file name, the program saves a screenshot after one
//! second of game time and exits.

use std::collections::HashMap;

use macroquad::{
    miniquad::{BlendFactor, BlendState, BlendValue, Equation},
    prelude::*,
};
use multiplane::{self as mp, hecs::World};

struct Position(Vec2);

impl mp::ReadTransform for Position {
    type Scalar = f32;

    fn position(&self) -> [f32; 2] {
        self.0.into()
    }
}

/// Draws Multiplane's frames with macroquad. Only normal blending and one viewport are supported, which is all that
/// this game needs.
struct Painter {
    /// The uploaded textures, each with the revision that was last uploaded for each of its regions.
    textures: HashMap<mp::TextureId, (Texture2D, Vec<u64>)>,
    premultiplied: Material,
}

impl Painter {
    fn new() -> Result<Self, macroquad::Error> {
        let vertex = "#version 100
            attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0;
            uniform mat4 Projection; varying highp vec2 uv; varying lowp vec4 color;
            void main() { gl_Position = Projection * vec4(position, 1); uv = texcoord; color = color0 / 255.0; }";
        let fragment = "#version 100
            uniform sampler2D Texture; varying highp vec2 uv; varying lowp vec4 color;
            void main() { gl_FragColor = color * texture2D(Texture, uv); }";
        let over =
            BlendState::new(Equation::Add, BlendFactor::One, BlendFactor::OneMinusValue(BlendValue::SourceAlpha));
        let pipeline_params = PipelineParams { color_blend: Some(over), ..Default::default() };
        let params = MaterialParams { pipeline_params, ..Default::default() };
        let premultiplied = load_material(ShaderSource::Glsl { vertex, fragment }, params)?;
        Ok(Self { textures: HashMap::new(), premultiplied })
    }

    fn upload(&mut self, source: &mp::frame::Texture) {
        let [width, height] = source.size().map(|side| side as u16);
        let blank =
            || (Texture2D::from_image(&Image::gen_image_color(width, height, BLANK)), vec![0; source.regions().len()]);
        let (texture, held) = self.textures.entry(source.id()).or_insert_with(blank);
        for (region, held) in source.regions().zip(held).filter(|(region, held)| region.revision != **held) {
            let [x, y] = region.origin.map(|at| at as i32);
            let [width, height] = region.size.map(|side| side as u16);
            let image = Image { bytes: region.pixels.into(), width, height };
            texture.update_part(&image, x, y, width.into(), height.into());
            *held = region.revision;
        }
    }

    fn draw(&mut self, frame: &mp::Frame) {
        self.textures.retain(|&id, _| frame.texture(id).is_some());
        frame.textures.iter().for_each(|texture| self.upload(texture));
        clear_background(frame.background.premultiplied().into());
        gl_use_material(&self.premultiplied);
        for flat in frame.flatten() {
            let texture = flat.texture().map(|id| self.textures[&id].0.clone());
            let size = texture.as_ref().map_or(Vec2::ONE, Texture2D::size);
            let corner = |(at, texel): ([f32; 2], [f32; 2])| {
                Vertex::new2(Vec2::from(at).extend(0.0), Vec2::from(texel) / size, flat.quad.color.into())
            };
            let vertices = flat.corners().into_iter().zip(flat.quad.corner_texels()).map(corner).collect();
            draw_mesh(&Mesh { vertices, indices: vec![0, 1, 2, 0, 2, 3], texture });
        }
        gl_use_default_material();
    }
}

#[macroquad::main("Multiplane on macroquad")]
async fn main() {
    let mut world = World::new();
    let mut stage = mp::Stage::new([0; 2]);
    let mut frame = mp::Frame::default();
    stage.background = mp::Color::rgb(250, 190, 150);
    let ridge = |index: u32| if index / 256 > (index % 256).abs_diff(128) { [90, 70, 140, 255] } else { [0; 4] };
    let texels: Vec<u8> = (0..256 * 256).flat_map(ridge).collect();
    let ridge = stage.textures.add([256, 256], &texels).expect("the size is right");
    let hills = mp::Layer::new("hills").with_parallax([0.5, 1.0]).with_repeat([256.0, 0.0]);
    let hills = stage.layers.add(hills).expect("the name is new");
    world.spawn((Position(vec2(0.0, 172.0)), mp::Sprite::new(ridge).with_layer(hills)));
    let hero = world.spawn((Position(Vec2::ZERO), mp::Sprite::solid(mp::Color::rgba(255, 0, 0, 128), [40.0, 40.0])));
    world.spawn((mp::Camera::default(), mp::Follow::eased(0.2), mp::Target(hero)));

    let mut painter = Painter::new().expect("the shaders compile");
    let picture = std::env::args().nth(1);
    for number in 0.. {
        let dt = if picture.is_some() { f32::from(number > 0) / 4.0 } else { get_frame_time() };
        world.get::<&mut Position>(hero).expect("the hero lives").0.x += 200.0 * dt;
        stage.screen_size = [screen_width() as u32, screen_height() as u32];
        mp::present::<Position>(&mut world, &mut stage, dt.into(), 1.0);
        mp::extract::<Position>(&world, &stage, &mut frame);
        painter.draw(&frame);
        if let Some(path) = &picture
            && number == 4
        {
            return get_screen_data().export_png(path);
        }
        next_frame().await;
    }
}
