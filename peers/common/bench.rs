//! The command line of every peer. The workloads and the timing are those of `multiplane bench`.
#![allow(dead_code, unused_imports)]

#[path = "../../crates/cli/src/bench/timer.rs"]
mod timer;
#[path = "../../crates/cli/src/bench/workloads.rs"]
mod workloads;

pub use timer::ms_since;
pub use workloads::*;

/// `<workload> <count> <frames> [options]`
pub struct Args {
    pub workload: String,
    pub count: usize,
    pub frames: usize,
    options: Vec<String>,
}

impl Args {
    pub fn parse() -> Self {
        const USAGE: &str = "usage: <workload> <count> <frames> [options]";
        let mut args = std::env::args().skip(1);
        let workload = args.next().expect(USAGE);
        let mut number = || args.next()?.parse().ok().filter(|&n| n > 0);
        let (count, frames) = (number().expect(USAGE), number().expect(USAGE));
        Self { workload, count, frames, options: args.collect() }
    }

    pub fn flag(&self, name: &str) -> bool {
        self.options.iter().any(|option| option == name)
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        let index = self.options.iter().position(|option| option == name)?;
        self.options.get(index + 1).map(String::as_str)
    }

    pub fn font(&self) -> Vec<u8> {
        std::fs::read(self.value("--font").expect("comments needs --font FILE")).unwrap()
    }

    pub fn screen(&self) -> [u32; 2] {
        Tiling::named(&self.workload, self.count).map_or([WIDTH as u32, HEIGHT as u32], |tiling| tiling.screen)
    }

    pub fn warm_up(&self) -> usize {
        timer::warm_up(self.frames)
    }

    /// Frames are numbered from 1 to this, warm-up included.
    pub fn last_frame(&self) -> usize {
        self.warm_up() + self.frames
    }
}

// Multiplane does these two itself.
impl Body {
    /// Its position and angle, this part of a step ago.
    #[inline]
    pub fn pose(&self, behind: f32) -> ([f32; 2], f32) {
        ([0, 1].map(|axis| self.position[axis] - self.velocity[axis] * behind), self.angle - self.spin * behind)
    }
}

impl Member {
    /// The cell that its animation shows in a frame.
    #[inline]
    pub fn cell_in(&self, frame: usize) -> u32 {
        self.cell / 8 * 8 + ((frame as f32 / 60.0 + self.phase) * 12.0) as u32 % 8
    }
}

pub struct Timer(timer::Stopwatch);

impl Timer {
    pub fn new(args: &Args) -> Self {
        Self(timer::Stopwatch::new(args.frames, usage))
    }

    pub fn skip(&mut self) {
        self.0.skip();
    }

    pub fn end_frame(&mut self) {
        self.0.end_frame();
    }

    pub fn report(self, args: &Args, engine: &str, visible: usize, first_frame_ms: f64) {
        println!("{}", self.0.line(engine, &args.workload, args.count, visible, first_frame_ms));
    }
}

/// CPU time of all threads in ms, and peak RSS in MiB (Linux units).
fn usage() -> (f64, f64) {
    // SAFETY: `rusage` is plain data, and the pointer is valid for the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    let ms = |t: libc::timeval| t.tv_sec as f64 * 1e3 + t.tv_usec as f64 / 1e3;
    (ms(usage.ru_utime) + ms(usage.ru_stime), usage.ru_maxrss as f64 / 1024.0)
}
