//! Measures frame times. The benchmarks of other engines in `peers/` include this same file.

use std::time::Instant;

/// A function that returns the CPU time of all threads in milliseconds, and the peak resident memory in MiB.
pub type Usage = fn() -> (f64, f64);

/// The number of unmeasured warm-up frames to run before measuring `frames` frames.
pub fn warm_up(frames: usize) -> usize {
    (frames / 5).max(8)
}

/// Records the wall time between the ends of consecutive frames.
pub struct Stopwatch {
    previous: Instant,
    warm_up: usize,
    usage: Usage,
    cpu_start_ms: f64,
    samples: Vec<f64>,
}

impl Stopwatch {
    pub fn new(frames: usize, usage: Usage) -> Self {
        Self {
            previous: Instant::now(),
            warm_up: warm_up(frames),
            usage,
            cpu_start_ms: 0.0,
            samples: Vec::with_capacity(frames),
        }
    }

    /// Leaves the time since the end of the last frame out of the next sample.
    pub fn skip(&mut self) {
        self.previous = Instant::now();
    }

    pub fn end_frame(&mut self) {
        if self.warm_up > 0 {
            self.warm_up -= 1;
            self.cpu_start_ms = (self.usage)().0;
        } else {
            self.samples.push(ms_since(self.previous));
        }
        self.skip();
    }

    /// Formats the measurements as one line of JSON.
    pub fn line(mut self, engine: &str, workload: &str, count: usize, visible: usize, first_frame_ms: f64) -> String {
        let (cpu_ms, peak_rss_mib) = (self.usage)();
        let frames = self.samples.len();
        self.samples.sort_by(f64::total_cmp);
        let [median, p99] = [50, 99].map(|percent| self.samples[(frames * percent).div_ceil(100) - 1]);
        format!(
            "{{\"engine\":\"{engine}\",\"workload\":\"{workload}\",\"count\":{count},\"frames\":{frames},\
             \"median_ms\":{median:.4},\"p99_ms\":{p99:.4},\"cpu_ms\":{:.4},\"peak_rss_mib\":{peak_rss_mib:.1},\
             \"first_frame_ms\":{first_frame_ms:.1},\"visible\":{visible}}}",
            (cpu_ms - self.cpu_start_ms) / frames as f64,
        )
    }
}

pub fn ms_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}
