//! An archivist's job, from a recording to subtitles or a video.

use std::fs;

use crate::{comments::ink, workshop::*};

pub const TESTS: Tests = crate::support::named![
    a_batch_goes_on_after_a_bad_file_and_writes_no_name_twice,
    a_batch_takes_the_comment_files_of_a_folder,
    flags_shift_name_and_leave_out,
    a_folder_of_emotes_gives_pictures_and_subtitles_keep_the_names,
    names_and_amounts_stay_text_in_subtitles,
    comments_that_miss_the_clip_or_come_late_are_reported,
];

pub const FFMPEG_TESTS: Tests =
    crate::support::named![libass_draws_cards_and_positioned_comments_where_we_do, a_lower_crf_makes_a_larger_file];

const LIVE: &str = "<i><BililiveRecorder/><d p='10.5,1,25,65280' user='ann'>hi :fox:</d>\
    <sc ts='11' user='bo' price='30'>thanks</sc><gift ts='12' user='cy' giftname='rose' giftcount='2'/></i>";

fn a_batch_goes_on_after_a_bad_file_and_writes_no_name_twice() {
    let workshop = Workshop::new();
    for name in ["a.v1.xml", "b.live_chat.json", "b.xml"] {
        workshop.write(name, LIVE);
    }
    workshop.write("bad.xml", "\0\u{1}");
    let done = expect(
        &mut workshop.command("comments a.v1.xml bad.xml b.live_chat.json b.xml --each -o out"),
        1,
        "2 of 4 files failed",
    );
    let said = String::from_utf8_lossy(&done.stderr);
    assert!(said.contains("bad.xml") && said.contains("has been written for b.live_chat.json"), "{said}");
    assert!(done.stdout.starts_with(b"a.v1.xml: 3 comments: 3 shown"));
    let mut written: Vec<_> =
        fs::read_dir(workshop.path("out")).unwrap().map(|file| file.unwrap().file_name()).collect();
    written.sort();
    assert_eq!(written, ["a.v1.ass", "b.ass"]);
}

fn a_batch_takes_the_comment_files_of_a_folder() {
    let workshop = Workshop::new();
    fs::create_dir(workshop.path("vods")).unwrap();
    workshop.refuse("comments vods --each -o out", 1, "vods: no file in this folder ends in .xml");
    for (name, content) in
        [("a.XML", LIVE), ("b.live_chat.json", LIVE), ("b.info.json", "{}"), ("b.mp4", ""), ("._a.xml", "\0")]
    {
        workshop.write(&format!("vods/{name}"), content);
    }
    workshop.run("comments vods --each -o out");
    assert!(["out/a.ass", "out/b.ass"].iter().all(|name| workshop.path(name).exists()));
    assert_eq!(fs::read_dir(workshop.path("out")).unwrap().count(), 2);
}

fn flags_shift_name_and_leave_out() {
    let workshop = Workshop::new();
    workshop.write("a.xml", LIVE);
    workshop.write("list", "@bo");
    let summary = |flags: &str| {
        let lines = workshop.json(&format!("comments a.xml --json {flags}"));
        lines
            .iter()
            .map(|line| format!("{} {} {}", line["kind"], line["state"], line["start"]).replace('"', ""))
            .collect::<Vec<_>>()
    };
    assert_eq!(summary("--offset -0:10"), ["ordinary shown 0.5", "paid shown 1.0", "gift shown 2.0"]);
    assert_eq!(
        summary("--no-gifts --block-list list"),
        ["ordinary shown 10.5", "paid filtered null", "gift filtered null"]
    );
    workshop.run("comments a.xml --names --bold -o a.ass");
    let subtitles = fs::read_to_string(workshop.path("a.ass")).unwrap();
    assert!(subtitles.contains("ann:") && subtitles.contains("&H00000000,-1,") && subtitles.contains("×2"));
    workshop.refuse("comments a.xml --block-list missing", 1, "missing: there is no such file");
    workshop.refuse("comments a.xml --keep-all --max-delay 1", 2, "cannot be used with");
}

fn a_folder_of_emotes_gives_pictures_and_subtitles_keep_the_names() {
    let workshop = Workshop::new();
    workshop.write("a.xml", LIVE);
    fs::create_dir(workshop.path("emotes")).unwrap();
    image::save_buffer(workshop.path("emotes/fox.png"), &[255, 0, 255].repeat(4), 2, 2, image::ColorType::Rgb8)
        .unwrap();
    workshop.write("emotes/hi.gif", "GIF89a");
    workshop.refuse("render a.xml --emotes emotes --time 14 -o a.png", 0, "the emote \"hi\" is shown as its name");
    assert!(workshop.picture("a.png").pixels().filter(|pixel| pixel.0 == [255, 0, 255, 255]).count() > 28 * 28);
    workshop.run("comments a.xml -o a.ass");
    assert!(fs::read_to_string(workshop.path("a.ass")).unwrap().contains(":fox:"));
    workshop.refuse("render a.xml --emotes nowhere -o a.png", 1, "nowhere: cannot list it");
}

fn names_and_amounts_stay_text_in_subtitles() {
    let workshop = Workshop::new();
    let hostile = r#""{\\fs99}\nDialogue: x""#;
    let line = |kind: &str| {
        format!(r#"{{"message_type":"{kind}","time_in_seconds":1,"message":{hostile},"author":{{"name":{hostile}}}"#)
    };
    workshop.write(
        "a.json",
        format!(
            "{}}}\n{},\"amount\":{hostile}}}\n{}}}",
            line("text_message"),
            line("paid_message"),
            line("membership_item")
        ),
    );
    workshop.run("comments a.json --names -o a.ass");
    let subtitles = fs::read_to_string(workshop.path("a.ass")).unwrap();
    assert!(!subtitles.contains("\\fs99") && !subtitles.contains("\nDialogue: x"));
    assert_eq!(subtitles.matches("fs99").count(), 7);
}

fn comments_that_miss_the_clip_or_come_late_are_reported() {
    let workshop = Workshop::new();
    workshop.write("a.xml", LIVE);
    let render = "render a.xml --size 320x180 --duration 1 --fps 2 -o -";
    workshop.refuse(&format!("{render} --offset -100"), 0, "no comment can be seen; they come from -89.5 s to -88.0 s");
    workshop.refuse(&format!("{render} --time 10.25"), 0, "1 comment: 1 shown");
    // The gift has gone by then, and the comment and the card have not.
    workshop.refuse("render a.xml --time 17 -o a.png", 0, "2 comments: 2 shown");
    let count =
        expect(&mut workshop.command("comments a.xml --offset -17"), 0, "the start comes after 1 comment,").stdout;
    assert!(count.starts_with(b"2 comments: 2 shown"));
    workshop.write("flood.xml", format!("<i>{}</i>", "<d p='1,1,25,0'>so many words</d>".repeat(200)));
    workshop.refuse(
        "comments flood.xml --merge 0 --keep-all --size 320x180 --lanes 1",
        0,
        "comments will be over 8 s late",
    );
}

fn libass_draws_cards_and_positioned_comments_where_we_do() {
    let workshop = Workshop::new();
    let art = |script: &str| format!("<i><d p='1,7,40,65280'>[{script}]</d></i>");
    let files = [
        art(r#"100,50,"1-1",5,"moves/ntwice",0,0,400,250,2000,500,false,"",1"#),
        art(r#"300,50,"1-1",5,"turned/nround",30,0,300,50,0,0,false,"",1"#),
        art(r#"300,150,"1-1",5,"behind",0,120,300,150,0,0,false,"",1"#),
        art(r#"300,150,"1-1",5,"turned/nbehind",45,140,300,150,0,0,false,"",1"#),
        art(r#"0,0,"1-1",5,"path",0,0,0,0,2000,0,false,"",1,"M10,10L300,10L300,300""#),
        "<i><BililiveRecorder/><sc ts='1' user='bo' price='100'>thanks</sc></i>".into(),
    ];
    for file in files {
        workshop.write("a.xml", &file);
        workshop.run("comments a.xml --size 640x480 -o a.ass");
        let ours = workshop.run("render a.xml --size 640x480 --time 2.5 --background black -o -");
        let arguments =
            "-v error -f lavfi -i color=black:640x480:r=2,format=rgba -vf ass=a.ass -ss 2.5 -frames:v 1 -f rawvideo -";
        let theirs = expect(&mut workshop.program("ffmpeg", arguments), 0, "").stdout;
        let [ours, theirs] = [&ours, &theirs].map(|picture| ink(picture.as_chunks().0, 0..480));
        assert!(
            ours[0] < ours[2] && (0..4).all(|side| ours[side].abs_diff(theirs[side]) <= 2),
            "{file}: {ours:?} and {theirs:?}"
        );
    }
}

fn a_lower_crf_makes_a_larger_file() {
    let workshop = Workshop::new();
    let [fine, coarse] = [5, 45].map(|crf| {
        workshop.run(&format!("render --size 160x90 --duration 0.3 --crf {crf} -o a.mp4"));
        fs::metadata(workshop.path("a.mp4")).unwrap().len()
    });
    assert!(fine > 3 * coarse);
    workshop.refuse("render --crf 20 -o a.gif", 2, "--crf cannot take effect");
}
