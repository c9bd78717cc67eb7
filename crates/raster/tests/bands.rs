//! `render_bands` reuses one buffer for band after band, and for frame after frame.

use multiplane_core::Color;
use multiplane_raster::{Rasterizer, conformance};

#[test]
fn bands_add_up_to_the_whole_picture_whatever_was_drawn_before() {
    let mut rasterizer = Rasterizer::default();
    for mut case in conformance::cases().into_iter().chain(conformance::optional_cases()) {
        for background in [Color::TRANSPARENT, Color::TRANSPARENT, case.frame.background, Color::TRANSPARENT] {
            case.frame.background = background;
            let mut whole = Vec::new();
            rasterizer.render(&case.frame, &mut whole).unwrap();

            let mut pieced = vec![0; whole.len()];
            let mut bands =
                Vec::from_iter(pieced.chunks_mut((4 * case.frame.size[0] * Rasterizer::BAND_ROWS) as usize));
            rasterizer.render_bands(&case.frame, &mut bands, |pixels, band| band.copy_from_slice(pixels)).unwrap();
            assert!(pieced == whole, "{} on {background:?}", case.name);
        }
    }
}
