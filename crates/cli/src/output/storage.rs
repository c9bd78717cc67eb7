//! How an output stores its pixels in YUV.

use super::{
    codec::VideoEncoder,
    color::{Colors, Encoding},
    container::Container,
};

pub struct Storage {
    /// The size of the picture, before any odd side is made even.
    pub size: [u32; 2],
    pub encoding: Encoding,
    pub has_alpha: bool,
    has_ten_bits: bool,
    holds_odd_sides: bool,
}

impl Storage {
    pub fn new(size: [u32; 2], colors: &Colors, alpha: bool, container: &Container, encoder: &VideoEncoder) -> Self {
        Self {
            size,
            encoding: colors.encoding(size[1], container.holds_color_tags()),
            has_alpha: alpha && encoder.holds_alpha_in_yuv(),
            has_ten_bits: encoder.has_ten_bits,
            holds_odd_sides: encoder.holds_odd_sides(),
        }
    }

    /// Whether the pixel format is `yuv420p` from start to end.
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

    /// The pixel format for the filters before `finishing`. At 4:2:0, some filters would cut off an odd row or column.
    pub fn working_format(&self) -> String {
        self.pixel_format(if self.is_even() { "420" } else { "444" })
    }

    /// The overlay filter's name for the format to blend in. Left to choose, that filter could take the full range.
    pub fn blending_format(&self) -> &'static str {
        match (self.has_ten_bits, self.is_even()) {
            (true, _) => "yuv420p10",
            (false, true) => "yuv420",
            (false, false) => "yuv444",
        }
    }

    /// The last filters. They repeat an odd last row or column, and give 4:2:0, since browsers play nothing else.
    pub fn finishing(&self) -> String {
        let [right, bottom] = self.size.map(|side| side % 2);
        let padding = if self.is_even() || self.holds_odd_sides {
            String::new()
        } else {
            let format = self.working_format();
            format!("format={format},pad=iw+{right}:ih+{bottom},fillborders=right={right}:bottom={bottom},")
        };
        format!("{padding}format={},{}", self.pixel_format("420"), self.encoding.tagging)
    }
}
