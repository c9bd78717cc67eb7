use std::io::Write;

use multiplane_formats::{CommentFile, CommentRecord, LineDecoder, load_comment_stream};

use crate::comments::*;

fn stream(bytes: impl AsRef<[u8]>) -> CommentFile {
    load_comment_stream("a", bytes.as_ref()).unwrap()
}

#[test]
fn lines_that_start_like_json_or_xml_are_text() {
    for first in ["[dog] hi", "[dog]", "[1] one", "[12:00] bob: hi", "[[wiki]]", "{hugs}", "<3", "<bob> hi", "#1 fan"] {
        let file = stream(format!("{first}\n{{\"text\":\"json\"}}\nplain"));
        assert_eq!((texts(&file), file.warnings.len()), (vec![first, "json", "plain"], 0));
    }
}

#[test]
fn a_damaged_json_line_is_left_out_with_a_warning() {
    let file = stream("{\"text\":\"a\"}\n{\"text\":\"b\",}\nc");
    assert_eq!((texts(&file), file.warnings[0].line), (vec!["a", "c"], Some(2)));
}

#[test]
fn only_lines_with_no_time_are_spaced() {
    let file =
        stream("{\"text\":\"a\"}\n\n{\"text\":\"b\"}\r\nc\n{\"text\":\"d\",\"time\":7}\n{\"text\":\"e\",\"time\":0}");
    let times: Vec<f64> = file.records.iter().map(|record| record.comment.time).collect();
    assert_eq!(times, [0.0, 0.2, 0.4, 7.0, 0.0]);
}

#[test]
fn a_file_on_a_stream_reads_as_it_does_from_disk() {
    let texts = [
        "<i><d p='1.5,5,25,255'>a</d></i>",
        "{\"comments\":[{\"p\":\"1.5,5,255,u\",\"m\":\"a\"}]}\n",
        "[\n  {\"text\": \"a\", \"time\": 1.5}\n]",
        "{\"data\":[[1.5,1,255,\"u\",\"a\"],[2,",
    ];
    for bytes in texts.map(str::as_bytes).into_iter().chain([PROTOBUF]) {
        let mut packed = flate2::write::DeflateEncoder::new(Vec::new(), Default::default());
        packed.write_all(bytes).unwrap();
        assert_eq!(stream(bytes), read(bytes));
        assert_eq!(stream(packed.finish().unwrap()), read(bytes));
    }
}

#[test]
fn json_that_a_file_would_be_refused_for_is_not_shown_as_text() {
    for (text, cause) in [
        ("[\n{\"start\":10,\"text\":\"a\"}\n]", "\"start\""),
        ("```json\n{\"text\":\"a\"}\n```", "Markdown fence"),
        ("// saved\n[\n{\n\"text\":\"a\"\n}\n]", "comment line"),
    ] {
        assert!(load_comment_stream("a", text.as_bytes()).unwrap_err().cause.contains(cause), "{text}");
    }
}

#[test]
fn a_live_stream_is_decoded_line_by_line() {
    let mut decoder = LineDecoder::default();
    // Alone, the last of these is too short to tell.
    for line in ["这是一条很长很长的弹幕\n", "plain\n", "好\n"] {
        assert_eq!(decoder.decode(&encoding_rs::GBK.encode(line).0), line);
    }
    assert_eq!(decoder.decode("\u{feff}弹幕\n".as_bytes()), "弹幕\n");
    assert_eq!(decoder.decode(&"弹幕".as_bytes()[..5]), "弹\u{fffd}");
    assert_eq!(&*CommentRecord::from_line("[dog] hi\n").comment.text, "[dog] hi");
}
