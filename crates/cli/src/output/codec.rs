//! Chooses the video encoder for an output, from the encoders that the installed ffmpeg has.

use std::{cell::OnceCell, process::Command};

use anyhow::{Result, bail};

use super::{Container, Family, process, quality};
use crate::cli::{BadUsage, EncodingFlags, FfmpegOption};

/// The preset of x264 and x265 for drawing over a recording, which may be hours long. `docs/performance.md` compares
/// the presets.
const RECORDING_PRESET: &str = "veryfast";

/// The names of the encoders that ffmpeg was built with. ffmpeg is asked only if there is an encoder to choose.
#[derive(Default)]
pub struct Installed(OnceCell<Vec<String>>);

impl Installed {
    fn names(&self) -> Result<&[String]> {
        if let Some(names) = self.0.get() {
            return Ok(names);
        }
        let listing = process::listing(&["-encoders"])?;
        Ok(self.0.get_or_init(|| {
            listing.lines().filter_map(|line| line.split_whitespace().nth(1)).map(String::from).collect()
        }))
    }

    pub fn first_of(&self, names: &[&'static str]) -> Result<Option<&'static str>> {
        let installed = self.names()?;
        Ok(names.iter().copied().find(|name| installed.iter().any(|installed| installed == name)))
    }
}

/// What an encoder should preserve of a picture, and whether it should be quick.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub alpha: bool,
    pub ten_bits: bool,
    pub hdr: bool,
    pub speed: bool,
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
    pub name: Option<String>,
    pub has_ten_bits: bool,
    /// Whether the encoder gets RGBA, because it is lossless or keeps alpha in a form of its own.
    pub takes_rgba: bool,
    /// The arguments for the quality and the preset.
    tuning: Vec<String>,
    user_options: Vec<FfmpegOption>,
}

impl VideoEncoder {
    pub fn choose(container: &Container, needs: Needs, flags: &EncodingFlags, installed: &Installed) -> Result<Self> {
        let mut encoder = match &flags.codec {
            Some(name) => Self::named(name, container, needs, installed)?,
            None => Self::usual(container, needs, installed)?,
        };
        let name = encoder.name.as_deref();
        encoder.tuning = quality::arguments(name, flags.crf)?;
        if flags.preset.is_some() && !name.map(help_of).transpose()?.is_some_and(|help| help.contains(" -preset ")) {
            let name = name.unwrap_or("this file's encoder");
            bail!(BadUsage(format!(
                "--preset cannot take effect: {name} has none; --ffmpeg-option sets its own options"
            )));
        }
        let usual_preset = (needs.speed && matches!(name, Some("libx264" | "libx265"))).then_some(RECORDING_PRESET);
        if let Some(preset) = flags.preset.as_deref().or(usual_preset) {
            encoder.tuning.extend(["-preset:v:0".into(), preset.into()]);
        }
        encoder.user_options.clone_from(&flags.ffmpeg_option);
        Ok(encoder)
    }

    fn new(name: Option<&str>, has_ten_bits: bool) -> Self {
        let takes_rgba = matches!(name, Some("qtrle" | "ffv1" | "png" | "libx264rgb"));
        Self { name: name.map(String::from), has_ten_bits, takes_rgba, tuning: Vec::new(), user_options: Vec::new() }
    }

    fn usual(container: &Container, needs: Needs, installed: &Installed) -> Result<Self> {
        let is_installed = |codec: Codec| installed.first_of(codec.encoders).map(|name| name.is_some());
        // Ordinary 10-bit video may fall back to 8 bits if the encoder is missing. HDR may not, because it would show
        // banding.
        let has_ten_bits = container.holds_ten_bits()
            && (needs.hdr || needs.ten_bits && Codec::of(container, false, true).map_or(Ok(false), is_installed)?);
        let name = match Codec::of(container, needs.alpha, has_ten_bits) {
            Some(codec) if !is_installed(codec)? => {
                let can_use_webm = is_installed(Codec::VP9)? && !container.is_picture();
                bail!(
                    "this {container} needs {}, and this ffmpeg has no encoder for it; install an ffmpeg with {}{}",
                    codec.name,
                    codec.encoders.join(" or "),
                    if can_use_webm { ", or write a .webm" } else { "" }
                );
            }
            Some(codec) => installed.first_of(codec.encoders)?,
            None => None,
        };
        if name == Some("libopenh264") {
            log::info!("this ffmpeg has no libx264, so libopenh264 encodes the H.264, which makes a larger file");
        }
        Ok(Self::new(name, has_ten_bits))
    }

    /// The encoder that `--codec` names.
    fn named(name: &str, container: &Container, needs: Needs, installed: &Installed) -> Result<Self> {
        let installed = installed.names()?;
        let help = if installed.iter().any(|own| own == name) { help_of(name)? } else { String::new() };
        let Some(formats) = help.lines().find(|line| line.contains("Supported pixel formats")) else {
            let alike: Vec<&str> = installed.iter().map(String::as_str).filter(|own| own.contains(name)).collect();
            let advice = match &alike[..] {
                [] | [_, _, _, _, _, _, _, _, _, ..] => "`ffmpeg -encoders` lists them".into(),
                _ if alike.contains(&name) => "`ffmpeg -encoders` marks them with V".into(),
                _ => format!("it has {}", alike.join(", ")),
            };
            bail!(BadUsage(format!("--codec {name}: this ffmpeg has no such video encoder; {advice}")));
        };
        // Few players can show H.264 of 10 bits.
        let can_have_ten_bits = container.holds_ten_bits() && formats.contains("10le") && !name.contains("264");
        let mut encoder = Self::new(Some(name), can_have_ten_bits && (needs.hdr || needs.ten_bits));
        if needs.alpha && container.holds_alpha() && !encoder.holds_alpha_in_yuv() {
            if !["yuva", "rgba", "argb", "bgra", "gbrap"].iter().any(|format| formats.contains(format)) {
                bail!(BadUsage(format!("--codec {name} has no transparency; prores_ks, qtrle and ffv1 do")));
            }
            encoder.takes_rgba = true;
        }
        Ok(encoder)
    }

    fn is(&self, name: &str) -> bool {
        self.name.as_deref() == Some(name)
    }

    fn uses_vaapi(&self) -> bool {
        self.name.as_ref().is_some_and(|name| name.ends_with("_vaapi"))
    }

    /// What to add to ffmpeg's error if a hardware encoder encodes nothing. ffmpeg lists those encoders on any machine.
    pub fn advice_on_hardware(&self) -> Option<String> {
        const INTERFACES: [&str; 8] = ["nvenc", "qsv", "vaapi", "amf", "videotoolbox", "v4l2m2m", "mf", "vulkan"];
        let name = self.name.as_deref()?;
        INTERFACES.contains(&name.rsplit_once('_')?.1).then(|| {
            format!("{name} needs a graphics card and a driver that support it; leave out --codec to encode on the CPU")
        })
    }

    /// Whether the encoder accepts an odd width or height. H.264 and HEVC do not, because they store chroma for whole 2
    /// x 2 blocks.
    pub fn holds_odd_sides(&self) -> bool {
        self.is("libvpx-vp9")
    }

    pub fn holds_alpha_in_yuv(&self) -> bool {
        self.is("libvpx-vp9") && !self.has_ten_bits
    }

    pub fn keeps_captions(&self) -> bool {
        self.is("libx264")
    }

    /// The filters that must come last, each after a comma. VA-API takes only pictures that are on its device.
    pub fn upload_filters(&self) -> &'static str {
        if self.uses_vaapi() { ",format=nv12,hwupload" } else { "" }
    }

    /// Adds the encoder's options for the first video stream. `mastering` is the static HDR metadata, as x265
    /// parameters.
    pub fn add_to(&self, command: &mut Command, container: &Container, mastering: &[String]) {
        if let Some(name) = &self.name {
            command.args(["-c:v:0", name]);
            // Apple's players refuse HEVC under ffmpeg's default tag.
            let is_hevc = name == "libx265" || name.starts_with("hevc_");
            if is_hevc && matches!(container.family, Family::Mp4 | Family::QuickTime) {
                command.args(["-tag:v:0", "hvc1"]);
            }
        }
        if self.is("libx265") {
            command.args(["-x265-params", &[&["log-level=error".into()], mastering].concat().join(":")]);
        }
        if self.uses_vaapi() {
            command.args(["-init_hw_device", "vaapi=encoder", "-filter_hw_device", "encoder"]);
        }
        command.args(&self.tuning);
        for FfmpegOption { name, value } in &self.user_options {
            command.arg(name).args(value);
        }
    }
}

/// ffmpeg's description of an installed encoder, with its pixel formats and its options.
fn help_of(encoder: &str) -> Result<String> {
    process::listing(&["-h", &format!("encoder={encoder}")])
}
