//! Chooses the video encoder for an output, from the encoders that the installed ffmpeg has.

use std::{ops::RangeInclusive, process::Command};

use anyhow::{Result, bail};

use super::{Container, Family, process};
use crate::cli::BadUsage;

/// x264's default CRF. Used as OpenH264's quantizer, the same number gives about the same quality.
const DEFAULT_CRF: u8 = 23;

/// The names of the encoders that ffmpeg was built with.
pub struct Installed(Vec<String>);

impl Installed {
    pub fn ask() -> Result<Self> {
        let listing = process::listing("-encoders")?;
        Ok(Self(listing.lines().filter_map(|line| line.split_whitespace().nth(1)).map(String::from).collect()))
    }

    pub fn first_of(&self, names: &[&'static str]) -> Option<&'static str> {
        names.iter().copied().find(|name| self.0.iter().any(|installed| installed == name))
    }
}

/// The features of a picture that only some codecs preserve.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub alpha: bool,
    pub ten_bits: bool,
    pub hdr: bool,
}

/// A codec and its software encoders, best first. Hardware encoders are left out, because ffmpeg lists them even on
/// machines without the hardware.
#[derive(Clone, Copy)]
struct Codec {
    name: &'static str,
    encoders: &'static [&'static str],
}

impl Codec {
    const H264: Self = Self { name: "H.264", encoders: &["libx264", "libopenh264"] };
    const HEVC: Self = Self { name: "10-bit HEVC", encoders: &["libx265"] };
    const VP9: Self = Self { name: "VP9", encoders: &["libvpx-vp9"] };
    const THEORA: Self = Self { name: "Theora", encoders: &["libtheora"] };
    const QUICKTIME_RLE: Self = Self { name: "QuickTime Animation", encoders: &["qtrle"] };
    const FFV1: Self = Self { name: "FFV1", encoders: &["ffv1"] };
    const WEBP: Self = Self { name: "WebP", encoders: &["libwebp_anim", "libwebp"] };

    /// Chooses the codec for a container. Returns `None` to leave the choice to ffmpeg, when the container has one
    /// built-in codec or is unknown.
    fn of(container: &Container, alpha: bool, ten_bits: bool) -> Option<Self> {
        use Family::*;
        match container.family {
            QuickTime if alpha => Some(Self::QUICKTIME_RLE),
            Matroska if alpha => Some(Self::FFV1),
            Mp4 | QuickTime | Matroska | Flv | TransportStream | BluRay | Hls | Dash => {
                Some(if ten_bits { Self::HEVC } else { Self::H264 })
            }
            WebM => Some(Self::VP9),
            Ogg => Some(Self::THEORA),
            Animation if container.extension == "webp" => Some(Self::WEBP),
            Still | Animation | Avi | ProgramStream | WindowsMedia | Unknown => None,
        }
    }
}

pub struct VideoEncoder {
    /// ffmpeg's name for the encoder, or `None` if ffmpeg chooses the encoder.
    pub name: Option<&'static str>,
    pub has_ten_bits: bool,
    crf: Option<u8>,
}

impl VideoEncoder {
    pub fn choose(container: &Container, needs: Needs, crf: Option<u8>, installed: &Installed) -> Result<Self> {
        let is_installed = |codec: Codec| installed.first_of(codec.encoders).is_some();
        // Ordinary 10-bit video may fall back to 8 bits if the encoder is missing. HDR may not, because it would show
        // banding.
        let has_ten_bits = container.holds_ten_bits()
            && (needs.hdr || needs.ten_bits && Codec::of(container, false, true).is_some_and(is_installed));
        let name = match Codec::of(container, needs.alpha, has_ten_bits) {
            Some(codec) if !is_installed(codec) => {
                let can_use_webm = is_installed(Codec::VP9) && !container.is_picture();
                bail!(
                    "this {container} needs {}, and this ffmpeg has no encoder for it; install an ffmpeg with {}{}",
                    codec.name,
                    codec.encoders.join(" or "),
                    if can_use_webm { ", or write a .webm" } else { "" }
                );
            }
            codec => codec.and_then(|codec| installed.first_of(codec.encoders)),
        };
        let encoder = Self { name, has_ten_bits, crf };
        encoder.check_crf()?;
        if name == Some("libopenh264") {
            log::info!("this ffmpeg has no libx264, so libopenh264 encodes the H.264, which makes a larger file");
        }
        Ok(encoder)
    }

    /// Rejects a `--crf` outside the encoder's range, which the encoder would silently clamp.
    fn check_crf(&self) -> Result<()> {
        let Some(crf) = self.crf else { return Ok(()) };
        let (name, range): (_, RangeInclusive<u8>) = match self.name {
            Some(name @ ("libx264" | "libx265")) => (name, 0..=51),
            Some(name @ "libopenh264") => (name, 12..=51),
            Some(name @ "libvpx-vp9") => (name, 0..=63),
            _ => bail!(crf_has_no_effect()),
        };
        if !range.contains(&crf) {
            bail!(BadUsage(format!("--crf {crf}: {name} takes {} to {}", range.start(), range.end())));
        }
        Ok(())
    }

    /// Whether the encoder is lossless, and so takes RGBA with no conversion to YUV.
    pub fn is_lossless(&self) -> bool {
        matches!(self.name, Some("qtrle" | "ffv1"))
    }

    /// Whether the encoder accepts an odd width or height. H.264 and HEVC do not, because they store chroma for whole 2
    /// x 2 blocks.
    pub fn holds_odd_sides(&self) -> bool {
        self.name == Some("libvpx-vp9")
    }

    pub fn holds_alpha_in_yuv(&self) -> bool {
        self.name == Some("libvpx-vp9") && !self.has_ten_bits
    }

    pub fn keeps_captions(&self) -> bool {
        self.name == Some("libx264")
    }

    /// Adds the encoder's options for the first video stream. `mastering` is the static HDR metadata, as x265
    /// parameters.
    pub fn add_to(&self, command: &mut Command, container: &Container, mastering: &[String]) {
        if let Some(name) = self.name {
            command.args(["-c:v:0", name]);
        }
        match self.name {
            // OpenH264 has no CRF, and by default targets the same low bit rate at every picture size, so a fixed
            // quantizer is used.
            Some("libopenh264") => {
                let quantizer = self.crf.unwrap_or(DEFAULT_CRF).to_string();
                command.args(["-profile:v:0", "high", "-qmin:v:0", &quantizer, "-qmax:v:0", &quantizer]);
                return;
            }
            Some("libx265") => {
                command.args(["-x265-params", &[&["log-level=error".into()], mastering].concat().join(":")]);
                // Apple's players refuse HEVC under ffmpeg's default tag.
                if matches!(container.family, Family::Mp4 | Family::QuickTime) {
                    command.args(["-tag:v:0", "hvc1"]);
                }
            }
            // Without a quality setting, the older codecs and JPEG would get ffmpeg's default of only 200 kbit/s.
            Some("libtheora") => _ = command.args(["-q:v:0", "8"]),
            None => _ = command.args(["-q:v:0", "2"]),
            Some(_) => {}
        }
        if let Some(crf) = self.crf {
            // The bit rate is set to 0, because VP9 would treat any other bit rate as a ceiling.
            command.args(["-crf:v:0", &crf.to_string(), "-b:v:0", "0"]);
        }
    }
}

pub fn crf_has_no_effect() -> BadUsage {
    BadUsage(
        "--crf is for H.264, HEVC and VP9, as in .mp4, .mkv and .webm; a transparent .mov or .mkv is lossless".into(),
    )
}
