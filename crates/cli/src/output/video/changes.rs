//! Tells the user how the output's picture differs from the source video's.

use super::{PREROLL_SECONDS, Video, probe::starts_with_any};
use crate::output::{codec::VideoEncoder, container::Container};

/// A video whose picture ends at most this many seconds before its stated end counts as complete.
const END_TOLERANCE: f64 = 0.5;

impl Video {
    pub(in crate::output) fn report_changes(&self, container: &Container, encoder: &VideoEncoder) {
        let name = self.path.display();
        let needs = self.picture.needs();
        let mut side_data = self.stream["side_data_list"].as_array().into_iter().flatten();
        if side_data.any(|data| data["dv_profile"] == 5) {
            log::warn!("{name} is Dolby Vision with no HDR10 under it, so its colours will be wrong");
        }
        if container.is_picture() {
            return;
        }
        if let Some(clock) = self.clock.filter(|clock| clock.jumps > 0) {
            log::info!("{name} is in {} pieces with clocks of their own, which are joined", clock.jumps + 1);
        }
        if self.picture.is_interlaced {
            log::info!(
                "{name} is interlaced, so it is deinterlaced, to {} frames a second",
                (self.fps * 100.0).round() / 100.0
            );
        }
        if needs.hdr && !encoder.has_ten_bits {
            log::warn!(
                "{name} is HDR, which this {container} does not hold, so it is tone-mapped; HEVC in .mp4 and VP9 in .webm hold HDR"
            );
        } else if needs.ten_bits && !encoder.has_ten_bits {
            log::warn!(
                "{name} has more than 8 bits, and this {container} gets 8; .webm, or .mp4 with libx265, gets 10"
            );
        } else if let Some(encoder) = encoder.name.as_ref().filter(|_| encoder.has_ten_bits) {
            log::info!("{name} is HDR or has more than 8 bits, so it is encoded in 10 bits with {encoder}");
        }
        if starts_with_any(&self.stream["pix_fmt"], &["yuv422", "yuv444", "yuvj422", "yuvj444"]) {
            log::info!("{name} has finer colour than 4:2:0, which the output has so that browsers play it");
        }
        // Every GIF decodes with an alpha channel, so a GIF's alpha channel is not worth a warning.
        let is_transparent = self.picture.has_alpha && self.stream["codec_name"] != "gif";
        if is_transparent && !encoder.holds_alpha_in_yuv() {
            log::warn!("{name} has an alpha channel, which is left out; an 8-bit .webm keeps it");
        }
        if self.picture.has_captions && !encoder.keeps_captions() {
            log::warn!("{name} has closed captions, which are left out; only libx264 keeps them");
        }
    }

    /// Warns if the source video seems truncated or damaged. `frames` is the number of frames written, and `error` is
    /// the last error that ffmpeg recovered from.
    pub(in crate::output) fn report_damage(&self, frames: Option<u64>, error: Option<&str>) {
        let name = self.path.display();
        let end = frames.map(|frames| self.start + frames as f64 / self.fps);
        let is_early = |&(end, stated): &(f64, f64)| {
            end + END_TOLERANCE + 1.0 / self.fps < stated.min(self.start + self.max_seconds())
        };
        if let Some((end, stated)) = end.zip(self.stated_end).filter(is_early) {
            log::warn!("{name} may be cut off: its picture ends at {end:.1} s, and the file says {stated:.1} s");
        // After a seek, a decoder also reports errors about the frames that were skipped, so errors count only without
        // a seek.
        } else if let Some(error) = error.filter(|_| self.start <= PREROLL_SECONDS) {
            log::warn!("{name} may be damaged; ffmpeg went on after an error: {error}");
        }
    }
}
