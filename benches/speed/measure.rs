//! Running a tool in a scratch folder and home, and timing it.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Runs are repeated until this much time has gone, and the median is taken.
const ENOUGH: Duration = Duration::from_secs(5);
const MOST_RUNS: usize = 41;

pub struct Bench(tempfile::TempDir);

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("a scratch folder"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().expect("a parent")).expect("a folder");
        std::fs::write(path, content).expect("a file");
    }

    pub fn ours(&self, line: &str) -> Command {
        self.command(&[env!("CARGO_BIN_EXE_openagent").to_owned()], line)
    }

    pub fn command(&self, tool: &[String], line: &str) -> Command {
        let mut command = Command::new(&tool[0]);
        command.args(&tool[1..]).args(shlex::split(line).expect("balanced quotes"));
        command
            .current_dir(self.0.path())
            .env("OPENAGENT_HOME", self.path("home"))
            .stdout(Stdio::null());
        command
    }
}

pub fn median(mut sample: impl FnMut() -> Duration) -> Duration {
    let (started, mut times) = (Instant::now(), vec![sample()]);
    while started.elapsed() < ENOUGH && times.len() < MOST_RUNS {
        times.push(sample());
    }
    times.sort();
    times[times.len() / 2]
}

pub fn once(command: &mut Command) -> Duration {
    let started = Instant::now();
    assert!(command.status().expect("the tool starts").success(), "{command:?} failed");
    started.elapsed()
}

/// The time of one run, and the peak memory of that process without its children, on Linux.
pub fn watched(command: &mut Command) -> (Duration, String) {
    let (started, mut child, mut peak) =
        (Instant::now(), command.spawn().expect("the tool starts"), None);
    while child.try_wait().expect("a status").is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let field =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        peak = field.and_then(|kibibytes| kibibytes.parse::<u64>().ok()).or(peak);
        std::thread::sleep((started.elapsed() / 100).min(Duration::from_millis(10)));
    }
    // Exit 1 is a verdict, and no failure.
    assert!(
        child.wait().expect("a status").code().is_some_and(|code| code < 2),
        "{command:?} failed"
    );
    (
        started.elapsed(),
        peak.map_or("unknown".to_owned(), |peak| format!("{} MB", peak * 1024 / 1_000_000)),
    )
}

pub fn time(duration: Duration) -> String {
    match duration.as_secs_f64() {
        short @ ..0.02 => format!("{:.1} ms", short * 1e3),
        middling @ ..1.0 => format!("{:.0} ms", middling * 1e3),
        long => format!("{long:.2} s"),
    }
}

pub fn table(headings: &[&str]) {
    println!("\n| {} |\n|{}", headings.join(" | "), "---|".repeat(headings.len()));
}

pub fn row(cells: &[String]) {
    println!("| {} |", cells.join(" | "));
}
