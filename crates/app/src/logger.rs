use log::{Level, LevelFilter, Log, Metadata, Record};

use crate::platform;

/// Prints the messages of Multiplane's crates on stderr, as lines such as `warning: ...`. It does nothing if a logger
/// is already installed. In a web page they go to the console, and so do panics.
///
/// [`App::new`](crate::App::new) calls it, so install a logger of your own before that.
pub fn log_to_stderr() {
    if log::set_logger(&StderrLogger).is_ok() {
        log::set_max_level(LevelFilter::Info);
        platform::print_panics();
    }
}

struct StderrLogger;

impl Log for StderrLogger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        // wgpu and winit log much that is harmless, such as each backend that is missing.
        metadata.level() <= Level::Info && metadata.target().starts_with("multiplane")
    }

    fn log(&self, record: &Record<'_>) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let mut line = String::from(match record.level() {
            Level::Error => "error: ",
            Level::Warn => "warning: ",
            _ => "note: ",
        });
        // Messages quote names from files, whose control characters must not reach the terminal.
        for character in record.args().to_string().chars() {
            if character.is_control() {
                line.extend(character.escape_default());
            } else {
                line.push(character);
            }
        }
        platform::print_line(record.level(), &line);
    }

    fn flush(&self) {}
}
