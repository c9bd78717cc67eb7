//! The ffmpeg commands that put our frames over a video. Most videos go through a [`Compositor`], and for the rest
//! ffmpeg's overlay filter does the blending.

use std::process::Command;

use anyhow::Result;

use super::{
    Container, Video,
    color::{self, Colors, Matrix},
    compositor::Compositor,
};

/// Each frame gets a palette of its own, since one for the whole clip would keep every frame in memory until the end.
/// Dithering would speckle the flat colours of comments.
const GIF_PALETTE: &str = ",split[frames][counted];[counted]palettegen=stats_mode=single[palettes];[frames][palettes]paletteuse=new=1:dither=none";

/// JPEG has one matrix and one range. A newer ffmpeg would use the video's matrix, which no viewer would know of.
const JPEG_COLORS: &str = ",scale=out_color_matrix=bt601:out_range=pc,format=yuvj444p";

pub struct Overlay<'a> {
    video: &'a Video,
    container: &'a Container,
    /// The video's matrix, if we draw on its pictures ourselves. `ours` is then given those.
    composited: Option<Matrix>,
    /// The filters for our frames, for the video's, and for the two together. The last follow a comma, or are empty.
    ours: String,
    theirs: String,
    together: String,
    /// The overlay filter's name for the pixel format that it blends in.
    format: &'static str,
    hdr: bool,
}

impl<'a> Overlay<'a> {
    pub fn new(video: &'a Video, container: &'a Container) -> Self {
        if container.is_picture() { Self::in_rgb(video, container) } else { Self::in_yuv(video, container) }
    }

    fn in_rgb(video: &'a Video, container: &'a Container) -> Self {
        Self {
            video,
            container,
            composited: None,
            ours: "null".into(),
            theirs: video.colors.scale_to_rgb(video.shown_size),
            together: match container.extension() {
                "gif" => GIF_PALETTE.into(),
                "jpg" | "jpeg" => JPEG_COLORS.into(),
                _ => String::new(),
            },
            format: "rgb",
            hdr: false,
        }
    }

    fn in_yuv(video: &'a Video, container: &'a Container) -> Self {
        let size = video.stored_size.map(|side| side.max(2));
        let encoding = video.colors.encoding(size[1], !container.has_old_codec());
        let hdr_white = if container.holds_hdr() { video.colors.hdr_white() } else { None };
        // Left to choose, the overlay filter would take the full-range `yuvj420p` for a video that came in it.
        let (format, pixel_formats) = match hdr_white {
            Some(_) => ("yuv420p10", "yuv420p10"),
            None => ("yuv420", "yuv420p|yuva420p"),
        };
        let scaling = Colors::rgb().scale_to_yuv(size, encoding.matrix);
        let fits = size == video.shown_size && size.iter().all(|side| side.is_multiple_of(2));
        let (ours, composited) = match hdr_white {
            Some(white) => (format!("colorchannelmixer=rr={white}:gg={white}:bb={white},{scaling}"), None),
            None if fits && video.survives_a_pipe => (color::label(encoding.matrix), Some(encoding.matrix)),
            None => (scaling, None),
        };
        Self {
            video,
            container,
            composited,
            ours,
            theirs: format!("{},format={pixel_formats}", video.colors.scale_to_yuv(size, encoding.matrix)),
            together: format!(",{}{}", container.cropping(size), encoding.tagging),
            format,
            hdr: hdr_white.is_some(),
        }
    }

    /// Starts to decode the video, if we draw on its pictures ourselves.
    pub fn compositor(&self) -> Option<Result<Compositor>> {
        let (matrix, mut command) = (self.composited?, Command::new("ffmpeg"));
        command.args(["-v", "error", "-nostdin"]);
        self.video.add_input(&mut command);
        let filters = format!("{},{},format=yuv420p", self.video.evenly_timed(), self.theirs);
        command.args(["-map", "0:V:0", "-vf", &filters, "-r", &self.video.fps.to_string(), "-f", "rawvideo", "pipe:1"]);
        Some(Compositor::start(command, matrix, self.video))
    }

    /// Adds the video as the second input of a command whose first is our frames, and the options of the output.
    pub fn add_to(&self, command: &mut Command) {
        self.video.add_input(command);
        command.args(["-filter_complex", &self.graph(), "-map", "[out]"]).args(self.container.options(self.hdr));
        if self.container.is_still() {
            return;
        }
        command.args(["-r", &self.video.fps.to_string()]);
        let preroll = self.video.preroll_micros();
        if preroll > 0.0 {
            command.args(["-ss", &format!("{preroll}us")]);
        }
        if let Some(seconds) = self.video.seconds_asked {
            command.args(["-t", &seconds.to_string()]);
        }
        if !self.container.is_picture() {
            self.add_other_streams(command);
        }
    }

    fn graph(&self) -> String {
        let Self { video, ours, theirs, together, format, .. } = self;
        // Our frames are stamped a little early, so that rounding in the video's timestamps never picks the one before.
        let early = (250_000.0 / video.fps).round();
        let (timing, preroll) = (video.evenly_timed(), video.preroll_micros());
        if self.composited.is_some() {
            return format!("[0:v]settb=AVTB,setpts=PTS+{preroll},setsar=1,{ours}{together}[out]");
        }
        let ending = if self.container.is_still() {
            String::new()
        } else {
            format!(":shortest=1,settb=AVTB,setpts=PTS+{preroll}")
        };
        format!(
            "[0:v]settb=AVTB,setpts=PTS-{early},{ours}[ours];[1:V:0]{timing},{theirs}[theirs];\
             [theirs][ours]overlay=format={format}{ending}{together}[out]"
        )
    }

    /// Another kind of container may not take the sound as it is, or the subtitles at all.
    fn add_other_streams(&self, command: &mut Command) {
        command.args(["-map", "1:a?", "-map_metadata", "1"]);
        command.args::<&[&str], _>(match self.container.extension() {
            same if same == self.video.extension => &["-map", "1:s?", "-map", "1:t?", "-c:a", "copy", "-c:s", "copy"],
            "mkv" => &["-c:a", "copy"],
            "webm" => &["-filter:a", "aformat=channel_layouts=7.1|5.1|stereo|mono"],
            "flv" | "ts" => &["-c:a", "aac"],
            _ => &[],
        });
    }
}
