//! A frame that is cut into parts gives the same picture as the whole frame.

use multiplane_core::{frame::Underlay, *};
use multiplane_raster::{Rasterizer, conformance};

/// A frame that shows a stage's image, and so lists that image's texture.
fn showing(stage: &Stage, image: Image) -> Frame {
    let mut frame = Frame::default();
    frame.begin(stage);
    frame.paint(stage, &Camera::default(), |painter| painter.sprite(0, &Transform::default(), &Sprite::new(image)));
    frame
}

/// Draws each part over the last one. `host` changes the picture between two parts.
fn draw_in_parts(frame: &Frame, cuts: &[usize], host: impl Fn(&mut [u8])) -> Vec<u8> {
    let mut stage = Stage::new(frame.size);
    let mut pixels = vec![0; 4 * (frame.size[0] * frame.size[1]) as usize];
    let image = stage.textures.add(frame.size, &vec![1; pixels.len()]).unwrap();
    let model = showing(&stage, image);
    let flat = model.flatten_all().next().unwrap();
    let underlay = Underlay { texture: flat.texture().unwrap(), origin: [flat.quad.source[0], flat.quad.source[1]] };
    for (index, mut part) in frame.parts(cuts, underlay).enumerate() {
        if index > 0 {
            host(&mut pixels);
        }
        stage.textures.update(image, &pixels).unwrap();
        part.textures.extend(showing(&stage, image).textures);
        Rasterizer::default().render(&part, &mut pixels).unwrap();
    }
    pixels
}

#[test]
fn every_case_of_the_kit_can_be_cut_between_any_layers() {
    let cases = conformance::cases().into_iter().chain(conformance::optional_cases());
    for case in cases.filter(|case| case.frame.background.a == u8::MAX) {
        let passes = &case.frame.passes;
        let between_layers = (1..passes.len()).filter(|&pass| passes[pass - 1].layer != passes[pass].layer);
        let cuts: Vec<_> = [0].into_iter().chain(between_layers).chain([passes.len()]).collect();
        for cuts in cuts.chunks(1).chain([&cuts[..], &[]]) {
            let pixels = draw_in_parts(&case.frame, cuts, |_| {});
            conformance::compare(&case.frame, &pixels)
                .unwrap_or_else(|error| panic!("{} at {cuts:?}: {error}", case.name));
        }
    }
}

#[test]
fn a_grade_reaches_what_the_host_draws_at_a_cut() {
    let case = conformance::optional_cases().into_iter().find(|case| case.name == "vignette").unwrap();
    let pixels = draw_in_parts(&case.frame, &[case.frame.passes.len()], |pixels| pixels.fill(255));
    let view = case.frame.views[0].viewport;
    let red = |[x, y]: [u32; 2]| pixels[4 * ((view.origin[1] + y) * case.frame.size[0] + view.origin[0] + x) as usize];
    // The case's vignette takes 0.8 of the colour in a corner, and nothing in the middle.
    assert!(red([0, 0]).abs_diff(51) <= 1, "{}", red([0, 0]));
    assert_eq!(red(view.size.map(|side| side / 2)), 255);
}
