//! Crops a video to another size, and adds a bar beside it for a chat box.

#[derive(Clone, Copy)]
pub(super) struct Framing {
    /// The size at which the video is decoded, with square pixels.
    pub source: [u32; 2],
    /// The size that the middle of the video is scaled to fill, if it is cropped.
    pub filled: Option<[u32; 2]>,
    /// The pixels that are added at the left and at the right.
    pub bars: [u32; 2],
}

impl Framing {
    /// The ffmpeg filters that turn a picture of the source's size into the output's picture.
    pub fn filters(&self) -> Vec<String> {
        let mut filters = Vec::new();
        if let Some([width, height]) = self.filled {
            let [source, filled] = [self.source, [width, height]].map(|size| size.map(f64::from));
            let scale = (source[0] / filled[0]).min(source[1] / filled[1]);
            let [across, down] = filled.map(|side| (side * scale / 2.0).round().max(1.0) * 2.0);
            filters.push(format!("crop={across}:{down},scale={width}:{height}:flags=bicubic+accurate_rnd"));
        }
        let [left, right] = self.bars;
        if left + right > 0 {
            filters.push(format!("pad=iw+{}:ih:{left}:0", left + right));
        }
        filters
    }
}
