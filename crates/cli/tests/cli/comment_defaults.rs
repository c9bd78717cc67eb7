//! What happens to comments when no flag says otherwise.

use std::{fs, process::Stdio};

use serde_json::Value;

use crate::workshop::*;

pub const TESTS: Tests = crate::support::named![
    a_rush_is_folded_and_shrunk_and_a_given_size_is_kept,
    a_scene_gives_its_file_the_same_defaults_unless_it_sets_them,
    a_scene_shows_all_of_a_chat_as_the_command_does,
    a_line_break_at_the_end_takes_no_lane,
    the_count_of_a_clip_names_the_remedy,
    a_clip_of_a_chat_lasts_until_its_last_comment_has_passed,
    a_flag_that_cannot_take_effect_is_refused,
    a_batch_is_finished_when_its_reader_has_left,
];

/// Twenty comments a second for fifteen seconds, of which every tenth is the same, and one more a minute later.
fn rush() -> String {
    let line = |number: u32| {
        let text =
            if number.is_multiple_of(10) { "well played".into() } else { format!("this is comment number {number}") };
        format!("{{\"time\":{},\"text\":\"{text}\"}}\n", f64::from(number) / 20.0)
    };
    (0..300).chain([1501]).map(line).collect()
}

fn count(lines: &[Value], state: &str) -> usize {
    lines.iter().filter(|line| line["state"] == state).count()
}

fn lowest(lines: &[Value]) -> f64 {
    lines.iter().filter_map(|line| line["height"].as_f64()).fold(f64::INFINITY, f64::min).round()
}

fn a_rush_is_folded_and_shrunk_and_a_given_size_is_kept() {
    let workshop = Workshop::new();
    workshop.write("a.json", rush());
    for (size, full, least) in [("1280x720", 36.0, 20.0), ("1920x1080", 54.0, 30.0)] {
        let lines = workshop.json(&format!("comments a.json --json --size {size}"));
        assert_eq!((count(&lines, "dropped"), count(&lines, "merged")), (0, 28));
        assert_eq!((lowest(&lines), lowest(&lines[300..])), (least, full));
    }
    let given = workshop.json("comments a.json --json --line-height 40");
    assert!(count(&given, "dropped") > 0 && lowest(&given) == 40.0);
    let kept = workshop.json("comments a.json --json --line-height 40 --keep-all");
    assert!(count(&kept, "dropped") == 0 && lowest(&kept) < 40.0);
}

fn a_scene_gives_its_file_the_same_defaults_unless_it_sets_them() {
    let workshop = Workshop::new();
    workshop.write("a.json", rush());
    let picture =
        |input: &str| workshop.run(&format!("render {input} --time 12 --background black --renderer cpu -o -"));
    let cases =
        [("", ""), ("merge = 0\nmax_delay = 0", "--merge 0 --max-delay 0"), ("line_height = 36", "--line-height 36")];
    let pictures = cases.map(|(keys, flags)| {
        workshop.write("s.toml", format!("version = 1\n[comments]\nfile = 'a.json'\n{keys}"));
        let of_scene = picture("s.toml");
        assert!(of_scene == picture(&format!("a.json {flags}")), "{keys}");
        of_scene
    });
    assert!(pictures[0] != pictures[1] && pictures[0] != pictures[2]);
}

fn a_scene_shows_all_of_a_chat_as_the_command_does() {
    let workshop = Workshop::new();
    let art = r#"<d p='1,7,40,65280'>[100,50,"1-1",9,"art"]</d>"#;
    let notices = "<sc ts='1' user='bo' price='30'>thanks</sc><gift ts='2' user='cy' giftname='rose' giftcount='2'/>";
    workshop
        .write("a.xml", format!("<i><BililiveRecorder/><d p='1,1,25,65280' user='ann'>hi fox</d>{art}{notices}</i>"));
    workshop.write("s.toml", "version = 1\n[comments]\nfile = 'a.xml'");
    fs::create_dir(workshop.path("emotes")).unwrap();
    image::save_buffer(workshop.path("emotes/fox.png"), &[255, 0, 255], 1, 1, image::ColorType::Rgb8).unwrap();
    let mut pictures = Vec::new();
    for flags in
        ["", "--names", "--offset 1", "--block-word thanks", "--no-gifts", "--block-mode positioned", "--emotes emotes"]
    {
        let [direct, of_scene] = ["a.xml", "s.toml"].map(|input| {
            workshop.run(&format!("render {input} --time 4 --background black --renderer cpu -o - {flags}"))
        });
        assert!(direct == of_scene && !pictures.contains(&direct), "{flags}");
        pictures.push(direct);
    }
    workshop.write("s.toml", "version = 1\n[comments]\nfeed = { every = 1, lines = ['a spoiler'] }");
    let blocked = workshop.run("render s.toml --time 4 --block-word spoiler -o -");
    assert!(blocked.as_chunks::<4>().0.iter().all(|pixel| *pixel == [0, 0, 0, 255]));
}

fn a_line_break_at_the_end_takes_no_lane() {
    let workshop = Workshop::new();
    workshop.write("a.xml", "<i><d p='1,5,25,0'>x\r\n</d><d p='1,5,25,0'>x\ny/n</d></i>");
    let lines = workshop.json("comments a.xml --json");
    assert_eq!([lowest(&lines[..1]), lowest(&lines[1..])], [36.0, 72.0]);
}

fn the_count_of_a_clip_names_the_remedy() {
    let workshop = Workshop::new();
    let burst = |time: u32| (0..3).map(move |number| format!("<d p='{time},1,25,0'>at {time}: {number}</d>"));
    workshop.write("a.xml", format!("<i>{}</i>", burst(1).chain(burst(20)).chain(burst(40)).collect::<String>()));
    let flags = "a.xml --size 320x180 --lanes 1 --line-height 20 --max-delay 0";
    let count = "3 comments: 1 shown, 0 merged, 2 dropped; --keep-all";
    workshop.refuse(&format!("render {flags} --time 22 -o a.png"), 0, count);
    workshop.refuse(&format!("render {flags} --time 15 --duration 10 --fps 1 -o -"), 0, count);
    assert!(
        workshop
            .run(&format!("comments {flags}"))
            .ends_with(b"6 dropped, 0 filtered, 0 unsupported; --keep-all shows them all\n")
    );
}

fn a_clip_of_a_chat_lasts_until_its_last_comment_has_passed() {
    let workshop = Workshop::new();
    workshop.write("a.xml", "<i><d p='1,1,25,255'>first</d><d p='22,1,25,255'>last</d></i>");
    for (flags, seconds) in [("", 30), ("--time 10", 20), ("--duration 2", 2)] {
        workshop.run(&format!("render a.xml --size 64x36 --fps 1 -o a.gif {flags}"));
        assert_eq!(workshop.gif_delays("a.gif").iter().sum::<u16>(), 100 * seconds);
    }
    workshop.write("dated.xml", "<i><d p='1700000000,1,25,255'>x</d></i>");
    workshop.refuse("render dated.xml -o a.gif", 1, "give a --duration");
}

fn a_flag_that_cannot_take_effect_is_refused() {
    let workshop = Workshop::new();
    workshop.write("a.xml", "<i><d p='1,1,25,0'>x</d></i>");
    workshop.write("feed.toml", "version = 1\n[comments]\nfeed = { every = 1, lines = ['a'] }");
    for (command, flag) in [
        ("render scene.toml -o a.png", "--keep-all"),
        ("render scene.toml -o a.png", "--bold"),
        ("render feed.toml -o a.png", "--offset 3"),
        ("render feed.toml -o a.png", "--names"),
        ("render a.xml -o a.png", "--keep-speed"),
        ("render a.xml -o a.png", "--zoom 2"),
        ("trace a.xml", "--no-parallax"),
        ("comments a.xml", "--opacity 0.5"),
        ("comments a.xml -o a.ass", "--emotes ."),
        ("a.xml --key 00ff00", "--opacity 0.5"),
        ("-", "--offset 3"),
    ] {
        let name = flag.split(' ').next().unwrap();
        workshop.refuse(&format!("{command} {flag}"), 2, &format!("{name} cannot take effect"));
    }
    assert_eq!(workshop.files(), ["a.xml", "feed.toml", "scene.toml"]);
}

fn a_batch_is_finished_when_its_reader_has_left() {
    let workshop = Workshop::new();
    ["a.xml", "b.xml", "c.xml"].into_iter().for_each(|name| workshop.write(name, "<i><d p='1,1,25,0'>x</d></i>"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    expect(workshop.command("comments a.xml b.xml c.xml --each -o out").stdout(Stdio::from(writer)), 0, "");
    assert_eq!(fs::read_dir(workshop.path("out")).unwrap().count(), 3);
}
