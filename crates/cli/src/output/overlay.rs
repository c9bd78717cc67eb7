//! The ffmpeg filters that put our frames over a video. Most videos go through a [`Compositor`], and for the rest
//! ffmpeg's overlay filter does the blending.

use std::process::Command;

use anyhow::Result;

use super::{
    codec::VideoEncoder,
    color::{self, Colors, Matrix},
    compositor::Compositor,
    container::Container,
    process,
    storage::Storage,
    video::Video,
};

/// Each frame gets a palette of its own, since one for the whole clip would keep every frame in memory until the end.
/// Dithering would speckle the flat colours of comments.
const GIF_PALETTE: &str = "split[frames][counted];[counted]palettegen=stats_mode=single[palettes];[frames][palettes]paletteuse=new=1:dither=none";

/// JPEG has one matrix and one range. A newer ffmpeg would use the video's matrix, which no viewer would know of.
const JPEG_COLORS: &str = "scale=out_color_matrix=bt601:out_range=pc,format=yuvj444p";

pub struct Overlay<'a> {
    video: &'a Video,
    is_still: bool,
    /// The video's matrix, if a compositor draws on the video's pictures. `ours` is then given the finished pictures.
    composited: Option<Matrix>,
    /// The filters for our frames, for the video's, and for the two together.
    ours: String,
    theirs: String,
    together: String,
    /// The overlay filter's name for the pixel format that it blends in.
    format: &'static str,
}

impl<'a> Overlay<'a> {
    pub fn new(video: &'a Video, container: &Container, encoder: &VideoEncoder) -> Self {
        if container.is_picture() { Self::in_rgb(video, container) } else { Self::in_yuv(video, container, encoder) }
    }

    fn in_rgb(video: &'a Video, container: &Container) -> Self {
        let together = match container.extension.as_str() {
            "gif" => GIF_PALETTE,
            "jpg" | "jpeg" => JPEG_COLORS,
            _ => "null",
        };
        Self {
            video,
            is_still: container.is_still(),
            composited: None,
            ours: "null".into(),
            theirs: format!("{},setsar=1", video.in_srgb(video.origin(), video.shown_size)),
            together: together.into(),
            format: "rgb",
        }
    }

    fn in_yuv(video: &'a Video, container: &Container, encoder: &VideoEncoder) -> Self {
        let picture = &video.picture;
        let size = picture.stored_size;
        let light = picture.colors.light();
        let kept_light =
            light.filter(|light| if light.is_hdr() { encoder.has_ten_bits } else { container.holds_color_tags() });
        let becomes_srgb = light.is_some() && kept_light.is_none();
        let colors = if becomes_srgb { Colors::rgb() } else { picture.colors.clone() };
        let storage = Storage::new(size, &colors, picture.has_alpha, container, encoder);

        let matrix = storage.encoding.matrix;
        let rgb_to_yuv = Colors::rgb().scale_to_yuv(&color::scale(size), matrix);
        let theirs = if becomes_srgb {
            format!("{},{rgb_to_yuv},format={}", video.in_srgb(video.origin(), size), storage.working_format())
        } else {
            video.in_yuv(matrix, &storage.working_format())
        };
        let is_composited =
            storage.is_plain() && size == video.shown_size && kept_light.is_none() && video.survives_a_pipe();
        let ours = match kept_light {
            _ if is_composited => color::label(matrix),
            Some(light) => format!("{},{rgb_to_yuv}", light.convert_srgb()),
            None => rgb_to_yuv,
        };
        Self {
            video,
            is_still: false,
            composited: is_composited.then_some(matrix),
            ours,
            theirs,
            together: format!("{},setsar=r={}:max=10000", storage.finishing(), picture.pixel_aspect),
            format: storage.blending_format(),
        }
    }

    /// Starts to decode the video, if we draw on its pictures ourselves.
    pub fn compositor(&self) -> Option<Result<Compositor>> {
        let matrix = self.composited?;
        let mut command = process::ffmpeg();
        command.args(self.video.input());
        command.args(["-map", "0:V:0", "-vf", &self.theirs, "-r", &self.video.fps.to_string()]);
        command.args(["-f", "rawvideo", "pipe:1"]);
        Some(Compositor::start(command, matrix, self.video))
    }

    /// Adds the output's picture to a command whose first input is our frames, and whose second is the video.
    pub fn add_to(&self, command: &mut Command) {
        command.args(["-filter_complex", &self.graph(), "-map", "[out]"]);
        if !self.is_still {
            command.args(["-r:v:0", &self.video.fps.to_string()]).args(self.video.cut());
        }
    }

    fn graph(&self) -> String {
        let Self { video, ours, theirs, together, format, .. } = self;
        if self.composited.is_some() {
            return format!("[0:v]{ours},{together}[out]");
        }
        // Our frames are stamped a little early, so that rounding in the video's timestamps never picks the one before.
        let early = (250_000.0 / video.fps).round();
        let origin = (video.origin() * 1e6).round();
        let ending = if self.is_still { String::new() } else { format!(":shortest=1,settb=AVTB,setpts=PTS+{origin}") };
        format!(
            "[0:v]settb=AVTB,setpts=PTS-{early},{ours}[ours];[1:V:0]{theirs}[theirs];\
             [theirs][ours]overlay=format={format}{ending},{together}[out]"
        )
    }
}
