use log::{Level, LevelFilter, Log, Metadata, Record};

use crate::platform;

/// Installs a logger that prints the messages of Multiplane's crates on stderr, as lines such as `warning: ...`. Does
/// nothing if a logger is already installed. In a web page, messages and panics go to the browser's console.
///
/// [`App::new`](crate::App::new) calls this function, so install any logger of your own before creating the app.
pub fn log_to_stderr() {
    if log::set_logger(&StderrLogger).is_ok() {
        log::set_max_level(LevelFilter::Info);
        platform::print_panics();
    }
}

struct StderrLogger;

impl Log for StderrLogger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        // Other crates are muted, because wgpu and winit log many harmless messages, such as one for each missing
        // backend.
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
        // Control characters are escaped, because messages quote names from files, which must not be able to control
        // the terminal.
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
