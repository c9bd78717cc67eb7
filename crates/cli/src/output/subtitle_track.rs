//! Copies a video into a Matroska file with one more subtitle track. No picture or sound is encoded.

use std::{fs, io::Write};

use anyhow::{Context, Result, bail};

use super::{AtomicFile, Container, Process, Video, process, stop_if_interrupted, tracks::streams_of};

/// The new track comes before the video's own subtitles, and is the one that players show first.
pub fn add_subtitle_track(video: &Video, subtitles: &str, file: AtomicFile) -> Result<()> {
    // Before 6.1, ffmpeg drops the rotation, and few players read it from a Matroska file.
    if video.is_rotated() {
        let advice = "write an .ass file beside it, or burn the comments in with `multiplane render`";
        bail!("{}: it is stored turned, and an .mkv would show it sideways; {advice}", video.path.display());
    }
    let mut track = tempfile::Builder::new().suffix(".ass").tempfile()?;
    track.write_all(subtitles.as_bytes()).context("cannot write a temporary file")?;
    let container = Container::of(&file.draft);
    let mut command = process::ffmpeg();
    command.arg("-y").args(video.input()).arg("-i").arg(fs::canonicalize(track.path())?);
    command.args(["-map", "0:v", "-map", "0:a?", "-map", "1", "-c", "copy"]);
    command.args(["-disposition:s:0", "default", "-metadata:s:s:0", "title=Comments"]);
    let mut count = 0;
    for stream in streams_of(video, "subtitle") {
        let codec = stream["codec_name"].as_str().unwrap_or_default();
        let Some(encoder) = container.subtitle_encoder(codec) else {
            log::warn!("{}: its {codec} subtitles are left out: {container} does not hold them", video.path.display());
            continue;
        };
        count += 1;
        command.args(["-map", &format!("0:{}", stream["index"]), &format!("-c:s:{count}"), encoder]);
        command.args([&format!("-disposition:s:{count}"), "-default"]);
    }
    command.args(["-map", "0:t?"]);
    container.add_output(&mut command, &file.draft, &file.destination);
    let ended = Process::start(&mut command).and_then(|mut process| process.wait());
    stop_if_interrupted().and(ended.map_err(|error| file.failed(error)))?;
    file.commit()
}
