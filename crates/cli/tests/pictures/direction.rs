//! Transitions and the halves of a split screen.

use multiplane_core::{hecs::World, *};

use crate::{Draw, Test};

pub const TESTS: &[(&str, Test)] =
    crate::support::named![transitions_cover_the_letterbox_too, each_pixel_of_a_split_screen_is_drawn_by_just_one_half];

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

fn frame_of(world: &mut World, stage: &mut Stage, dt: f64) -> Frame {
    let mut frame = Frame::default();
    update::<Transform>(world, stage, dt);
    extract::<Transform>(world, stage, &mut frame);
    frame
}

fn transitions_cover_the_letterbox_too(draw: Draw<'_>) {
    // Half way, the iris has a radius of 25, and the bars are 9 high.
    let cases = [
        (TransitionShape::Fade, 0.5, [([1, 1], [127, 127, 127, 255]), ([40, 30], [127, 127, 127, 255])]),
        (TransitionShape::Iris([0.5; 2]), 0.5, [([63, 30], WHITE), ([58, 49], BLACK)]),
        (TransitionShape::Wipe(0.0), 0.5, [([39, 1], BLACK), ([40, 58], WHITE)]),
        (TransitionShape::Wipe(0.0), 1.75, [([39, 1], WHITE), ([40, 58], BLACK)]),
        (TransitionShape::Bars(0.3), 0.5, [([0, 8], BLACK), ([79, 50], WHITE)]),
        (TransitionShape::Iris([0.0; 2]), 1.1, [([0, 0], BLACK), ([79, 59], BLACK)]),
        (TransitionShape::Fade, 2.3, [([0, 0], WHITE), ([40, 30], WHITE)]),
    ];
    for (shape, time, pixels) in cases {
        let (mut world, mut stage) = (World::new(), Stage::new([80, 60]));
        world.spawn((Camera::default().with_scaling(Scaling::Integer([50, 40])),));
        (stage.background, stage.transitions) = (Color::WHITE, vec![Transition::new(shape, 0.0, 1.0)]);
        let picture = draw(&frame_of(&mut world, &mut stage, time));
        pixels.into_iter().for_each(|(pixel, want)| picture.expect(pixel, want));
    }
}

fn each_pixel_of_a_split_screen_is_drawn_by_just_one_half(draw: Draw<'_>) {
    for (way, blur) in [([1.0, 0.0], 0.0), ([1.0, 1.0], 0.0), ([-0.3, 1.0], 0.0), ([1.0, 1.0], 4.0)] {
        let (mut world, mut stage) = (World::new(), Stage::new([64, 64]));
        let lens = Lens::default().with_focus(Focus::new(f64::INFINITY, blur));
        let cameras = [0, 1].map(|order| world.spawn((Camera::default().with_order(order).with_lens(lens),)));
        for (at, color) in [Color::rgb(100, 0, 0), Color::rgb(0, 100, 0)].into_iter().enumerate() {
            let glow = Sprite::solid(color, [900.0; 2]).with_blend(Blend::Add);
            let hero = world.spawn((Transform::at(way.map(|side| side * 5000.0 * at as f64)), glow));
            let split = Split::new(cameras[1 - at]).with_line_width(0.0);
            world.insert(cameras[at], (Target(hero), Follow::default(), split)).unwrap();
        }
        let picture = draw(&frame_of(&mut world, &mut stage, 0.0));
        for pixel in (0..64 * 64).map(|index| [index % 64, index / 64]) {
            let side = (pixel[0] as f64 - 31.5) * way[0] + (pixel[1] as f64 - 31.5) * way[1];
            let is_second = if side.abs() < 0.1 { picture.at(pixel)[1] > 0 } else { side > 0.0 };
            picture.expect(pixel, if is_second { [0, 100, 0, 255] } else { [100, 0, 0, 255] });
        }
    }
}
