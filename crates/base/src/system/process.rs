//! Runs other programs without a shell, and never leaves them running.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::{environment, interrupt};
use crate::limits;

/// How long to wait for a program's remaining output after the program has exited.
const OUTPUT_WAIT: Duration = Duration::from_secs(5);

/// How a program ended.
pub struct Finished {
    pub success: bool,
    /// The exit status in words.
    pub status: String,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Finished {
    /// The exit status, followed by the last line that the program wrote to standard error.
    pub fn complaint(&self) -> String {
        let last = self.stderr.lines().rfind(|line| !line.trim().is_empty());
        last.map_or(self.status.clone(), |line| {
            format!("{}: {}", self.status, crate::text::shorten(line.trim(), 300))
        })
    }
}

/// Runs a program while `feed` writes its input. It is killed when `patience` runs out.
pub fn run(
    command: &mut Command,
    patience: Duration,
    feed: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send,
) -> io::Result<Finished> {
    let (mut finished, (fed, stdout)) = supervise(command, patience, |mut stdin, stdout| {
        // Read on a detached thread, so that a grandchild process that keeps the pipe open cannot
        // hold us past the deadline.
        let stdout = drain(stdout);
        (feed(&mut stdin).is_ok(), stdout)
    })?;
    finished.stdout = stdout.recv_timeout(OUTPUT_WAIT).unwrap_or_default();
    if !fed {
        (finished.success, finished.status) =
            (false, format!("it stopped reading ({})", finished.status));
    }
    Ok(finished)
}

/// Runs a program while `take` reads its output, of any length.
pub fn read<T: Send>(
    command: &mut Command,
    patience: Duration,
    take: impl FnOnce(&mut dyn Read) -> T + Send,
) -> io::Result<(Finished, T)> {
    supervise(command, patience, |_, mut stdout| take(&mut stdout))
}

/// Removes private keys and the passphrase from the environment of a program that we start.
pub fn without_secrets(command: &mut Command) -> &mut Command {
    for (name, value) in std::env::vars_os() {
        if super::private_keys::is_in_text(&value.to_string_lossy()) {
            command.env_remove(name);
        }
    }
    command.env_remove(environment::KEYS).env_remove(environment::PASSPHRASE)
}

fn supervise<T: Send>(
    command: &mut Command,
    patience: Duration,
    work: impl FnOnce(ChildStdin, ChildStdout) -> T + Send,
) -> io::Result<(Finished, T)> {
    let stop = |child: &Mutex<Child>| {
        let mut child = child.lock().unwrap_or_else(PoisonError::into_inner);
        let _ = child.kill().and_then(|()| child.wait());
    };
    let ((child, pipes), _cleanup) = interrupt::guard(|| {
        let piped = without_secrets(command)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = piped.spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let child = Arc::new(Mutex::new(child));
        let handle = Arc::clone(&child);
        Ok(((child, pipes), move || stop(&handle)))
    })?;
    let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
        return Err(io::Error::other("the program's pipes could not be opened"));
    };
    let (stderr, started) = (drain(stderr), Instant::now());
    let (status, result) = std::thread::scope(|scope| {
        let worker = scope.spawn(move || work(stdin, stdout));
        let status = loop {
            let ended = child.lock().unwrap_or_else(PoisonError::into_inner).try_wait();
            if let Some(status) = ended.transpose() {
                break status;
            }
            if started.elapsed() > patience {
                stop(&child);
                break Err(io::Error::other(format!("stopped after {} s", patience.as_secs())));
            }
            std::thread::sleep(Duration::from_millis(2));
        };
        (status, worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let (status, stderr) = (status?, stderr.recv_timeout(OUTPUT_WAIT).unwrap_or_default());
    let stderr = String::from_utf8_lossy(&stderr).into_owned();
    Ok((
        Finished {
            success: status.success(),
            status: status.to_string(),
            stdout: Vec::new(),
            stderr,
        },
        result,
    ))
}

/// Reads a pipe to its end on a thread. Keeps one byte more than any caller accepts, so that the
/// caller notices oversized output, and discards the rest.
fn drain(mut pipe: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
    let (done, output) = mpsc::channel();
    std::thread::spawn(move || {
        let mut kept = Vec::new();
        let _ = (&mut pipe).take(limits::AUDIO.bytes as u64 + 1).read_to_end(&mut kept);
        let _ = io::copy(&mut pipe, &mut io::sink());
        done.send(kept)
    });
    output
}

/// A temporary folder for another program's files, removed on drop and on an interrupt.
pub struct Scratch {
    folder: tempfile::TempDir,
    _cleanup: interrupt::Guard,
}

impl Scratch {
    pub fn new() -> crate::Result<Self> {
        let (folder, cleanup) = interrupt::guard(|| {
            let folder = tempfile::Builder::new().prefix("openagent-").tempdir()?;
            let path = folder.path().to_owned();
            Ok((folder, move || drop(std::fs::remove_dir_all(&path))))
        })
        .map_err(|cause| crate::Error::file("write in", &std::env::temp_dir(), cause))?;
        Ok(Self { folder, _cleanup: cleanup })
    }

    pub fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }
}
