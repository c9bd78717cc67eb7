//! Pixels worked out from the formulas.

use multiplane_core::{frame::Batch, *};

use crate::{Draw, Test, frame_of};

pub const TESTS: &[(&str, Test)] = crate::support::named![
    each_blend_mode_follows_its_formula,
    a_flash_whitens_a_sprite_and_not_its_clear_parts,
    flips_and_turns_move_the_right_corners,
    linear_sampling_mixes_by_distance,
    a_clear_texel_lends_no_colour,
    atlas_tiles_leave_no_seam_and_never_bleed,
    an_image_wider_than_any_texture_draws_whole,
    a_changed_image_shows_even_if_a_frame_was_skipped,
    nonsense_quads_do_no_harm,
];

const ORIGIN: Transform = Transform::IDENTITY;
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];

fn one(stage: &Stage, at: Transform, sprite: Sprite) -> Frame {
    frame_of(stage, &Camera::default(), &[(at, sprite)])
}

fn each_blend_mode_follows_its_formula(draw: Draw<'_>) {
    let mut stage = Stage::new([4, 4]);
    stage.background = Color::rgb(100, 200, 50);
    // Premultiplied, the source is (120, 60, 0) with alpha 0.6.
    let veil = Sprite::solid(Color::rgba(200, 100, 0, 153), [4.0; 2]);
    let modes = [
        (Blend::Normal, [160, 140, 20, 255]),
        (Blend::Add, [220, 255, 50, 255]),
        (Blend::Multiply, [87, 127, 20, 255]),
        (Blend::Screen, [173, 213, 50, 255]),
    ];
    modes.into_iter().for_each(|(blend, want)| draw(&one(&stage, ORIGIN, veil.with_blend(blend))).expect([1, 1], want));
}

fn a_flash_whitens_a_sprite_and_not_its_clear_parts(draw: Draw<'_>) {
    let (mut stage, mut frame) = (Stage::new([64, 2]), Frame::default());
    stage.background = Color::rgb(0, 100, 0);
    let image = stage.textures.add([2, 1], &[200, 0, 40, 255, 0, 0, 0, 0]).unwrap();
    let flash = Flash::new(Color::WHITE, 0.0, 1.0);
    for filter in [Filter::Nearest, Filter::Linear] {
        let sprite = Sprite::new(image).with_size([64.0, 2.0]).with_filter(filter);
        for (time, want) in [(0.0, WHITE), (0.8, [211, 51, 83, 255]), (1.0, [200, 0, 40, 255])] {
            stage.time = time;
            frame.begin(&stage);
            let flashing = SpriteRef::new(0, &ORIGIN, &sprite).with_flash(&flash);
            frame.paint(&stage, &Camera::default(), |painter| painter.add(flashing));
            let picture = draw(&frame);
            picture.expect([4, 0], want);
            picture.expect([60, 0], [0, 100, 0, 255]);
        }
    }
}

fn flips_and_turns_move_the_right_corners(draw: Draw<'_>) {
    let mut stage = Stage::new([2, 2]);
    let sprite = Sprite::new(stage.textures.add([2, 2], [RED, GREEN, BLUE, WHITE].as_flattened()).unwrap());
    let quarter = ORIGIN.with_rotation(std::f64::consts::FRAC_PI_2);
    for (filter, (at, flip, top_left, top_right)) in [Filter::Nearest, Filter::Linear].into_iter().flat_map(|filter| {
        [
            (ORIGIN, [false; 2], RED, GREEN),
            (ORIGIN, [true, false], GREEN, RED),
            (ORIGIN, [false, true], BLUE, WHITE),
            (quarter, [false; 2], BLUE, RED),
        ]
        .map(|case| (filter, case))
    }) {
        let picture = draw(&one(&stage, at, sprite.with_flip(flip).with_filter(filter)));
        picture.expect([0, 0], top_left);
        picture.expect([1, 0], top_right);
    }
}

fn linear_sampling_mixes_by_distance(draw: Draw<'_>) {
    let mut stage = Stage::new([8, 1]);
    let ramp = stage.textures.add([2, 1], &[0, 0, 0, 255, 200, 200, 200, 255]).unwrap();
    let picture = draw(&one(&stage, ORIGIN, Sprite::new(ramp).with_size([8.0, 1.0])));
    for (x, level) in [0, 0, 25, 75, 125, 175, 200, 200].into_iter().enumerate() {
        picture.expect([x, 0], [level, level, level, 255]);
    }
}

fn a_clear_texel_lends_no_colour(draw: Draw<'_>) {
    let mut stage = Stage::new([3, 1]);
    let edge = stage.textures.add([2, 1], &[0, 255, 0, 255, 255, 0, 0, 0]).unwrap();
    draw(&one(&stage, ORIGIN, Sprite::new(edge).with_size([3.0, 1.0]))).expect([1, 0], [0, 128, 0, 255]);
}

fn atlas_tiles_leave_no_seam_and_never_bleed(draw: Draw<'_>) {
    let mut stage = Stage::new([200, 150]);
    let sheet = (0..96 * 96).flat_map(|i| if (i % 96 / 32, i / 96 / 32) == (1, 1) { [0, 255, 0, 128] } else { RED });
    let tile = stage.textures.add([96, 96], &sheet.collect::<Vec<_>>()).unwrap().region([32; 2], [32; 2]).unwrap();
    let layer = stage.layers.add(Layer::new("tiles").with_repeat([32.0; 2])).unwrap();
    for (filter, rotation) in [(Filter::Nearest, 0.0), (Filter::Linear, 0.0), (Filter::Linear, 0.52)] {
        let camera = Camera::at([0.5; 2]).with_zoom(1.37).with_rotation(rotation);
        let picture =
            draw(&frame_of(&stage, &camera, &[(ORIGIN, Sprite::new(tile).with_layer(layer).with_filter(filter))]));
        // The tile is half clear, so an overlap would show as well as a gap.
        (0..200 * 150).for_each(|i| picture.expect([i % 200, i / 200], [0, 128, 0, 255]));
    }
}

fn an_image_wider_than_any_texture_draws_whole(draw: Draw<'_>) {
    let mut stage = Stage::new([64, 2]);
    let texel = |x: usize| [(x % 2 * 200) as u8, (x / 256) as u8, 0, 255];
    let strip =
        stage.textures.add([40_000, 2], &(0..80_000).flat_map(|i| texel(i % 40_000)).collect::<Vec<_>>()).unwrap();
    for left in [0, 2020, 20_440, 39_935] {
        let at = |shift: f64| Transform::at([20_000.0 - 32.0 - left as f64 - shift, 0.0]);
        let (whole, between) =
            (draw(&one(&stage, at(0.0), Sprite::new(strip))), draw(&one(&stage, at(0.5), Sprite::new(strip))));
        for x in 0..64 {
            whole.expect([x, 0], texel(left + x));
            between.expect([x, 0], [100, texel(left + x)[1], 0, 255]);
        }
    }
}

fn a_changed_image_shows_even_if_a_frame_was_skipped(draw: Draw<'_>) {
    let mut stage = Stage::new([1, 1]);
    let image = stage.textures.add([1, 1], &RED).unwrap();
    let old = one(&stage, ORIGIN, Sprite::new(image));
    draw(&old).expect([0, 0], RED);
    stage.textures.update(image, &GREEN).unwrap();
    one(&stage, ORIGIN, Sprite::new(image));
    draw(&one(&stage, ORIGIN, Sprite::new(image))).expect([0, 0], GREEN);
    draw(&old).expect([0, 0], RED);
}

fn nonsense_quads_do_no_harm(draw: Draw<'_>) {
    let mut stage = Stage::new([40, 40]);
    let sprite = Sprite::new(stage.textures.add([1, 1], &RED).unwrap());
    let edges = [f32::NAN, f32::INFINITY, -1e30, 0.0, 1e-30, 9.0];
    let mut frame = frame_of(
        &stage,
        &Camera::default(),
        &[vec![(ORIGIN, sprite); 1296], vec![(ORIGIN, Sprite::solid(Color::WHITE, [4.0; 2]))]].concat(),
    );
    let Batch::Transient(quads) = &mut frame.batches[0] else { panic!("sprites are transient") };
    for (i, quad) in quads[..1296].iter_mut().enumerate() {
        quad.rect = [i % 6, i / 6 % 6, i / 36 % 6, i / 216].map(|edge| edges[edge]);
        (quad.source, quad.angle) =
            ([[9, 9, 0, 0], [65535; 4], [0, 0, 65535, 65535]][i % 7 % 3], (i % 5 * 9000) as u16);
    }
    draw(&frame).expect([20, 20], WHITE);
}
