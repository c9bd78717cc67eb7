use std::io::Cursor;

use image::{ImageEncoder, codecs::png::PngEncoder};
use multiplane_formats::load_image;

use super::rig::*;
use crate::{
    aseprite::{BLUE, RED},
    rig::{in_memory, png},
};

#[test]
fn an_image_is_added_with_its_pixels() {
    let mut stage = small_stage();
    let image = load_image("a.png", &in_memory(&[("a.png", &png(2, 2))]), &mut stage).unwrap();
    assert_eq!(pixels(&stage, image), [at(0, 0), at(1, 0), at(0, 1), at(1, 1)]);
}

#[test]
fn a_photograph_is_turned_upright() {
    // One field, the orientation. Its value of 6 asks for a quarter turn clockwise.
    let exif = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = PngEncoder::new(&mut bytes);
    encoder.set_exif_metadata(exif.into()).unwrap();
    encoder.write_image(&[RED, BLUE].concat(), 2, 1, image::ExtendedColorType::Rgba8).unwrap();

    let mut stage = small_stage();
    let image = load_image("a.png", &in_memory(&[("a.png", bytes.get_ref())]), &mut stage).unwrap();
    assert_eq!((image.size(), pixels(&stage, image)), ([1, 2], vec![RED, BLUE]));
}

#[test]
fn a_bad_image_is_refused_by_name_and_cause() {
    let (mut stage, whole) = (small_stage(), png(64, 32));
    let files = [("cut.png", &whole[..whole.len() / 2]), ("text.png", b"hello")];
    for start in ["cut.png: it is damaged or cut off", "text.png: it is not a PNG", "gone.png: there is no such file"] {
        let refusal = load_image(start.split(':').next().unwrap(), &in_memory(&files), &mut stage).unwrap_err();
        assert!(refusal.to_string().starts_with(start), "{refusal}");
    }
    assert_eq!(stage.textures.iter().len(), 0);
}
