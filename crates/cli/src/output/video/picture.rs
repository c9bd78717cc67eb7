//! The properties of a video's pictures, read from the header and the first frames.

use anyhow::{Result, ensure};
use multiplane_raster::Rasterizer;
use serde_json::Value;

use super::probe::{number, positive, starts_with_any};
use crate::output::{codec::Needs, color::Colors, wide_color::WideColor};

#[derive(Clone)]
pub struct Picture {
    /// The size in stored pixels, after rotation.
    pub stored_size: [u32; 2],
    /// The pixel aspect ratio (width over height), after rotation.
    pub pixel_aspect: f64,
    pub colors: Colors,
    pub has_alpha: bool,
    /// The static HDR metadata, as x265 parameters.
    pub mastering: Vec<String>,
    pub(super) has_ten_bits: bool,
    pub(super) has_captions: bool,
    pub(super) is_rotated: bool,
    pub(super) is_interlaced: bool,
    /// The field order, `tff` or `bff`. Set only if the container marks the video as interlaced and the frames are not
    /// flagged.
    pub(super) unflagged_first_field: Option<&'static str>,
    is_sideways: bool,
}

impl Picture {
    /// Reads ffprobe's description of a video stream and of its first frames.
    pub(super) fn read(stream: &Value, frames: &[Value]) -> Result<Self> {
        let size = ["width", "height"].map(|key| stream[key].as_u64().unwrap_or(0) as u32);
        ensure!(!size.contains(&0), "it has no picture");
        let stretch = positive(&stream["sample_aspect_ratio"]).unwrap_or(1.0);
        let shown_width = (f64::from(size[0]) * stretch).round() as u32;
        ensure!(
            shown_width.max(size[0]).max(size[1]) <= Rasterizer::SIDE_LIMIT,
            "it is {shown_width} x {}, which is too large",
            size[1]
        );

        let side_data: Vec<&Value> = [stream]
            .into_iter()
            .chain(frames)
            .filter_map(|owner| owner["side_data_list"].as_array())
            .flatten()
            .collect();
        let rotation = side_data.iter().find_map(|data| data["rotation"].as_f64());
        let is_sideways = rotation.is_some_and(|degrees| (degrees.abs() % 180.0 - 90.0).abs() < 1.0);

        let stated_first_field = match stream["field_order"].as_str() {
            Some("tt" | "tb") => Some("tff"),
            Some("bb" | "bt") => Some("bff"),
            _ => None,
        };
        let is_flagged = frames.iter().any(|frame| frame["interlaced_frame"] == 1);
        // MPEG-2's per-frame flags are trusted over the stream's, because films are often progressive frames in an
        // interlaced stream.
        let could_flag = is_flagged || frames.is_empty() || stream["codec_name"] == "mpeg2video";

        let pixel_format = &stream["pix_fmt"];
        let has_wide_samples = pixel_format.as_str().is_some_and(|name| name.ends_with("le") || name.ends_with("be"));
        Ok(Self {
            stored_size: if is_sideways { [size[1], size[0]] } else { size },
            pixel_aspect: if is_sideways { stretch.recip() } else { stretch },
            colors: Colors::of_stream(stream, size[1]),
            has_alpha: starts_with_any(pixel_format, &["yuva", "rgba", "argb", "bgra", "abgr", "gbrap", "ya", "pal8"]),
            mastering: mastering(&side_data),
            has_ten_bits: has_wide_samples && !starts_with_any(pixel_format, &["rgb5", "bgr5", "rgb444", "bgr444"]),
            has_captions: stream["closed_captions"] == 1
                || side_data.iter().any(|data| starts_with_any(&data["side_data_type"], &["ATSC A53"])),
            is_rotated: rotation.is_some(),
            is_interlaced: is_flagged || stated_first_field.is_some(),
            unflagged_first_field: stated_first_field.filter(|_| !could_flag),
            is_sideways,
        })
    }

    /// The display aspect ratio: width over height, as a player shows the picture.
    pub(super) fn shape(&self) -> f64 {
        f64::from(self.stored_size[0]) * self.pixel_aspect / f64::from(self.stored_size[1])
    }

    pub(super) fn shown_size(&self) -> [u32; 2] {
        let [width, height] = self.stored_size.map(f64::from);
        let shown =
            if self.is_sideways { [width, height / self.pixel_aspect] } else { [width * self.pixel_aspect, height] };
        shown.map(|side| side.round().max(1.0) as u32)
    }

    /// The features that the output's codec should preserve. Alpha is never required, because many opaque videos have
    /// an alpha channel.
    pub fn needs(&self) -> Needs {
        Needs {
            alpha: false,
            speed: true,
            ten_bits: self.has_ten_bits,
            hdr: self.colors.wide_color().is_some_and(WideColor::is_hdr),
        }
    }
}

/// Formats the static HDR metadata as x265 parameters, because before 7.0 ffmpeg does not pass that metadata to the
/// encoder.
fn mastering(side_data: &[&Value]) -> Vec<String> {
    let display = side_data.iter().find_map(|data| {
        let point = |name: &str| {
            let [x, y] = ["x", "y"].map(|axis| number(&data[format!("{name}_{axis}")]));
            Some(format!("({:.0},{:.0})", x? * 50_000.0, y? * 50_000.0))
        };
        let [green, blue, red, white] = ["green", "blue", "red", "white_point"].map(point);
        let [most, least] = ["max_luminance", "min_luminance"].map(|key| Some(number(&data[key])? * 10_000.0));
        Some(format!("master-display=G{}B{}R{}WP{}L({:.0},{:.0})", green?, blue?, red?, white?, most?, least?))
    });
    let levels = side_data
        .iter()
        .find_map(|data| Some(format!("max-cll={},{}", data["max_content"].as_u64()?, data["max_average"].as_u64()?)));
    display.into_iter().chain(levels).collect()
}
