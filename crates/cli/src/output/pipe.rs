//! Carries raw pictures from and to ffmpeg. With plain pipes, that would cost more than drawing the comments does.

use std::{
    io::{self, Write},
    process::{ChildStdin, Stdio},
};

/// Through a pipe of the usual size, two processes would switch a hundred times for each frame.
#[cfg(target_os = "linux")]
const CAPACITY: usize = 1 << 20;

/// Our end, and what to give ffmpeg as its output. Linux moves a socket's data in larger pieces than a pipe's.
#[cfg(target_os = "linux")]
pub fn from_ffmpeg() -> io::Result<(impl io::Read + Send, Stdio)> {
    use nix::sys::socket::{setsockopt, sockopt::SndBuf};
    let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
    let _ = setsockopt(&theirs, SndBuf, &(4 * CAPACITY));
    Ok((ours, std::os::fd::OwnedFd::from(theirs).into()))
}

#[cfg(not(target_os = "linux"))]
pub fn from_ffmpeg() -> io::Result<(impl io::Read + Send, Stdio)> {
    io::pipe().map(|(ours, theirs)| (ours, theirs.into()))
}

pub fn widen(_pipe: &ChildStdin) {
    #[cfg(target_os = "linux")]
    let _ = nix::fcntl::fcntl(_pipe, nix::fcntl::F_SETPIPE_SZ(CAPACITY as i32));
}

/// Pictures of one size, which a pipe can read where they lie. Keep it until the pipe's reader has ended.
///
/// It holds two, and they take turns. Once one that fills the pipe has gone in, all of the other has been read.
pub struct Pictures([Vec<u8>; 2]);

impl Pictures {
    pub fn new(bytes: usize) -> Self {
        Self([vec![0; bytes], vec![0; bytes]])
    }

    /// The one to send next. It holds an old picture.
    pub fn next(&mut self) -> &mut [u8] {
        &mut self.0[0]
    }

    pub fn send(&mut self, pipe: &mut ChildStdin) -> io::Result<()> {
        self.0.swap(0, 1);
        let picture = &self.0[1];
        let lent = lend(picture, pipe);
        pipe.write_all(&picture[lent..])
    }
}

/// Gives the pipe a picture's memory in place of a copy, which saves about a tenth of the CPU time of `--over`. Returns
/// how many bytes it took.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the pipe reads the memory after the call has returned")]
fn lend(picture: &[u8], pipe: &ChildStdin) -> usize {
    use nix::fcntl::{F_GETPIPE_SZ, SpliceFFlags, fcntl, vmsplice};
    let fills_the_pipe = fcntl(pipe, F_GETPIPE_SZ).is_ok_and(|capacity| capacity as usize <= picture.len());
    let mut lent = 0;
    while fills_the_pipe && lent < picture.len() {
        // SAFETY: the kernel only reads these bytes, and `Pictures` leaves them as they are until it has.
        match unsafe { vmsplice(pipe, &[io::IoSlice::new(&picture[lent..])], SpliceFFlags::empty()) } {
            Ok(count @ 1..) => lent += count,
            _ => break,
        }
    }
    lent
}

#[cfg(not(target_os = "linux"))]
fn lend(_picture: &[u8], _pipe: &ChildStdin) -> usize {
    0
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_slow_reader_gets_each_picture_as_it_was_sent() {
        for bytes in [6, 300_001, 1 << 20, 1_382_400] {
            let mut command = Command::new("sh");
            command.args(["-c", "sleep 0.1; dd bs=1000 2>/dev/null"]).stdin(Stdio::piped()).stdout(Stdio::piped());
            let mut child = command.spawn().unwrap();
            let (mut pipe, mut pictures) = (child.stdin.take().unwrap(), Pictures::new(bytes));
            let reader = std::thread::spawn(move || child.wait_with_output().unwrap().stdout);
            widen(&pipe);
            for level in 1..=7 {
                pictures.next().fill(level);
                pictures.send(&mut pipe).unwrap();
            }
            drop(pipe);
            assert!(reader.join().unwrap() == Vec::from_iter((1..=7).flat_map(|level| vec![level; bytes])), "{bytes}");
        }
    }
}
