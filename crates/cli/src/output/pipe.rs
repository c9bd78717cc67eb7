//! Moves raw pictures to and from ffmpeg quickly. With plain pipes, the transfer would cost more than drawing the
//! comments.

use std::{
    io::{self, Write},
    process::{ChildStdin, Stdio},
};

use memmap2::MmapMut;

/// The pipe's buffer size in bytes. With the default size, each frame would take about a hundred context switches.
#[cfg(target_os = "linux")]
const CAPACITY: usize = 1 << 20;

/// Creates a channel for ffmpeg's output, and returns the reading end and ffmpeg's stdout. On Linux the channel is a
/// socket, which moves data in larger pieces than a pipe.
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

/// Two picture buffers that are sent through a pipe in turn, without copying. Keep this value alive until the pipe's
/// reader has exited.
///
/// Only a picture that fills the whole pipe is sent without copying. Once such a picture has gone in, the other buffer
/// has been fully read, and can be reused.
pub struct DoubleBuffer {
    buffers: [MmapMut; 2],
    bytes: usize,
}

impl DoubleBuffer {
    pub fn new(bytes: usize) -> io::Result<Self> {
        /// Lending one huge page to the pipe costs the kernel less than lending 512 small ones.
        const HUGE_PAGE: usize = 2 << 20;
        let buffer = || {
            let memory = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE))?;
            #[cfg(target_os = "linux")]
            let _ = memory.advise(memmap2::Advice::HugePage);
            io::Result::Ok(memory)
        };
        Ok(Self { buffers: [buffer()?, buffer()?], bytes })
    }

    /// The buffer to fill before the next `send`. The buffer still holds an old picture.
    pub fn next(&mut self) -> &mut [u8] {
        &mut self.buffers[0][..self.bytes]
    }

    pub fn send(&mut self, pipe: &mut ChildStdin) -> io::Result<()> {
        self.buffers.swap(0, 1);
        let picture = &self.buffers[1][..self.bytes];
        let lent = lend(picture, pipe);
        pipe.write_all(&picture[lent..])
    }
}

/// Passes a picture's memory to the pipe with `vmsplice` instead of copying, which saves about a tenth of the CPU time
/// of `--over`. Returns how many bytes the pipe took.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the pipe reads the memory after the call has returned")]
fn lend(picture: &[u8], pipe: &ChildStdin) -> usize {
    use nix::fcntl::{F_GETPIPE_SZ, SpliceFFlags, fcntl, vmsplice};
    let fills_the_pipe = fcntl(pipe, F_GETPIPE_SZ).is_ok_and(|capacity| capacity as usize <= picture.len());
    let mut lent = 0;
    while fills_the_pipe && lent < picture.len() {
        // SAFETY: the kernel only reads these bytes, and `DoubleBuffer` leaves them unchanged until they have been
        // read.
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
            let mut pipe = child.stdin.take().unwrap();
            let mut pictures = DoubleBuffer::new(bytes).unwrap();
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
