//! A folder to run the binary in.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use serde_json::Value;

pub type Tests = &'static [(&'static str, fn())];

/// A red square, 10 wide, that starts at the origin and goes right at 20 a second.
pub const SCENE: &str = "version = 1\n[[sprite]]\nname = 'box'\ncolor = '#f00'\nsize = [10, 10]\nvelocity = [20, 0]\n";

pub struct Workshop(tempfile::TempDir);

impl Workshop {
    pub fn new() -> Self {
        let workshop = Self(tempfile::tempdir().unwrap());
        workshop.write("scene.toml", SCENE);
        workshop
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn files(&self) -> Vec<String> {
        let mut names: Vec<_> =
            fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn program(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split(' ').filter(|word| !word.is_empty())).current_dir(&self.0);
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.program(env!("CARGO_BIN_EXE_multiplane"), arguments)
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Vec<u8> {
        expect(&mut self.command(arguments), 0, "").stdout
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Vec<Value> {
        String::from_utf8(self.run(arguments)).unwrap().lines().map(|line| line.parse().unwrap()).collect()
    }

    #[track_caller]
    pub fn refuse(&self, arguments: &str, status: i32, words: &str) {
        expect(&mut self.command(arguments), status, words);
    }

    /// In hundredths of a second.
    pub fn gif_delays(&self, name: &str) -> Vec<u16> {
        let decoder = gif::Decoder::new(fs::File::open(self.path(name)).unwrap()).unwrap();
        decoder.into_iter().map(|frame| frame.unwrap().delay).collect()
    }

    pub fn picture(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }
}

#[track_caller]
pub fn expect(command: &mut Command, status: i32, words: &str) -> Output {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(status) && said.contains(words), "{command:?}: {}: {said}", output.status);
    output
}
