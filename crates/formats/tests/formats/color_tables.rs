use std::io::Cursor;

use multiplane_formats::load_color_table;

use crate::fixtures::in_memory;

/// A table that swaps red and blue.
const SWAP: &str = "0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n";

fn look_up(bytes: &[u8]) -> Result<[i32; 3], String> {
    let table = load_color_table("t.cube", &in_memory(&[("t.cube", bytes)])).map_err(|problem| problem.to_string())?;
    Ok(table.look_up([0.8, 0.4, 0.2]).map(|channel| (channel * 100.0).round() as i32))
}

#[test]
fn a_cube_file_reads_as_its_writers_save_it() {
    let plain = format!("TITLE \"Swap # 1\"\n# A comment\n\nLUT_3D_SIZE 2\n{SWAP}");
    for text in
        [format!("\u{feff}{plain}"), plain.replace('\n', "\r\n"), plain.replace('\n', "\r"), plain.replace(' ', "\t ")]
    {
        assert_eq!(look_up(text.as_bytes()), Ok([20, 40, 80]), "{text:?}");
    }
    assert_eq!(look_up(format!("LUT_3D_SIZE 2\nDOMAIN_MAX 2 2 1\n{SWAP}").as_bytes()), Ok([20, 20, 40]));
    let shaped = format!("LUT_1D_SIZE 2\nLUT_3D_SIZE 2\nLUT_1D_INPUT_RANGE 0 4\n0 0 0\n1 2 4\n{SWAP}");
    assert_eq!(look_up(shaped.as_bytes()), Ok([20, 20, 20]));
}

#[test]
fn a_strip_reads_in_each_layout() {
    type Layout = fn(u32, u32) -> [u32; 3];
    let layouts: [(u32, u32, Layout); 3] =
        [(16, 4, |x, y| [x % 4, y, x / 4]), (16, 4, |x, y| [x % 4, 3 - y, x / 4]), (4, 16, |x, y| [x, y % 4, y / 4])];
    for (width, height, levels) in layouts {
        let negative =
            image::RgbImage::from_fn(width, height, |x, y| levels(x, y).map(|level| 255 - 85 * level as u8).into());
        let mut bytes = Cursor::new(Vec::new());
        negative.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        assert_eq!(look_up(bytes.get_ref()), Ok([20, 60, 80]));
    }
}

#[test]
fn a_damaged_table_names_its_line() {
    for (text, want) in [
        ("", "t.cube: this is neither an image nor a .cube file"),
        ("LUT_3D_SIZE 2\n0 0 0\n", "t.cube:2: the table is cut off after 1 of its 8 colours"),
        ("LUT_3D_SIZE 256", "t.cube:1: LUT_3D_SIZE must be a whole number from 2 to 65, not 256"),
        ("LUT_3D_SIZE 2\n0 0,5 0", "t.cube:2: \"0,5\" is no number"),
        ("LUT_3D_SIZE 2\n0 nan 0", "t.cube:2: \"nan\" is no number"),
        ("LUT_3D_SIZE 2\n\n0 0", "t.cube:3: this line must have 3 numbers"),
        ("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1", "t.cube:4: the table has more colours than the 2 of its size"),
        ("LUT_1D_SIZE 2\nDOMAIN_MAX 0 1 1\n0 0 0", "t.cube:3: the table's minimum input must be below its maximum"),
        ("0 0 0", "t.cube:1: a line such as LUT_3D_SIZE 33 must come first"),
    ] {
        let message = look_up(text.as_bytes()).unwrap_err();
        assert!(message.starts_with(want), "{message}");
    }
    assert!(look_up(&crate::fixtures::png(64, 64)).unwrap_err().ends_with("such as 256 x 16, and not 64 x 64"));
}
