//! The ffmpeg filter graph that overlays rendered frames on a video. A [`Compositor`] does the blending for most
//! videos, and ffmpeg's overlay filter does it for the rest.

use std::process::Command;

use anyhow::Result;

use super::{Container, Video, codec, color, compositor::Compositor, process, storage::Storage};

/// The filters that give each GIF frame its own palette, since a palette for the whole clip would keep every frame in
/// memory. Dithering is off, because it would speckle the flat colours of comments.
const GIF_PALETTE: &str = "split[frames][counted];[counted]palettegen=stats_mode=single[palettes];[frames][palettes]paletteuse=new=1:dither=none";

/// The filters that convert to JPEG's fixed colours: BT.601 in full range. A newer ffmpeg would otherwise keep the
/// video's matrix, which image viewers cannot detect.
const JPEG_COLORS: &str = "scale=out_color_matrix=bt601:out_range=pc,format=yuvj444p";

pub struct Overlay<'a> {
    video: &'a Video,
    is_still: bool,
    /// The video's YUV matrix if a `Compositor` does the blending. The `ours` filters then receive the already blended
    /// pictures.
    composited: Option<color::Matrix>,
    /// The filters for the rendered frames. `theirs` is for the video's pictures, and `together` is for the blended
    /// result.
    ours: String,
    theirs: String,
    together: String,
    /// The pixel format to blend in, as the overlay filter names it.
    format: &'static str,
}

impl<'a> Overlay<'a> {
    pub fn new(video: &'a Video, container: &Container, encoder: &codec::VideoEncoder) -> Self {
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

    fn in_yuv(video: &'a Video, container: &Container, encoder: &codec::VideoEncoder) -> Self {
        let picture = &video.picture;
        let (size, pixel_aspect) = video.stored_shape();
        let wide = picture.colors.wide_color();
        let kept_wide =
            wide.filter(|wide| if wide.is_hdr() { encoder.has_ten_bits } else { container.holds_color_tags() });
        let becomes_srgb = wide.is_some() && kept_wide.is_none();
        let colors = if becomes_srgb { color::Colors::rgb() } else { picture.colors.clone() };
        let storage = Storage::new(size, &colors, picture.has_alpha, container, encoder);

        let matrix = storage.encoding.matrix;
        let rgb_to_yuv = color::Colors::rgb().scale_to_yuv(&color::scale(size), matrix);
        let is_composited =
            storage.is_plain() && size == video.shown_size && kept_wide.is_none() && video.survives_a_pipe();
        let decoded = if is_composited { &video.without_bars() } else { video };
        let theirs = if becomes_srgb {
            let to_yuv = color::Colors::rgb().scale_to_yuv(&color::scale(decoded.stored_shape().0), matrix);
            format!("{},{to_yuv},format={}", decoded.in_srgb(video.origin(), size), storage.working_format())
        } else {
            decoded.in_yuv(matrix, &storage.working_format())
        };
        let ours = match kept_wide {
            _ if is_composited => color::label(matrix),
            Some(wide) => format!("{},{rgb_to_yuv}", wide.convert_srgb()),
            None => rgb_to_yuv,
        };
        Self {
            video,
            is_still: false,
            composited: is_composited.then_some(matrix),
            ours,
            theirs,
            together: format!("{},setsar=r={pixel_aspect}:max=10000", storage.finishing()),
            format: storage.blending_format(),
        }
    }

    /// Starts a `Compositor` that decodes the video. Returns `None` if ffmpeg's overlay filter does the blending
    /// instead.
    pub fn compositor(&self) -> Option<Result<Compositor>> {
        let matrix = self.composited?;
        let mut command = process::ffmpeg();
        command.args(self.video.input());
        command.args(["-map", "0:V:0", "-vf", &self.theirs, "-r", &self.video.fps.to_string()]);
        // Raw pictures need no encoding, so ffmpeg's threads for it would only cost time. ffmpeg writes Y4M straight
        // from a decoded picture, while `rawvideo` would first copy that picture.
        command.args(["-threads", "1", "-f", "yuv4mpegpipe", "pipe:1"]);
        Some(Compositor::start(command, matrix, self.video))
    }

    /// Adds the output's video stream to an ffmpeg command whose first input is the rendered frames, and whose second
    /// is the video.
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
        // Rendered frames are timestamped a quarter of a frame early, so that rounding in the video's timestamps never
        // selects the previous frame.
        let early = (250_000.0 / video.fps).round();
        let origin = (video.origin() * 1e6).round();
        let ending = if self.is_still { String::new() } else { format!(":shortest=1,settb=AVTB,setpts=PTS+{origin}") };
        format!(
            "[0:v]settb=AVTB,setpts=PTS-{early},{ours}[ours];[1:V:0]{theirs}[theirs];\
             [theirs][ours]overlay=format={format}{ending},{together}[out]"
        )
    }
}
