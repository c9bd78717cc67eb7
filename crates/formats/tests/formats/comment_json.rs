use crate::comments::*;

#[test]
fn bahamut_has_tenths_of_seconds_positions_and_steps_of_size() {
    let list = r##"[{"text":"a","color":"#FF0026","size":0,"position":0,"time":125,"sn":1,"userid":"u"},
        {"text":"b","color":"#FFFFFF","size":1,"position":1,"time":300,"sn":2,"userid":"v"},
        {"text":"c","color":"#00C3FC","size":2,"position":2,"time":471,"sn":3,"userid":"w"}]"##;
    for text in [list.into(), format!(r#"{{"data":{{"danmu":{list},"totalCount":3}}}}"#)] {
        let file = read(text);
        assert_eq!(summaries(&file), ["12.5 1 17 #ff0026 u a", "30 5 25 #ffffff v b", "47.1 4 29 #00c3fc w c"]);
        assert_eq!(file.warnings, []);
    }
}

#[test]
fn artplayer_has_its_own_mode_numbers_and_css_colours() {
    let file = read(
        r#"[{"text":"a","time":1,"mode":1,"color":"green"},{"text":"b","time":2,"mode":0,"color":"rgb(1, 2, 3)"},
            {"text":"c","time":3,"mode":2},{"text":"d","time":4}]"#,
    );
    assert_eq!(summaries(&file), ["1 5 25 #008000  a", "2 1 25 #010203  b", "3 4 25 #ffffff  c", "4 1 25 #ffffff  d"]);
    assert_eq!(file.warnings, []);
    let bordered = read(r#"[{"text":"a","time":1,"mode":1,"border":true}]"#);
    assert!(bordered.records[0].mode == 5 && bordered.records[0].comment.boxed);
}

#[test]
fn mode_1_scrolls_in_our_format_and_is_warned_of_where_that_is_unclear() {
    let ours = read(r#"[{"text":"a","time":1,"mode":1},{"text":"b","time":2,"mode":5}]"#);
    assert_eq!((ours.records[0].mode, ours.records[1].mode, ours.warnings.len()), (1, 5, 0));
    let unclear = read(r#"[{"text":"a","time":1,"mode":1},{"text":"b","time":2,"mode":1}]"#);
    assert_eq!((unclear.records[0].mode, unclear.warnings.len()), (1, 1));
    assert!(unclear.warnings[0].cause.contains("ArtPlayer"));
}

#[test]
fn early_dplayer_names_its_types() {
    let file = read(
        r##"{"code":1,"danmaku":[{"author":"u","time":2.8,"text":"a","color":"#f00","type":"right"},
            {"author":"u","time":3,"text":"b","color":"#0f0","type":"bottom"}]}"##,
    );
    assert_eq!(summaries(&file), ["2.8 1 25 #ff0000 u a", "3 4 25 #00ff00 u b"]);
}

#[test]
fn acfun_has_the_colour_before_the_mode_and_later_milliseconds() {
    assert_eq!(summaries(&read(r#"[[],[{"c":"98.2,255,5,18,u,0","m":"a\rb/n"}]]"#)), ["98.2 5 18 #0000ff u a\nb/n"]);
    let later = r#"{"added":[{"body":"a","position":1500,"mode":4,"size":25,"color":65280,"userId":7}]}"#;
    assert_eq!(summaries(&read(later)), ["1.5 4 25 #00ff00 7 a"]);
}

#[test]
fn json_of_an_unknown_shape_is_refused_with_what_it_holds() {
    for (text, cause) in [
        (r#"{"segments":[{"start":10,"text":"a"}]}"#, r#"it has no "time", only "start", "text""#),
        (r#"{"text":"a","segments":[{"start":10,"text":"a"}]}"#, r#"if their time is in "segments""#),
        (r#"[{"start":10,"text":"a"}]"#, r#"if their time is in "start""#),
        (r#"{"at":"00:10","text":"a"}"#, r#"if their time is in "at""#),
        (r#"{"comments":[{"body":"a"}]}"#, r#"it has no "text", only "body""#),
        (r#"{"data":[],"items":[{"body":"a"}]}"#, r#"only "body""#),
        (r#"{"code":-404,"message":"gone"}"#, r#"only "code", "message""#),
        (r#"[[10,"u","a","b","c"]]"#, "it is a list, but not of a time"),
        (r#"{"comments":[{"p":"4,"#, "cut off"),
    ] {
        assert!(refusal(text).contains("not a known comment format") && refusal(text).contains(cause), "{text}");
    }
}

#[test]
fn text_that_only_starts_with_a_bracket_is_not_called_json() {
    for text in ["[00:01:02] otter: hello", "[10] hello", "[Script Info]\nTitle: a", "{1}{25}Hello", "{\\rtf1 a}"] {
        assert_eq!(refusal(text), "a: this file is not in a format that Multiplane reads");
    }
    assert_eq!(refusal("[{'text': 'a'}]"), "a: this is not JSON, which needs double quotes");
    assert!(refusal("[1, 2, 3]").contains("this JSON is not a known comment format"));
}

/// The npm package shows these errors, and its users have no scenes or maps.
#[test]
fn the_errors_of_a_comment_reader_speak_only_of_comments() {
    for (text, cause) in [
        ("hello", "this file is not in a format that Multiplane reads"),
        ("<html></html>", "this file is not in a format that Multiplane reads"),
        ("version = 1", "this is not a comment file"),
        ("<map></map>", "this is not a comment file"),
    ] {
        let files = |_: &std::path::Path| Ok(text.as_bytes().to_vec());
        assert_eq!(multiplane_formats::load_comments_without_emotes("a", &files).err().unwrap().cause, cause);
    }
}

#[test]
fn a_known_format_may_have_no_comments() {
    for text in [
        r#"{"count":0,"comments":[]}"#,
        r#"{"code":0,"data":[]}"#,
        r#"[{"ping":{"content":"rs:0"}},{"thread":{"thread":"7"}}]"#,
        r#"{"data":{"globalComments":[{"id":"7","count":0}],"threads":[{"fork":"main","comments":[]}]}}"#,
    ] {
        assert_eq!(read(text), Default::default(), "{text}");
    }
}

#[test]
fn the_pieces_of_a_comment_are_not_comments() {
    let file = read(r#"[{"text":"a b","time":5,"fragments":[{"text":"a"},{"text":"b"}]}]"#);
    assert_eq!(summaries(&file), ["5 1 25 #ffffff  a b"]);
}

#[test]
fn whatever_is_not_understood_beside_records_is_warned_of() {
    for (text, warning) in [
        (r#"[{"text":"a","time":1,"kind":5}]"#, r#"a: unknown keys are ignored: "kind""#),
        (r#"[{"text":"a","time":1,"position":"top"}]"#, r#"a: unknown keys are ignored: "position""#),
        (r#"[{"text":"a","time":1,"author":"u","type":"up"}]"#, r#"a:1: the type "up" is unknown"#),
        (r#"[{"text":"a","time":1,"position":7,"sn":1,"userid":"u"}]"#, r#"a:1: the position "7" is unknown"#),
        ("{\"text\":\"b\",\"time\":1\n{\"text\":\"a\"}", "a:1: a comment is left out"),
        (r#"{"comments":[{"p":"1,1","m":"b",{"p":"2,1","m":"a"}]}"#, "a:1: a comment is left out"),
        (
            r#"[{"text":"a","time":1735689603}]"#,
            "a: a time must be the seconds from the start of the video, not a date (1 comment)",
        ),
        (r#"[{"text":"a","time":1,"size":"big"}]"#, r#"a:1: the size "big" is unknown"#),
        ("[{\"p\":\"1,1\",\"m\":\"a\"},\n{\"P\":\"2,1\",\"m\":\"b\"}]", "a:2: a comment is left out"),
        ("{\"data\":[[1,0,255,\"u\",\"a\"],\n[2,0,255]]}", "a:2: a comment is left out"),
    ] {
        let file = read(text);
        assert_eq!(texts(&file), ["a"]);
        assert!(matches!(&warnings(&file)[..], [only] if only.starts_with(warning)), "{:?}", file.warnings);
    }
}

#[test]
fn json_behind_a_comment_or_a_fence_is_refused_with_that_cause() {
    let json = r#"[{"text":"a","time":1}]"#;
    for comment in ["// saved today\n", "# one\n# two\n", "/* one\ntwo */ "] {
        assert_eq!(refusal(format!("{comment}{json}")), "a:1: there is a comment line before the JSON; remove it");
    }
    assert_eq!(refusal(format!("\n```json\n{json}\n```")), "a:2: there is a Markdown fence before the JSON; remove it");
}

#[test]
fn a_line_that_is_cut_off_inside_its_text_costs_only_itself() {
    let file = read("{\"text\":\"a\"}\n{\"text\":\"cut\n{\"text\":\"two\nlines\"}");
    assert_eq!((texts(&file), file.warnings[0].line), (vec!["a", "two lines"], Some(2)));
}
