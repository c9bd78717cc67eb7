//! Fog and focus, against their formulas.

use multiplane_core::*;

use crate::{Draw, Test, frame_of};

pub const TESTS: &[(&str, Test)] = crate::support::named![
    fog_takes_its_share_of_colour_and_none_of_alpha,
    lights_and_shadows_fade_in_fog,
    blur_has_its_sigma_at_any_radius_and_keeps_the_edges_bright,
    a_blurred_layer_keeps_its_blend_modes_its_order_and_its_viewport,
    a_view_can_be_blurred_and_fogged_whole_under_another,
];

fn block(color: Color, layer: LayerId) -> (Transform, Sprite) {
    (Transform::default(), Sprite::solid(color, [4000.0; 2]).with_layer(layer))
}

fn fog_takes_its_share_of_colour_and_none_of_alpha(draw: Draw<'_>) {
    let camera = Camera::default().with_lens(Lens::default().with_fog(Fog::new(Color::rgb(0, 0, 200), 0.5)));
    // At depth 3 a layer keeps exp(-1) = 0.368 of its colour.
    let layers = [
        (Layer::new("").with_depth(3.0), [37, 0, 63, 128]),
        (Layer::new("").with_parallax([1.0 / 3.0, 1.0]), [37, 0, 63, 128]),
        (Layer::new("").with_depth(f64::INFINITY), [0, 0, 100, 128]),
        (Layer::new("").with_depth(0.5), [100, 0, 0, 128]),
        (Layer::new("").with_depth(3.0).with_fog(false), [100, 0, 0, 128]),
        (Layer::new("").with_depth(3.0).with_screen_anchor([0.5; 2]), [100, 0, 0, 128]),
    ];
    for (layer, want) in layers {
        let mut stage = Stage::new([4, 4]);
        stage.background = Color::TRANSPARENT;
        let layer = stage.layers.add(layer).unwrap();
        draw(&frame_of(&stage, &camera, &[block(Color::rgba(200, 0, 0, 128), layer)])).expect([1, 1], want);
    }
}

fn lights_and_shadows_fade_in_fog(draw: Draw<'_>) {
    let mut stage = Stage::new([4, 4]);
    stage.background = Color::rgb(100, 100, 100);
    let layer = stage.layers.add(Layer::new("").with_depth(2.0)).unwrap();
    let camera = Camera::default().with_lens(Lens::default().with_fog(Fog::new(Color::rgb(0, 255, 0), 2f64.ln())));
    for (blend, want) in [(Blend::Add, [150, 100, 100, 255]), (Blend::Multiply, [70, 50, 50, 255])] {
        let (at, sprite) = block(Color::rgb(100, 0, 0), layer);
        draw(&frame_of(&stage, &camera, &[(at, sprite.with_blend(blend))])).expect([1, 1], want);
    }
}

fn blur_has_its_sigma_at_any_radius_and_keeps_the_edges_bright(draw: Draw<'_>) {
    let mut stage = Stage::new([803, 21]);
    let layer = stage.layers.add(Layer::new("").with_depth(2.0)).unwrap();
    // It ends just where the view does.
    let half = (
        Transform::at([0.5, 0.0]),
        Sprite::solid(Color::WHITE, [401.0, 21.0]).with_anchor([0.0, 0.5]).with_layer(layer),
    );
    for sigma in [0.4, 1.0, 2.9, 3.0, 7.0, 20.0, 90.0] {
        let camera = Camera::default().with_lens(Lens::default().with_focus(Focus::new(1.0, sigma * 2.0)));
        let picture = draw(&frame_of(&stage, &camera, &[half]));
        let slope = |x: usize| (f64::from(picture.at([x, 10])[0]) - f64::from(picture.at([x - 1, 10])[0])) / 255.0;
        let spread = (1..803).map(|x| slope(x) * (x as f64 - 402.0).powi(2)).sum::<f64>().sqrt();
        assert!((spread / sigma - 1.0).abs() < 0.08, "the sigma is {spread}, want {sigma}");
        [[802, 0], [802, 20]].into_iter().for_each(|corner| picture.expect(corner, [255; 4]));
    }
}

fn a_blurred_layer_keeps_its_blend_modes_its_order_and_its_viewport(draw: Draw<'_>) {
    let mut stage = Stage::new([40, 20]);
    stage.background = Color::rgb(100, 200, 50);
    let layer = stage.layers.add(Layer::new("").with_depth(2.0)).unwrap();
    let lens = Lens::default().with_focus(Focus::new(1.0, 9.0));
    let camera = Camera::default().with_lens(lens).with_viewport(Rect::new([0.5, 0.0], [1.0; 2]));
    let (at, veil) = block(Color::rgba(200, 100, 0, 153), layer);
    let dot = (at, Sprite::solid(Color::WHITE, [2.0; 2]));
    let modes = [
        (Blend::Normal, [160, 140, 20, 255]),
        (Blend::Add, [220, 255, 50, 255]),
        (Blend::Multiply, [87, 127, 20, 255]),
        (Blend::Screen, [173, 213, 50, 255]),
    ];
    for (blend, want) in modes {
        let picture = draw(&frame_of(&stage, &camera, &[(at, veil.with_blend(blend)), dot]));
        [([19, 10], [100, 200, 50, 255]), ([20, 10], want), ([30, 10], [255; 4]), ([31, 10], want)]
            .into_iter()
            .for_each(|(pixel, want)| picture.expect(pixel, want));
    }

    // A light between every two sprites must not cost a blur each.
    let pair = [block(Color::rgb(10, 0, 0), layer), (at, veil.with_color(Color::rgb(0, 1, 0)).with_blend(Blend::Add))];
    let frame = frame_of(&stage, &camera, &pair.repeat(100));
    assert_eq!(frame.plan().pictures.len(), 2);
    draw(&frame).expect([30, 10], [10, 100, 0, 255]);
}

fn a_view_can_be_blurred_and_fogged_whole_under_another(draw: Draw<'_>) {
    let mut stage = Stage::new([201, 9]);
    let far = stage.layers.add(Layer::new("").with_depth(2.0)).unwrap();
    let right_half = Sprite::solid(Color::WHITE, [100.0, 9.0]).with_anchor([0.0, 0.5]).with_layer(far);
    let camera = Camera::default().with_lens(Lens::default().with_focus(Focus::new(1.0, 6.0)));
    let mut frame = frame_of(&stage, &camera, &[(Transform::at([0.5, 0.0]), right_half)]);
    frame.paint(&stage, &Camera::default(), |painter| {
        painter.sprite(0, &Transform::at([-90.0, 0.0]), &Sprite::solid(Color::rgb(0, 255, 0), [1.0; 2]));
    });

    // The layer has a sigma of 3, and the variances of two blurs add up.
    for (view_sigma, sigma) in [(0.0, 3.0), (4.0, 5.0)] {
        frame.views[0].effects.blur = view_sigma;
        frame.views[0].effects.fog = Color::rgba(255, 0, 0, 51);
        let picture = draw(&frame);
        let slope = |x: usize| (f64::from(picture.at([x, 4])[0]) - f64::from(picture.at([x - 1, 4])[0])) / 255.0;
        let spread = (50..150).map(|x| slope(x) * (x as f64 - 101.0).powi(2)).sum::<f64>().sqrt();
        assert!((spread / sigma - 1.0).abs() < 0.08, "the sigma is {spread}, want {sigma}");
        picture.expect([190, 4], [255, 204, 204, 255]);
        picture.expect([10, 4], [0, 255, 0, 255]);
        picture.expect([11, 4], [0, 0, 0, 255]);
    }
}
