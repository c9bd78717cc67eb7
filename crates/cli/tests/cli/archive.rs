//! An archivist's steps: framing, masks, encoders, busy moments, recordings in parts, and subtitle tracks.

use image::{GrayImage, RgbaImage};
use serde_json::Value;

use crate::{chat_box::extent, video::ffmpeg, workshop::*};

pub const TESTS: Tests =
    crate::support::named![the_busiest_moments_are_listed_and_drawn, a_video_as_an_input_suggests_over];

pub const FFMPEG_TESTS: Tests = crate::support::named![
    a_box_widens_the_video_and_leaves_it_as_it_is,
    a_size_crops_the_middle_of_the_video,
    comments_pass_behind_a_mask,
    the_encoder_and_its_options_can_be_chosen,
    busy_moments_are_cut_as_clips,
    the_parts_of_a_recording_share_one_chat,
    comments_can_be_a_subtitle_track,
];

/// `in.mp4` is 4 s of 320 x 180: green, with a blue stripe down its middle from x = 140 to 180. `chat.json` pins a red bar at
/// the top from 5 s on, and `now.json` from 0.
fn with_recording() -> Workshop {
    let workshop = Workshop::new();
    let picture = "color=0x00c000:320x180:r=5:d=4,drawbox=140:0:40:180:blue:fill";
    ffmpeg(&workshop, &format!("-f lavfi -i {picture} -f lavfi -i sine=d=4 -pix_fmt yuv420p in.mp4"));
    for (name, time) in [("chat.json", 5), ("now.json", 0)] {
        workshop
            .write(name, format!(r##"[{{"text": "██████████", "color": "#f00", "mode": "top", "time": {time}}}]"##));
    }
    workshop
}

fn frame_of(workshop: &Workshop, name: &str, time: f64) -> RgbaImage {
    ffmpeg(workshop, &format!("-y -ss {time} -i {name} -frames:v 1 frame.png"));
    workshop.picture("frame.png")
}

fn streams(workshop: &Workshop, name: &str) -> Value {
    let report = expect(&mut workshop.program("ffprobe", &format!("-v error -show_streams -of json {name}")), 0, "");
    serde_json::from_slice::<Value>(&report.stdout).unwrap()["streams"].take()
}

fn is_red(pixel: [u8; 4]) -> bool {
    pixel[0] > 180 && pixel[1] < 80
}

fn is_blue(pixel: [u8; 4]) -> bool {
    pixel[2] > 128 && pixel[0] < 80 && pixel[1] < 96
}

#[track_caller]
fn assert_near(found: Option<[u32; 4]>, wanted: [u32; 4]) {
    assert!(found.is_some_and(|found| found.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 2)), "{found:?}");
}

/// A comment every 2 s for 200 s, and a rush of 60 at 150 s and of 30 at 40 s.
fn write_rushes(workshop: &Workshop) {
    let rush = |start: f64, count: u32| (0..count).map(move |index| start + f64::from(index) / 20.0);
    let times = (0..100).map(|index| f64::from(index) * 2.0).chain(rush(150.0, 60)).chain(rush(40.0, 30));
    workshop.write(
        "rush.xml",
        format!("<i>{}</i>", times.map(|time| format!("<d p='{time},1,25,255'>a</d>")).collect::<String>()),
    );
}

fn the_busiest_moments_are_listed_and_drawn() {
    let workshop = Workshop::new();
    write_rushes(&workshop);
    let peaks = workshop.json("peaks rush.xml --json --count 2 --duration 20 --offset 100 -o a.png");
    assert_eq!(Vec::from_iter(peaks.iter().map(|peak| peak["count"].as_u64().unwrap())), [70, 40]);
    for (peak, rush) in peaks.iter().zip([250.0, 140.0]) {
        let [start, end] = ["start", "end"].map(|key| peak[key].as_f64().unwrap());
        assert!(start < rush - 5.0 && end > rush + 5.0 && end == start + 20.0, "{peak}");
    }
    // The plot runs from x = 40 to 1240, for 299 s. The busy moments are orange.
    let [left, _, right, _] = extent(&workshop.picture("a.png"), |pixel| pixel == [255, 184, 76, 255]).unwrap();
    assert!((540..580).contains(&left) && (1060..1100).contains(&right), "{left} {right}");
    assert_eq!(workshop.run("peaks rush.xml --block-word a"), b"");
}

fn a_video_as_an_input_suggests_over() {
    let workshop = Workshop::new();
    workshop.write("vod.mp4", "");
    workshop.refuse("render vod.mp4 -o a.mp4", 2, "write --over vod.mp4");
    workshop.refuse("vod.mp4", 2, "write --over vod.mp4");
}

fn a_box_widens_the_video_and_leaves_it_as_it_is() {
    let workshop = with_recording();
    ffmpeg(&workshop, "-i in.mp4 -vf format=yuv444p,crop=319:179:0:0 odd.mp4");
    ffmpeg(&workshop, "-i in.mp4 -vf scale=160:180,setsar=2 wide.mp4");
    for (video, side, left) in [("in", "right", 0), ("in", "left", 260), ("odd", "left", 260), ("wide", "left", 260)] {
        workshop.run(&format!("render now.json --over {video}.mp4 --box {side} --crf 10 -o out.mp4"));
        let picture = frame_of(&workshop, "out.mp4", 2.0);
        assert_eq!(picture.dimensions(), (580, 180));
        assert_near(extent(&picture, is_blue), [left + 140, 0, left + 180, 180]);
        let [text_left, top, ..] = extent(&picture, is_red).unwrap();
        assert!(top > 150 && (text_left > 320) == (side == "right"));
    }
}

fn a_size_crops_the_middle_of_the_video() {
    let workshop = with_recording();
    // The video is magnified twice, so the stripe is 80 wide.
    workshop.run("render now.json --over in.mp4 --size 200x360 --crf 10 -o out.mp4");
    workshop.run("render now.json --over in.mp4 --size 200x360 --time 1 -o out.png");
    for picture in [frame_of(&workshop, "out.mp4", 1.0), workshop.picture("out.png")] {
        assert_eq!(picture.dimensions(), (200, 360));
        assert_near(extent(&picture, is_blue), [60, 0, 140, 360]);
    }
}

fn comments_pass_behind_a_mask() {
    let workshop = with_recording();
    let is_left = |x: u32| if x < 80 { 255 } else { 0 };
    GrayImage::from_fn(160, 90, |x, _| [is_left(x)].into()).save(workshop.path("white.png")).unwrap();
    RgbaImage::from_fn(160, 90, |x, _| [0, 0, 0, is_left(x)].into()).save(workshop.path("cut.png")).unwrap();
    // This one marks the left half from 2 s on, and ends at 3 s.
    ffmpeg(
        &workshop,
        "-f lavfi -i color=black:320x180:r=2:d=3,drawbox=0:0:160:180:white:fill:enable=gte(t\\,2) moving.mp4",
    );
    for (mask, time, is_hidden) in
        [("white.png", 1.0, true), ("cut.png", 1.0, true), ("moving.mp4", 1.0, false), ("moving.mp4", 3.6, true)]
    {
        workshop.run(&format!("render now.json --over in.mp4 --font-size 20 --mask {mask} --crf 10 -o out.mp4"));
        let [left, _, right, _] = extent(&frame_of(&workshop, "out.mp4", time), is_red).unwrap();
        assert!((left >= 158) == is_hidden && right > 190, "{mask} at {time}: {left} to {right}");
    }
    workshop.run("render now.json --over in.mp4 --font-size 20 --mask moving.mp4 --time 3.4 -o late.png");
    assert!(extent(&workshop.picture("late.png"), is_red).unwrap()[0] >= 158);
    workshop.refuse("render now.json --mask white.png -o a.png", 2, "--mask needs");
    workshop.refuse("render now.json --over in.mp4 --mask none.png -o a.png", 1, "cannot read the mask none.png");
}

fn the_encoder_and_its_options_can_be_chosen() {
    let workshop = with_recording();
    // x264 writes its settings into the file. Its presets differ in `subme`.
    let settings = |flags: &str| {
        expect(
            &mut workshop.command(&format!("render now.json --over in.mp4 {flags} -o out.mp4")),
            0,
            "waiting for the encoder",
        );
        String::from_utf8_lossy(&std::fs::read(workshop.path("out.mp4")).unwrap()).into_owned()
    };
    assert!(settings("").contains("subme=2"));
    let chosen = settings("--preset slow --crf 30 --ffmpeg-option g=7");
    assert!(["subme=8", "crf=30.0", "keyint=7"].iter().all(|setting| chosen.contains(setting)));
    workshop.run("render now.json --over in.mp4 --codec ffv1 -o out.mkv");
    assert_eq!(streams(&workshop, "out.mkv")[0]["codec_name"], "ffv1");
    workshop.run("render now.json --size 64x64 --duration 0.1 --background none --codec prores_ks -o out.mov");
    assert!(streams(&workshop, "out.mov")[0]["pix_fmt"].as_str().unwrap().starts_with("yuva"));
    for (flags, words) in [
        ("--codec x264 -o a.mp4", "it has libx264"),
        ("--codec aac -o a.mp4", "no such video encoder"),
        ("--codec ffv1 --crf 20 -o a.mkv", "ffv1 has no such scale"),
        ("--preset fast -o a.webm", "libvpx-vp9 has none"),
        ("--codec libx264 --background none -o a.mkv", "has no transparency"),
        ("--codec libx264 -o a.gif", "--codec cannot take effect"),
        ("--ffmpeg-option crf=40 -o a.mp4", "a flag of its own"),
        ("--ffmpeg-option vf=hflip -o a.mp4", "cannot be replaced"),
    ] {
        workshop.refuse(&format!("render now.json --duration 0.1 {flags}"), 2, words);
    }
}

fn busy_moments_are_cut_as_clips() {
    let workshop = Workshop::new();
    write_rushes(&workshop);
    // The video's brightness is its time in seconds.
    ffmpeg(&workshop, "-f lavfi -i color=black:64x64:r=1:d=200,format=yuv420p,geq=16+T:128:128 -crf 1 in.mp4");
    let peaks = workshop.json("peaks rush.xml --json --count 2 --duration 10");
    workshop.run("render rush.xml --over in.mp4 --peaks 2 --duration 10 --crf 1 -o best.mp4");
    for (peak, name) in peaks.iter().zip(["best-1.mp4", "best-2.mp4"]) {
        let frames = ffmpeg(&workshop, &format!("-i {name} -pix_fmt yuv420p -f rawvideo -"));
        assert_eq!((frames.len(), f64::from(frames[4095] - 16)), (10 * 6144, peak["start"].as_f64().unwrap()));
    }
}

fn the_parts_of_a_recording_share_one_chat() {
    let workshop = with_recording();
    workshop.run("render chat.json --over in.mp4 --over in.mp4 --font-size 20 -o out.mp4");
    let has_text = |name: &str, time: f64| extent(&frame_of(&workshop, name, time), is_red).is_some();
    assert!(!has_text("out-1.mp4", 3.0) && !has_text("out-2.mp4", 0.6) && has_text("out-2.mp4", 1.4));
    workshop.run("render chat.json --over in.mp4 --over in.mp4 --font-size 20 --time 6 -o out.png");
    assert!(extent(&workshop.picture("out.png"), is_red).is_some());
    workshop.refuse("render chat.json --over in.mp4 --over in.mp4 --time 9 -o out.png", 1, "the videos end at 8.0 s");

    // The sound of this one lasts a little longer than its pictures.
    ffmpeg(&workshop, "-i in.mp4 -c copy in.ts");
    workshop.run("render chat.json --over in.ts --over in.ts --font-size 20 --time 4 --duration 2 -o join.mp4");
    assert!(has_text("join.mp4", 1.4));
    workshop.refuse("render chat.json --over in.mp4 --over out-2.mp4 -o out.mp4", 1, "out-2.mp4: it is an input");
}

fn comments_can_be_a_subtitle_track() {
    let workshop = with_recording();
    workshop.write("own.srt", "1\n00:00:01,000 --> 00:00:02,000\nOwn words\n");
    ffmpeg(&workshop, "-i in.mp4 -i own.srt -c copy -c:s mov_text titled.mp4");
    workshop.run("comments now.json --over titled.mp4 -o out.mkv");
    let text = |arguments: &str| String::from_utf8(ffmpeg(&workshop, arguments)).unwrap();
    let ours = text("-i out.mkv -map 0:s:0 -c copy -f ass -");
    assert!(ours.contains("██████████") && ours.contains("PlayResX: 320"));
    assert!(text("-i out.mkv -map 0:s:1 -f srt -").contains("Own words"));
    assert_eq!(text("-i out.mkv -map 0:v -c copy -f md5 -"), text("-i in.mp4 -map 0:v -c copy -f md5 -"));
    let streams = streams(&workshop, "out.mkv");
    assert!(streams[1]["codec_name"] == "aac" && streams[2]["disposition"]["default"] == 1);
    workshop.refuse("comments now.json --over in.mp4 -o out.mp4", 2, "only an .mkv");
}
