//! Folders of layers, `new`, loops and materials.

use std::fs;

use crate::workshop::*;

pub const TESTS: Tests = crate::support::named![
    the_written_scene_shows_what_the_folder_does_from_any_folder,
    new_overwrites_nothing_unasked,
    a_loop_ends_as_it_began_with_the_least_change,
    a_world_that_wraps_loops_with_its_sprites,
    rails_sequences_paths_and_calmed_layers_come_round,
    weather_floors_ripples_and_emitters_come_round,
    a_loop_says_what_it_cannot_bring_round,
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
    // The nearest layer moves 128 pixels a second, and the other half of that.
    let shown = workshop.run("render pack --size 40x10 --time 0.125 -o -");
    assert_eq!([&shown[..4], &shown[40 * 4 * 9..][..4]], [[48, 0, 0, 255], [96, 200, 0, 255]]);
    for scene in ["new.toml", "scenes/new.toml", "pack/new.toml"] {
        workshop.run(&format!("new pack -o {scene}"));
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
    workshop.refuse("new pack -o pack/1.png --force", 1, "it is an input");
    workshop.refuse("new scene.toml -o other.toml", 1, "scene.toml: it is not an OpenRaster");
    workshop.run("new pack -o scene.toml --force");
    assert_eq!(workshop.json("check scene.toml --json")[0]["sprites"], 2);
}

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
    let (edges, said) = loop_of(scene, "--duration 2 --fps 2");
    assert!(
        edges == [45, 70, 95, 20] && said.contains("\"a\" moves 50.0 units a second, not 19.0"),
        "{edges:?} {said}"
    );
    Workshop::new().refuse("render scene.toml --loop -o still.png", 2, "holds one picture");
}

fn a_world_that_wraps_loops_with_its_sprites() {
    let scene = "world.wrap = [100, 0]\n[camera]\nfollow = 'hero'\n[[sprite]]\nname = 'hero'\nvelocity = [12.5, 0]\n[[sprite]]\ncolor = '#f00'\nsize = [10, 10]";
    assert_eq!(loop_of(scene, "--fps 0.5"), (vec![45, 20, 95, 70], String::new()));
    let (edges, said) = loop_of(scene, "--duration 4 --fps 1");
    assert!(
        edges == [45, 20, 95, 70] && said.contains("plays 2.00 times as fast") && !said.contains("jumps"),
        "{edges:?} {said}"
    );

    // Of laps of 8 and 6 seconds, only the second has to change, and the clip shows both at twice the pace.
    let walker = |reach: u32| {
        format!(
            "[[sprite]]\ncolor = '#00f'\nsize = [1, 1]\npath = {{ points = [[{reach}, 0]], speed = 10, loop = true }}"
        )
    };
    let (_, said) = loop_of(&format!("{scene}\n{}\n{}", walker(40), walker(30)), "--duration 4 --fps 1");
    assert!(said.contains("comes round in 4.0 s, not 3.0"), "{said}");
}

fn rails_sequences_paths_and_calmed_layers_come_round() {
    let square = "[[sprite]]\ncolor = '#f00'\nsize = [10, 10]";
    let rail = format!("[camera]\nrail = {{ points = [[0, 0], [40, 0], [0, 0]], speed = 10 }}\n{square}");
    assert_eq!(loop_of(&rail, "--fps 0.5"), (vec![45, 25, 5, 25], String::new()));
    let (edges, said) = loop_of(&rail, "--fps 1 --duration 4");
    assert!(edges == [45, 25, 5, 25] && said.contains("comes round in 4.0 s, not 8.0"), "{edges:?} {said}");

    let cues = "[{ go_to = [30, 0], time = 1 }, { back = true, time = 1 }]";
    let sequence = format!("[camera]\nsequence = {{ every = 3, cues = {cues} }}\n{square}");
    assert_eq!(loop_of(&sequence, "--fps 1"), (vec![45, 15, 45, 45, 15, 45], String::new()));
    let path = format!("{square}\npath = {{ points = [[30, 0]], speed = 10, loop = true }}");
    assert_eq!(loop_of(&path, "--fps 1"), (vec![45, 55, 65, 75, 65, 55], String::new()));

    let layer = "[[layer]]\nname = 'a'\nparallax = 0.4\nrepeat = [100, 0]";
    let calmed = format!("[camera]\nscroll = {{ velocity = [100, 0] }}\n{layer}\n{square}\nlayer = 'a'");
    assert_eq!(loop_of(&calmed, "--fps 1 --duration 5 --motion 0.5"), (vec![45, 25, 5, 85, 65], String::new()));
}

fn a_loop_says_what_it_cannot_bring_round() {
    let (_, said) = loop_of(SCENE.trim_start_matches("version = 1"), "--duration 1");
    assert!(said.contains("20.00% of the picture still jumps"), "{said}");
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
