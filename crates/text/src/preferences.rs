//! The font families to try first, on Linux, Windows and macOS. Families that are not installed are skipped.

/// The Chinese font families. These are tried first even for Latin text, so that a mixed line is all in one typeface.
pub(crate) const CHINESE: &[&str] = &[
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "Noto Sans SC",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
];

/// The font families for Japanese text, in which many ideographs are drawn differently from Chinese.
pub(crate) const JAPANESE: &[&str] =
    &["Noto Sans CJK JP", "Source Han Sans JP", "Noto Sans JP", "Yu Gothic", "Meiryo", "Hiragino Sans"];

pub(crate) const OTHERS: &[&str] = &[
    "Noto Sans",
    "Segoe UI",
    "Helvetica Neue",
    "Noto Sans Arabic",
    "Geeza Pro",
    "Noto Sans Hebrew",
    "Noto Sans Thai",
    "Leelawadee UI",
    "Thonburi",
    "Noto Sans Devanagari",
    "Nirmala UI",
    "Malgun Gothic",
    "Apple SD Gothic Neo",
    "DejaVu Sans",
    "Arial",
    "Liberation Sans",
    "Noto Sans Symbols",
    "Noto Sans Symbols2",
    "Noto Sans Math",
    "Segoe UI Symbol",
    "Apple Symbols",
    "Arial Unicode MS",
];

pub(crate) const EMOJI: &[&str] =
    &["Noto Color Emoji", "Segoe UI Emoji", "Apple Color Emoji", "Twemoji", "Twemoji Mozilla"];

/// Fonts that are never used automatically, because they draw a placeholder for every character.
pub(crate) const NEVER: &[&str] = &[".LastResort", "LastResort"];

/// Common Chinese characters that Japanese does not use. A text with any of these characters is treated as Chinese.
const ONLY_CHINESE: &str = "这们个吗吧啊呢你她说还为么嘛哦呀啦过对时发见听欢爱头门這們嗎沒說";

/// Guesses whether a text is Japanese, so that its ideographs should have their Japanese forms. Kana alone are not
/// proof: Chinese comments borrow の, and draw faces with single katakana.
pub(crate) fn is_japanese(text: &str) -> bool {
    let is_katakana = |letter: char| matches!(letter, '\u{30a1}'..='\u{30fa}');
    let has_hiragana = text.contains(|letter| matches!(letter, '\u{3041}'..='\u{3096}'));
    let has_katakana_word = || {
        text.split(|letter| !is_katakana(letter) && letter != 'ー')
            .any(|word| word.contains(is_katakana) && word.chars().nth(1).is_some())
    };
    let has_only_kana =
        || text.contains(is_katakana) && !text.contains(|letter| matches!(letter, '\u{4e00}'..='\u{9fff}'));
    (has_hiragana || has_katakana_word() || has_only_kana()) && !text.contains(|letter| ONLY_CHINESE.contains(letter))
}
