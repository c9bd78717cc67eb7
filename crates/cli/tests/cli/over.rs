//! `--over` on videos as recorders and broadcasters make them.

use crate::{
    video::{decode, ffmpeg},
    workshop::*,
};

pub const TESTS: Tests = crate::support::named![
    a_cut_starts_on_its_frame_far_from_any_keyframe,
    sound_and_picture_keep_their_offset,
    comments_move_on_while_the_video_holds_a_frame,
    comments_keep_their_place_when_the_video_changes_size,
    a_time_past_the_last_picture_is_an_error,
    a_still_of_anamorphic_video_has_square_pixels,
    hdr_keeps_its_depth_and_gets_ordinary_white,
    subtitles_and_surround_sound_come_through,
    an_odd_size_plays_in_a_browser_as_it_arrives,
    an_odd_last_row_and_column_are_kept,
    anamorphic_and_turned_video_keeps_its_shape,
    ten_bits_stay_ten_bits,
    a_gif_of_a_fast_video_keeps_time,
    comments_past_the_end_are_not_counted,
];

pub fn with_video(options: &str) -> Workshop {
    let workshop = Workshop::new();
    workshop.write("a.xml", "<i><d p='0,1,25,16777215'>████</d></i>");
    workshop.write("a.srt", "1\n00:00:00,100 --> 00:00:00,400\nhello\n");
    expect(&mut workshop.program("ffmpeg", &format!("-v error -f lavfi -i {options}")), 0, "");
    workshop
}

pub fn probe(workshop: &Workshop, entries: &str, name: &str) -> String {
    let mut command = workshop.program("ffprobe", &format!("-v error -show_entries {entries} -of csv=p=0 {name}"));
    String::from_utf8(expect(&mut command, 0, "").stdout).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn a_cut_starts_on_its_frame_far_from_any_keyframe() {
    for (kind, time, first) in [("ts", "2.6", 13), ("ts", "0:14.6", 73), ("mkv", "14.6", 73), ("flv", "2.6", 13)] {
        // Frame n is a grey of 20 levels for each of n modulo 10.
        let source = "color=s=64x32:r=5:d=20,geq=lum=16+mod(N\\,10)*20*219/255:cb=128:cr=128 -f lavfi -i sine=d=20";
        let workshop = with_video(&format!("{source} -c:v h264 -g 40 -sc_threshold 0 -c:a aac in.{kind}"));
        let out = format!("out.{kind}");
        workshop.run(&format!("render a.xml --opacity 0 --over in.{kind} --time {time} --duration 1 -o {out}"));
        let frames: Vec<u8> = decode(&workshop, &out).chunks(64 * 32).map(|frame| (frame[0][0] + 10) / 20).collect();
        assert_eq!(frames, [0, 1, 2, 3, 4].map(|step| (first + step) % 10), "{kind} at {time}");
        assert!(probe(&workshop, "format=duration", &out).parse::<f64>().unwrap() < 1.5);
        assert!(probe(&workshop, "stream=codec_name", &out).starts_with("h264 aac"));
    }
}

fn sound_and_picture_keep_their_offset() {
    for kind in ["ts", "mkv", "flv"] {
        for (picture, sound) in [(1.0, 0.0), (0.0, 1.0)] {
            let workshop = with_video("color=s=64x32:r=10:d=2 -f lavfi -i sine=d=2 -c:v h264 -c:a aac even.mkv");
            let inputs = format!("-itsoffset {picture} -i even.mkv -itsoffset {sound} -i even.mkv -map 0:v -map 1:a");
            expect(&mut workshop.program("ffmpeg", &format!("-v error {inputs} -c copy in.{kind}")), 0, "");
            workshop.run(&format!("render a.xml --over in.{kind} -o out.mkv"));
            let starts: Vec<f64> = probe(&workshop, "stream=start_time", "out.mkv")
                .split([' ', ','])
                .filter_map(|time| time.parse().ok())
                .collect();
            // A picture that starts late is held from the start.
            let frames = decode(&workshop, "out.mkv").len() as f64 / (64.0 * 32.0);
            assert!(
                (frames - 20.0 - 10.0 * picture).abs() <= 2.0 && (starts[1] - starts[0] - sound).abs() < 0.15,
                "{kind}: {frames} frames, {starts:?}"
            );
        }
    }
}

fn comments_move_on_while_the_video_holds_a_frame() {
    let workshop = with_video("color=s=320x64:r=10:d=2,select=lt(n\\,6)+gt(n\\,17) in.mkv");
    workshop.run("render a.xml --over in.mkv --fps 30/3 --font-size 30 -o out.mp4");
    let left_edge = |frame: &[[u8; 4]]| (0..320).find(|x| frame[20 * 320 + x][0] > 128).unwrap_or(320);
    let edges: Vec<_> = decode(&workshop, "out.mp4").chunks(320 * 64).map(left_edge).collect();
    assert!(edges.len() == 20 && edges[2..].is_sorted_by(|a, b| a > b), "{edges:?}");
}

fn comments_keep_their_place_when_the_video_changes_size() {
    let workshop = with_video("color=s=64x32:r=10:d=1 -c:v h264 small.h264");
    expect(&mut workshop.program("ffmpeg", "-v error -f lavfi -i color=s=128x64:r=10:d=1 -c:v h264 large.h264"), 0, "");
    workshop.write(
        "in.h264",
        ["small.h264", "large.h264"].map(|name| std::fs::read(workshop.path(name)).unwrap()).concat(),
    );
    workshop.run("render a.xml --over in.h264 --fps 10 --background white -o out.mp4");
    let pixels = decode(&workshop, "out.mp4");
    assert!(pixels.len() == 20 * 64 * 32 && pixels.chunks(64 * 32).all(|frame| frame[64 * 32 - 1][0] > 240));
}

fn a_time_past_the_last_picture_is_an_error() {
    let workshop = with_video("color=s=64x32:d=1 -f lavfi -i sine=d=4 in.mp4");
    for output in ["out.png", "out.mp4"] {
        workshop.refuse(
            &format!("render a.xml --over in.mp4 --time 3 -o {output}"),
            1,
            "--time is 3 s, which is after its end",
        );
    }
    assert!(workshop.files().iter().all(|name| !name.starts_with("out")));
}

fn a_still_of_anamorphic_video_has_square_pixels() {
    let workshop = with_video("color=s=48x32:d=1,setsar=4/3 in.mp4");
    workshop.run("render a.xml --over in.mp4 -o out.png");
    assert_eq!(workshop.picture("out.png").dimensions(), (64, 32));
}

fn hdr_keeps_its_depth_and_gets_ordinary_white() {
    let workshop =
        with_video("color=s=64x64:d=0.2 -vf setparams=color_trc=smpte2084 -pix_fmt yuv420p10le -c:v ffv1 in.mkv");
    for name in ["out.mp4", "out.m4v", "out.mov", "out.mkv", "out.webm", "out.ts"] {
        workshop.run(&format!("render a.xml --over in.mkv --background white -o {name}"));
        assert!(probe(&workshop, "stream=pix_fmt,color_transfer", name).starts_with("yuv420p10le,smpte2084"), "{name}");
        // 58% of the PQ signal is the reference white of 203 nits.
        assert!(decode(&workshop, name)[0][1].abs_diff(148) <= 3, "{name}");
    }
}

fn an_odd_size_plays_in_a_browser_as_it_arrives() {
    let workshop = with_video("color=s=64x32:d=0.2,scale=63:31 -c:v ffv1 in.mkv");
    for (flags, stream) in [
        ("--over in.mkv", "64,32,yuv420p"),
        ("--size 63x31 --duration 0.1", "64,32,yuv420p"),
        ("--size 1x1 --duration 0.1", "2,2,yuv420p"),
    ] {
        workshop.run(&format!("render a.xml {flags} -o out.mp4"));
        assert_eq!(probe(&workshop, "stream=width,height,pix_fmt", "out.mp4"), stream, "{flags}");
        let bytes = std::fs::read(workshop.path("out.mp4")).unwrap();
        let [index, frames] = [b"moov", b"mdat"].map(|name| bytes.windows(4).position(|four| four == name).unwrap());
        assert!(index < frames, "{flags}");
    }
    workshop.run("render a.xml --over in.mkv -o out.webm");
    assert_eq!(probe(&workshop, "stream=width,height,pix_fmt", "out.webm"), "63,31,yuv420p");
}

fn an_odd_last_row_and_column_are_kept() {
    let edges = "format=yuv444p,scale=63:31,geq=lum=if(eq(X\\,62)+eq(Y\\,30)\\,235\\,16):cb=128:cr=128";
    let workshop = with_video(&format!("color=s=64x32:d=0.04,{edges} -pix_fmt yuv420p -c:v ffv1 in.mkv"));
    workshop.run("render a.xml --over in.mkv --opacity 0 --crf 5 -o out.mp4");
    let pixels = decode(&workshop, "out.mp4");
    let is_white = |x: usize, y: usize| pixels[64 * y + x][1] > 200;
    assert_eq!([61, 62, 63].map(|x| is_white(x, 10)), [false, true, true]);
    assert_eq!([29, 30, 31].map(|y| is_white(10, y)), [false, true, true]);
}

fn anamorphic_and_turned_video_keeps_its_shape() {
    let workshop = with_video("color=white:s=48x32:d=0.2,setsar=4/3 in.mp4");
    // This is the matrix in the track's header, whose first two rows are changed to a quarter turn.
    let matrix = |rows: [i32; 5]| rows.map(|entry| (entry << 16).to_be_bytes()).concat();
    let mut bytes = std::fs::read(workshop.path("in.mp4")).unwrap();
    let at = bytes.windows(20).rposition(|window| window == matrix([1, 0, 0, 0, 1])).unwrap();
    bytes[at..at + 20].copy_from_slice(&matrix([0, 1, 0, -1, 0]));
    workshop.write("turned.mp4", bytes);
    for (name, stream) in [("in.mp4", "48,32,4:3"), ("turned.mp4", "32,48,3:4")] {
        workshop.run(&format!("render a.xml --over {name} --opacity 0 -o out.mp4"));
        assert_eq!(probe(&workshop, "stream=width,height,sample_aspect_ratio", "out.mp4"), stream);
        assert!(decode(&workshop, "out.mp4").iter().all(|pixel| pixel[1] > 240), "{name} has bars");
    }
}

fn ten_bits_stay_ten_bits() {
    // Level 502 lies halfway between two levels of eight bits.
    let workshop = with_video("color=s=64x64:d=0.1,format=yuv420p10le,geq=lum=502:cb=512:cr=512 -c:v ffv1 in.mkv");
    for name in ["out.mp4", "out.webm"] {
        workshop.run(&format!("render a.xml --over in.mkv --opacity 0 --crf 0 -o {name}"));
        assert_eq!(ffmpeg(&workshop, &format!("-i {name} -f rawvideo -"))[..2], 502_u16.to_le_bytes(), "{name}");
    }
    workshop.refuse("render a.xml --over in.mkv -o out.flv", 0, "warning: in.mkv has more than 8 bits");
}

fn a_gif_of_a_fast_video_keeps_time() {
    let workshop = with_video("testsrc=s=64x32:r=60:d=1 in.mp4");
    workshop.refuse("render a.xml --over in.mp4 -o out.gif", 0, "a GIF holds at most 50 frames a second");
    assert_eq!(workshop.gif_delays("out.gif"), [2; 50]);
}

fn comments_past_the_end_are_not_counted() {
    let workshop = with_video("color=s=64x32:r=10:d=1 in.mp4");
    workshop.write("a.xml", "<i><d p='0.5,1,25,255'>seen</d><d p='1.05,1,25,255'>late</d></i>");
    workshop.refuse("render a.xml --over in.mp4 -o out.mp4", 0, "1 comment: 1 shown, 0 merged, 0 dropped");
}

fn subtitles_and_surround_sound_come_through() {
    let workshop = with_video("color=s=64x32:d=0.5 -f lavfi -i anullsrc=cl=5.1(side):d=0.5 -i a.srt -c:a ac3 in.mkv");
    for (name, streams) in [("out.mkv", "video audio,6 subtitle"), ("out.webm", "video audio,6 subtitle")] {
        workshop.run(&format!("render a.xml --over in.mkv -o {name}"));
        assert_eq!(probe(&workshop, "stream=codec_type,channels", name), streams);
    }
}
