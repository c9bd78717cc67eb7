//! The `multiplane` binary: it plays, renders, traces and checks scenes.

mod bench;
mod cli;
mod commands;
mod comments;
mod output;
mod painter;
mod show;
mod sources;
#[cfg(target_os = "linux")]
mod stderr_filter;
mod terminal;
mod tour;
mod window;

use std::{io, process::ExitCode, time::Instant};

use self::cli::{Cli, Command};

fn main() -> ExitCode {
    let (started, cli) = (Instant::now(), Cli::from_command_line());
    // This thread then takes a share of each job, instead of sleeping until others have woken and done it.
    let _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
    let outcome = match cli.command {
        None => window::play(cli.play),
        Some(Command::Render(render)) => commands::render(&render),
        Some(Command::Trace(trace)) => commands::trace(&trace),
        Some(Command::Comments(comments)) => commands::comments(&comments),
        Some(Command::Bench(bench)) => bench::run(&bench, started),
        Some(Command::Check(check)) => commands::check(&check),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // Whoever was reading, such as `head`, has all that it wants.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    terminal::say("error", format!("{error:#}"));
    ExitCode::from(match error {
        _ if error.is::<cli::BadUsage>() => 2,
        _ if error.is::<output::Interrupted>() => 130,
        _ => 1,
    })
}
