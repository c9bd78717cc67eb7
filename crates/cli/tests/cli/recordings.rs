//! `--over` on recordings that are not steady: their clock, shape, fields or rate change, or they are cut off.

use std::fs;

use crate::{
    over::{probe, with_video},
    video::{decode, ffmpeg},
    workshop::*,
};

pub const TESTS: Tests = crate::support::named![
    a_clock_that_restarts_or_leaps_loses_nothing,
    a_time_after_a_restart_is_found,
    a_change_of_shape_gets_bars,
    each_field_of_interlaced_video_becomes_a_frame,
    a_broadcast_that_turns_interlaced_is_not_combed,
    an_uneven_rate_does_not_multiply_the_frames,
    a_screen_recording_keeps_the_rate_of_its_motion,
    a_video_that_is_cut_off_gets_a_warning_and_a_whole_one_none,
];

/// Writes the pieces one after another. Each is a lavfi source with its options.
pub fn join(workshop: &Workshop, name: &str, pieces: &[String]) {
    let is_flv = name.ends_with(".flv");
    let mut whole = Vec::new();
    for piece in pieces {
        let format = if is_flv { "flv" } else { "mpegts" };
        let bytes = ffmpeg(workshop, &format!("-f lavfi -i {piece} -f {format} -"));
        // A recorder that reconnects repeats neither FLV's header, of 13 bytes, nor the tag of metadata after it.
        let metadata = u32::from_be_bytes([0, bytes[14], bytes[15], bytes[16]]) as usize;
        whole.extend(&bytes[if is_flv && !whole.is_empty() { 13 + 11 + metadata + 4 } else { 0 }..]);
    }
    workshop.write(name, whole);
}

/// Three pieces of 8 seconds, in black, grey and white, whose clocks start at these times.
fn with_three_pieces(name: &str, clocks: [u32; 3]) -> Workshop {
    let workshop = Workshop::new();
    workshop.write("a.xml", "<i><d p='23,5,25,255'>late</d></i>");
    let pieces = ["black", "gray", "white"].iter().zip(clocks).map(|(color, clock)| {
        format!(
            "color={color}:s=64x32:r=10:d=8 -f lavfi -i sine=d=8 -c:v h264 -bf 0 -c:a aac -output_ts_offset {clock}"
        )
    });
    join(&workshop, name, &pieces.collect::<Vec<_>>());
    workshop
}

/// Each frame as 0 for black, 1 for grey or 2 for white.
fn shades(workshop: &Workshop, name: &str) -> Vec<u8> {
    decode(workshop, name).chunks(64 * 32).map(|frame| frame[64 * 32 - 1][1] / 100).collect()
}

pub fn lengths(workshop: &Workshop, name: &str) -> Vec<f64> {
    probe(workshop, "stream=duration", name).split([' ', ',']).filter_map(|seconds| seconds.parse().ok()).collect()
}

fn a_clock_that_restarts_or_leaps_loses_nothing() {
    for (name, clocks) in [("in.ts", [0, 0, 0]), ("in.ts", [50, 5000, 3]), ("in.flv", [0, 0, 4])] {
        let workshop = with_three_pieces(name, clocks);
        workshop.refuse(&format!("render a.xml --over {name} -o out.mp4"), 0, "1 shown");
        let shades = shades(&workshop, "out.mp4");
        let counts = [0, 1, 2].map(|shade| shades.iter().filter(|&&found| found == shade).count());
        assert!(shades.is_sorted() && counts.iter().all(|count| count.abs_diff(80) <= 1), "{name}: {counts:?}");
        assert!((lengths(&workshop, "out.mp4")[1] - 24.0).abs() < 0.25, "{name}, {clocks:?}");
    }
}

fn a_time_after_a_restart_is_found() {
    for name in ["in.ts", "in.flv"] {
        let workshop = with_three_pieces(name, [0, 0, 0]);
        workshop.run(&format!("render a.xml --over {name} --time 15 --duration 2 -o out.mp4"));
        let shades = shades(&workshop, "out.mp4");
        let greys = shades.iter().filter(|&&shade| shade == 1).count();
        assert!(shades.len() == 20 && shades[19] == 2 && greys.abs_diff(10) <= 1, "{name}: {shades:?}");
        workshop.run(&format!("render a.xml --over {name} --time 20 -o out.png"));
        assert!(workshop.picture("out.png")[(63, 31)][1] > 240, "{name}");
    }
}

/// The width and height of the box round the bright pixels.
fn bright_size(frame: &[[u8; 4]], width: usize) -> [usize; 2] {
    let bright = || (0..frame.len()).filter(|&at| frame[at][1] > 128);
    let columns = bright().map(|at| at % width).collect::<Vec<_>>();
    let rows = bright().map(|at| at / width).collect::<Vec<_>>();
    [columns, rows].map(|places| places.iter().max().unwrap() - places.iter().min().unwrap() + 1)
}

fn a_change_of_shape_gets_bars() {
    let sizes = ["160x120", "60x120", "320x120", "320x240"];
    let shown = [[160, 120], [60, 120], [160, 60], [160, 120]];
    for name in ["in.ts", "in.flv"] {
        let workshop = Workshop::new();
        workshop.write("a.xml", "<i><d p='99,1,25,255'>late</d></i>");
        let pieces = sizes.iter().zip(0..).map(|(size, step)| {
            format!("color=white:s={size}:r=10:d=6 -c:v h264 -bf 0 -output_ts_offset {}", 6 * step)
        });
        join(&workshop, name, &pieces.collect::<Vec<_>>());
        workshop.run(&format!("render a.xml --over {name} --fps 1 -o out.mp4"));
        let pixels = decode(&workshop, "out.mp4");
        let found: Vec<_> = pixels.chunks(160 * 120).skip(3).step_by(6).map(|frame| bright_size(frame, 160)).collect();
        assert_eq!(found, shown, "{name}");
        workshop.run(&format!("render a.xml --over {name} --time 9 -o out.png"));
        assert_eq!(bright_size(workshop.picture("out.png").as_chunks().0, 160), shown[1], "{name}");
    }
}

/// A white bar that starts 16 pixels in, and goes 4 pixels to the right in every frame.
fn moving_bar(rate: &str) -> String {
    format!("color=s=160x64:r={rate}:d=0.4,geq=lum=if(between(X-4*N\\,16\\,48)\\,235\\,16):cb=128:cr=128")
}

/// Where the bar starts in a row of each field.
fn bar_edges(frame: &[[u8; 4]]) -> [usize; 2] {
    [30, 31].map(|y| (0..160).find(|x| frame[160 * y + x][1] > 128).unwrap())
}

fn each_field_of_interlaced_video_becomes_a_frame() {
    for (rate, scan, encoding, name) in [
        ("50", "tff", "-c:v mpeg2video -q:v 2 -flags +ilme+ildct", "in.ts"),
        ("60000/1001", "bff", "-c:v h264 -flags +ilme+ildct", "in.mp4"),
        ("50", "bff", "-c:v ffv1", "in.mkv"),
        // Only the container says that this one is interlaced.
        ("50", "tff", "-c:v utvideo -field_order tt", "in.mov"),
    ] {
        let workshop = with_video(&format!("{} -vf interlace={scan}:lowpass=0 {encoding} {name}", moving_bar(rate)));
        workshop.run(&format!("render a.xml --opacity 0 --over {name} -o out.mp4"));
        let edges: Vec<_> = decode(&workshop, "out.mp4").chunks(160 * 64).map(bar_edges).collect();
        assert_eq!(edges[1..19], Vec::from_iter((1..19).map(|field| [16 + 4 * field; 2])), "{name}");
        workshop.run(&format!("render a.xml --opacity 0 --over {name} --time 0.2 -o out.png"));
        let [upper, lower] = bar_edges(workshop.picture("out.png").as_chunks().0);
        assert_eq!(upper, lower, "{name}");
    }
}

fn a_broadcast_that_turns_interlaced_is_not_combed() {
    let workshop = Workshop::new();
    workshop.write("a.xml", "<i><d p='99,1,25,255'>late</d></i>");
    let interlaced = "interlace=lowpass=0 -c:v h264 -bf 0 -flags +ilme+ildct -output_ts_offset 0.4";
    let pieces = [format!("{} -c:v h264 -bf 0", moving_bar("25")), format!("{} -vf {interlaced}", moving_bar("50"))];
    join(&workshop, "in.ts", &pieces);
    workshop.run("render a.xml --over in.ts --fps 25 -o out.mp4");
    let edges: Vec<_> = decode(&workshop, "out.mp4").chunks(160 * 64).map(bar_edges).collect();
    assert!(edges.len() == 20 && edges[..19].iter().all(|[upper, lower]| upper == lower), "{edges:?}");
}

/// Writes frames at the times, in 600ths of a second, that an expression of their number N gives.
fn with_frames_at(times: &str, frames: u32, name: &str) -> Workshop {
    let timing = "-fps_mode passthrough -enc_time_base:v 1/600 -video_track_timescale 600";
    with_video(&format!(
        "testsrc2=s=64x32:r=30,settb=1/600,setpts={times} -frames:v {frames} {timing} -c:v h264 {name}"
    ))
}

fn an_uneven_rate_does_not_multiply_the_frames() {
    for (every, name) in [(7, "in.mov"), (2, "in.mp4"), (3, "in.mkv"), (7, "in.ts"), (40, "in.flv")] {
        let workshop = with_frames_at(&format!("N*20+5*floor(N/{every})"), 120, name);
        workshop.run(&format!("render a.xml --over {name} -o out.mp4"));
        let frames = decode(&workshop, "out.mp4").len() / (64 * 32);
        assert!((118..=130).contains(&frames), "{name}: {frames} frames");
    }
}

fn a_screen_recording_keeps_the_rate_of_its_motion() {
    // The screen is still for 10 seconds, at 5 frames a second, and then moves for one second at 60.
    let workshop = with_frames_at("if(lt(N\\,50)\\,N*120\\,5500+N*10)", 110, "in.mp4");
    workshop.run("render a.xml --over in.mp4 --time 10 -o out.mp4");
    assert_eq!(probe(&workshop, "stream=r_frame_rate", "out.mp4"), "60/1");
}

fn a_video_that_is_cut_off_gets_a_warning_and_a_whole_one_none() {
    for (name, options) in [("in.mp4", "-movflags +faststart"), ("in.mkv", ""), ("in.flv", "")] {
        let workshop =
            with_video(&format!("testsrc2=s=64x32:d=4 -f lavfi -i sine=d=4 -c:v h264 -c:a aac {options} {name}"));
        let arguments = format!("render a.xml --over {name} -o out.mp4");
        let said = String::from_utf8(expect(&mut workshop.command(&arguments), 0, "").stderr).unwrap();
        assert!(!said.contains("warning"), "{said}");
        let whole = fs::read(workshop.path(name)).unwrap();
        workshop.write(name, &whole[..whole.len() / 2]);
        workshop.refuse(&arguments, 0, &format!("warning: {name} may be cut off"));
    }
}
