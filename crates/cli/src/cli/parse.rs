//! Parses the command line, and improves clap's errors.

use std::path::Path;

use clap::{CommandFactory, FromArgMatches, error};

use super::{Cli, GivenFlags};

impl Cli {
    /// Parses the process's arguments, and lists the flags that were typed. Exits on bad usage, or after printing the
    /// help or the version.
    pub fn from_command_line() -> (Self, GivenFlags) {
        let mut definition = Self::command();
        if let Some(error) = misspelt_subcommand(&definition) {
            error.exit();
        }
        let matches = definition.try_get_matches_from_mut(std::env::args_os());
        let matches =
            matches.unwrap_or_else(|error| misplaced_flag(&error).unwrap_or_else(|| without_far_tip(error)).exit());
        let cli = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        (cli, GivenFlags::of(&definition, &matches))
    }
}

/// If an unknown flag belongs to another subcommand, returns an error that names that subcommand. clap would only
/// suggest a flag with a similar spelling.
fn misplaced_flag(error: &clap::Error) -> Option<clap::Error> {
    if error.kind() != error::ErrorKind::UnknownArgument {
        return None;
    }
    let flag = error.get(error::ContextKind::InvalidArg)?.to_string();
    let is_flag = |arg: &clap::Arg| {
        arg.get_long().is_some_and(|long| flag == format!("--{long}"))
            || arg.get_short().is_some_and(|short| flag == format!("-{short}"))
    };
    let owners: Vec<String> = Cli::command()
        .get_subcommands()
        .filter(|command| command.get_arguments().any(is_flag))
        .map(|command| format!("`multiplane {}`", command.get_name()))
        .collect();
    if owners.is_empty() {
        return None;
    }
    let message = format!("{flag} does not apply here; start the command with {}\n", owners.join(" or "));
    Some(clap::Error::raw(error::ErrorKind::UnknownArgument, message))
}

/// Removes clap's "a similar argument exists" unless the suggestion is close to what was typed, or contains it.
fn without_far_tip(mut error: clap::Error) -> clap::Error {
    use error::ContextKind::{InvalidArg, InvalidValue, SuggestedArg, SuggestedValue, Usage};
    for (typed, suggested) in [(InvalidArg, SuggestedArg), (InvalidValue, SuggestedValue)] {
        let word = |kind| Some(error.get(kind)?.to_string().trim_start_matches('-').to_lowercase());
        if let (Some(typed), Some(meant)) = (word(typed), word(suggested))
            && !meant.contains(&typed)
            && !is_close(&typed, &meant)
        {
            error.remove(suggested);
            // The usage line repeats the suggestion.
            error.remove(Usage);
        }
    }
    error
}

/// Returns an error if the first argument is no file, and is close to the name of a subcommand. clap would take that
/// argument for an input.
fn misspelt_subcommand(definition: &clap::Command) -> Option<clap::Error> {
    let typed = std::env::args_os().nth(1)?.into_string().ok()?;
    let is_word = typed.chars().all(char::is_alphabetic);
    if !is_word || typed == "help" || definition.find_subcommand(&typed).is_some() || Path::new(&typed).exists() {
        return None;
    }
    let meant = definition.get_subcommands().map(clap::Command::get_name).find(|name| is_close(&typed, name))?;
    let message = format!("there is no file or command named {typed}; did you mean `multiplane {meant}`?\n");
    Some(clap::Error::raw(error::ErrorKind::InvalidSubcommand, message))
}

/// Whether a third of the letters differ at most.
fn is_close(typed: &str, meant: &str) -> bool {
    strsim::osa_distance(typed, meant) * 3 <= typed.len().max(meant.len())
}
