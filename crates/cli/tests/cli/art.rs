//! Folders of layers, `new`, camera moves, depth maps and materials.

use std::fs;

use crate::workshop::*;

pub const TESTS: Tests = crate::support::named![
    the_written_scene_shows_what_the_folder_does_from_any_folder,
    new_overwrites_nothing_unasked,
    art_that_does_not_tile_shows_no_seam_and_no_bare_edge_with_any_move_or_shape,
    a_move_applies_to_a_scene_and_only_clouds_drift,
    a_cut_picture_is_itself_at_rest_and_shows_its_background_behind_an_edge,
    a_bad_depth_map_is_refused_by_name,
    a_bad_shader_is_an_error_with_its_line_and_the_cpu_warns_once,
    an_event_pulls_the_focus,
];

fn with_layers() -> Workshop {
    let workshop = Workshop::new();
    fs::create_dir(workshop.path("pack")).unwrap();
    for (name, top) in [("pack/1.png", 0), ("pack/2.png", 5)] {
        let image = image::RgbaImage::from_fn(40, 10, |x, y| {
            [(x * 6) as u8, top as u8 * 40, 0, 255 * u8::from(y >= top)].into()
        });
        image.save(workshop.path(name)).unwrap();
    }
    workshop
}

fn the_written_scene_shows_what_the_folder_does_from_any_folder() {
    let workshop = with_layers();
    fs::create_dir(workshop.path("scenes")).unwrap();
    // The nearest layer moves 128 pixels a second. The other does not tile, and so stands still.
    let shown = workshop.run("render pack --move run --size 40x10 --time 0.125 -o -");
    assert_eq!([&shown[..4], &shown[40 * 4 * 9..][..4]], [[0, 0, 0, 255], [96, 200, 0, 255]]);
    for scene in ["new.toml", "scenes/new.toml", "pack/new.toml"] {
        workshop.run(&format!("new pack --move run -o {scene}"));
        assert_eq!(workshop.run(&format!("render {scene} --size 40x10 --time 0.125 -o -")), shown);
        assert!(!fs::read_to_string(workshop.path(scene)).unwrap().contains("= \"/"));
    }
    assert_eq!(
        workshop.json("check pack --json"),
        [serde_json::json!({"kind": "art", "size": [40, 10], "layers": ["1", "2"], "warnings": []})]
    );
}

fn new_overwrites_nothing_unasked() {
    let workshop = with_layers();
    workshop.refuse("new pack -o scene.toml", 1, "scene.toml exists already; add --force");
    assert_eq!(fs::read_to_string(workshop.path("scene.toml")).unwrap(), SCENE);
    for name in ["pack/1.png", "loop.mp4", "-"] {
        workshop.refuse(&format!("new pack -o {name} --force"), 2, "ends in .toml");
    }
    workshop.refuse("new scene.toml -o other.toml", 1, "scene.toml: it is not an OpenRaster");
    workshop.run("new pack -o scene.toml --force");
    assert_eq!(workshop.json("check scene.toml --json")[0]["sprites"], 2);
}

fn a_bad_shader_is_an_error_with_its_line_and_the_cpu_warns_once() {
    let workshop = Workshop::new();
    workshop.write("scene.toml", format!("{SCENE}material = 'glow'\n[[material]]\nname = 'glow'\nshader = 'glow.wgsl'\nparameters = ['#0f0', 2, [1, 2]]"));
    workshop.refuse("check scene.toml", 1, "scene.toml:10: cannot read the shader \"glow.wgsl\"");
    workshop.write("glow.wgsl", "fn material(fragment: Fragment) -> vec4f {\n    return paramters[0];\n}");
    for command in ["check scene.toml", "render scene.toml -o a.png"] {
        workshop.refuse(command, 1, "glow.wgsl:2: no definition in scope for identifier: `paramters`");
    }
    workshop.write("glow.wgsl", "\u{feff}fn material(fragment: Fragment) -> vec4f {\r\n    return parameters[0];\r\n}");
    let output =
        expect(&mut workshop.command("render scene.toml --renderer cpu --size 1x1 --duration 0.1 -o -"), 0, "");
    assert_eq!(
        (output.stdout, String::from_utf8(output.stderr).unwrap().matches("materials").count()),
        ([255, 0, 0, 255].repeat(6), 1)
    );
}

fn an_event_pulls_the_focus() {
    let workshop = Workshop::new();
    let square =
        "version = 1\n[[sprite]]\ncolor = '#f00'\nsize = [10, 10]\n[[event]]\ntime = 1\nfocus = 1\ntravel = 2\n";
    workshop.write("scene.toml", square);
    workshop.refuse("check scene.toml", 1, "focus needs the event's camera to be a camera with a focus");
    workshop.write("scene.toml", format!("{square}[camera]\nfocus = {{ depth = inf, blur = 4 }}"));
    let clip = workshop.run("render scene.toml --size 40x40 --duration 4 --fps 1 -o -");
    // Half a pixel outside the square, by the normal distribution at sigmas of 4, 4, 2 and 0.
    for (frame, want) in clip.chunks(40 * 40 * 4).zip([89, 89, 101, 0]) {
        assert!(frame[(20 * 40 + 25) * 4].abs_diff(want) <= 4, "{} is not {want}", frame[(20 * 40 + 25) * 4]);
    }
}

/// Each layer brightens evenly to the right, so a seam or a bare edge is a sudden step along a row.
fn art_that_does_not_tile_shows_no_seam_and_no_bare_edge_with_any_move_or_shape() {
    let workshop = Workshop::new();
    fs::create_dir(workshop.path("ramps")).unwrap();
    for (name, width, top) in [("1", 160, 0), ("2 clouds", 160, 30), ("3", 100, 50), ("4", 160, 70)] {
        let image = image::RgbaImage::from_fn(width, 90, |x, y| [0, 80 + x as u8, 0, 255 * u8::from(y >= top)].into());
        image.save(workshop.path(&format!("ramps/{name}.png"))).unwrap();
    }
    for flags in ["", "--move run", "--move push", "--move still", "--zoom 0.5", "--loop"] {
        for [width, height] in [[160, 90], [400, 90], [90, 160]] {
            let clip =
                workshop.run(&format!("render ramps {flags} --size {width}x{height} --duration 20 --fps 1 -o -"));
            let rows = || clip.chunks(4 * width);
            let steps = rows().flat_map(|row| (1..width).map(|x| row[4 * x + 1].abs_diff(row[4 * x - 3])));
            assert!(steps.max() <= Some(3), "a seam with {flags} at {width} x {height}");
            assert!(clip.chunks(4).all(|pixel| pixel[1] >= 79), "a bare edge with {flags} at {width} x {height}");
            assert_ne!(clip.chunks(4 * width * height).next(), clip.chunks(4 * width * height).nth(5), "{flags}");
        }
    }
}

fn a_move_applies_to_a_scene_and_only_clouds_drift() {
    let workshop = Workshop::new();
    let layer = |name: &str, y: i32| {
        format!(
            "[[layer]]\nname = '{name}'\nrepeat = [240, 0]\n[[sprite]]\nlayer = '{name}'\ncolor = '#f00'\nsize = [10, 60]\nposition = [0, {y}]\n"
        )
    };
    let scene = format!("version = 1\ncamera.scroll.velocity = [7, 0]\n{}{}", layer("Clouds", -30), layer("hills", 30));
    workshop.write("scene.toml", scene);
    let left_edges = |flags: &str| {
        let picture = workshop.run(&format!("render scene.toml --size 240x120 {flags} -o -"));
        [30, 90].map(|row| picture[row * 960..].chunks(4).position(|pixel| pixel[0] > 127).unwrap())
    };
    // A cloud takes a minute to drift by the view's height.
    assert_eq!(left_edges("--move still --time 10"), [95, 115]);
    assert_eq!(left_edges("--move run --time 0.5"), [51, 51]);
    // At the end of a sway the zoom is 1.1, and the view's right edge is where it was at rest.
    assert!(left_edges("--move sway --time 6")[1].abs_diff(102) <= 1);
    assert_eq!(left_edges("--move push --time 6")[1], 114);
    workshop.refuse("render scene.toml --move sway --camera 0,0 -o a.png", 2, "--move cannot take effect");
}

/// A red disc before green stripes. The depth map is half the size, and blurred.
fn with_picture_and_depth() -> Workshop {
    let workshop = Workshop::new();
    let from_middle = |x: u32, y: u32| (f64::from(x) - 160.0).hypot(f64::from(y) - 100.0);
    let color = |x, y| if from_middle(x, y) < 50.0 { [255, 0, 0] } else { [0, 100 + 100 * (x / 2 % 2) as u8, 0] };
    image::RgbImage::from_fn(320, 200, |x, y| color(x, y).into()).save(workshop.path("picture.png")).unwrap();
    let nearness = |x, y| ((50.0 - from_middle(2 * x, 2 * y)) * 32.0 + 128.0) as u8;
    image::GrayImage::from_fn(160, 100, |x, y| [nearness(x, y)].into()).save(workshop.path("depth.png")).unwrap();
    image::GrayImage::from_fn(160, 100, |x, y| [!nearness(x, y)].into()).save(workshop.path("far.png")).unwrap();
    workshop
}

fn a_cut_picture_is_itself_at_rest_and_shows_its_background_behind_an_edge() {
    let workshop = with_picture_and_depth();
    assert!(workshop.run("render picture.png --depth depth.png -o -") == workshop.picture("picture.png").into_raw());

    let moved = workshop.run("render picture.png --depth depth.png --time 6 -o -");
    let pixels: Vec<&[u8]> = moved.chunks(4).collect();
    assert!(pixels.iter().all(|pixel| pixel[2] == 0 && pixel[0].max(pixel[1]) >= 70), "a hole shows the background");
    // The near plane is 1.1 times as large, and has moved by a 20th of the width.
    let red: Vec<f64> = (0..pixels.len()).filter(|&at| pixels[at][0] > 127).map(|at| (at % 320) as f64).collect();
    assert!((red.len() as f64 / (std::f64::consts::PI * 55.0 * 55.0) - 1.0).abs() < 0.03, "{}", red.len());
    assert!((red.iter().sum::<f64>() / red.len() as f64 - 144.0).abs() < 1.0);
    // The stripes go on where the disc was. A stretched edge would be of one colour there.
    let uncovered = &pixels[100 * 320..][201..209];
    let greens = || uncovered.iter().map(|pixel| pixel[1]);
    assert!(greens().min() < Some(125) && greens().max() > Some(175), "{uncovered:?}");

    workshop.run("new picture.png --depth far.png --invert-depth -o cut.toml");
    assert!(workshop.path("cut-planes/plane-01.png").exists());
    let written = workshop.run("render cut.toml --size 320x200 --time 6 -o -");
    assert!(written.iter().zip(&moved).filter(|(a, b)| a != b).count() < 400);
}

fn a_bad_depth_map_is_refused_by_name() {
    let workshop = with_picture_and_depth();
    image::GrayImage::new(4, 4).save(workshop.path("flat.png")).unwrap();
    workshop.write("cut.png", &fs::read(workshop.path("depth.png")).unwrap()[..60]);
    workshop.refuse("render picture.png --depth flat.png -o a.png", 1, "flat.png: it is all of one grey");
    workshop.refuse("render picture.png --depth cut.png -o a.png", 1, "cut.png: it is damaged or cut off");
    workshop.refuse("render picture.png --depth none.png -o a.png", 1, "none.png: there is no such file");
    workshop.refuse("render scene.toml --depth depth.png -o a.png", 1, "scene.toml: it is not a PNG");
    workshop.refuse("render picture.png -o a.png", 1, "a depth map with --depth");
    workshop.refuse("render --depth depth.png -o a.png", 2, "there is no picture to cut");
}
