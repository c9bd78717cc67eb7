//! Art that is shrunk or enlarged, against the mean of the texels under each pixel.

use multiplane_core::*;

use crate::{Draw, Test, frame_of};

pub const TESTS: &[(&str, Test)] = crate::support::named![
    a_shrunk_checkerboard_is_grey,
    a_shrunk_region_takes_nothing_from_its_sheet,
    a_small_shrunk_sprite_keeps_its_outline,
    shrunk_tiles_leave_no_seam,
    a_sharp_pixel_is_the_mean_of_the_art_under_it,
    a_squashed_picture_stays_sharp_along_its_length,
    mipmaps_follow_a_changed_image,
    a_changed_image_leaves_its_neighbours_on_the_page_as_they_were,
];

const ORIGIN: Transform = Transform::IDENTITY;

fn image(stage: &mut Stage, [width, height]: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    let texels: Vec<u8> = (0..width * height).flat_map(|index| texel(index % width, index / width)).collect();
    stage.textures.add([width, height], &texels).unwrap()
}

fn grey(is_white: bool) -> [u8; 4] {
    if is_white { [255; 4] } else { [0, 0, 0, 255] }
}

fn a_shrunk_checkerboard_is_grey(draw: Draw<'_>) {
    let mut stage = Stage::new([8, 8]);
    // The second is larger than a page, and so is in pieces that meet in the view.
    for (side, x) in [(501, 0.7), (2300, 896.0)] {
        let board = Sprite::new(image(&mut stage, [side, 501], |x, y| grey((x + y) % 2 == 0)));
        for (zoom, rotation) in [(0.5, 0.0), (0.41, 0.0), (0.13, 0.0), (0.13, 0.4), (0.03, 0.0)] {
            for filter in [Filter::Linear, Filter::Sharp] {
                let camera = Camera::at([x, 0.3]).with_zoom(zoom).with_rotation(rotation);
                let picture = draw(&frame_of(&stage, &camera, &[(ORIGIN, board.with_filter(filter))]));
                (0..64).for_each(|index| picture.expect([index % 8, index / 8], [128, 128, 128, 255]));
            }
        }
    }
}

fn a_shrunk_region_takes_nothing_from_its_sheet(draw: Draw<'_>) {
    let mut stage = Stage::new([24, 24]);
    for (corner, side) in [(64, 64), (37, 51), (3, 17), (129, 100)] {
        let is_inside = |at: u32| (corner..corner + side).contains(&at);
        let sheet =
            image(
                &mut stage,
                [256; 2],
                |x, y| if is_inside(x) && is_inside(y) { [255, 0, 0, 255] } else { [0, 255, 0, 255] },
            );
        let sprite = Sprite::new(sheet.region([corner; 2], [side; 2]).unwrap());
        for (pixels, rotation) in [(20.3, 0.0), (7.1, 0.0), (7.1, 1.0), (1.6, 0.0)] {
            let camera = Camera::default().with_zoom(pixels / f64::from(side)).with_rotation(rotation);
            let picture = draw(&frame_of(&stage, &camera, &[(ORIGIN, sprite)]));
            picture.expect([12, 12], [255, 0, 0, 255]);
            assert!(picture.bytes.chunks(4).all(|pixel| pixel[1] == 0), "{corner} {side} {pixels}");
        }
    }
}

fn a_small_shrunk_sprite_keeps_its_outline(draw: Draw<'_>) {
    let mut stage = Stage::new([4, 4]);
    let is_inside = |at: u32| (4..12).contains(&at);
    let dot = Sprite::new(image(&mut stage, [16; 2], |x, y| grey(is_inside(x) && is_inside(y)))).with_size([4.0; 2]);
    let picture = draw(&frame_of(&stage, &Camera::default(), &[(ORIGIN, dot)]));
    for (x, y) in (0..4).flat_map(|y| (0..4).map(move |x| (x, y))) {
        picture.expect([x, y], grey(is_inside(x as u32 * 4) && is_inside(y as u32 * 4)));
    }
}

fn shrunk_tiles_leave_no_seam(draw: Draw<'_>) {
    let mut stage = Stage::new([60, 40]);
    // A margin of 1 and a spacing of 2 put the tile across the texels of every mipmap.
    let is_inside = |at: u32| (19..35).contains(&at);
    let sheet = image(&mut stage, [54; 2], |x, y| if is_inside(x) && is_inside(y) { [0, 255, 0, 128] } else { [0; 4] });
    let layer = stage.layers.add(Layer::new("tiles").with_repeat([16.0; 2])).unwrap();
    let tile = Sprite::new(sheet.region([19; 2], [16; 2]).unwrap()).with_layer(layer);
    for zoom in [2.5, 0.7, 0.23, 0.07] {
        let picture = draw(&frame_of(
            &stage,
            &Camera::at([0.3; 2]).with_zoom(zoom),
            &[(ORIGIN, tile.with_filter(Filter::Sharp))],
        ));
        (0..60 * 40).for_each(|index| picture.expect([index % 60, index / 60], [0, 128, 0, 255]));
    }
}

fn a_sharp_pixel_is_the_mean_of_the_art_under_it(draw: Draw<'_>) {
    let mut stage = Stage::new([24, 24]);
    let level = |x: u32, y: u32| ((x * 7 + y * 3) % 5 * 60) as u8;
    let sprite = Sprite::new(image(&mut stage, [64; 2], |x, y| [level(x, y), 0, 0, 255])).with_filter(Filter::Sharp);
    for (zoom, center) in [(2.5, 0.1), (3.0, 0.5), (1.3, -0.37), (0.75, 0.2), (0.55, 0.0)] {
        let picture = draw(&frame_of(&stage, &Camera::at([center; 2]).with_zoom(zoom), &[(ORIGIN, sprite)]));
        let edge = |pixel: usize| center + 32.0 + (pixel as f64 - 12.0) / zoom;
        let share = |pixel: usize, texel: u32| {
            (edge(pixel + 1).min((texel + 1).into()) - edge(pixel).max(texel.into())).max(0.0) * zoom
        };
        for (x, y) in (0..24).flat_map(|y| (0..24).map(move |x| (x, y))) {
            let mean: f64 =
                (0..64 * 64).map(|at| share(x, at % 64) * share(y, at / 64) * f64::from(level(at % 64, at / 64))).sum();
            let got = f64::from(picture.at([x, y])[0]);
            assert!((got - mean).abs() <= 2.5, "at zoom {zoom}, pixel {x},{y} is {got}, want {mean}");
        }
    }
}

fn a_squashed_picture_stays_sharp_along_its_length(draw: Draw<'_>) {
    let mut stage = Stage::new([16, 4]);
    let plaid = image(&mut stage, [16, 24], |x, y| [(x % 2 * 255) as u8, (y % 2 * 255) as u8, 0, 255]);
    for (filter, height) in [(Filter::Sharp, 4.0), (Filter::Linear, 6.0)] {
        let squashed = Sprite::new(plaid).with_size([16.0, height]).with_filter(filter);
        let picture = draw(&frame_of(&stage, &Camera::default(), &[(ORIGIN, squashed)]));
        (0..16).for_each(|x| picture.expect([x, 1], [(x % 2 * 255) as u8, 128, 0, 255]));
    }

    // This has room for only two or three mipmaps.
    let strip = Sprite::new(image(&mut stage, [1024, 8], |x, _| grey(x / 4 % 2 == 0))).with_size([16.0, 40.0]);
    for filter in [Filter::Sharp, Filter::Linear] {
        let frame = frame_of(&stage, &Camera::default(), &[(ORIGIN, strip.with_filter(filter))]);
        draw(&frame).expect([7, 1], [128, 128, 128, 255]);
    }
}

fn mipmaps_follow_a_changed_image(draw: Draw<'_>) {
    let mut stage = Stage::new([2, 2]);
    let picture = image(&mut stage, [200; 2], |_, _| [0; 4]);
    for color in [[200, 0, 0, 255], [0, 90, 0, 255]] {
        stage.textures.update(picture, &color.repeat(200 * 200)).unwrap();
        draw(&frame_of(&stage, &Camera::default().with_zoom(0.01), &[(ORIGIN, Sprite::new(picture))]))
            .expect([1, 1], color);
    }
}

fn a_changed_image_leaves_its_neighbours_on_the_page_as_they_were(draw: Draw<'_>) {
    let mut stage = Stage::new([12, 1]);
    let mut colors = [[9, 9, 9, 255]; 12];
    let images = colors.map(|color| image(&mut stage, [37, 40], |_, _| color));
    let place =
        |(image, x): (&Image, u32)| (Transform::at([f64::from(x) - 5.5, 0.0]), Sprite::new(*image).with_size([1.0; 2]));
    let sprites: Vec<_> = images.iter().zip(0..).map(place).collect();
    for (index, level) in [(3, 200), (11, 90), (0, 140), (3, 30)] {
        colors[index][0] = level;
        stage.textures.update(images[index], &colors[index].repeat(37 * 40)).unwrap();
        let picture = draw(&frame_of(&stage, &Camera::default(), &sprites));
        (0..12).for_each(|x| picture.expect([x, 0], colors[x]));
    }
}
