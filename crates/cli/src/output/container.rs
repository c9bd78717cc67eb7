//! Container formats: what each can hold, and the ffmpeg options that each needs.

use std::{fmt, path::Path, process::Command};

/// A group of container formats that can hold the same codecs and tracks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Still,
    Animation,
    Mp4,
    QuickTime,
    Matroska,
    WebM,
    Flv,
    TransportStream,
    BluRay,
    Hls,
    Dash,
    Ogg,
    Avi,
    ProgramStream,
    WindowsMedia,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Container {
    /// The file extension, in lower case and without the dot.
    pub extension: String,
    pub family: Family,
}

impl fmt::Display for Container {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ".{}", self.extension)
    }
}

impl Container {
    pub fn of(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let family = match extension.as_str() {
            "png" | "jpg" | "jpeg" | "bmp" | "tif" | "tiff" | "tga" | "ppm" | "qoi" => Family::Still,
            "gif" | "webp" | "apng" => Family::Animation,
            "mp4" | "m4v" | "f4v" => Family::Mp4,
            "mov" => Family::QuickTime,
            "mkv" => Family::Matroska,
            "webm" => Family::WebM,
            "flv" => Family::Flv,
            "ts" | "mts" | "m2t" => Family::TransportStream,
            "m2ts" => Family::BluRay,
            "m3u8" => Family::Hls,
            "mpd" => Family::Dash,
            "ogv" | "ogg" => Family::Ogg,
            "avi" => Family::Avi,
            "mpg" | "mpeg" | "vob" => Family::ProgramStream,
            "wmv" | "asf" => Family::WindowsMedia,
            _ => Family::Unknown,
        };
        Self { extension, family }
    }

    pub fn is_still(&self) -> bool {
        self.family == Family::Still
    }

    /// Whether the file is a still or animated image. Images have square pixels and no sound.
    pub fn is_picture(&self) -> bool {
        matches!(self.family, Family::Still | Family::Animation)
    }

    pub fn is_video(&self) -> bool {
        !self.is_picture() && self.family != Family::Unknown
    }

    /// Whether the container's video codec can store colour space tags.
    pub fn holds_color_tags(&self) -> bool {
        !matches!(self.family, Family::Avi | Family::ProgramStream | Family::WindowsMedia | Family::Ogg)
    }

    pub fn holds_ten_bits(&self) -> bool {
        self.holds_color_tags() && !self.is_picture() && !matches!(self.family, Family::Flv | Family::Unknown)
    }

    pub fn holds_alpha(&self) -> bool {
        match self.family {
            Family::Still => !matches!(self.extension.as_str(), "jpg" | "jpeg" | "ppm"),
            // An unknown container might hold alpha, so the alpha channel is passed on to ffmpeg.
            Family::Animation | Family::QuickTime | Family::Matroska | Family::WebM | Family::Unknown => true,
            _ => false,
        }
    }

    pub fn holds_chapters(&self) -> bool {
        use Family::*;
        matches!(self.family, Mp4 | QuickTime | Matroska | WebM | Ogg | WindowsMedia)
    }

    /// Whether audio in this codec can be copied into the container and still play. Some muxers accept codecs that no
    /// player reads.
    pub fn holds_sound(&self, codec: &str, sample_rate: u64) -> bool {
        let is_pcm = codec.starts_with("pcm_") && !matches!(codec, "pcm_bluray" | "pcm_dvd");
        let codecs: &[&str] = match self.family {
            Family::QuickTime | Family::Matroska if is_pcm && !codec.ends_with("planar") => return true,
            Family::Flv if codec == "mp3" => return matches!(sample_rate, 11025 | 22050 | 44100 | 48000),
            Family::Mp4 => &["aac", "mp3", "mp2", "ac3", "eac3", "dts", "alac", "flac", "opus"],
            Family::QuickTime => &["aac", "mp3", "mp2", "ac3", "eac3", "alac"],
            Family::Matroska => &[
                "aac", "mp3", "mp2", "mp1", "ac3", "eac3", "dts", "truehd", "mlp", "alac", "flac", "opus", "vorbis",
                "tta", "wavpack", "wmav1", "wmav2", "wmapro", "adpcm_ms", "adpcm_ima_wav",
            ],
            Family::WebM => &["opus", "vorbis"],
            Family::Flv => &["aac"],
            Family::TransportStream => &["aac", "aac_latm", "mp3", "mp2", "ac3", "eac3", "dts", "opus"],
            Family::BluRay => &["ac3", "eac3", "dts"],
            Family::Hls | Family::Dash => &["aac", "mp3", "ac3", "eac3"],
            Family::Ogg => &["opus", "vorbis", "flac"],
            Family::Avi => &["aac", "mp3", "mp2", "ac3", "pcm_s16le", "pcm_s24le", "pcm_u8"],
            Family::ProgramStream => &["mp3", "mp2", "ac3"],
            Family::WindowsMedia => &["wmav1", "wmav2", "wmapro", "mp3"],
            Family::Still | Family::Animation | Family::Unknown => &[],
        };
        codecs.contains(&codec)
    }

    /// The ffmpeg encoder (possibly `copy`) that stores subtitles of this codec in the container. Returns `None` if the
    /// container cannot hold them.
    pub fn subtitle_encoder(&self, codec: &str) -> Option<&'static str> {
        let is_text = matches!(codec, "subrip" | "ass" | "ssa" | "mov_text" | "webvtt" | "text");
        match (self.family, codec) {
            (Family::Mp4 | Family::QuickTime, "mov_text")
            | (Family::Mp4, "dvd_subtitle")
            | (Family::Matroska, "subrip" | "ass" | "webvtt" | "dvd_subtitle" | "dvb_subtitle" | "hdmv_pgs_subtitle")
            | (Family::WebM, "webvtt")
            | (Family::TransportStream, "dvb_subtitle" | "dvb_teletext" | "arib_caption")
            | (Family::BluRay, "hdmv_pgs_subtitle")
            | (Family::ProgramStream, "dvd_subtitle") => Some("copy"),
            (Family::Mp4 | Family::QuickTime, _) if is_text => Some("mov_text"),
            (Family::Matroska, _) if is_text => Some("srt"),
            (Family::WebM, _) if is_text => Some("webvtt"),
            _ => None,
        }
    }

    /// The line that ends a complete playlist. The caller checks for this line, because ffmpeg does not report a failed
    /// playlist write.
    pub fn last_line(&self) -> Option<&'static str> {
        match self.family {
            Family::Hls => Some("#EXT-X-ENDLIST"),
            Family::Dash => Some("</MPD>"),
            _ => None,
        }
    }

    /// Ends an ffmpeg command with the muxer's options and the output's file name. The command runs in the draft's
    /// folder, so ffmpeg never interprets any part of the user's path.
    pub fn add_output(&self, command: &mut Command, draft: &Path, destination: &Path) {
        let name = draft.file_name().unwrap_or_default();
        // Segments are named after their playlist, with `_` for each character that is special in an ffmpeg pattern or
        // a URL.
        let is_special = |letter: char| letter.is_control() || "%$#?:\\&<>\"".contains(letter);
        let stem = destination.file_stem().unwrap_or_default().to_string_lossy().replace(is_special, "_");
        command.current_dir(draft.with_file_name(""));
        match (self.family, self.extension.as_str()) {
            (Family::Still, _) => command.args(["-frames:v", "1", "-update", "1"]),
            // Animated WebP and APNG are used in place of GIF, so they also loop for ever.
            (_, "webp") => command.args(["-loop", "0"]),
            (_, "apng") => command.args(["-plays", "0"]),
            // `-f mp4`: ffmpeg treats .m4v as an iPod file, which refuses HEVC. `-strict experimental`: before 6.0,
            // FLAC in MP4 needs this. `+faststart` puts the index first, so the file can play while downloading.
            (Family::Mp4, _) => command.args(["-f", "mp4", "-strict", "experimental", "-movflags", "+faststart"]),
            (Family::QuickTime, _) => command.args(["-movflags", "+faststart"]),
            (Family::Dash, _) => command
                .args(["-init_seg_name", &format!("{stem}-$RepresentationID$.$ext$")])
                .args(["-media_seg_name", &format!("{stem}-$RepresentationID$-$Number%05d$.$ext$")]),
            // HLS is written with the segment muxer, because the hls muxer does not report a segment that cannot be
            // written.
            (Family::Hls, _) => {
                command.args(["-f", "segment", "-segment_list"]).arg(name).arg(format!("./{stem}-%05d.ts"));
                return;
            }
            _ => command,
        }
        .arg(name);
    }
}
