//! The YUV pixel format of an output video, and the ffmpeg filters that produce that format.

use super::{Container, codec::VideoEncoder, color};

pub struct Storage {
    /// The picture's size, before an odd width or height is padded to even.
    pub size: [u32; 2],
    pub encoding: color::Encoding,
    pub has_alpha: bool,
    has_ten_bits: bool,
    holds_odd_sides: bool,
    upload_filters: &'static str,
}

impl Storage {
    pub fn new(
        size: [u32; 2],
        colors: &color::Colors,
        alpha: bool,
        container: &Container,
        encoder: &VideoEncoder,
    ) -> Self {
        Self {
            size,
            encoding: colors.encoding(size[1], container.holds_color_tags()),
            has_alpha: alpha && encoder.holds_alpha_in_yuv(),
            has_ten_bits: encoder.has_ten_bits,
            holds_odd_sides: encoder.holds_odd_sides(),
            upload_filters: encoder.upload_filters(),
        }
    }

    /// Whether the pixel format is `yuv420p` throughout the filter graph.
    pub fn is_plain(&self) -> bool {
        self.is_even() && !self.has_alpha && !self.has_ten_bits
    }

    fn is_even(&self) -> bool {
        self.size.iter().all(|side| side.is_multiple_of(2))
    }

    fn pixel_format(&self, subsampling: &str) -> String {
        let alpha = if self.has_alpha { "a" } else { "" };
        let depth = if self.has_ten_bits { "10" } else { "" };
        format!("yuv{alpha}{subsampling}p{depth}")
    }

    /// The pixel format for the filters before `finishing`. Odd sizes use 4:4:4, because at 4:2:0 some filters would
    /// crop the odd row or column.
    pub fn working_format(&self) -> String {
        self.pixel_format(if self.is_even() { "420" } else { "444" })
    }

    /// The pixel format to blend in, as the overlay filter names it. If left to choose, that filter might switch to the
    /// full range.
    pub fn blending_format(&self) -> &'static str {
        match (self.has_ten_bits, self.is_even()) {
            (true, _) => "yuv420p10",
            (false, true) => "yuv420",
            (false, false) => "yuv444",
        }
    }

    /// The final filters, which pad an odd size by repeating the last row or column, and convert to 4:2:0, the only
    /// subsampling that browsers play.
    pub fn finishing(&self) -> String {
        let [right, bottom] = self.size.map(|side| side % 2);
        let padding = if self.is_even() || self.holds_odd_sides {
            String::new()
        } else {
            let format = self.working_format();
            format!("format={format},pad=iw+{right}:ih+{bottom},fillborders=right={right}:bottom={bottom},")
        };
        format!("{padding}format={},{}{}", self.pixel_format("420"), self.encoding.tagging, self.upload_filters)
    }
}
