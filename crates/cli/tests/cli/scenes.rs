use std::{fs, io::Read, process::Stdio, thread::sleep, time::Duration};

use serde_json::json;

use crate::workshop::*;

pub const TESTS: Tests = crate::support::named![
    trace_prints_time_zero_and_each_step,
    trace_prints_each_camera_as_it_is_shown,
    check_reports_the_content,
    a_still_obeys_the_flags,
    the_benchmarks_draw_what_their_definitions_say,
    a_map_opens_on_its_content_and_a_clip_flies_through_it,
    raw_output_is_every_frame_in_straight_alpha,
    a_gif_lasts_as_long_as_asked,
    a_clip_says_how_many_of_its_comments_were_dropped,
    bad_input_is_1_and_bad_usage_is_2,
    a_flag_is_suggested_only_if_it_is_close,
    the_help_describes_every_flag_in_lines_that_fit,
    an_input_is_never_written_over,
    missing_ffmpeg_is_explained_and_the_old_file_kept,
    a_closed_pipe_ends_quietly,
];

pub const UNIX_TESTS: Tests = crate::support::named![
    with_no_display_the_demo_is_written_to_a_file,
    with_no_adapter_auto_falls_back_and_gpu_fails,
    ctrl_c_leaves_no_file,
    a_failed_write_leaves_the_old_file,
];

fn trace_prints_time_zero_and_each_step() {
    let line =
        |time: f64, x: f64| json!({"time": time, "camera": [-3.0, -4.0], "zoom": 2.0, "sprites": {"box": [x, 0.0]}});
    let lines = Workshop::new().json("trace scene.toml --time 1 --duration 1 --fps 2 --camera -3,-4 --zoom 2");
    assert_eq!(lines, [line(1.0, 20.0), line(1.5, 30.0), line(2.0, 40.0)]);
}

fn trace_prints_each_camera_as_it_is_shown() {
    let workshop = Workshop::new();
    let capped = "{ bounds = { min = [0, 0], max = [640, 360], cap_zoom = true } }";
    workshop.write("two.toml", format!("version = 1\ncamera = [{capped}, {{ position = [5, 6] }}]"));
    let line = &workshop.json("trace two.toml --duration 1 --fps 1")[0];
    let cameras = json!([{"camera": [320.0, 180.0], "zoom": 2.0}, {"camera": [5.0, 6.0], "zoom": 1.0}]);
    assert_eq!((&line["zoom"], &line["cameras"]), (&json!(2.0), &cameras));
}

fn check_reports_the_content() {
    let report = &Workshop::new().json("check scene.toml --json")[0];
    assert_eq!((&report["kind"], &report["sprites"], &report["warnings"]), (&json!("scene"), &json!(1), &json!([])));
}

fn a_still_obeys_the_flags() {
    let workshop = Workshop::new();
    workshop.write("scene.toml", format!("{SCENE}layer = 'far'\n[[layer]]\nname = 'far'\nparallax = 0\n"));
    workshop.run(
        "render scene.toml -o a.PNG --size 100x40 --time 1 --zoom 2 --camera 10,0 --no-parallax --background 0000ff",
    );
    let picture = workshop.picture("a.PNG");
    let red: Vec<u32> = (0..100).filter(|&x| picture[(x, 20)].0 == [255, 0, 0, 255]).collect();
    assert_eq!((red, picture[(0, 0)].0), ((60..80).collect(), [0, 0, 255, 255]));
}

fn raw_output_is_every_frame_in_straight_alpha() {
    let workshop = Workshop::new();
    workshop.write("scene.toml", SCENE.replace("#f00", "#ff000080"));
    let bytes = workshop.run("render scene.toml -o - --size 1x1 --duration 1 --fps 2 --background none");
    assert_eq!(bytes, [255, 0, 0, 128, 0, 0, 0, 0]);
}

fn a_gif_lasts_as_long_as_asked() {
    let workshop = Workshop::new();
    for (fps, frames, said) in [(30, 60, ""), (50, 100, ""), (60, 100, "at most 50 frames a second")] {
        workshop.refuse(&format!("render scene.toml -o a.gif --size 40x20 --duration 2 --fps {fps}"), 0, said);
        let delays = workshop.gif_delays("a.gif");
        assert_eq!((delays.len(), delays.iter().sum()), (frames, 200u16));
        assert!(delays.iter().all(|&delay| delay >= 2), "{delays:?}");
    }
}

fn a_clip_says_how_many_of_its_comments_were_dropped() {
    let workshop = Workshop::new();
    // One lane holds one of the comments that come at the same moment.
    let records = [1, 1, 1, 20, 20].map(|time| format!("<d p='{time},1,25,255'>hello</d>"));
    workshop.write("a.xml", format!("<i>{}</i>", records.concat()));
    for (part, counts) in [
        ("--duration 22", "5 comments: 2 shown, 0 merged, 3 dropped"),
        ("--time 19 --duration 3", "2 comments: 1 shown, 0 merged, 1 dropped"),
    ] {
        workshop.refuse(
            &format!(
                "render a.xml --lanes 1 --merge 0 --max-delay 0 --line-height 12 --size 200x50 --fps 1 {part} -o a.gif"
            ),
            0,
            counts,
        );
    }
}

fn bad_input_is_1_and_bad_usage_is_2() {
    let workshop = Workshop::new();
    workshop.write("bad.toml", "version = 1\n\n\"\\u001b[2Jcamra\" = 1");
    workshop.refuse("check bad.toml", 1, "bad.toml:3: unknown key \"\\u{1b}[2Jcamra\"");
    workshop.refuse("render absent.toml -o a.png", 1, "absent.toml: there is no such file");
    workshop.refuse("render scene.toml -o nowhere/a.png", 1, "nowhere/a.png: its folder does not exist");
    for flags in ["--size 0x5", "--size 99999x99999", "--zoom nan", "--zoom -1", "--camera 1", "--duration 2"] {
        workshop.refuse(&format!("render scene.toml -o a.png {flags}"), 2, "error");
    }
    assert_eq!(workshop.files(), ["bad.toml", "scene.toml"]);
}

fn a_flag_is_suggested_only_if_it_is_close() {
    let workshop = Workshop::new();
    for (typed, unrelated) in [("--flicker", "--filter"), ("--bock", "--block-mode"), ("--move swoosh", "similar")] {
        let output = expect(&mut workshop.command(&format!("render -o a.png {typed}")), 2, "error");
        assert!(!String::from_utf8_lossy(&output.stderr).contains(unrelated), "{typed}");
    }
    workshop.refuse("render -o a.png --fliter", 2, "a similar argument exists: '--filter'");
    workshop.refuse("render -o a.png --crossing", 2, "a similar argument exists: '--crossing-time'");
    workshop.refuse("render -o a.png --demo wintr", 2, "a similar value exists: 'winter'");
}

fn the_help_describes_every_flag_in_lines_that_fit() {
    let workshop = Workshop::new();
    for command in ["", "render", "comments", "peaks", "new", "export", "bench"] {
        let help = String::from_utf8(workshop.run(format!("{command} --help").trim())).unwrap();
        let lines: Vec<&str> = help.lines().collect();
        for pair in lines.windows(2) {
            let is_bare_name = pair[0].trim_start().starts_with(['-', '<']) && pair[0].split_whitespace().count() <= 3;
            assert!(!is_bare_name || !pair[1].trim().is_empty(), "{command}: {} has no description", pair[0]);
            assert!(pair[0].len() <= 130, "{command}: {}", pair[0]);
        }
    }
    let help = String::from_utf8(workshop.run("render --help")).unwrap();
    assert!(["libx264             0 to 51", "seamless loop", "Interlaced"].iter().all(|detail| help.contains(detail)));
}

fn an_input_is_never_written_over() {
    let workshop = Workshop::new();
    workshop.run("render scene.toml -o art.png --size 8x8");
    workshop.write("scene.toml", "version = 1\n[[sprite]]\nimage = 'art.png'");
    fs::hard_link(workshop.path("art.png"), workshop.path("link.png")).unwrap();
    for output in ["art.png", "./art.png", "link.png", "scene.toml"] {
        workshop.refuse(&format!("render scene.toml -o {output}"), 1, "it is an input");
    }
    assert_eq!(workshop.picture("art.png").width(), 8);
}

fn missing_ffmpeg_is_explained_and_the_old_file_kept() {
    let workshop = Workshop::new();
    workshop.write("a.mp4", "old");
    expect(workshop.command("render scene.toml -o a.mp4").env("PATH", ""), 1, "install ffmpeg");
    assert_eq!((workshop.files().len(), fs::read(workshop.path("a.mp4")).unwrap()), (2, b"old".into()));
}

fn a_closed_pipe_ends_quietly() {
    let workshop = Workshop::new();
    for arguments in ["trace scene.toml --duration 100000", "render scene.toml -o - --duration 100000 --renderer cpu"] {
        let mut child = workshop.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

fn with_no_display_the_demo_is_written_to_a_file() {
    let workshop = Workshop::new();
    workshop.refuse("", 0, "multiplane-demo.png");
    let colors: std::collections::HashSet<_> = workshop.picture("multiplane-demo.png").pixels().copied().collect();
    assert!(colors.len() > 5000);
    workshop.refuse("scene.toml", 1, "no display");
}

fn with_no_adapter_auto_falls_back_and_gpu_fails() {
    let workshop = Workshop::new();
    expect(
        workshop.command("render scene.toml -o a.png --renderer gpu").env("WGPU_BACKEND", "metal"),
        1,
        "no graphics adapter",
    );
    expect(workshop.command("render scene.toml -o a.png").env("WGPU_BACKEND", "metal"), 0, "drawing on the CPU");
    assert_eq!(workshop.picture("a.png")[(640, 360)].0, [255, 0, 0, 255]);
}

fn ctrl_c_leaves_no_file() {
    let workshop = Workshop::new();
    let mut child = workshop
        .command("render scene.toml -o a.gif --duration 100000 --renderer cpu")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while workshop.files().len() == 1 && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(10));
    }
    expect(workshop.program("sh", "-c").arg(format!("kill -INT {}", child.id())), 0, "");
    assert_eq!((child.wait().unwrap().code(), workshop.files()), (Some(130), vec!["scene.toml".into()]));
}

/// A limit on file size makes writes fail part of the way through, as a full disk does.
fn a_failed_write_leaves_the_old_file() {
    let workshop = Workshop::new();
    for name in ["a.png", "b.gif"] {
        workshop.write(name, "old");
        let script = format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" render -o {name} --renderer cpu --size 320x180");
        expect(
            workshop.program("sh", "-c").args([&script, env!("CARGO_BIN_EXE_multiplane")]),
            1,
            &format!("cannot write {name}"),
        );
        assert_eq!(fs::read(workshop.path(name)).unwrap(), b"old");
    }
    assert_eq!(workshop.files(), ["a.png", "b.gif", "scene.toml"]);
}

fn a_map_opens_on_its_content_and_a_clip_flies_through_it() {
    let workshop = Workshop::new();
    image::save_buffer(workshop.path("t.png"), &[255, 0, 0, 0, 255, 0, 0, 0, 255], 3, 1, image::ColorType::Rgb8)
        .unwrap();
    workshop.write(
        "level",
        "<map infinite='1' tilewidth='1' tileheight='1'><tileset firstgid='1' tilewidth='1' tileheight='1'><image source='t.png'/></tileset>\
         <layer><data encoding='csv'><chunk x='-900' y='50' width='3' height='1'>1,2,3</chunk></data></layer></map>",
    );
    assert_eq!(workshop.json("check level --json")[0]["size"], json!([3.0, 1.0]));
    let colors = [255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255];
    assert_eq!(workshop.run("render level --size 3x1 -o -"), colors);
    assert_eq!(workshop.run("render level --size 1x1 --duration 1 --fps 3 -o -"), colors);
}

fn the_benchmarks_draw_what_their_definitions_say() {
    let workshop = Workshop::new();
    // The other engines all see 4,956 sprites in the 18th frame of that world.
    for (arguments, visible) in [
        ("world 100000 10", 4956),
        ("swarm 500 1", 500),
        ("churn 500 1", 500),
        ("game 500 1", 500),
        ("map 40 1", 1600),
        ("tiles 1 2", 480 * 270),
    ] {
        assert_eq!(workshop.json(&format!("bench {arguments} --noop"))[0]["visible"], visible);
    }
    workshop.run("bench comments 50 1 --renderer cpu --png a.png");
    assert!(workshop.picture("a.png").pixels().filter(|pixel| pixel[0] > 128).count() > 20_000);
}
