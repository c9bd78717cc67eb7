use multiplane_formats::CommentRecord;
use serde_json::json;

use crate::comments::*;

/// One chat, read from each of niconico's formats, which must agree.
fn chat(text: &str, commands: &str, by_owner: bool) -> CommentRecord {
    let fork = u8::from(by_owner);
    let xml = format!("<packet><chat vpos='100' mail='{commands}' fork='{fork}' user_id='u'>{text}</chat></packet>");
    let legacy = json!([{"chat": {"vpos": 100, "mail": commands, "fork": fork, "user_id": "u", "content": text}}]);
    let comments =
        json!([{"vposMs": 1000, "body": text, "commands": commands.split(' ').collect::<Vec<_>>(), "userId": "u"}]);
    let fork = if by_owner { "owner" } else { "main" };
    let other_thread = json!({"fork": if by_owner { "easy" } else { "owner" }, "comments": []});
    let v1 = json!({"data": {"threads": [other_thread, {"fork": fork, "comments": comments}, other_thread]}});
    let v1_sorted = json!({"data": {"threads": [other_thread, {"comments": comments, "fork": fork}, other_thread]}});

    let file = read(xml);
    for other in [legacy, v1, v1_sorted] {
        assert_eq!(read(other.to_string()), file, "{other}");
    }
    file.records[0].clone()
}

#[test]
fn scripts_are_hidden_and_lines_that_only_look_like_them_are_not() {
    for (text, by_owner, hidden) in [
        ("/info 3 the show goes on", false, true),
        ("/clear", true, true),
        ("@シーク禁止", true, true),
        ("＠ジャンプ #0:50", true, true),
        ("@friend look", false, false),
        ("either/or", false, false),
        ("a word from me", true, false),
    ] {
        assert_eq!(chat(text, "184", by_owner).hidden, hidden, "{text}");
    }
    assert!(read("<packet><chat vpos='1'>@逆</chat></packet>").records[0].hidden);
    assert!(!read("<i><d p='1,1'>/o/</d></i>").records[0].hidden);
}

#[test]
fn premium_colours_have_their_own_shades() {
    // As the niconicomments player draws them.
    for (names, color) in [
        ("white2 niconicowhite", "#cccc99"),
        ("red2 truered", "#cc0033"),
        ("pink2", "#ff33cc"),
        ("orange2 passionorange", "#ff6600"),
        ("yellow2 madyellow", "#999900"),
        ("green2 elementalgreen", "#00cc66"),
        ("cyan2", "#00cccc"),
        ("blue2 marineblue", "#3399ff"),
        ("purple2 nobleviolet", "#6633cc"),
        ("black2", "#666666"),
    ] {
        for name in names.split(' ') {
            assert_eq!(chat("a", &format!("184 {name}"), false).comment.color.to_string(), color, "{name}");
        }
    }
}

#[test]
fn the_first_command_of_a_kind_wins() {
    for (commands, mode, size, color) in [
        ("ue shita red blue big small", 5, 36, "#ff0000"),
        ("naka ue white #123456 medium big", 1, 25, "#ffffff"),
        ("SMALL #123456 Shita big red ue", 4, 18, "#123456"),
    ] {
        let record = chat("a", commands, false);
        assert_eq!((record.mode, record.size, record.comment.color.to_string()), (mode, size, color.into()));
    }
}

#[test]
fn an_at_sign_and_a_number_give_a_duration() {
    for (commands, duration) in
        [("shita @12", Some(12.0)), ("＠0.5 ue @9", Some(0.5)), ("ue", None), ("@0 @-1 @nan @inf @x", None)]
    {
        assert_eq!(chat("a", commands, true).comment.duration, duration, "{commands}");
    }
}
