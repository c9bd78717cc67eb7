//! The ffmpeg filters that normalize a video: one size, one pixel format, progressive scan, and a constant frame rate
//! from time 0.
//!
//! The order is: trim a long preroll, scale to fit, letterbox, deinterlace, reframe, and repeat or drop frames. Scaling comes
//! before deinterlacing, because only the scale and pad filters cope with a picture that changes size.

use super::{PREROLL_SECONDS, Video};
use crate::output::{color::Matrix, wide_color};

/// A picture whose aspect ratio is within this factor of the first picture's is stretched instead of letterboxed, as
/// 1920 x 1088 is to 1920 x 1080.
const SAME_SHAPE: f64 = 1.02;
/// The smallest width or height that the deinterlacer accepts.
const SMALLEST_INTERLACED_SIDE: u32 = 8;

impl Video {
    /// The ffmpeg filters that produce the picture at its stored size, as limited-range YUV with this matrix.
    pub(in crate::output) fn in_yuv(&self, matrix: Matrix, pixel_format: &str) -> String {
        let size = self.framing.map_or(self.picture.stored_size, |framing| framing.source);
        self.normalized(
            self.origin(),
            size,
            &self.picture.colors.scale_to_yuv(&self.fitting(size), matrix),
            pixel_format,
        )
    }

    /// The ffmpeg filters that produce the picture as sRGB, with the time `origin` shifted to 0. A video that has not
    /// been reframed gets this size.
    pub(in crate::output) fn in_srgb(&self, origin: f64, size: [u32; 2]) -> String {
        let size = self.framing.map_or(size, |framing| framing.source);
        let scaling = self.picture.colors.scale_to_rgb(&self.fitting(size));
        let pixel_format = if self.picture.has_alpha { "gbrap" } else { "gbrp" };
        let Some(wide) = self.picture.colors.wide_color() else {
            return self.normalized(origin, size, &scaling, pixel_format);
        };
        let normalized = self.normalized(origin, size, &scaling, wide_color::WORKING_FORMAT);
        format!("{normalized},{},scale,format={pixel_format}", wide.convert_to_srgb())
    }

    /// A `scale` filter that fits each picture inside this size. A picture with the video's initial aspect ratio fills
    /// the size exactly.
    fn fitting(&self, [width, height]: [u32; 2]) -> String {
        let widening = format!("(dar/{})", self.picture.shape());
        let side = |full: u32, share: &str| {
            format!("'if(lt({share},1/{SAME_SHAPE}),min({full},max(2,2*round({full}*{share}/2))),{full})'")
        };
        format!("scale=w={}:h={}:eval=frame:interl=-1", side(width, &widening), side(height, &format!("1/{widening}")))
    }

    fn normalized(&self, origin: f64, [width, height]: [u32; 2], scaling: &str, pixel_format: &str) -> String {
        let mut filters = vec![timed_from(origin)];
        filters.extend(self.picture.unflagged_first_field.map(|field| format!("setfield={field}")));
        filters.push(format!("{scaling},format={pixel_format}"));
        // The top letterbox bar is a multiple of four rows high, which preserves the field order of both luma and
        // chroma.
        filters.push(format!("pad={width}:{height}:(ow-iw)/2:4*round((oh-ih-1)/8):eval=frame"));
        if width.min(height) >= SMALLEST_INTERLACED_SIDE {
            // A broadcast can turn interlaced at any frame. Progressive frames pass through untouched.
            filters.push("bwdif=mode=send_field:deint=interlaced".into());
        }
        if let Some(framing) = &self.framing {
            filters.extend(framing.filters());
            filters.push(format!("format={pixel_format}"));
        }
        // A constant frame rate keeps the comments moving while the video holds a frame.
        filters.push(format!("fps={}:start_time=0", self.fps));
        filters.join(",")
    }
}

/// The ffmpeg filters that shift the time `origin` to 0. The last seconds before `origin` are kept, since the picture
/// that shows at time 0 may start there.
pub(super) fn timed_from(origin: f64) -> String {
    format!("settb=AVTB,setpts=PTS-{},trim=start=-{PREROLL_SECONDS}", (origin * 1e6).round())
}
