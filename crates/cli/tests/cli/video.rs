//! Clips that ffmpeg writes.

use std::fs;

use crate::{
    over::{probe, with_video},
    workshop::*,
};

pub const TESTS: Tests = crate::support::named![
    a_clip_has_its_size_length_and_colours_under_any_name,
    animated_pictures_repeat_for_ever,
    ffmpeg_failing_leaves_no_file,
    a_playlist_names_its_own_segments_and_lists_them_all,
    a_segment_is_never_written_over_an_input,
    a_flag_that_cannot_take_effect_is_bad_usage,
];

pub const LINUX_TESTS: Tests =
    crate::support::named![a_last_write_that_fails_leaves_the_old_file, the_progress_total_is_the_number_of_frames];

/// Runs ffmpeg, and returns what it printed.
#[track_caller]
pub fn ffmpeg(workshop: &Workshop, arguments: &str) -> Vec<u8> {
    expect(&mut workshop.program("ffmpeg", &format!("-v error -y {arguments}")), 0, "").stdout
}

pub fn decode(workshop: &Workshop, name: &str) -> Vec<[u8; 4]> {
    let mut command = workshop.program("ffmpeg", "-v error -i");
    command.arg(format!("file:{name}")).args(["-f", "rawvideo", "-pix_fmt", "rgba", "-"]);
    expect(&mut command, 0, "").stdout.as_chunks().0.to_vec()
}

fn a_clip_has_its_size_length_and_colours_under_any_name() {
    let workshop = Workshop::new();
    let name = "-a b:c%03d;$(x)'.mp4";
    let flags = "render scene.toml --size 64x32 --duration 1 --fps 12 --background #28a060";
    expect(workshop.command(flags).arg(format!("--output={name}")), 0, "");
    let pixels = decode(&workshop, name);
    assert_eq!(pixels.len(), 64 * 32 * 12);
    assert!(pixels[0].iter().zip([0x28, 0xa0, 0x60]).all(|(got, want)| got.abs_diff(want) <= 3), "{:?}", pixels[0]);
}

fn animated_pictures_repeat_for_ever() {
    let workshop = Workshop::new();
    // In each format's own chunk, this far from its name, a count of 0 means no end.
    for (name, chunk, count) in [("a.webp", b"ANIM", 12..14), ("a.apng", b"acTL", 8..12)] {
        expect(&mut workshop.command(&format!("render --size 64x32 --duration 1 --fps 4 -o {name}")), 0, "");
        let bytes = fs::read(workshop.path(name)).unwrap();
        let start = bytes.windows(4).position(|window| window == chunk).unwrap();
        assert!(bytes[start..][count].iter().all(|&byte| byte == 0), "{name}");
    }
}

fn ffmpeg_failing_leaves_no_file() {
    let workshop = Workshop::new();
    workshop.refuse("render scene.toml -o a.nonsense", 1, "cannot write a.nonsense: ffmpeg failed");
    assert_eq!(workshop.files(), ["scene.toml"]);
}

fn a_playlist_names_its_own_segments_and_lists_them_all() {
    let workshop = Workshop::new();
    // x264 starts a segment every 250 frames, and by default ffmpeg lists only the last five segments.
    workshop.run("render scene.toml --size 16x16 --duration 70 --fps 25 --renderer cpu -o 50%.m3u8");
    let playlist = fs::read_to_string(workshop.path("50%.m3u8")).unwrap();
    let segments: Vec<_> = playlist.lines().filter(|line| !line.starts_with('#')).collect();
    assert!(segments.len() > 5 && segments[0] == "50_-00000.ts", "{playlist}");
    assert_eq!(workshop.files(), [&["50%.m3u8"], &segments[..], &["scene.toml"]].concat());
    assert_eq!(decode(&workshop, "50%.m3u8").len(), 16 * 16 * 70 * 25);
}

fn a_segment_is_never_written_over_an_input() {
    let workshop = with_video("color=s=64x32:d=2 a-00000.ts");
    let before = (workshop.files(), fs::read(workshop.path("a-00000.ts")).unwrap());
    workshop.refuse("render a.xml --over a-00000.ts -o a.m3u8", 1, "a-00000.ts: it is an input");
    assert_eq!((workshop.files(), fs::read(workshop.path("a-00000.ts")).unwrap()), before);
}

fn a_flag_that_cannot_take_effect_is_bad_usage() {
    let workshop = Workshop::new();
    for (flags, words) in [
        ("--crf 52 -o a.mp4", "--crf 52: libx264 takes 0 to 51"),
        ("--crf 20 -o a.avi", "--crf cannot take effect"),
        ("--crf 20 -o a.webp", "--crf cannot take effect"),
        ("--crf 20 --background none -o a.mov", "--crf cannot take effect"),
        ("--fps 30 -o a.png", "holds one picture"),
        ("--fps 30 -o -", "--fps needs --duration"),
        ("--background none -o a.mp4", "--background is transparent"),
        ("--background none -o a.jpg", "--background is transparent"),
    ] {
        workshop.refuse(&format!("render scene.toml --size 16x16 {flags}"), 2, words);
    }
    assert_eq!(workshop.files(), ["scene.toml"]);
    workshop.run("render scene.toml --size 16x16 --duration 0.1 --crf 63 -o a.webm");
}

/// A limit on file size stands in for a full disk. These clips fit in ffmpeg's buffer, so only its last write fails.
fn a_last_write_that_fails_leaves_the_old_file() {
    for name in ["a.mp4", "a.mkv", "a.webm", "a.ts", "a.avi", "a.webp", "a.m3u8"] {
        let workshop = Workshop::new();
        workshop.write(name, "old");
        let flags = "--renderer cpu --size 320x180 --duration 0.1";
        let script = format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" render {flags} -o {name}");
        let mut command = workshop.program("sh", "-c");
        expect(command.args([&script, env!("CARGO_BIN_EXE_multiplane")]), 1, &format!("cannot write {name}: ffmpeg"));
        assert_eq!(fs::read(workshop.path(name)).unwrap(), b"old");
        assert_eq!(workshop.files(), [name, "scene.toml"]);
    }
}

fn the_progress_total_is_the_number_of_frames() {
    for name in ["in.mp4", "in.mkv", "in.ts", "in.flv"] {
        let workshop = with_video(&format!("color=s=64x32:r=10:d=2 -f lavfi -i sine=d=3 -c:v h264 -c:a aac {name}"));
        // A bar shows only on a terminal, which `script` provides.
        let render = format!("'{}' render a.xml --over {name} -o out.mp4", env!("CARGO_BIN_EXE_multiplane"));
        let mut command = workshop.program("script", "-qec");
        let shown = expect(command.args([&render, "/dev/null"]).env("TERM", "xterm"), 0, "").stdout;
        let shown = String::from_utf8_lossy(&shown);
        assert!(shown.contains("/20 frames"), "{name}: {shown}");
        assert_eq!(probe(&workshop, "stream=nb_frames -select_streams v", "out.mp4"), "20");
    }
}
