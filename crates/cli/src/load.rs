//! Loads the inputs named on the command line, and reports problems in terms of the command line's flags.

use std::{
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, ensure};
use multiplane_core::Stage;
use multiplane_player::{CommentOptions, Error, Input, Loader, Options, Player};
use multiplane_render::check_material;
use multiplane_text::FontError;

use crate::{cli::BadUsage, output::Container, terminal};

const STDIN_LIMIT: u64 = 64 << 20;

/// Converts paths to inputs. For the path `-`, all of stdin is read at once.
pub fn whole_inputs(paths: &[PathBuf]) -> Result<Vec<Input>> {
    refuse_videos(paths)?;
    paths.iter().map(|path| if is_stdin(path) { read_stdin() } else { Ok(Input::File(path.clone())) }).collect()
}

/// Converts paths to inputs for the window. The path `-` stands for live comments, read from stdin line by line.
pub fn live_inputs(paths: &[PathBuf]) -> Result<Vec<Input>> {
    refuse_videos(paths)?;
    Ok(paths.iter().map(|path| if is_stdin(path) { Input::Live } else { Input::File(path.clone()) }).collect())
}

fn refuse_videos(paths: &[PathBuf]) -> Result<(), BadUsage> {
    match paths.iter().find(|path| Container::of(path).is_video() && path.is_file()) {
        Some(path) => Err(BadUsage(format!("{0} is a video; to put comments on it, write --over {0}", path.display()))),
        None => Ok(()),
    }
}

/// Reads comment files, and returns the times of the comments that pass the filters, in order.
pub fn comment_times(inputs: &[Input], options: &CommentOptions, loader: &Loader<'_>) -> Result<Vec<f64>, Error> {
    let intake = options.intake(loader)?;
    let mut times = Vec::new();
    for input in inputs {
        let records = loader.comments(input)?.records;
        times.extend(records.iter().filter_map(|record| Some(intake.comment(record)?.time)));
    }
    times.sort_by(f64::total_cmp);
    Ok(times)
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn read_stdin() -> Result<Input> {
    let mut bytes = Vec::new();
    io::stdin().take(STDIN_LIMIT + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= STDIN_LIMIT, "stdin holds more than {} MiB; save it to a file", STDIN_LIMIT >> 20);
    Ok(Input::Piped("stdin".into(), bytes.into()))
}

pub fn open(options: Options, loader: &Loader<'_>) -> Result<Player> {
    let player = report(Player::open(options, loader), loader)?;
    check_materials(player.stage())?;
    if player.lacks_pictures() {
        log::info!(
            "this chat has no pictures for its badges and emotes; put files such as badge-moderator.png in a folder and \
             give --emotes FOLDER, or save a Twitch chat with TwitchDownloader's --embed-images"
        );
    }
    Ok(player)
}

/// Validates every material's shader. A bad shader is an error even on the CPU renderer, so that a scene loads on all
/// machines or on none.
pub fn check_materials(stage: &Stage) -> Result<()> {
    Ok(stage.materials.iter().try_for_each(|(_, material)| check_material(material))?)
}

/// Prints the loader's warnings, and rewords the error in `outcome` to name the flag that caused it.
pub fn report<T>(outcome: Result<T, Error>, loader: &Loader<'_>) -> Result<T> {
    terminal::warn_all(loader.take_warnings());
    outcome.map_err(|error| match error {
        Error::SeveralScenes => BadUsage(error.to_string()).into(),
        Error::Pattern(pattern, cause) => BadUsage(format!("--block-pattern {pattern}: {cause}")).into(),
        Error::UnreadableFont(path, cause) => anyhow!("--font {}: {cause}", path.display()),
        Error::Font(name, cause @ FontError::UnknownFamily(_)) => {
            anyhow!("--font {name}: there is no such file, and {cause}")
        }
        Error::Font(name, cause) => anyhow!("--font {name}: {cause}"),
        other => other.into(),
    })
}
