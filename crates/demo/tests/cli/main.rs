//! The commands, from outside.

mod comments;
mod limits;
mod machines;
mod over;
mod scenes;
#[path = "../support/mod.rs"]
mod support;
mod video;
mod workshop;

fn main() {
    let ffmpeg = ["ffmpeg", "ffprobe"]
        .iter()
        .all(|program| std::process::Command::new(program).arg("-version").output().is_ok());
    let sets = [
        (scenes::TESTS, true),
        (comments::TESTS, true),
        (comments::FFMPEG_TESTS, ffmpeg),
        (scenes::UNIX_TESTS, cfg!(target_os = "linux")),
        (video::TESTS, ffmpeg),
        (over::TESTS, ffmpeg),
        (machines::TESTS, true),
        (machines::ADAPTER_TESTS, multiplane_render::Offscreen::new().is_ok()),
    ];
    let trials = sets
        .iter()
        .flat_map(|&(tests, available)| tests.iter().map(move |&(name, test)| support::trial(name, available, test)));
    support::run(trials.chain(limits::trials()).collect())
}
