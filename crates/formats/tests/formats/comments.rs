use std::io::Write;

use multiplane_core::*;
use multiplane_formats::{CommentFile, CommentRecord, load_comments};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::rig::*;

pub fn read(bytes: impl AsRef<[u8]>) -> CommentFile {
    load_comments("a", &in_memory(&[("a", bytes.as_ref())])).unwrap()
}

fn summary(record: &CommentRecord) -> String {
    format!(
        "{} {} {} {} {} {}",
        record.comment.time, record.mode, record.size, record.comment.color, record.sender, record.comment.text
    )
}

pub fn texts(file: &CommentFile) -> Vec<&str> {
    file.records.iter().map(|record| &*record.comment.text).collect()
}

pub fn summaries(file: &CommentFile) -> Vec<String> {
    file.records.iter().map(summary).collect()
}

pub fn warnings(file: &CommentFile) -> Vec<String> {
    file.warnings.iter().map(ToString::to_string).collect()
}

pub fn refusal(bytes: impl AsRef<[u8]>) -> String {
    load_comments("a", &in_memory(&[("a", bytes.as_ref())])).unwrap_err().to_string()
}

pub const PROTOBUF: &[u8] = b"\x0a\x19\x08\x07\x10\xdc\x0b\x18\x05\x20\x24\x28\x80\x80\xfc\x07\x32\x01u\x3a\x04a/nb\x78\x01\x10\x01\x0a\x05\x18\x01\x3a\x01x";
const SAMPLES: [(&str, &str); 9] = [
    (r#"<i><d p="1.5,5,36,16711680,0,0,u,7">a/nb</d></i>"#, "1.5 5 36 #ff0000 u a\nb"),
    (r#"<?xml version="2.0"?><i><d p="7,0,1500,4,18,255,0,0,u">a</d></i>"#, "1.5 4 18 #0000ff u a"),
    (
        r#"<packet><chatserver/><chat vpos="-150" mail="184 ue big pink" user_id="u">a</chat></packet>"#,
        "-1.5 5 36 #ff8080 u a",
    ),
    (r#"{"count":1,"comments":[{"cid":1,"p":"1.5,4,65280,u","m":"a]}"}]}"#, "1.5 4 25 #00ff00 u a]}"),
    (r#"{"code":0,"data":[[1.5,2,255,"u","a"]]}"#, "1.5 4 25 #0000ff u a"),
    (
        r#"[{"ping":{"content":"rs:0"}},{"chat":{"vpos":150,"mail":"shita small #123456","user_id":"u","content":"a"}}]"#,
        "1.5 4 18 #123456 u a",
    ),
    (
        r#"{"data":{"threads":[{"comments":[{"vposMs":1500,"body":"a","commands":["ue","purple","a","b","c"],"userId":"u"}]}]}}"#,
        "1.5 5 25 #c000ff u a",
    ),
    (r#"[{"vposMs":1500,"body":"a","commands":[],"userId":"u"}]"#, "1.5 1 25 #ffffff u a"),
    (r##"{"text":"a","time":1.5,"mode":"reverse","color":"#abc","sender":"u"}"##, "1.5 6 25 #aabbcc u a"),
];

#[test]
fn slips_in_our_own_lines_are_warned_of() {
    let file = read(
        r#"{"text":"a","color":" Red ","mode":" Scroll ","tags":[{"id":1}]}
           {"txt":"b"}
           {"text":"c","mode":"up","color":"mauve"}"#,
    );
    assert_eq!(file.records.iter().map(summary).collect::<Vec<_>>(), ["0 1 25 #ff0000  a", "0 1 25 #ffffff  c"]);
    assert_eq!(
        file.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "a:3: the mode \"up\" is unknown, and is ignored",
            "a:3: the color \"mauve\" is unknown, and is ignored",
            "a:2: a comment is left out: it has no \"text\", only \"txt\""
        ]
    );
}

#[test]
fn each_format_is_told_from_its_content() {
    for (text, want) in SAMPLES {
        let file = read(text);
        assert_eq!(
            (file.records.iter().map(summary).collect::<Vec<_>>(), file.warnings),
            (vec![want.into()], vec![]),
            "{text}"
        );
    }
    assert_eq!(
        read(PROTOBUF).records.iter().map(summary).collect::<Vec<_>>(),
        ["1.5 5 36 #ff0000 u a\nb", "0 1 25 #000000  x"]
    );
    assert!(read("").records.is_empty() && read("<i></i>").records.is_empty() && read("[ ]").records.is_empty());
    for stranger in [&b"<html></html>"[..], b"{\"name\":1}", b"hello", &png(9, 9)] {
        assert!(load_comments("a", &in_memory(&[("a", stranger)])).is_err());
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text =
        "<?xml version='1.0'?>\r\n<i>\r\n<d  p = '1,1,25,255' >这是一条很长很长的弹幕，用来看看编码</d >\r\n</i>";
    let mut deflated = flate2::write::DeflateEncoder::new(Vec::new(), Default::default());
    deflated.write_all(text.as_bytes()).unwrap();
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [format!("\u{feff}{text}").into(), utf16, encoding_rs::GBK.encode(text).0.into(), deflated.finish().unwrap()]
    {
        assert_eq!(texts(&read(bytes)), ["这是一条很长很长的弹幕，用来看看编码"]);
    }
}

#[test]
fn a_short_p_has_a_size_or_a_colour_third() {
    for (p, want) in [
        ("1.5,5,16711680", "1.5 5 25 #ff0000  a"),
        ("1.5,5,16711680,[site]", "1.5 5 25 #ff0000 [site] a"),
        ("1.5,5,255,20252", "1.5 5 25 #0000ff 20252 a"),
        ("1.5,5,0,u", "1.5 5 25 #000000 u a"),
        ("1.5,5,18", "1.5 5 18 #ffffff  a"),
        ("1.5,5,18,255", "1.5 5 18 #0000ff  a"),
        ("1.5,5,0,255,0", "1.5 5 25 #0000ff  a"),
    ] {
        assert_eq!(summaries(&read(format!("<i><d p='{p}'>a</d></i>"))), [want], "{p}");
    }
    assert_eq!(summaries(&read(r#"[{"p":"1.5,5,18,255,0,0,u,7","m":"a"}]"#)), ["1.5 5 18 #0000ff u a"]);
}

#[test]
fn a_formatters_indent_is_removed_and_a_viewers_spaces_are_kept() {
    for (content, want) in [
        ("\n    a\n  ", "a"),
        ("\r\n\t\ta\r\n\t\t b\r\n\t", "a\n b"),
        ("\n  <![CDATA[ <a> ]]>\n", " <a> "),
        ("  a  ", "  a  "),
        ("\n\n\u{3000}a\n\n", "\n\n\u{3000}a\n\n"),
    ] {
        let file = read(format!("<i><d p='1,1'>{content}</d><chat vpos='1'>{content}</chat></i>"));
        assert_eq!(texts(&file), [want; 2]);
    }
}

#[test]
fn a_bad_xml_record_costs_only_itself() {
    let file = read(
        "<i><!-- <d p='0,1'>old</d> --><other user='x'/>\n<d p='1,1,25,4294967295' user='a>b'>a&b &amp;&#x41;&#0; <3 <d </d>\n\
         <d p='2,1,25,undefined'/>\n<d p='nan,1'>timeless</d>\n<d p='3,1>no quote</d>\n<d p='4,1'>never closed\n\
         <d p='5,1'><![CDATA[&lt;]]></d><d p='6,1'><!--\x13</d><d p='7,1'>--></d>\n<d p='8,1'>cut",
    );
    assert_eq!(texts(&file), ["a&b &A&#0; <3 <d ", "", "&lt;", "<!--\x13", "-->"]);
    assert!(file.records.iter().all(|record| record.comment.color == Color::WHITE));
    assert_eq!(file.warnings.iter().map(|warning| warning.line.unwrap()).collect::<Vec<_>>(), [4, 5, 6, 8]);
}

#[test]
fn a_bad_json_record_costs_only_itself() {
    let file = read(
        "{\"comments\":[{\"p\":\"1,1\",\"m\":\"a\tb\"},\n{\"p\":\"2,1\",\"m\":\"5\" tall\"},\n{\"p\":\"3,1\",\"m\":\"c\"},\n{\"p\":\"4,",
    );
    assert_eq!(texts(&file), ["a b", "c"]);
    assert_eq!(file.warnings.iter().map(|warning| warning.line.unwrap()).collect::<Vec<_>>(), [2, 4]);
}

#[test]
fn a_cut_off_segment_keeps_what_came_before() {
    let file = read(&PROTOBUF[..PROTOBUF.len() - 1]);
    assert!(file.records.len() == 1 && file.warnings[0].cause.contains("byte 29"), "{file:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damage_never_panics(sample in 0..10usize, edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4)) {
        let mut bytes = SAMPLES.get(sample).map_or(PROTOBUF, |(text, _)| text.as_bytes()).to_vec();
        edits.into_iter().for_each(|(index, byte)| *index.get_mut(&mut bytes) = byte);
        let file = load_comments("a", &in_memory(&[("a", &bytes)])).unwrap_or_default();
        prop_assert!(file.records.iter().all(|record| record.comment.time.is_finite()));
    }
}
