use std::{fs, io::Write, process::Stdio};

use serde_json::{Value, json};

use crate::{video::decode, workshop::*};

pub const TESTS: Tests = crate::support::named![
    every_record_is_accounted_for,
    check_gives_the_times_of_the_first_and_the_last_comment,
    lines_on_stdin_are_comments,
    stdin_is_decoded_as_a_file_is,
    unknown_json_on_stdin_is_refused,
    a_duration_reaches_layout_pictures_and_subtitles,
    comments_draw_over_a_scene,
];

pub const FFMPEG_TESTS: Tests = crate::support::named![
    libass_draws_the_export_where_we_draw_it,
    burning_in_keeps_the_size_rate_and_sound,
    a_transparent_overlay_keeps_its_alpha,
];

fn xml(records: &[(f64, u32, &str)]) -> String {
    let record = |(index, (time, mode, text)): (usize, &(f64, u32, &str))| {
        format!("<d p='{time},{mode},25,65280,0,0,user{index}'>{text}</d>")
    };
    format!("<i>{}</i>", records.iter().enumerate().map(record).collect::<String>())
}

fn check_gives_the_times_of_the_first_and_the_last_comment() {
    let workshop = Workshop::new();
    workshop.write("a.xml", xml(&[(70.0, 1, "b"), (3600.25, 1, "c"), (2.5, 5, "a")]));
    let report = &workshop.json("check a.xml --json")[0];
    assert_eq!([&report["start_seconds"], &report["end_seconds"]], [2.5, 3600.25]);
}

fn every_record_is_accounted_for() {
    let workshop = Workshop::new();
    let texts = [
        (1, "one"),
        (1, "one"),
        (1, "two"),
        (7, "[art]"),
        (1, " "),
        (1, "a SPOILER"),
        (1, "666"),
        (5, "top"),
        (1, "troll\u{9b}"),
    ];
    workshop.write("a.txt", xml(&texts.map(|(mode, text)| (1.5, mode, text))));
    let flags = "--lanes 1 --max-delay 0 --merge 2 --block-word spoiler --block-pattern ^\\d+$ --block-mode top --block-sender user8";
    let lines = workshop.json(&format!("comments a.txt --json --size 1920x1080 --line-height 50 {flags}"));
    let states: Vec<_> = lines.iter().map(|line| line["state"].as_str().unwrap()).collect();
    assert_eq!(
        states,
        ["shown", "merged", "dropped", "unsupported", "filtered", "filtered", "filtered", "filtered", "filtered"]
    );
    let first = ["start", "end", "x0", "y", "height", "color"].map(|key| lines[0][key].clone());
    assert_eq!(first, [json!(1.5), json!(9.5), json!(1920.0), json!(0.0), json!(50.0), json!("#00ff00")]);
    assert!(!String::from_utf8(workshop.run("comments a.txt --json")).unwrap().contains('\u{9b}'));
    assert_eq!(workshop.json("check a.txt --json")[0]["modes"], json!({"1": 7, "5": 1, "7": 1}));
    let report = String::from_utf8(workshop.run("check a.txt")).unwrap();
    assert!(report.contains("7 scrolling (mode 1), 1 at the top (mode 5), 1 positioned (mode 7)"), "{report}");
    workshop.refuse("check a.txt", 0, "unreadable positioned art are not shown (1 comment)");
    workshop.refuse("comments a.txt --block-pattern (", 2, "unclosed group");
    workshop.refuse("comments a.txt --font Nonesuch", 1, "no installed font is named \"Nonesuch\"");
}

fn lines_on_stdin_are_comments() {
    let workshop = Workshop::new();
    let mut child = workshop.command("comments -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"hello\r\n\n{not json\n").unwrap();
    assert!(child.wait_with_output().unwrap().stdout.starts_with(b"2 comments: 2 shown"));
}

fn stdin_is_decoded_as_a_file_is() {
    let workshop = Workshop::new();
    // The second line is GBK.
    workshop.write("in", b"[dog] hi\n\xd5\xe2\xca\xc7\xd2\xbb\xcc\xf5\xb5\xaf\xc4\xbb\n{\"text\":\"json\"}\n");
    let stdin = fs::File::open(workshop.path("in")).unwrap();
    let output = expect(workshop.command("comments - --json").stdin(stdin), 0, "stdin: the text is not valid UTF-8");
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let texts: Vec<Value> = lines.map(|line| line.unwrap()["text"].clone()).collect();
    assert_eq!(texts, ["[dog] hi", "这是一条弹幕", "json"]);
}

fn unknown_json_on_stdin_is_refused() {
    let workshop = Workshop::new();
    workshop.write("in", r#"{"comments":[{"at":9,"message":{"fragments":[{"text":"a"}]}}]}"#);
    let stdin = fs::File::open(workshop.path("in")).unwrap();
    expect(workshop.command("comments -").stdin(stdin), 1, "this JSON is not a known comment format");
}

fn a_duration_reaches_layout_pictures_and_subtitles() {
    let workshop = Workshop::new();
    workshop.write("a.xml", "<packet><chat vpos='100' mail='ue green @12' fork='1'>HHH</chat></packet>");
    assert_eq!(workshop.json("comments a.xml --json -o a.ass")[0]["end"], 13.0);
    assert!(fs::read_to_string(workshop.path("a.ass")).unwrap().contains(",0:00:01.00,0:00:13.00,"));
    for (time, is_shown) in [(12.9, true), (13.1, false)] {
        workshop.run(&format!("render a.xml -o a.png --size 300x100 --font-size 60 --time {time}"));
        assert_eq!(workshop.picture("a.png").pixels().any(|pixel| pixel.0 == [0, 255, 0, 255]), is_shown);
    }
}

fn comments_draw_over_a_scene() {
    let workshop = Workshop::new();
    workshop.write("a.xml", xml(&[(0.0, 5, "HHH")]));
    workshop.run("render a.xml scene.toml -o a.png --size 300x300 --font-size 90");
    let picture = workshop.picture("a.png");
    assert!(picture[(150, 150)].0 == [255, 0, 0, 255] && picture.pixels().any(|pixel| pixel.0 == [0, 255, 0, 255]));
}

/// Left, top, right and bottom of the green pixels in some rows of a picture that is 640 wide.
pub fn ink(pixels: &[[u8; 4]], rows: std::ops::Range<usize>) -> [usize; 4] {
    let green = (rows.start * 640..rows.end * 640)
        .filter(|&index| pixels[index][1] > 110)
        .map(|index| (index % 640, index / 640));
    green.fold([usize::MAX, usize::MAX, 0, 0], |[left, top, right, bottom], (x, y)| {
        [left.min(x), top.min(y), right.max(x), bottom.max(y)]
    })
}

fn libass_draws_the_export_where_we_draw_it() {
    let workshop = Workshop::new();
    let texts =
        [(1, "plain text"), (1, "{\\fs90}a\\Nb\\hc\\"), (6, "  &lt;b&gt;x}{"), (5, "one/ntwo"), (1, "弹幕 コメント")];
    workshop.write("a.xml", xml(&texts.map(|(mode, text)| (0.123, mode, text))));
    let flags = "a.xml --size 640x480 --line-height 40";
    let lines: Vec<Value> = workshop.json(&format!("comments {flags} --json -o a.ass"));
    let ours = workshop.run(&format!("render {flags} --time 4 --background black -o -"));
    let mut ffmpeg = workshop.program(
        "ffmpeg",
        "-v error -f lavfi -i color=black:640x480:r=1,format=rgba -vf ass=a.ass -ss 4 -frames:v 1 -f rawvideo -",
    );
    let theirs = expect(&mut ffmpeg, 0, "").stdout;
    let has_cjk_font = fs::read_to_string(workshop.path("a.ass")).unwrap().contains("CJK");
    for line in lines.iter().filter(|line| has_cjk_font || line["text"].as_str().unwrap().is_ascii()) {
        let [top, height] = ["y", "height"].map(|key| line[key].as_f64().unwrap() as usize);
        let [ours, theirs] = [&ours, &theirs].map(|picture| ink(picture.as_chunks().0, top..top + height));
        assert!(
            ours[0] < ours[2] && (0..4).all(|side| ours[side].abs_diff(theirs[side]) <= 2),
            "{}: {ours:?} and {theirs:?}",
            line["text"]
        );
    }
}

fn burning_in_keeps_the_size_rate_and_sound() {
    let (workshop, source) = (Workshop::new(), "-y a:'b%d;.mp4");
    workshop.write("a.xml", xml(&[(1.0, 5, "HHH")]));
    let mut make =
        workshop.program("ffmpeg", "-v error -f lavfi -i color=navy:640x240:r=30000/1001:d=2 -f lavfi -i sine=d=2");
    expect(make.arg(format!("file:{source}")), 0, "");
    let burn = |output: &str| {
        let mut command = workshop.command("render a.xml --font-size 80");
        command.args([format!("--over={source}"), format!("--output={output}")]);
        command
    };
    expect(&mut burn("out.mp4"), 0, "");
    let facts = |name: &str| {
        let mut probe = workshop
            .program("ffprobe", "-v error -show_entries stream=codec_type,width,height,r_frame_rate,nb_frames -of csv");
        String::from_utf8(expect(probe.arg(format!("file:{name}")), 0, "").stdout).unwrap()
    };
    assert!(facts("out.mp4") == facts(source) && facts(source).contains("audio"), "{}", facts("out.mp4"));
    let frames = decode(&workshop, "out.mp4");
    let inked: Vec<bool> = frames.chunks(640 * 240).map(|frame| ink(frame, 0..240)[2] > 0).collect();
    assert_eq!(inked, [[false; 30], [true; 30]].concat());
    assert!(frames[0][2].abs_diff(128) <= 3);

    expect(burn("still.png").args(["--time", "1.5"]), 0, "");
    assert!(ink(workshop.picture("still.png").as_chunks().0, 0..240)[2] > 0);
    expect(&mut burn(source), 1, "it is an input");
    expect(burn("out.mp4").env("PATH", ""), 1, "install ffmpeg");
    workshop.refuse("render a.xml --over a.xml -o b.mp4", 1, "cannot read the video a.xml");
}

fn a_transparent_overlay_keeps_its_alpha() {
    let workshop = Workshop::new();
    workshop.write("a.xml", xml(&[(0.0, 5, "H")]));
    workshop.run("render a.xml -o a.mov --background none --size 200x200 --font-size 90 --duration 0.1");
    let pixels = decode(&workshop, "a.mov");
    assert!(pixels[0][3] == 0 && pixels.contains(&[0, 255, 0, 255]));
}
