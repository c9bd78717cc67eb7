//! The commands, from outside.

mod archive;
mod art;
mod chat;
mod chat_box;
mod colors;
mod comment_defaults;
mod comments;
mod encoders;
mod export;
mod format_1;
mod limits;
mod loops;
mod machines;
mod over;
mod recordings;
mod scenes;
#[path = "../support/mod.rs"]
mod support;
mod tracks;
mod video;
mod workshop;

fn main() {
    let ffmpeg = ["ffmpeg", "ffprobe"]
        .iter()
        .all(|program| std::process::Command::new(program).arg("-version").output().is_ok());
    let sets = [
        (scenes::TESTS, true),
        (art::TESTS, true),
        (loops::TESTS, true),
        (export::TESTS, true),
        (comments::TESTS, true),
        (comment_defaults::TESTS, true),
        (chat::TESTS, true),
        (chat_box::TESTS, true),
        (archive::TESTS, true),
        (scenes::UNIX_TESTS, cfg!(target_os = "linux")),
        (machines::TESTS, true),
        (machines::UNIX_TESTS, cfg!(unix)),
        (machines::ADAPTER_TESTS, multiplane_render::Offscreen::new().is_ok()),
    ];
    let trials = sets
        .iter()
        .flat_map(|&(tests, available)| tests.iter().map(move |&(name, test)| support::trial(name, available, test)));
    // The prefix lets them be run alone, with another version of ffmpeg.
    let ffmpeg_sets = [
        (comments::FFMPEG_TESTS, true),
        (chat::FFMPEG_TESTS, true),
        (archive::FFMPEG_TESTS, true),
        (video::TESTS, true),
        (video::LINUX_TESTS, cfg!(target_os = "linux")),
        (over::TESTS, true),
        (colors::TESTS, true),
        (recordings::TESTS, true),
        (tracks::TESTS, true),
        (encoders::TESTS, cfg!(unix)),
    ];
    let ffmpeg_trials = ffmpeg_sets.iter().flat_map(|&(tests, available)| {
        tests.iter().map(move |&(name, test)| support::trial(format!("ffmpeg::{name}"), ffmpeg && available, test))
    });
    support::run(trials.chain(ffmpeg_trials).chain(limits::trials()).chain(format_1::trials()).collect())
}
