//! The families to try first, on Linux, Windows and macOS. Those that are not installed cost nothing.

/// They come first even for Latin text, so that a mixed line is all in one design.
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

/// For text with kana in it, where many ideographs have other forms.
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

/// It draws a placeholder for every character.
pub(crate) const NEVER: &[&str] = &[".LastResort", "LastResort"];
