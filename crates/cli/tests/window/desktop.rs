//! A real program in a real window, on an X server of its own.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

use tempfile::TempDir;

const SCREEN_WIDTH: usize = 800;

pub struct Desktop {
    server: Child,
    player: Option<Child>,
    window_manager: Option<Child>,
    display: String,
    window: String,
    folder: TempDir,
}

pub fn is_available() -> bool {
    cfg!(target_os = "linux")
        && ["Xvfb", "xdotool", "setxkbmap"].iter().all(|program| Command::new(program).arg("-help").output().is_ok())
}

impl Desktop {
    pub fn new() -> Self {
        let (folder, mut server) = (TempDir::new().unwrap(), Command::new("Xvfb"));
        server
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "800x600x24", "-fbdir"])
            .arg(folder.path());
        let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self {
            server,
            player: None,
            window_manager: None,
            display: format!(":{number}"),
            window: String::new(),
            folder,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Only a window manager can move a window that asks to be dragged.
    pub fn start_window_manager(&mut self) {
        let mut openbox = Command::new("openbox");
        openbox.env("DISPLAY", &self.display).stderr(Stdio::null());
        self.window_manager = Some(openbox.spawn().unwrap());
        fs::write(self.path("log"), "").unwrap();
        self.until("the window manager runs", |desktop| !desktop.xdotool("get_num_desktops").is_empty());
    }

    /// Runs a program, and gives the focus to its window, whose title matches the regular expression `title`.
    pub fn start(&mut self, command: &mut Command, title: &str) {
        command.current_dir(&self.folder).stdin(Stdio::piped()).stderr(fs::File::create(self.path("log")).unwrap());
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        if !command.get_envs().any(|(name, _)| name == "WINIT_X11_SCALE_FACTOR") {
            command.env("WINIT_X11_SCALE_FACTOR", "1");
        }
        self.player = Some(command.spawn().unwrap());
        let search = format!("search --name {title}");
        self.until("the window opens", |desktop| !desktop.xdotool(&search).is_empty());
        self.window = self.xdotool(&search);
        self.xdotool("windowmove WINDOW 0 0 windowfocus --sync WINDOW");
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let mut command = Command::new("xdotool");
        let output =
            command.args(arguments.replace("WINDOW", &self.window).split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.unwrap().stdout).trim().into()
    }

    /// `arguments` are setxkbmap's.
    pub fn set_layout(&self, arguments: &str) {
        // The server gives each keyboard its own layout, and xdotool's keyboard becomes the main one when it first types.
        self.xdotool("key Shift_L");
        let status = Command::new("setxkbmap").args(arguments.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.unwrap().success());
    }

    pub fn type_in(&mut self, line: &str) {
        writeln!(self.player.as_mut().unwrap().stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.path("log")).unwrap()
    }

    /// Xvfb keeps its screen in a file, as a header and then rows of BGRX.
    pub fn screen(&self) -> Vec<[u8; 3]> {
        let bytes = fs::read(self.path("Xvfb_screen0")).unwrap();
        bytes[bytes.len() - SCREEN_WIDTH * 600 * 4..].chunks(4).map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect()
    }

    #[track_caller]
    pub fn until(&self, what: &str, holds: impl Fn(&Self) -> bool) {
        let held = (0..1200).any(|_| holds(self) || (sleep(Duration::from_millis(50)), false).1);
        assert!(held, "gave up waiting until {what}; the log is:\n{}", self.log());
    }

    #[track_caller]
    pub fn until_title_has(&self, words: &str) {
        self.until(&format!("the title has {words}"), |desktop| {
            desktop.xdotool("getwindowname WINDOW").contains(words)
        });
    }

    #[track_caller]
    pub fn until_pixel(&self, [x, y]: [usize; 2], color: [u8; 3]) {
        self.until(&format!("pixel {x},{y} is {color:?}"), |desktop| desktop.screen()[y * SCREEN_WIDTH + x] == color);
    }

    pub fn quit(mut self) {
        self.xdotool("windowfocus --sync WINDOW key Escape");
        let status = self.player.take().unwrap().wait().unwrap();
        assert!(status.success(), "{status}: {}", self.log());
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        for process in self.player.iter_mut().chain(&mut self.window_manager).chain([&mut self.server]) {
            let _ = (process.kill(), process.wait());
        }
    }
}
