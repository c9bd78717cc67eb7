//! Reads live comments from stdin on a background thread.

use std::{
    io::{self, BufRead, Read},
    sync::{Arc, atomic, mpsc},
    thread,
    time::{Duration, Instant},
};

use multiplane_formats::LineDecoder;

/// The longest line in bytes. The rest of a longer line is discarded.
const LONGEST_LINE: u64 = 1 << 14;
/// The most lines that can wait in the queue. Further lines are skipped and counted, since blocking the sender would
/// only make comments late.
const QUEUE_LENGTH: usize = 2048;
/// The most time that one frame spends on new comments.
const FRAME_BUDGET: Duration = Duration::from_millis(4);

pub struct LiveComments {
    lines: mpsc::Receiver<String>,
    skipped: Arc<atomic::AtomicU64>,
}

impl LiveComments {
    pub fn start() -> Self {
        let (sender, lines) = mpsc::sync_channel(QUEUE_LENGTH);
        let skipped = Arc::new(atomic::AtomicU64::new(0));
        let count = skipped.clone();
        thread::spawn(move || -> io::Result<()> {
            let mut stdin = io::stdin().lock();
            let mut line = Vec::new();
            let mut decoder = LineDecoder::default();
            while (&mut stdin).take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
                if sender.try_send(decoder.decode(&line)).is_err() {
                    count.fetch_add(1, atomic::Ordering::Relaxed);
                }
                if !line.ends_with(b"\n") {
                    stdin.skip_until(b'\n')?;
                }
                line.clear();
            }
            Ok(())
        });
        Self { lines, skipped }
    }

    pub fn drain(&mut self, mut take: impl FnMut(&str)) {
        let start = Instant::now();
        while start.elapsed() < FRAME_BUDGET
            && let Ok(line) = self.lines.try_recv()
        {
            take(&line);
        }
    }

    pub fn skipped(&self) -> u64 {
        self.skipped.load(atomic::Ordering::Relaxed)
    }
}
