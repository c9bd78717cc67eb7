//! The chat of live streams, as the recorders write it.

use std::{
    io::{self, Read, Write},
    path::Path,
};

use flate2::{Compression, write::GzEncoder};
use multiplane_core::{comment::Emote, *};
use multiplane_formats::{CommentFile, CommentFilter, CommentRecord, Files, load_comments};

use crate::{comments::*, rig::in_memory};

const TWITCH: &str = include_str!("../chat/twitch.json");
const YOUTUBE: &str = include_str!("../chat/youtube.live_chat.json");
const DOWNLOADER: &str = include_str!("../chat/chat-downloader.jsonl");
const BLREC: &str = include_str!("../chat/blrec.xml");

fn described(record: &CommentRecord) -> String {
    let kind = match &record.comment.kind {
        CommentKind::Paid(amount) => format!(" pays {amount} {}", record.comment.color),
        CommentKind::Gift(count) => format!(" gives {count}"),
        _ if record.hidden => " (deleted)".into(),
        _ => String::new(),
    };
    format!("{} {}{kind}: {}", record.comment.time, record.name, record.comment.text)
}

fn all(file: &CommentFile) -> Vec<String> {
    file.records.iter().map(described).collect()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn twitch_is_timed_from_the_clips_start_with_bursts_spread() {
    let file = read(TWITCH);
    let want = [
        "0.5 Ann: Wave",
        "1 Bo: a Blink b",
        "2.5 Cy pays 250 bits #9c3ee8: Cheer250 gg",
        "3.5 Di gives 1: subscribed with Prime.",
        "4.5 Ed: Di subscribed with Prime, I see",
    ];
    assert_eq!(all(&file), want);
    assert_eq!(file.records[0].comment.name_color, Some(Color::rgb(0x1e, 0x90, 0xff)));
    assert_eq!(file.warnings, []);
}

#[test]
fn only_the_emotes_that_are_used_are_decoded_with_their_frames() {
    let summary = |emote: &Emote| {
        let frames: Vec<_> = emote.frames.iter().map(|(pixels, seconds)| (pixels[..3].to_vec(), *seconds)).collect();
        format!("{} {:?} {frames:?} {}", emote.name, emote.size, emote.stacks)
    };
    let want = [
        "Wave [4, 4] [([255, 0, 0], 1.0)] false",
        "Blink [4, 4] [([0, 0, 255], 0.5), ([255, 255, 0], 0.5)] true",
        "Cheer250 [8, 4] [([0, 255, 0], 1.0)] false",
    ];
    assert_eq!(read(TWITCH).emotes.iter().map(summary).collect::<Vec<_>>(), want);
}

#[test]
fn a_damaged_emote_costs_only_itself_and_a_huge_one_is_refused() {
    let damaged = read(TWITCH.replace("a Blink b", "Unused"));
    assert_eq!(warnings(&damaged), ["a: the emote \"Unused\" is shown as its name: it is not base64"]);
    assert_eq!(damaged.emotes.len(), 2);
    // The header of a GIF that is 65,535 pixels square.
    let huge =
        TWITCH.replace("a Blink b", "Unused").replace("\"!\"", "\"R0lGODlh/////wAAACwAAAAAAQABAIAAAAD///8CAkQBADs=\"");
    assert!(refusal(&huge).contains("past 268435456 pixels"), "{}", refusal(&huge));
}

#[test]
fn youtube_has_paid_messages_once_and_hides_what_was_deleted() {
    let want = [
        "-94 @ann: early",
        "1.5 @bo: hi 👋:_fox:",
        "2 @cy pays CZK 20.00 #1de9b6: thanks",
        "3 @di gives 1: Welcome to the den",
        "4 @ed (deleted): rude",
        "4.1 @flo (deleted): spam",
        "6 @flo: sorry",
    ];
    assert_eq!(all(&read(YOUTUBE)), want);
    let live = YOUTUBE.replace("],\"videoOffsetTimeMsec\"", "]},\"videoOffsetTimeMsec\"").replace("\"}}\n", "\"}\n");
    assert_eq!(all(&read(live)), want);
}

#[test]
fn chat_downloader_is_timed_from_its_first_message_when_live() {
    let as_list = format!("[\n{}]", DOWNLOADER.trim().replace('\n', ",\n"));
    for text in [DOWNLOADER, &as_list] {
        assert_eq!(all(&read(text)), ["0 Ann: live", "2.5 bo pays $5.00 #1de9b6: "]);
    }
    let lines: Vec<_> = DOWNLOADER.lines().map(CommentRecord::from_line).collect();
    assert_eq!(
        lines.iter().map(|line| CommentFilter::default().blocks(line)).collect::<Vec<_>>(),
        [false, false, true]
    );
}

#[test]
fn each_bilibili_recorder_has_its_own_unit_and_a_toast_repeats_no_guard() {
    let want = [
        "1 a***: a <3",
        "1.5 b***: 晚上好",
        "2 cy pays ¥100 #e2b52b: 点歌 & 晚安",
        "3 di gives 3: 小花花",
        "4 ed gives 1: 提督",
        "20 flo gives 2: 舰长",
    ];
    assert_eq!(all(&read(BLREC)), want);
    for recorder in ["<BililiveRecorder version='2'/>", "<recorder>blrec v1.3.2</recorder>"] {
        let in_yuan = BLREC.replace("<recorder>blrec v2.0.0</recorder>", recorder).replace("100000", "100");
        assert_eq!(all(&read(in_yuan))[2], want[2]);
    }
}

/// The wording is Twitch's own, as TwitchDownloader's `HighlightIcons.cs` lists it.
#[test]
fn every_kind_of_twitch_subscription_is_a_gift() {
    let is_gift = |id: &str, body: &str| {
        let commenter = format!(r#"{{"display_name":"Ann","_id":"{id}"}}"#);
        let file =
            read(format!(r#"[{{"content_offset_seconds":1,"commenter":{commenter},"message":{{"body":"{body}"}}}}]"#));
        file.records[0].comment.kind == CommentKind::Gift(1)
    };
    for body in [
        "Ann is continuing the Gift Sub they got from Bo! ",
        "Ann converted from a Prime sub to a Tier 1 sub! ",
        "Ann is paying forward the Gift they got from Bo to Cy! ",
    ] {
        assert!(is_gift("5", body), "{body}");
    }
    assert!(is_gift("274598607", "An anonymous user is gifting 5 Tier 1 Subs to the community! "));
    assert!(
        !is_gift("5", "An anonymous user gifted a Tier 1 sub to me")
            && !is_gift("5", "Ann converted from a cat person")
    );
}

#[test]
fn chat_downloader_shows_what_viewers_write_whatever_its_type() {
    let item = |kind: &str| {
        let emotes = r#"[{"id":"🦉","name":":owl:","is_custom_emoji":false},{"id":"UC/x","name":":_own:","is_custom_emoji":true}]"#;
        format!(
            r#"{{"message_type":"{kind}","time_in_seconds":1.5,"message":"{kind} :owl::_own:","author":{{"name":"a"}},"emotes":{emotes}}}"#
        )
    };
    let file = read(["announcement", "user_intro", "ticker_paid_message_item", "banner"].map(item).join("\n"));
    assert_eq!(texts(&file), ["announcement 🦉:_own:", "user_intro 🦉:_own:"]);
}

/// biliLive-tools multiplies every price by 1,000, and writes its header first, last or, if it is stopped, never.
#[test]
fn bililive_tools_prices_are_thousandths_of_a_yuan() {
    let header = "<metadata><video_start_time>1700000000000</video_start_time></metadata>";
    for (head, date) in [(header, ""), ("", "timestamp='1700000004000'")] {
        for filler in [0, 3000] {
            let chatter = "<d p='1,1,25,0'>words</d>".repeat(filler);
            let file = read(format!("<i>{head}{chatter}<sc ts='4' price='6000' user='bo' {date}>hi</sc></i>"));
            assert_eq!(all(&file)[filler], "4 bo pays ¥6 #2a60b2: hi");
        }
    }
}

/// biliup dates its notices in Unix seconds, as it does a comment in the fifth field of `p`.
#[test]
fn biliup_notices_are_timed_from_the_recordings_start() {
    let notice = |date: u32, kind: &str, gift: &str| {
        format!(
            "<s timestamp='{date}' uid='8' username='bo' price='50000' type='{kind}' num='2' giftname='{gift}'>hi</s>"
        )
    };
    let notices = [
        notice(1700000010, "super_chat", "醒目留言"),
        notice(1700000020, "gift", "rose"),
        notice(1700000030, "guard_buy", "舰长"),
    ]
    .concat();
    let want = ["10 bo pays ¥50 #427d9e: hi", "20 bo gives 2: rose", "30 bo gives 2: 舰长"];
    for filler in [1, 3000] {
        let chatter = "<d p='2.000,1,25,0,1700000002,0,7,0'>words</d>".repeat(filler);
        let file = read(format!("<i>{chatter}{notices}<s>html</s></i>"));
        assert_eq!((&all(&file)[filler..], file.warnings), (&want.map(String::from)[..], vec![]));
    }
    assert_eq!(all(&read(format!(r#"<i recording_start_time_ms="1700000000000">{notices}</i>"#))), want);
}

#[test]
fn a_chat_reads_the_same_however_it_was_saved() {
    for text in [TWITCH, YOUTUBE, DOWNLOADER, BLREC] {
        let utf_16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let indent = |value: Result<serde_json::Value, _>| format!("{:#}\n", value.unwrap());
        let indented = match text == BLREC {
            true => text.into(),
            false => serde_json::Deserializer::from_str(text).into_iter().map(indent).collect::<String>(),
        };
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for saved in [gzipped(text.as_bytes()), utf_16, indented.into(), marked.into()] {
            assert_eq!(read(saved), read(text));
        }
    }
}

#[test]
fn a_recording_that_is_cut_off_loads_up_to_the_cut() {
    for (text, last_word, whole) in [(TWITCH, "Cheer250", 2), (YOUTUBE, "thanks", 2), (BLREC, "晚上好", 1)] {
        let cut = text.find(last_word).unwrap();
        let packed = gzipped(text.as_bytes());
        // Stored with no compression, the text follows 15 bytes of headers.
        for bytes in [&text.as_bytes()[..cut], &packed[..cut + 15]] {
            let file = read(bytes);
            assert_eq!(all(&file), all(&read(text))[..whole]);
            assert!(warnings(&file)[0].contains("cut off"), "{:?}", file.warnings);
        }
    }
}

#[test]
fn damage_to_one_message_costs_only_that_one() {
    let line = YOUTUBE.lines().nth(1).unwrap();
    for kept in (1..line.find('👋').unwrap()).step_by(3) {
        let file = read(YOUTUBE.replace(line, &line[..kept]));
        assert_eq!((file.records.len(), file.warnings[0].line), (6, Some(2)), "{kept}");
    }
    for damaged in ["a \"Blink b\"", "a Blink b\",\"open\":{", "a Blink b\",,\"a\":1"] {
        let file = read(TWITCH.replacen("a Blink b\"", damaged, 1));
        assert_eq!(
            texts(&file),
            ["Wave", "Cheer250 gg", "subscribed with Prime.", "Di subscribed with Prime, I see"],
            "{damaged}"
        );
        assert_eq!(file.warnings.len(), 1);
    }
}

#[test]
fn a_lost_byte_or_a_hole_anywhere_in_a_twitch_message_costs_only_what_it_touches() {
    let message = |second: usize| {
        let parts =
            r#""fragments":[{"text":"a","emoticon":{"emoticon_id":"1"}},{"text":"b"}],"user_badges":[{"_id":"c"}]"#;
        format!(
            r#"{{"content_offset_seconds":{second},"commenter":{{"name":"ann"}},"message":{{"body":"m",{parts}}}}}"#
        )
    };
    let whole = format!(r#"{{"comments":[{}],"other":null}}"#, Vec::from_iter((0..9).map(message)).join(","));
    let second = whole.find(&message(1)).unwrap();
    for at in second..=second + message(1).len() {
        for (lost, filling) in [(1, 0), (30, 30), (100, 100)] {
            let damaged = [&whole[..at], &"\0".repeat(filling), &whole[at + lost..]].concat();
            let times: Vec<_> = read(&damaged).records.iter().map(|record| record.comment.time).collect();
            assert!(times.ends_with(&[3.0, 4.0, 5.0, 6.0, 7.0, 8.0]), "{times:?} from {damaged:?}");
        }
    }
}

#[test]
fn a_clip_whose_start_is_no_number_warns_that_its_times_may_be_late() {
    let file =
        read(r#"{"video":{"start":"n/a"},"comments":[{"content_offset_seconds":120.5,"message":{"body":"hi"}}]}"#);
    assert_eq!(file.records[0].comment.time, 120.5);
    assert!(warnings(&file)[0].contains("\"start\" is not a number"), "{:?}", file.warnings);
}

#[test]
fn a_message_that_a_resumed_download_repeats_is_one_message() {
    let twice: String = YOUTUBE.lines().flat_map(|line| [line, "\n", line, "\n"]).collect();
    assert_eq!(all(&read(twice)), all(&read(YOUTUBE)));

    let said_at = |time: u32| {
        format!(
            r#"{{"message_type":"text_message","message_id":"a","message":"hi","time_in_seconds":{time},"author":{{"name":"b"}}}}"#
        )
    };
    assert_eq!(texts(&read([1, 2, 2].map(said_at).join("\n"))), ["hi", "hi"]);
}

#[test]
fn live_chat_keeps_a_slash_before_an_n_and_warns_of_a_legacy_encoding() {
    assert_eq!(texts(&read(BLREC.replace("晚上好", "yes/no")))[1], "yes/no");
    let file = read(encoding_rs::GBK.encode(BLREC).0);
    assert_eq!(warnings(&file), ["a: the text is not valid UTF-8, and was read as GBK"]);
}

#[test]
fn any_packed_file_that_is_cut_off_or_damaged_loads_up_to_there_and_says_so() {
    let text = "<i><d p='1,1,25,0'>a</d><d p='2,1,25,0'>b</d></i>";
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), Compression::none());
    zlib.write_all(text.as_bytes()).unwrap();
    // Each is stored uncompressed, after a header of this length.
    for (packed, header) in [(gzipped(text.as_bytes()), 15), (zlib.finish().unwrap(), 7)] {
        assert_eq!(read(&packed).warnings, []);
        // A cut inside a record also names that record.
        for (cut, warning_count) in [("<d p='2", 1), ("2,", 2)] {
            let file = read(&packed[..header + text.find(cut).unwrap()]);
            assert_eq!((texts(&file), file.warnings.len()), (vec!["a"], warning_count));
            assert!(warnings(&file).last().unwrap().starts_with("a: the file is cut off or damaged"), "{header} {cut}");
        }
    }
    let mut damaged = gzipped(text.as_bytes());
    damaged[15 + text.find("b<").unwrap()] = b'c';
    let file = read(damaged);
    assert_eq!(texts(&file), ["a", "c"]);
    assert!(warnings(&file)[0].contains("checksum"), "{:?}", file.warnings);
}

#[test]
fn a_sender_is_blocked_by_name_in_any_case_or_by_login() {
    let file = read(
        r#"[{"content_offset_seconds":1,"commenter":{"display_name":"Taró","name":"taro123"},"message":{"body":"hi"}}]"#,
    );
    let blocked = ["TARÓ", "Taro123", "taro"].map(|name| {
        let mut filter = CommentFilter::default();
        filter.block_sender(name);
        filter.blocks(&file.records[0])
    });
    assert_eq!(blocked, [true, true, false]);
}

/// Makes its file as it is read, and cannot give it whole.
struct LongChat(&'static str, String, usize);

impl Files for LongChat {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::OutOfMemory.into())
    }

    fn read_stream(&self, _: &Path) -> io::Result<Box<dyn Read + '_>> {
        struct Repeated<'a>(&'a [u8], std::ops::Range<usize>);
        impl Read for Repeated<'_> {
            fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
                let count = (&self.0[self.1.start % self.0.len()..]).take(self.1.len() as u64).read(buffer)?;
                self.1.start += count;
                Ok(count)
            }
        }
        Ok(Box::new(self.0.as_bytes().chain(Repeated(self.1.as_bytes(), 0..self.1.len() * self.2))))
    }
}

#[test]
fn a_long_chat_takes_the_memory_of_what_is_kept() {
    let padding = "x".repeat(8000);
    let youtube = YOUTUBE.lines().nth(1).unwrap().replace("\"x\"", &format!("\"{padding}\""));
    // With an id, every repeat would be the same message.
    let youtube = youtube.replace("\"id\"", "\"no_id\"") + "\n";
    let bilibili = format!("<d p='1,1,25,0' user='a' raw='{padding}'>hi</d>\n");
    for chat in [LongChat("", youtube, 5000), LongChat("<i><BililiveRecorder/>", bilibili, 5000)] {
        let memory = allocation_counter::measure(|| assert_eq!(load_comments("a", &chat).unwrap().records.len(), 5000));
        assert!(memory.bytes_max < 10_000_000, "{} bytes for a file of 40 million", memory.bytes_max);
    }
}

#[test]
fn a_block_list_has_words_patterns_and_senders() {
    let list = "# mine\r\nTHANKS\r\n/^s.*y$/\r\n@ann\r\n\r\n\\#tag\r\n";
    let mut filter = CommentFilter::default();
    filter.block_list("list", &in_memory(&[("list", list.as_bytes())])).unwrap();
    let file = read(YOUTUBE);
    let kept = file.records.iter().filter(|record| !filter.blocks(record));
    assert_eq!(kept.map(|record| record.name.as_str()).collect::<Vec<_>>(), ["@bo", "@di"]);
    assert_eq!(["a #tag", "# mine"].map(|line| filter.blocks(&CommentRecord::from_line(line))), [true, false]);
    let error = filter.block_list("list", &in_memory(&[("list", b"a\n/(/")])).unwrap_err();
    assert_eq!(error.to_string(), "list:2: it is not a regular expression: unclosed group");
}

#[test]
fn a_long_block_list_finds_its_last_entries_and_names_a_faulty_line() {
    let list: String = (0..700).map(|number| format!("/^spam{number}.*x$/\nWord{number}s\n")).collect();
    let mut filter = CommentFilter::default();
    filter.block_list("list", &in_memory(&[("list", list.as_bytes())])).unwrap();
    let lines = ["spam699 x", "a WORD699S", "a spam699 x", "word699"];
    assert_eq!(lines.map(|line| filter.blocks(&CommentRecord::from_line(line))), [true, true, false, false]);
    filter.block_word("word699");
    assert!(filter.blocks(&CommentRecord::from_line("word699")));
    let faulty = list.replace("/^spam600.", "/^spam600(.");
    assert_eq!(filter.block_list("list", &in_memory(&[("list", faulty.as_bytes())])).unwrap_err().line, Some(1201));
}
