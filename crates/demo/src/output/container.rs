//! What each kind of file that ffmpeg writes can hold, and the options that it needs.

/// A kind of file, by its extension in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Container(pub String);

impl Container {
    pub fn extension(&self) -> &str {
        &self.0
    }

    pub fn is_still(&self) -> bool {
        matches!(self.extension(), "png" | "jpg" | "jpeg" | "bmp" | "tif" | "tiff" | "tga" | "ppm" | "qoi")
    }

    /// Pictures, still or animated, have square pixels and no sound.
    pub fn is_picture(&self) -> bool {
        self.is_still() || matches!(self.extension(), "gif" | "webp" | "apng")
    }

    /// Whether it gets H.264 or VP9.
    pub fn has_modern_codec(&self) -> bool {
        matches!(self.extension(), "mp4" | "m4v" | "mov" | "mkv" | "webm" | "flv" | "ts")
    }

    /// Whether it gets a codec that has no place for colour tags.
    pub fn has_old_codec(&self) -> bool {
        matches!(self.extension(), "avi" | "mpg" | "mpeg" | "wmv")
    }

    /// With `keeps_alpha`, some get a lossless codec instead.
    pub fn takes_crf(&self, keeps_alpha: bool) -> bool {
        self.has_modern_codec() && !(keeps_alpha && matches!(self.extension(), "mov" | "mkv"))
    }

    pub fn holds_hdr(&self) -> bool {
        self.has_modern_codec() && self.extension() != "flv"
    }

    /// A filter, with a comma after it, that cuts off an odd row or column where the codec cannot hold one at 4:2:0.
    pub fn cropping(&self, size: [u32; 2]) -> String {
        let [width, height] = size.map(|side| side - side % 2);
        if [width, height] == size || self.extension() == "webm" {
            return String::new();
        }
        format!("crop={width}:{height}:0:0,")
    }

    /// ffmpeg's options for this kind of file, where its defaults are poor.
    pub fn options(&self, hdr: bool) -> &'static [&'static str] {
        match self.extension() {
            _ if self.is_still() => &["-frames:v", "1", "-update", "1"],
            // These stand in for a GIF, which repeats.
            "webp" => &["-loop", "0"],
            "apng" => &["-plays", "0"],
            // With its index first, a file can play before all of it has arrived.
            "mp4" | "m4v" | "mov" if hdr => &["-movflags", "+faststart", "-c:v", "hevc", "-tag:v", "hvc1"],
            "mp4" | "m4v" | "mov" => &["-movflags", "+faststart"],
            "mkv" | "ts" if hdr => &["-c:v", "hevc"],
            // By default ffmpeg picks an obsolete codec for these, at 200 kilobits a second.
            "flv" | "ts" => &["-c:v", "h264"],
            _ if self.has_old_codec() => &["-q:v", "2"],
            _ => &[],
        }
    }
}
