//! The `multiplane` binary: a command line on `multiplane-player` and `multiplane-app`.

mod bench;
mod cli;
mod commands;
mod load;
mod output;
mod painter;
mod progress;
#[cfg(target_os = "linux")]
mod stderr_filter;
mod terminal;
mod window;

use std::{io, process::ExitCode, time::Instant};

use self::cli::{Cli, Command};

fn main() -> ExitCode {
    let started = Instant::now();
    let (cli, given) = Cli::from_command_line();
    multiplane_app::log_to_stderr();
    // The main thread joins the thread pool, so that it works on parallel jobs instead of waiting for other threads to
    // wake. The benchmarks keep rayon's default pool, as a user's program does.
    if !matches!(cli.command, Some(Command::Bench(_))) {
        let _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
    }
    let outcome = match cli.command {
        None => window::play(cli.play, &cli.window, &given),
        Some(Command::Render(render)) => commands::render(&render, &given),
        Some(Command::Trace(trace)) => commands::trace(&trace, &given),
        Some(Command::Comments(comments)) => commands::comments(&comments, &given),
        Some(Command::Peaks(peaks)) => commands::peaks(&peaks),
        Some(Command::New(new)) => commands::new(&new),
        Some(Command::Export(export)) => commands::export(&export),
        Some(Command::Bench(bench)) => bench::run(&bench, started),
        Some(Command::Check(check)) => commands::check(&check),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // A broken pipe is not a failure: the reader, such as `head`, has simply read all that it wants.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    log::error!("{error:#}");
    ExitCode::from(match error {
        _ if error.is::<cli::BadUsage>() => 2,
        _ if error.is::<output::Interrupted>() => 130,
        _ => 1,
    })
}
