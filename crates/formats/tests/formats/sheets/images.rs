use std::io::Cursor;

use image::{ImageEncoder, codecs::png::PngEncoder};
use multiplane_formats::load_image;

use super::rig::*;
use crate::{
    art::within_mebibytes,
    aseprite::{BLUE, LAYER, RED, cel, dwords, packed, rgba, words},
    rig::{MapRig, in_memory, png},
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

fn png_chunk(kind: &[u8; 4], body: &[u8]) -> Vec<u8> {
    let mut check = flate2::Crc::new();
    check.update(&[kind, body].concat());
    [&(body.len() as u32).to_be_bytes(), kind, body, &check.sum().to_be_bytes()].concat()
}

/// A PNG of 16-bit RGB that holds one grey pixel, whatever size it declares.
fn deep_png(side: u32, level: f64, chunks: &[u8]) -> Vec<u8> {
    let head = png_chunk(b"IHDR", &[&side.to_be_bytes().repeat(2)[..], &[16, 2, 0, 0, 0]].concat());
    let row = [vec![0], ((level * 65_535.0) as u16).to_be_bytes().repeat(3)].concat();
    [&b"\x89PNG\r\n\x1a\n"[..], &head, chunks, &png_chunk(b"IDAT", &packed(&row)), &png_chunk(b"IEND", &[])].concat()
}

fn gamma(exponent: f64) -> Vec<u8> {
    png_chunk(b"gAMA", &((exponent * 1e5) as u32).to_be_bytes())
}

fn profile(exponent: f32) -> Vec<u8> {
    let mut profile = moxcms::ColorProfile::new_srgb();
    profile.cicp = None;
    for curve in [&mut profile.red_trc, &mut profile.green_trc, &mut profile.blue_trc] {
        *curve = Some(moxcms::curve_from_gamma(exponent));
    }
    png_chunk(b"iCCP", &[&b"own\0\0"[..], &packed(&profile.encode().unwrap())].concat())
}

#[test]
fn linear_light_is_converted_and_the_usual_gamma_is_left_alone() {
    // By the sRGB standard, 0.216 of white's light is the level 128, and 0.001 is the level 3.
    let cases = [
        (0.216, gamma(1.0), 128),
        (0.001, gamma(1.0), 3),
        (0.216, profile(1.0), 128),
        (0.216, vec![], 55),
        (0.04, gamma(1.0 / 2.2), 10),
        (0.216, gamma(0.0), 55),
        (0.216, [gamma(1.0), profile(2.2)].concat(), 55),
        (0.216, [gamma(1.0), png_chunk(b"sRGB", &[0])].concat(), 55),
    ];
    for (index, (level, chunks, want)) in cases.into_iter().enumerate() {
        let mut stage = small_stage();
        let image = load_image("a.png", &in_memory(&[("a.png", &deep_png(1, level, &chunks))]), &mut stage).unwrap();
        assert_eq!(pixels(&stage, image), [[want, want, want, 255]], "case {index}");
    }
}

#[test]
fn a_map_shows_the_stored_levels_as_its_editor_does() {
    let map = b"<map orientation='orthogonal' tilewidth='1' tileheight='1'><imagelayer><image source='a.png'/></imagelayer></map>";
    let files = [("map", &map[..]), ("a.png", &deep_png(1, 0.216, &gamma(1.0)))];
    assert_eq!(MapRig::with(&files, Default::default(), false).unwrap().seen([0.0; 2])[0][2], 55);
}

#[test]
fn a_file_that_declares_much_and_holds_little_takes_no_memory() {
    let gif =
        [b"GIF89a", &words(&[16_000; 2])[..], b"\x80\0\0abcdef,\0\0\0\0\x01\0\x01\0\0\x02\x02\x44\x01\0;"].concat();
    // Its run-length data ends the picture at once.
    let bmp =
        [&b"BM"[..], &dwords(&[60, 0, 58, 40, 16_000, 16_000, 8 << 16 | 1, 1, 2, 0, 0, 1, 0, 0]), &[0, 1]].concat();
    // It is lossless, and each of its five codes has one symbol, which takes no bits.
    let lossless = [&[0x2f][..], &dwords(&[15_999 << 14 | 15_999]), &[0x88, 0x88, 0x08]].concat();
    let webp = [&b"RIFF"[..], &dwords(&[20]), b"WEBPVP8L", &dwords(&[8]), &lossless].concat();
    let mut aseprite = rgba(&[LAYER.chunk(), cel(0).filled(RED)]);
    aseprite[8..12].copy_from_slice(&words(&[65_282, 2048]));
    for (index, bytes) in [gif, deep_png(16_000, 0.5, &[]), bmp, webp, aseprite].iter().enumerate() {
        let refusal = within_mebibytes(2, || load_image("a", &in_memory(&[("a", bytes)]), &mut small_stage()));
        let refusal = refusal.unwrap_err().to_string();
        assert!(refusal.ends_with(&format!("the file has only {} bytes", bytes.len())), "case {index}: {refusal}");
    }
}
