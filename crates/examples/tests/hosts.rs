//! Runs each example, and checks what it makes.

use std::process::Command;

fn picture_from(program: &str) -> image::RgbImage {
    let folder = tempfile::tempdir().unwrap();
    assert!(Command::new(program).arg(folder.path().join("out.png")).status().unwrap().success());
    image::open(folder.path().join("out.png")).unwrap().into_rgb8()
}

#[test]
fn own_sprites_stand_where_the_formulas_put_them() {
    let picture = picture_from(env!("CARGO_BIN_EXE_own_sprites"));
    let middle_of = |color: [u8; 3], row: u32, columns: std::ops::Range<u32>| {
        let found: Vec<u32> = columns.filter(|&x| picture[(x, row)].0 == color).collect();
        f64::from(found[0] + found[found.len() - 1] + 1) / 2.0
    };
    // 36 pixels a metre. The lag is v / k, and interpolation shows the hero one step late.
    let lag = 6.0 * 0.25 / std::f64::consts::LN_2;
    let camera = 2.0 + 6.0 * (8.0 - 1.0 / 60.0) - lag;
    assert!((middle_of([255, 140, 60], 290, 0..640) - (320.0 + 36.0 * lag)).abs() <= 0.5);
    assert!((middle_of([90, 70, 140], 200, 250..390) - (320.0 + 36.0 * (24.0 - camera / 2.0))).abs() <= 0.5);
    assert_eq!([323, 324].map(|row| picture[(250, row)].0 == [30, 25, 70]), [false, true]);
}
