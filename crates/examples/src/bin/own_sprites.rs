//! A game with its own conventions: y is up, lengths are in metres, and physics runs at 60 Hz under a 144 Hz display.
//! The game has its own f32 `Transform` and its own drawing. Multiplane supplies only the camera and the layer offsets.
//!
//! `cargo run -p multiplane-examples --bin own_sprites -- picture.png`

use image::{Rgb, RgbImage};
use multiplane::{
    Bounds, Camera, Follow, Layer, LayerId, ReadTransform, Rect, Scaling, Stage, Target, View, WriteTransform,
    hecs::{Entity, World},
};

const STEP: f64 = 1.0 / 60.0;
const FRAME: f64 = 1.0 / 144.0;

struct Transform {
    x: f32,
    y: f32,
}

struct Velocity(f32);

struct Block {
    size: [f64; 2],
    color: Rgb<u8>,
    layer: LayerId,
}

impl ReadTransform for Transform {
    type Scalar = f32;

    fn position(&self) -> [f32; 2] {
        [self.x, self.y]
    }
}

impl WriteTransform for Transform {
    fn set_position(&mut self, [x, y]: [f32; 2]) {
        (self.x, self.y) = (x, y);
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    let mut stage = Stage::new([640, 360]);
    stage.y_up = true;
    let towers = stage.layers.add(Layer::new("towers").with_parallax([0.5, 1.0]).with_repeat([4.0, 0.0]))?;

    let block = |size: [f64; 2], color: [u8; 3], layer: LayerId| Block { size, color: Rgb(color), layer };
    world.spawn((Transform { x: 0.0, y: 3.0 }, block([2.0, 6.0], [90, 70, 140], towers)));
    world.spawn((Transform { x: 50.0, y: -0.5 }, block([100.0, 1.0], [30, 25, 70], LayerId::MAP)));
    let hero =
        world.spawn((Transform { x: 2.0, y: 0.9 }, Velocity(6.0), block([0.6, 1.8], [255, 140, 60], LayerId::ACTOR)));
    let camera = Camera::default().with_scaling(Scaling::FixedHeight(10.0));
    let camera = world.spawn((camera, Follow::eased(0.25), Target(hero), Bounds::new([0.0, -1.0], [100.0, 30.0])));

    let mut unstepped = 0.0;
    for _ in 0..8 * 144 {
        unstepped += FRAME;
        while unstepped >= STEP {
            unstepped -= STEP;
            for (transform, velocity) in world.query_mut::<(&mut Transform, &Velocity)>() {
                transform.x += velocity.0 * STEP as f32;
            }
            multiplane::tick::<Transform>(&mut world, &mut stage);
        }
        multiplane::present::<Transform>(&mut world, &mut stage, FRAME, unstepped / STEP);
    }

    let view = stage.view(&*world.get::<&Camera>(camera)?);
    Ok(draw(&world, &stage, &view).save(std::env::args().nth(1).unwrap_or("own_sprites.png".into()))?)
}

fn draw(world: &World, stage: &Stage, view: &View) -> RgbImage {
    let mut picture = RgbImage::from_pixel(stage.screen_size[0], stage.screen_size[1], Rgb([250, 190, 150]));
    for (id, layer) in stage.layers.iter() {
        let layer = view.layer(layer);
        let [shift_x, shift_y] = layer.offset();
        for (entity, transform, block) in
            world.query::<(Entity, &Transform, &Block)>().iter().filter(|(.., block)| block.layer == id)
        {
            let bounds = Rect::centered(stage.pose(entity, transform).position, block.size);
            for copy in layer.copies(bounds) {
                let corners = [bounds.min, bounds.max].map(|corner| copy.apply(corner));
                let [[left, bottom], [right, top]] =
                    corners.map(|[x, y]| view.matrix().apply([x + shift_x, y + shift_y]));
                let on_screen = Rect::new([left, top], [right, bottom]);
                let covered = picture
                    .enumerate_pixels_mut()
                    .filter(|&(x, y, _)| on_screen.contains([x, y].map(|at| f64::from(at) + 0.5)));
                for (.., pixel) in covered {
                    *pixel = block.color;
                }
            }
        }
    }
    picture
}
