//! Sprite sheets in Aseprite's JSON array format, with one row of frames for each tag.

use std::{error::Error, fs, path::Path};

use super::pixels::Pixels;

pub enum Playback {
    Loop,
    PingPong,
    Once,
}

pub struct Tag {
    name: &'static str,
    playback: Playback,
    frame_milliseconds: u32,
    frames: Vec<Pixels>,
}

impl Tag {
    pub fn new(
        name: &'static str,
        playback: Playback,
        frame_milliseconds: u32,
        frames: impl IntoIterator<Item = Pixels>,
    ) -> Self {
        Self { name, playback, frame_milliseconds, frames: frames.into_iter().collect() }
    }

    pub fn still(name: &'static str, frame: Pixels) -> Self {
        Self::new(name, Playback::Loop, 100, [frame])
    }

    fn json(&self, from: usize) -> String {
        let (name, to) = (self.name, from + self.frames.len() - 1);
        let playback = match self.playback {
            Playback::Loop => r#""direction": "forward""#,
            Playback::PingPong => r#""direction": "pingpong""#,
            Playback::Once => r#""direction": "forward", "repeat": "1""#,
        };
        format!(r##"{{ "name": "{name}", "from": {from}, "to": {to}, {playback}, "color": "#000000ff" }}"##)
    }
}

pub enum FrameNames {
    /// Frames are named "0", "1" and so on, through the whole sheet.
    Numbered,
    /// Frames are named "spark 0", "spark 1" and so on, within each tag.
    ByTag,
}

pub struct Sheet {
    pub tags: Vec<Tag>,
    pub frame_names: FrameNames,
    /// Named pixel positions, which are written as Aseprite slices.
    pub points: Vec<(&'static str, (i32, i32))>,
}

impl Sheet {
    pub fn save(&self, folder: &Path, name: &str) -> Result<(), Box<dyn Error>> {
        let width = self.tags.iter().map(|tag| tag.frames[0].width * tag.frames.len() as i32).max().unwrap_or(0);
        let height = self.tags.iter().map(|tag| tag.frames[0].height).sum();
        let mut picture = Pixels::new(width, height);
        let (mut frames, mut tags, mut y) = (Vec::new(), Vec::new(), 0);
        for tag in &self.tags {
            tags.push(tag.json(frames.len()));
            for (frame, index) in tag.frames.iter().zip(0..) {
                let filename = match self.frame_names {
                    FrameNames::Numbered => frames.len().to_string(),
                    FrameNames::ByTag => format!("{} {index}", tag.name),
                };
                picture.draw(frame, index * frame.width, y);
                frames.push(frame_json(&filename, frame, index * frame.width, y, tag.frame_milliseconds));
            }
            y += tag.frames[0].height;
        }
        let slices: Vec<String> = self.points.iter().map(|&(name, at)| slice_json(name, at)).collect();
        let (frames, tags, slices) = (list(&frames, " "), list(&tags, "  "), list(&slices, "  "));
        let json = format!(
            r#"{{
 "frames": {frames},
 "meta": {{
  "image": "{name}.png",
  "format": "RGBA8888",
  "size": {{ "w": {width}, "h": {height} }},
  "scale": "1",
  "frameTags": {tags},
  "slices": {slices}
 }}
}}
"#
        );
        fs::write(folder.join(format!("{name}.json")), json)?;
        picture.save(&folder.join(format!("{name}.png")))
    }
}

fn frame_json(filename: &str, frame: &Pixels, x: i32, y: i32, milliseconds: u32) -> String {
    let size = format!(r#""w": {}, "h": {}"#, frame.width, frame.height);
    format!(
        r#"{{
   "filename": "{filename}",
   "frame": {{ "x": {x}, "y": {y}, {size} }},
   "rotated": false,
   "trimmed": false,
   "spriteSourceSize": {{ "x": 0, "y": 0, {size} }},
   "sourceSize": {{ {size} }},
   "duration": {milliseconds}
  }}"#
    )
}

fn slice_json(name: &str, (x, y): (i32, i32)) -> String {
    let key = format!(r#"{{ "frame": 0, "bounds": {{ "x": {x}, "y": {y}, "w": 1, "h": 1 }} }}"#);
    format!(r##"{{ "name": "{name}", "color": "#0000ffff", "keys": [{key}] }}"##)
}

fn list(items: &[String], indent: &str) -> String {
    let lines: Vec<String> = items.iter().map(|item| format!("\n{indent} {item}")).collect();
    format!("[{}\n{indent}]", lines.join(","))
}
