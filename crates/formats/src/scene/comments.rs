//! Reads a scene's `[comments]` or `[[comments]]` tables. Each table is a comment display with a file or an endless
//! feed.

use std::sync::Arc;

use multiplane_core::{ChatBox, CommentDisplay, CommentMode, CommentSettings, Overflow};

use super::{CommentFeed, DisplayData, Reader, Table, Value};
use crate::{
    encoding,
    files::{beside, unreadable},
    load_comments,
    problem::Result,
};

pub(super) const KEYS: &[&str] = &[
    "file", "feed", "area", "opacity", "layer", "font_size", "line_height", "lanes", "align", "gap", "crossing_time",
    "pinned_time", "merge", "max_delay", "box", "avoid",
];

pub(super) fn add(reader: &mut Reader<'_>, table: &Table<'_>) -> Result<()> {
    let mut display = CommentDisplay::new(settings(table)?);
    table.set("area", &mut display.area, |area| area.rect_of(Value::fraction))?;
    table.set("opacity", &mut display.opacity, Value::fraction)?;
    table.set("layer", &mut display.layer, |name| reader.layer_named(name))?;
    // The player of a web page has no fonts, and so is built without the readers of comment files.
    let name = table.value("file").filter(|_| !cfg!(multiplane_without_comment_files));
    let file = name.map(|name| {
        let path = beside(reader.files, reader.path, name.text()?);
        let mut file = load_comments(path, reader.files).map_err(|problem| name.problem(problem))?;
        reader.scene.warnings.append(&mut file.warnings);
        Ok(file)
    });
    let file = file.transpose()?;
    let feed = table.get("feed", |feed| read_feed(feed, reader))?;
    let key = reader.take_keys(1);
    reader.scene.displays.push(DisplayData { key, display, file, feed });
    Ok(())
}

fn settings(table: &Table<'_>) -> Result<CommentSettings> {
    let has_file = table.value("file").is_some();
    let mut settings = if has_file { CommentSettings::for_chat() } else { CommentSettings::default() };
    let pixels = |size: Value<'_>| size.within(4.0..=1024.0);
    // If only the font size or only the line height is given, the other keeps the default proportion.
    let ems_per_lane = settings.line_height / settings.font_size;
    let font_size = table.get("font_size", pixels)?;
    let line_height = table.get("line_height", pixels)?;
    settings.font_size = font_size.or(line_height.map(|height| height / ems_per_lane)).unwrap_or(settings.font_size);
    settings.line_height = line_height.unwrap_or((settings.font_size * ems_per_lane).round());
    // If the scene sets the text size, the text does not shrink when many comments arrive at once.
    settings.min_line_height.take_if(|_| font_size.or(line_height).is_some());
    settings.lanes = table.get("lanes", |lanes| lanes.count(1..=4096))?;
    table.set("align", &mut settings.align, Value::fraction)?;
    table.set("gap", &mut settings.gap, Value::amount)?;
    table.set("crossing_time", &mut settings.crossing_time, Value::length)?;
    table.set("pinned_time", &mut settings.pinned_time, Value::length)?;
    table.set("merge", &mut settings.merge_window, Value::amount)?;
    table.set("max_delay", &mut settings.overflow, |delay| delay.amount().map(Overflow::Wait))?;
    settings.chat_box = table.get("box", chat_box)?.flatten();
    if settings.chat_box.is_some() {
        table.one_of(&["box", "avoid"])?;
    } else if let Some(parts) = table.value("avoid") {
        settings = settings.with_avoided(parts.list_of_at_most(CommentSettings::AVOIDED_LIMIT, Value::rect)?);
    }
    Ok(settings)
}

fn chat_box(value: Value<'_>) -> Result<Option<ChatBox>> {
    let mut chat_box = ChatBox::default();
    if !value.is_table() {
        return Ok(value.flag()?.then_some(chat_box));
    }
    let table = value.table(&["width", "color", "timestamps", "fade_after"])?;
    table.set("width", &mut chat_box.width, |ems| ems.within(4.0..=200.0))?;
    table.set("color", &mut chat_box.background, Value::color)?;
    table.set("timestamps", &mut chat_box.timestamps, Value::flag)?;
    chat_box.fade_after = table.get("fade_after", Value::amount)?;
    Ok(Some(chat_box))
}

fn read_feed(value: Value<'_>, reader: &mut Reader<'_>) -> Result<CommentFeed> {
    const MODES: &[(&str, CommentMode)] = &[
        ("scroll", CommentMode::Scroll),
        ("reverse", CommentMode::Reverse),
        ("top", CommentMode::Top),
        ("bottom", CommentMode::Bottom),
    ];
    let table = value.table(&["every", "lines", "seed", "markup", "colors", "modes", "boxed"])?;
    let lines = table.need("lines", |lines| read_lines(lines, reader))?;
    if lines.is_empty() {
        return Err(value.problem("a feed needs at least one line"));
    }
    Ok(CommentFeed {
        every: table.need("every", Value::length)?,
        seed: table.get("seed", |seed| seed.count(0..=u32::MAX))?.unwrap_or(0),
        lines,
        markup: table.get("markup", Value::flag)?.unwrap_or(false),
        colors: table.get("colors", |colors| weighted(colors, Value::color))?.unwrap_or_default(),
        modes: table.get("modes", |modes| weighted(modes, |mode| mode.choice(MODES)))?.unwrap_or_default(),
        boxed: table.get("boxed", Value::fraction)?.unwrap_or(0.0),
    })
}

/// Reads a feed's texts, from a list or from a named file with one text on each line.
fn read_lines(lines: Value<'_>, reader: &mut Reader<'_>) -> Result<Vec<Arc<str>>> {
    let Ok(name) = lines.text() else { return lines.list(|line| line.text().map(Arc::from)) };
    let path = beside(reader.files, reader.path, name);
    let failed = |error| lines.problem(format!("{}: {}", path.display(), unreadable(&error)));
    let bytes = reader.files.read(&path).map_err(failed)?;
    let text = encoding::decode(&path, &bytes, &mut reader.scene.warnings);
    Ok(text.lines().filter(|line| !line.trim().is_empty()).take(100_000).map(Arc::from).collect())
}

fn weighted<'a, T>(list: Value<'a>, read: impl Fn(Value<'a>) -> Result<T>) -> Result<Vec<(T, f64)>> {
    list.list(|entry| entry.pair(Ok).and_then(|[choice, weight]| Ok((read(choice)?, weight.amount()?))))
}
