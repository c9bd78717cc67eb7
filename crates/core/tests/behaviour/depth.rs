//! The dolly, pulling focus and mipmaps.

use multiplane_core::{frame::Texture, *};
use proptest::prelude::*;

use crate::support::{Quads, near, near_point, seeded};

fn dolly(position: [f64; 2], zoom: f64) -> Camera {
    Camera::at(position).with_zoom(zoom).with_lens(Lens::default().with_dolly(true))
}

fn painted(stage: &Stage, camera: &Camera, sprite: &Sprite) -> Frame {
    let mut frame = Frame::default();
    frame.begin(stage);
    frame.paint(stage, camera, |painter| painter.sprite(1, &Transform::default(), sprite));
    frame
}

proptest! {
    #![proptest_config(seeded())]

    /// A pinhole camera that starts 1 from the world's plane, and moves toward it until the world has its zoom.
    #[test]
    fn a_dolly_shows_what_a_pinhole_camera_would(depth in 0.8..50.0, zoom in 0.05..3.0, x in -900.0..900.0, y in -900.0..900.0) {
        let layer = Layer::new("").with_depth(depth);
        let seen = Stage::new([800, 600]).view(&dolly([x, y], zoom)).layer(&layer).layer_to_screen([30.0, -20.0]);
        let distance: f64 = depth - (1.0 - 1.0 / zoom);
        near_point(seen, [400.0 + (30.0 * depth - x) / distance, 300.0 + (-20.0 * depth - y) / distance]);
    }

    #[test]
    fn a_repeating_layer_covers_the_view_and_is_picked_at_any_dolly(depth in 0.8..50.0, zoom in 0.05..3.0, x in -9e5..9e5, corner in 0..4) {
        let mut stage = Stage::new([800, 600]);
        let layer = stage.layers.add(Layer::new("").with_depth(depth).with_repeat([300.0; 2])).unwrap();
        let tile = Sprite::solid(Color::WHITE, [300.0; 2]).with_layer(layer);
        let pixel = [f64::from(corner % 2) * 799.0 + 0.5, f64::from(corner / 2) * 599.0 + 0.5];
        let picked = stage.pick(&dolly([x, 0.0], zoom), pixel, |painter| painter.sprite(1, &Transform::default(), &tile));
        prop_assert_eq!(picked, Some(Key(1)));
    }

    #[test]
    fn a_layers_limits_hold_at_any_dolly(depth in 0.8..50.0, zoom in 0.5..3.0, x in -9e5..9e5) {
        let mut layer = Layer::new("").with_depth(depth);
        layer.parallax.limits = Rect::new([-2000.0; 2], [2000.0; 2]);
        let visible = Stage::new([800, 600]).view(&dolly([x, 0.0], zoom)).layer(&layer).visible();
        prop_assert!(visible.min[0] >= -2000.0 - 1e-6 && visible.max[0] <= 2000.0 + 1e-6);
    }

    #[test]
    fn no_lens_lets_a_bad_number_into_a_frame(numbers in prop::array::uniform5(prop::sample::select(&[f64::NAN, f64::INFINITY, -3.0, 0.0, 1e-300, 2.0, 1e300]))) {
        let [depth, zoom, density, focus, blur] = numbers;
        let mut stage = Stage::new([80, 60]);
        stage.layers[LayerId::ACTOR].depth = Some(depth);
        let mut camera = dolly([0.0; 2], zoom);
        camera.lens = camera.lens.with_fog(Fog::new(Color::WHITE, density)).with_focus(Focus::new(focus, blur));
        let frame = painted(&stage, &camera, &Sprite::solid(Color::WHITE, [9.0; 2]));
        prop_assert!(frame.passes.iter().all(|pass| pass.transform.as_flattened().iter().chain([&pass.effects.blur]).all(|number| number.is_finite())));
        for weights in frame.plan().pictures.iter().map(|picture| picture.blur.weights()) {
            near((weights.iter().sum::<f32>() * 2.0 - weights[0]).into(), 1.0, 1e-5);
        }
    }
}

#[test]
fn a_layer_fades_out_before_the_camera_passes_it() {
    let mut stage = Stage::new([800, 600]);
    let layer = stage.layers.add(Layer::new("").with_depth(0.5)).unwrap();
    let sprite = Sprite::solid(Color::WHITE, [20.0; 2]).with_layer(layer);
    let alpha_at =
        |zoom: f64| painted(&stage, &dolly([0.0; 2], zoom), &sprite).quads().first().map_or(0, |quad| quad.color[3]);
    // The camera reaches it at zoom 2.
    let alphas: Vec<u8> = (1000..3000).map(|zoom| alpha_at(f64::from(zoom) / 1000.0)).collect();
    assert_eq!([alphas[0], alphas[700], alphas[950], alphas[1000], alphas[1999]], [255, 255, 0, 0, 0]);
    assert!(alphas.windows(2).all(|pair| pair[0] >= pair[1] && pair[0] - pair[1] < 5));
    assert_eq!(
        stage.pick(&dolly([0.0; 2], 3.0), [400.0, 300.0], |painter| painter.sprite(1, &Transform::default(), &sprite)),
        None
    );
}

#[test]
fn a_prop_drifts_just_while_a_dolly_shows_it() {
    let (stage, layer) = (Stage::new([800, 600]), Layer::new("").with_depth(2.0));
    let drift = Drift::new([100.0, 0.0], CameraZone::InSight([40.0, 0.0]));
    // At zoom 3 the layer's scale is 1.5, so half of the view is 266.7 of its units.
    let view = stage.view(&dolly([2.0 * (800.0 / 3.0 + 70.0), 0.0], 3.0)).layer(&layer);
    let [offset, _] = drift.goal([0.0; 2], &view);
    near(offset, 50.0, 1e-9);
    near(view.layer_to_screen([offset + 20.0, 0.0])[0], 0.0, 1e-9);
}

#[test]
fn a_focus_pull_is_half_way_in_blur_at_half_time_at_any_frame_rate() {
    for steps in [1, 7, 240] {
        let (stage, mut focus) = (Stage::new([80, 60]), Focus::new(f64::INFINITY, 8.0));
        focus.pull_to(0.5, 2.0);
        let mut camera = Camera::default().with_lens(Lens::default().with_focus(focus));
        for blur_of_the_sky in [8.0, 16.0, 16.0] {
            (0..steps).for_each(|_| CameraRig::new(&mut camera).step(None, &stage, 1.0 / f64::from(steps)));
            near(stage.view(&camera).layer(&Layer::new("").with_parallax([0.0; 2])).blur(), blur_of_the_sky, 1e-9);
        }
    }
}

#[test]
fn the_hud_stays_clear_and_a_renderer_that_ignores_the_lens_gets_the_same_quads() {
    let mut stage = Stage::new([80, 60]);
    let hud = stage.layers.add(Layer::new("hud").with_screen_anchor([0.5; 2])).unwrap();
    let far = stage.layers.add(Layer::new("far").with_depth(4.0)).unwrap();
    let lens = Lens::default().with_fog(Fog::new(Color::WHITE, 1.0)).with_focus(Focus::new(2.0, 8.0));
    for (layer, blur, fog) in [(hud, 0.0, 0), (LayerId::TIP, 0.0, 0), (LayerId::ACTOR, 4.0, 0), (far, 2.0, 242)] {
        let sprite = Sprite::solid(Color::rgb(1, 2, 3), [9.0; 2]).with_layer(layer);
        let [plain, deep] =
            [Lens::default(), lens].map(|lens| painted(&stage, &Camera::default().with_lens(lens), &sprite));
        assert_eq!((deep.passes[0].effects.blur, deep.passes[0].effects.fog.a), (blur, fog));
        assert_eq!((deep.quads(), deep.passes[0].transform), (plain.quads(), plain.passes[0].transform));
        assert!(plain.plan().pictures.is_empty());
    }
}

#[test]
fn mipmaps_are_means_and_change_only_where_their_texture_has() {
    let (mut textures, mut mipmaps) = (Textures::with_page_size(64), Mipmaps::default());
    let mut texels: Vec<u8> = (0..64 * 64).flat_map(|at| [(at % 64 * 4) as u8, (at / 64 * 4) as u8, 0, 255]).collect();
    let image = textures.add([64, 64], &texels).unwrap();
    mipmaps.update(textures.iter().next().unwrap());
    assert_eq!(
        mipmaps.levels().iter().map(Texture::size).collect::<Vec<_>>(),
        [32, 16, 8, 4, 2, 1].map(|side| [side; 2])
    );
    assert_eq!(mipmaps.levels()[1].row(3).unwrap()[5], [86, 54, 0, 255]);

    let revisions = |mipmaps: &Mipmaps| {
        mipmaps.levels().iter().flat_map(Texture::regions).map(|region| region.revision).collect::<Vec<_>>()
    };
    let before = revisions(&mipmaps);
    mipmaps.update(textures.iter().next().unwrap());
    assert_eq!(revisions(&mipmaps), before);
    texels.fill(255);
    textures.update(image, &texels).unwrap();
    mipmaps.update(textures.iter().next().unwrap());
    assert_eq!(mipmaps.levels()[5].row(0).unwrap(), [[255; 4]]);
}

#[cfg(feature = "serde")]
#[test]
fn a_saved_camera_keeps_its_lens_in_the_middle_of_a_pull() {
    let (stage, mut focus) = (Stage::new([80, 60]), Focus::new(3.0, 8.0));
    focus.pull_to(0.5, 2.0);
    let mut camera = dolly([0.0; 2], 1.0);
    camera.lens = camera.lens.with_focus(focus).with_fog(Fog::new(Color::WHITE, 0.3));
    CameraRig::new(&mut camera).step(None, &stage, 0.7);
    let text = serde_json::to_string(&SavedCamera::new(&camera, &Behaviors::default(), &stage)).unwrap();
    assert_eq!(serde_json::from_str::<SavedCamera>(&text).unwrap().restore(&stage).0, camera);
}
