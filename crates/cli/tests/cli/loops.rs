//! `render --loop`, and the files that hold a loop.

use std::collections::HashSet;

use crate::workshop::*;

pub const TESTS: Tests = crate::support::named![
    a_loop_ends_as_it_began_with_the_least_change,
    a_world_that_wraps_loops_with_its_sprites,
    rails_sequences_paths_and_calmed_layers_come_round,
    weather_floors_ripples_and_emitters_come_round,
    what_cannot_come_round_keeps_its_speed_and_dissolves,
    a_sway_fits_any_length_with_no_dissolve,
    a_loop_starts_at_the_scenes_own_hour_and_place,
    flags_of_the_view_act_on_art_that_sways,
    a_depth_map_may_use_little_of_its_16_bits,
    a_gif_of_pixel_art_keeps_its_palette_and_its_pixels,
    a_clip_can_be_numbered_pictures,
];

/// The left edge of the red square in each frame of a clip that is 100 x 1, and what was said.
fn loop_of(scene: &str, flags: &str) -> (Vec<usize>, String) {
    let workshop = Workshop::new();
    workshop.write("scene.toml", format!("version = 1\n{scene}"));
    let output = expect(
        &mut workshop.command(&format!("render scene.toml --loop --size 100x1 --renderer cpu -o - {flags}")),
        0,
        "",
    );
    let left_edge = |row: &[u8]| (0..100).find(|x| row[x * 4] == 255 && row[(x + 99) % 100 * 4] == 0).unwrap_or(100);
    (output.stdout.chunks(400).map(left_edge).collect(), String::from_utf8(output.stderr).unwrap())
}

fn a_loop_ends_as_it_began_with_the_least_change() {
    let scene = "[[layer]]\nname = 'a'\nrepeat = [100, 0]\nautoscroll = [19, 0]\n[[sprite]]\nlayer = 'a'\ncolor = '#f00'\nsize = [10, 10]";
    assert_eq!(loop_of(scene, "--duration 5 --fps 1"), (vec![45, 65, 85, 5, 25], String::new()));
    assert_eq!(loop_of(scene, "--fps 1").0.len(), 5);
    let (edges, said) = loop_of(scene, "--duration 6.25 --fps 0.8");
    assert!(
        edges == [45, 65, 85, 5, 25] && said.contains("\"a\" moves 16.0 units a second, not 19.0"),
        "{edges:?} {said}"
    );
    Workshop::new().refuse("render scene.toml --loop -o still.png", 2, "holds one picture");
}

fn a_world_that_wraps_loops_with_its_sprites() {
    let scene = "world.wrap = [100, 0]\n[camera]\nfollow = 'hero'\n[[sprite]]\nname = 'hero'\nvelocity = [12.5, 0]\n[[sprite]]\ncolor = '#f00'\nsize = [10, 10]";
    assert_eq!(loop_of(scene, "--fps 0.5"), (vec![45, 20, 95, 70], String::new()));
    let (edges, said) = loop_of(scene, "--duration 10 --fps 0.4");
    assert!(
        edges == [45, 20, 95, 70] && said.contains("plays 0.80 times as fast") && !said.contains("cross-fade"),
        "{edges:?} {said}"
    );
    let (edges, said) = loop_of(scene, "--duration 4 --fps 1");
    assert!(edges[2] == 20 && said.contains("cross-fade") && !said.contains("as fast"), "{edges:?} {said}");

    // A lap of 6 s is fitted to the clip's own seconds, so the two changes of speed do not add up.
    let walker = "[[sprite]]\ncolor = '#00f'\nsize = [1, 1]\npath = { points = [[30, 0]], speed = 10, loop = true }";
    let (_, said) = loop_of(&format!("{scene}\n{walker}"), "--duration 10 --fps 1");
    assert!(said.contains("repeats in 5.0 s, not 6.0"), "{said}");
}

fn rails_sequences_paths_and_calmed_layers_come_round() {
    let square = "[[sprite]]\ncolor = '#f00'\nsize = [10, 10]";
    let rail = format!("[camera]\nrail = {{ points = [[0, 0], [40, 0], [0, 0]], speed = 10 }}\n{square}");
    assert_eq!(loop_of(&rail, "--fps 0.5"), (vec![45, 25, 5, 25], String::new()));
    let (edges, said) = loop_of(&rail, "--fps 0.4 --duration 10");
    assert!(edges == [45, 25, 5, 25] && said.contains("repeats in 10.0 s, not 8.0"), "{edges:?} {said}");

    let cues = "[{ go_to = [30, 0], time = 1 }, { back = true, time = 1 }]";
    let sequence = format!("[camera]\nsequence = {{ every = 3, cues = {cues} }}\n{square}");
    assert_eq!(loop_of(&sequence, "--fps 1"), (vec![45, 15, 45, 45, 15, 45], String::new()));
    let path = format!("{square}\npath = {{ points = [[30, 0]], speed = 10, loop = true }}");
    assert_eq!(loop_of(&path, "--fps 1"), (vec![45, 55, 65, 75, 65, 55], String::new()));

    let layer = "[[layer]]\nname = 'a'\nparallax = 0.4\nrepeat = [100, 0]";
    let calmed = format!("[camera]\nscroll = {{ velocity = [100, 0] }}\n{layer}\n{square}\nlayer = 'a'");
    assert_eq!(loop_of(&calmed, "--fps 1 --duration 5 --motion 0.5"), (vec![45, 25, 5, 85, 65], String::new()));
}

fn what_cannot_come_round_keeps_its_speed_and_dissolves() {
    let workshop = Workshop::new();
    let flags = "--loop --duration 2 --fps 20 --size 100x1 --background none -o -";
    let output = expect(&mut workshop.command(&format!("render scene.toml {flags}")), 0, "cross-fade to hide the join");
    let alphas: Vec<Vec<u8>> =
        output.stdout.chunks(400).map(|row| row.chunks(4).map(|pixel| pixel[3]).collect()).collect();
    let squares = |frame: usize| [45, 85].map(|start| alphas[frame].get(start + frame).copied());
    // The square goes a pixel a frame. The first frame goes on from the last, and the dissolve takes eight frames.
    assert_eq!([0, 4, 8].map(squares), [[0, 255], [128, 128], [255, 0]].map(|pair| pair.map(Some)));
    assert_eq!(alphas[39].iter().position(|&alpha| alpha > 0), Some(84));
}

fn weather_floors_ripples_and_emitters_come_round() {
    let workshop = Workshop::new();
    image::RgbaImage::from_fn(8, 8, |x, y| [x as u8 * 32, y as u8 * 32, 90, 255].into())
        .save(workshop.path("road.png"))
        .unwrap();
    let scene = "version = 1\ncamera = { scroll = { velocity = [7, 0] } }\n\
        weather = { preset = 'snow', count = 9000, velocity = [-3, 9], sway = 2 }\n\
        floor = { y = 20, depth = [0.3, 5], image = 'road.png', tile = [90, 1], flow = [0, -0.13], reflect = 0.4, ripple = 2 }\n\
        layer = { name = 'hud', screen_anchor = [0.5, 0.5] }\n\
        emitter = { preset = 'smoke', layer = 'hud', rate = 3.3, velocity = [0, -6] }";
    workshop.write("scene.toml", scene);
    let flags = "render scene.toml --loop --duration 3.3 --fps 30 --size 96x96 --renderer cpu -o -";
    let clip = expect(&mut workshop.command(flags), 0, "").stdout;
    let frames: Vec<&[u8]> = clip.chunks(96 * 96 * 4).collect();
    let change = |a: &[u8], b: &[u8]| a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>();
    let largest_step = frames.windows(2).map(|pair| change(pair[0], pair[1])).max().unwrap();
    assert!(change(frames[0], frames[49]) > 5 * largest_step, "nothing moves");
    assert!(change(frames[98], frames[0]) < largest_step * 11 / 10);
}

fn a_sway_fits_any_length_with_no_dissolve() {
    for seconds in [3, 12, 29] {
        let (edges, said) = loop_of(
            "[[sprite]]\ncolor = '#f00'\nsize = [10, 10]\nfilter = 'nearest'",
            &format!("--move sway --duration {seconds} --fps 2"),
        );
        assert_eq!((edges.len(), said.as_str()), (2 * seconds, ""));
    }
}

fn a_gif_of_pixel_art_keeps_its_palette_and_its_pixels() {
    let workshop = Workshop::new();
    std::fs::create_dir(workshop.path("pack")).unwrap();
    let palette = [[20, 30, 90], [240, 240, 255], [0, 120, 40], [90, 50, 10]];
    let save = |name: &str, color: &dyn Fn(u32, u32) -> Option<usize>| {
        let pixel =
            |x, y| color(x, y).map_or([0; 4], |index| [palette[index][0], palette[index][1], palette[index][2], 255]);
        image::RgbaImage::from_fn(160, 90, |x, y| pixel(x, y).into()).save(workshop.path(name)).unwrap();
    };
    save("pack/1.png", &|_, _| Some(0));
    save("pack/2 clouds.png", &|x, y| (y < 20 && x % 80 > 50).then_some(1));
    save("pack/3.png", &|x, y| (y > 50).then_some(2 + (x / 5 + y / 3) as usize % 2));
    for flags in ["--duration 2", "--duration 2 --move still"] {
        workshop.run(&format!("render pack --loop {flags} -o loop.gif"));
        let file = std::io::BufReader::new(std::fs::File::open(workshop.path("loop.gif")).unwrap());
        let frames = image::AnimationDecoder::into_frames(image::codecs::gif::GifDecoder::new(file).unwrap());
        let frames: Vec<image::RgbaImage> = frames.map(|frame| frame.unwrap().into_buffer()).collect();
        let colors: HashSet<[u8; 4]> = frames.iter().flat_map(|frame| frame.pixels().map(|pixel| pixel.0)).collect();
        assert_eq!(colors, palette.map(|[r, g, b]| [r, g, b, 255]).into());
        assert_eq!((frames.len(), frames[0].dimensions()), (50, (640, 360)));
        let last = workshop.run(&format!("render pack --loop {flags} --size 640x360 --fps 25 --filter nearest -o -"));
        assert!(last.chunks(640 * 360 * 4).eq(frames.iter().map(|frame| &frame.as_raw()[..])), "{flags}");
    }
    // Only the clouds move in the last clip, so most of each frame is left out.
    assert!(std::fs::metadata(workshop.path("loop.gif")).unwrap().len() < 100_000);
}

fn a_clip_can_be_numbered_pictures() {
    let workshop = Workshop::new();
    workshop.run("render scene.toml --size 100x20 --duration 1 --fps 3 -o frames/a-%03d.png");
    let pictures = ["001", "002", "003"].map(|number| workshop.picture(&format!("frames/a-{number}.png")).into_raw());
    assert_eq!(pictures.concat(), workshop.run("render scene.toml --size 100x20 --duration 1 --fps 3 -o -"));
    assert_eq!(std::fs::read_dir(workshop.path("frames")).unwrap().count(), 3);
    // A still's name is taken as it is.
    workshop.run("render scene.toml -o 100%d.png");
    assert!(workshop.path("100%d.png").exists());
}

fn a_loop_starts_at_the_scenes_own_hour_and_place() {
    let workshop = Workshop::new();
    let day = "[day]\nlength = 40\nkeys = [{ at = 0, background = '#fff' }, { at = 0.5, background = '#000' }]";
    let walker = "[[sprite]]\ncolor = '#f00'\nsize = [8, 8]\npath = { points = [[10, 0]], speed = 10, loop = true }";
    workshop.write("scene.toml", format!("version = 1\n{day}\n{walker}"));
    // The dissolve has ended by the second frame.
    let second = |flags: &str| {
        workshop.run(&format!("render scene.toml --move run --size 800x1 --duration 6 --fps 0.5 {flags} -o -"))
            [3200..6400]
            .to_vec()
    };
    let plain = second("");
    assert!(plain.chunks(4).any(|pixel| pixel == [255, 0, 0, 255]));
    assert!(second("--loop").iter().zip(plain).all(|(a, b)| a.abs_diff(b) <= 1));
}

fn flags_of_the_view_act_on_art_that_sways() {
    let workshop = Workshop::new();
    std::fs::create_dir(workshop.path("art")).unwrap();
    for (name, top) in [("art/1.png", 0), ("art/2.png", 18)] {
        let pixel = |x: u32, y: u32| [x as u8 * 4, top as u8, 0, if y < top { 0 } else { 255 }].into();
        image::RgbaImage::from_fn(64, 36, pixel).save(workshop.path(name)).unwrap();
    }
    workshop.run("new art -o art.toml");
    let at = |time: u32, arguments: &str| workshop.run(&format!("render {arguments} --size 64x36 --time {time} -o -"));
    assert!(at(6, "art") != at(0, "art") && at(6, "art --motion 0") == at(0, "art"));
    assert!(at(7, "art --zoom 2") != at(7, "art"));
    assert!(at(3, "art.toml --move run") != at(2, "art.toml --move run"));
}

fn a_depth_map_may_use_little_of_its_16_bits() {
    let workshop = Workshop::new();
    image::RgbImage::from_pixel(64, 256, [9; 3].into()).save(workshop.path("picture.png")).unwrap();
    let map = image::ImageBuffer::<image::Luma<u16>, _>::from_fn(64, 256, |_, y| [y as u16].into());
    map.save(workshop.path("depth.png")).unwrap();
    workshop.run("new picture.png --depth depth.png -o cut.toml");
    assert_eq!(std::fs::read_dir(workshop.path("cut-planes")).unwrap().count(), 16);
    workshop.refuse(
        "render picture.png --depth depth.png --move run -o a.png",
        2,
        "would open gaps in a picture that is cut by --depth",
    );
}
