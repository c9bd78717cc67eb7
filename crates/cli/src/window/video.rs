//! Plays a video behind the comments. A background thread reads frames from ffmpeg, a few frames ahead.

use std::{path::Path, sync::mpsc, thread};

use anyhow::Result;
use multiplane_player::Player;

use crate::output::{Process, Video};

/// For a forward jump of more than this many seconds, seeking is quicker than decoding every frame in between.
const FARTHEST_SKIP: f64 = 2.0;
const FRAMES_AHEAD: usize = 4;

pub struct Playback {
    video: Video,
    /// The pending result of a background probe of the whole file, which finds a live recording's timestamp jumps while
    /// the video plays.
    whole_probe: Option<mpsc::Receiver<Result<Video>>>,
    pub size: [u32; 2],
    decoder: Option<Decoder>,
    /// The RGBA pixels of the video frame that is showing.
    picture: Vec<u8>,
}

struct Decoder {
    /// The ffmpeg process. Dropping this field kills ffmpeg, which ends the reader thread.
    _process: Process,
    frames: mpsc::Receiver<Vec<u8>>,
    start: f64,
    taken: u32,
}

impl Playback {
    /// Opens a video at `start` seconds. Frames are scaled down, if needed, to fit within the size `largest`.
    pub fn open(path: &Path, start: f64, largest: [u32; 2]) -> Result<Self> {
        let video = Video::probe(path, start, Some(0.0), None)?;
        video.check_first_picture()?;
        let [own, largest] = [video.shown_size, largest].map(|size| size.map(f64::from));
        let scale = (largest[0] / own[0]).min(largest[1] / own[1]).min(1.0);
        let size = own.map(|side| (side * scale).round().max(1.0) as u32);
        let whole_probe = video.is_live_recording.then(|| {
            let (sender, receiver) = mpsc::channel();
            let path = path.to_owned();
            thread::spawn(move || drop(sender.send(Video::probe(&path, start, None, None))));
            receiver
        });
        Ok(Self { video, whole_probe, size, decoder: None, picture: Vec::new() })
    }

    /// Shows the video frame for the player's current time. Returns false if that frame is not decoded yet, and the
    /// caller should then hold the player's time still.
    pub fn catch_up(&mut self, player: &mut Player) -> Result<bool> {
        if let Some(Ok(Ok(video))) = self.whole_probe.as_ref().map(mpsc::Receiver::try_recv) {
            self.video = video;
            self.decoder = None;
        }
        let time = player.media_time();
        let fps = self.video.fps;
        let is_near = |decoder: &Decoder| {
            let shown = decoder.start + f64::from(decoder.taken.saturating_sub(1)) / fps;
            (shown - 1e-6..shown + FARTHEST_SKIP + 1.0 / fps).contains(&time)
        };
        let decoder = match self.decoder.take().filter(is_near) {
            Some(decoder) => self.decoder.insert(decoder),
            None => self.decoder.insert(Decoder::start(&self.video, time, self.size)?),
        };
        let mut is_ready = true;
        let mut is_new = false;
        while is_ready && decoder.start + f64::from(decoder.taken) / fps <= time {
            match decoder.frames.try_recv() {
                Ok(picture) => {
                    self.picture = picture;
                    is_new = true;
                    decoder.taken += 1;
                }
                Err(mpsc::TryRecvError::Empty) => is_ready = false,
                // After the video's end, the last frame stays on screen.
                Err(mpsc::TryRecvError::Disconnected) => decoder.taken += 1,
            }
        }
        if is_new {
            self.show(player);
        }
        Ok(is_ready)
    }

    pub fn show(&self, player: &mut Player) {
        player.set_backdrop(self.size, &self.picture);
    }
}

impl Decoder {
    fn start(video: &Video, start: f64, size: [u32; 2]) -> Result<Self> {
        let (process, mut pictures) = video.decode_from(start, size)?;
        let (sender, frames) = mpsc::sync_channel(FRAMES_AHEAD);
        thread::spawn(move || {
            loop {
                let mut picture = vec![0; size[0] as usize * size[1] as usize * 4];
                if pictures.read_exact(&mut picture).is_err() || sender.send(picture).is_err() {
                    return;
                }
            }
        });
        Ok(Self { _process: process, frames, start, taken: 0 })
    }
}
