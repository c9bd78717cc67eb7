//! Runs each example, and checks what it makes.

#[path = "../../cli/tests/support/mod.rs"]
mod support;

use std::process::Command;

fn picture_from(program: &[&str]) -> image::RgbImage {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        Command::new(program[0]).args(&program[1..]).arg(folder.path().join("out.png")).status().unwrap().success()
    );
    image::open(folder.path().join("out.png")).unwrap().into_rgb8()
}

fn own_sprites_stand_where_the_formulas_put_them() {
    let picture = picture_from(&[env!("CARGO_BIN_EXE_own_sprites")]);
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

fn a_games_own_step_leans_until_the_bounds_stop_it() {
    assert_eq!(Command::new(env!("CARGO_BIN_EXE_own_step")).output().unwrap().stdout, b"camera [600.0, 350.0]\n");
}

fn rapier_slides_over_the_ground_without_catching() {
    let printed = String::from_utf8(Command::new(env!("CARGO_BIN_EXE_with_rapier")).output().unwrap().stdout).unwrap();
    let [ground, crate_, ball] = printed.lines().collect::<Vec<_>>()[..] else { panic!("{printed}") };
    assert!(ground.starts_with("a loop of "));
    // The ground is at y = 240, and the crate keeps its speed over six joins.
    assert_eq!(crate_, "crate at 140, 234 moving at 90");
    // The foot of the slope is at (272, 224).
    let numbers: Vec<f64> = ball.split([' ', ',']).filter_map(|word| word.parse().ok()).collect();
    assert!(numbers[0] < 266.0 && numbers[1] == 220.0 && numbers[2] < -20.0, "{ball}");
}

fn macroquad_draws_the_frame() {
    let picture = picture_from(&["xvfb-run", "-a", "-s", "-screen 0 800x600x24", env!("CARGO_BIN_EXE_with_macroquad")]);
    // After a second at 200 a second, the lag is (v / k)(1 - 1/32), which is 55.9, and the hills have moved by 72.
    let expected = [
        (438, 290, [252, 95, 75]),
        (433, 290, [250, 190, 150]),
        (328, 350, [90, 70, 140]),
        (340, 350, [250, 190, 150]),
        (72, 350, [90, 70, 140]),
    ];
    for (x, y, want) in expected {
        assert!(
            picture[(x, y)].0.iter().zip(want).all(|(got, want)| got.abs_diff(want) <= 2),
            "{x},{y}: {:?}",
            picture[(x, y)]
        );
    }
}

fn the_model_walks_between_the_houses() {
    let picture = picture_from(&[env!("CARGO_BIN_EXE_with_wgpu")]);
    // From its feet: its top; its left side, over the far house; the near house, over its right side; the banner; the grass.
    let places = [(0, -38), (-15, -25), (15, -15), (0, -50), (0, 32)];
    let want = [[255; 3], [0, 255, 255], [120, 60, 140], [240, 200, 40], [90, 150, 90]];
    assert_eq!(places.map(|(x, y): (i32, i32)| picture[((256 + x) as u32, (160 + y) as u32)].0), want);
}

fn main() {
    let (gpu, display) =
        (multiplane::render::Offscreen::new().is_ok(), Command::new("xvfb-run").arg("--help").output().is_ok());
    let tests: &[(&str, fn())] = support::named![
        own_sprites_stand_where_the_formulas_put_them,
        a_games_own_step_leans_until_the_bounds_stop_it,
        rapier_slides_over_the_ground_without_catching,
        macroquad_draws_the_frame,
        the_model_walks_between_the_houses,
    ];
    support::run(
        tests
            .iter()
            .zip([true, true, true, true, display && gpu, gpu])
            .map(|(&(name, test), available)| support::trial(name, available, test))
            .collect(),
    )
}
