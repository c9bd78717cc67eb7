use encoding_rs::*;
use multiplane_formats::load_comment_stream;

use crate::comments::*;

const CHINESE: &str = "这是一条很长很长的弹幕，用来看看编码";

fn xml(declared: &str, text: &str) -> String {
    format!("<?xml version='1.0' encoding='{declared}'?>\n<i>\n<d p='1,1'>{text}</d>\n</i>")
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn the_encoding_that_xml_declares_is_used_without_a_warning() {
    // Each text is too short for a guess.
    for (label, text) in [
        ("gb2312", "好"),
        ("Big5", "好"),
        ("Shift_JIS", "草"),
        ("EUC-KR", "한"),
        ("ISO-8859-15", "5 €"),
        ("ISO-2022-JP", "草"),
    ] {
        let source = xml(label, text);
        let file = read(Encoding::for_label(label.as_bytes()).unwrap().encode(&source).0);
        assert_eq!((texts(&file), warnings(&file)), (vec![text], vec![]), "{label}");
    }
}

#[test]
fn unicode_is_read_whatever_the_declaration_says() {
    for label in ["UTF-8", "UTF-16", "GBK", "ANSI"] {
        let plain = xml(label, CHINESE);
        let marked = format!("\u{feff}{plain}");
        for bytes in [
            utf16(&plain, u16::to_le_bytes),
            utf16(&plain, u16::to_be_bytes),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            format!("\u{feff}{marked}").into(),
            marked.into(),
            plain.into(),
        ] {
            let file = read(bytes);
            assert_eq!((texts(&file), warnings(&file)), (vec![CHINESE], vec![]), "{label}");
        }
    }
    assert_eq!(texts(&read(xml("UTF-16", "ascii"))), ["ascii"]);
}

#[test]
fn an_encoding_that_is_not_declared_is_guessed_and_named() {
    for (encoding, text) in [
        (GBK, CHINESE),
        (BIG5, "這是一條很長很長的彈幕，用來看看編碼"),
        (SHIFT_JIS, "これはとても長いコメントです"),
        (EUC_JP, "これはとても長いコメントです"),
        (EUC_KR, "이것은 아주 긴 댓글입니다"),
        (WINDOWS_1251, "это очень длинный комментарий"),
        (WINDOWS_1252, "un décor à l'arrière"),
    ] {
        let encode = |source: &str| encoding.encode(source).0.into_owned();
        let warning = format!("a: the text is not valid UTF-8, and was read as {}", encoding.name());
        for file in [
            read(encode(&format!("<i><d p='1,1'>{text}</d></i>"))),
            read(encode(&xml("ANSI", text))),
            read(encode(&xml("UTF-8", text))),
            read(encode(&xml("UTF-16", text))),
            read(encode(&format!("[{{\"text\":\"{text}\"}}]"))),
            load_comment_stream("a", &encode(text)).unwrap(),
        ] {
            assert_eq!((texts(&file), warnings(&file)), (vec![text], vec![warning.clone()]));
        }
    }
}

#[test]
fn a_bad_byte_in_utf8_costs_only_itself() {
    let damaged =
        |source: String| -> Vec<u8> { source.bytes().map(|byte| if byte == b'~' { 0xff } else { byte }).collect() };
    let want = format!("{CHINESE}\u{fffd}");
    let declared = read(damaged(xml("UTF-8", &format!("{CHINESE}~"))));
    assert_eq!(texts(&declared), [&want]);
    assert!(matches!(&warnings(&declared)[..], [only] if only.starts_with("a:3: some bytes are not valid UTF-8")));

    let sound_lines = format!("{{\"text\":\"{CHINESE}\"}}\n").repeat(2);
    let undeclared = read(damaged(format!("{sound_lines}{{\"text\":\"{CHINESE}~\"}}")));
    assert_eq!(texts(&undeclared)[1..], [CHINESE, &want]);
    assert!(matches!(&warnings(&undeclared)[..], [only] if only.starts_with("a:3: some bytes")));
}

#[test]
fn a_file_that_is_cut_off_inside_a_character_is_still_utf8() {
    let source = "<i><d p='1,1'>弹幕</d><d p='2,1'>弹";
    let file = read(&source.as_bytes()[..source.len() - 1]);
    assert_eq!((texts(&file), file.warnings.len()), (vec!["弹幕"], 1));
}

#[test]
fn damage_to_any_one_byte_of_utf8_leaves_the_other_records_whole() {
    let source = format!("<i><d p='1,1'>弹幕é😀</d><d p='2,1'>{CHINESE}</d></i>");
    for at in source.find('弹').unwrap()..source.find("</d>").unwrap() {
        for replacement in [&[][..], b"x", &[0x80], &[0xe5], &[0xff]] {
            let damaged = [&source.as_bytes()[..at], replacement, &source.as_bytes()[at + 1..]].concat();
            assert_eq!(texts(&read(damaged))[1], CHINESE, "{replacement:?} at {at}");
        }
    }
}

#[test]
fn later_damage_of_any_amount_does_not_change_the_encoding() {
    let source = format!("<i><d p='1,1'>{CHINESE}{CHINESE}</d>");
    let file = read([source.as_bytes(), &b"<d p='2,1'>\xe5\xbc</d>".repeat(200)].concat());
    assert_eq!(texts(&file)[0], CHINESE.repeat(2));
}
