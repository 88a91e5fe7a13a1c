//! A scratch folder and home for each test, and the binary run inside them.

pub mod server;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use openagent::SecretKey;
use serde_json::Value;

/// Published test seeds, each one byte repeated, by the tier that they roll.
pub const COMMON: u8 = 1;
pub const RARE: u8 = 3;
pub const EPIC: u8 = 11;
pub const LEGENDARY: u8 = 7;

pub fn key(seed: u8) -> SecretKey {
    SecretKey::from_seed(&[seed; 32])
}

/// The binary under test. `OPENAGENT_TEST_BINARY` names another, such as an earlier release.
pub fn binary() -> String {
    std::env::var("OPENAGENT_TEST_BINARY")
        .unwrap_or_else(|_| env!("CARGO_BIN_EXE_openagent").to_owned())
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path in the folder of third-party files beside the repository.
pub fn shared(path: &str) -> PathBuf {
    repository("../shared").join(path)
}

/// A small PNG of one shade.
pub fn small_picture(shade: u8) -> Vec<u8> {
    let mut png = std::io::Cursor::new(Vec::new());
    image::GrayImage::from_pixel(8, 8, [shade].into())
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    png.into_inner()
}

/// A JPEG with an EXIF segment added, which holds an orientation and then `note`.
pub fn with_exif(jpeg: &[u8], orientation: u8, note: &[u8]) -> Vec<u8> {
    let directory = [0, 1, 0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0, 0, 0, 0, 0];
    let exif = [b"Exif\0\0MM\0*\0\0\0\x08", &directory[..], note].concat();
    [&jpeg[..2], &[0xff, 0xe1], &(exif.len() as u16 + 2).to_be_bytes(), &exif, &jpeg[2..]].concat()
}

/// A valid, unsigned persona with generated art.
pub fn persona(id: &str) -> String {
    format!(
        "openagent: \"0.2\"
id: {id}
name: Reed
role: Lock keeper
behavior: Opens the gates in turn.
face:
  ref: generated
  anchor: flat cap
voice:
  audio:
    base: Orus
    style: slow and level
  written:
    rules:
      - say the level first
    sample: Two feet to go. Hold your line.
"
    )
}

pub struct Sandbox {
    folder: tempfile::TempDir,
    variables: Vec<(String, String)>,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), variables: Vec::new() }
    }

    /// Sets an environment variable for every later run.
    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.variables.push((name.to_owned(), value.into()));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} does not hold {from}");
        self.write(name, text.replacen(from, to, 1));
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Writes the key of a test seed, and returns the file's name.
    pub fn key_file(&self, seed: u8) -> String {
        let name = format!("seed-{seed}.key");
        if !self.path(&name).exists() {
            key(seed).save(self.path(&name)).unwrap();
        }
        name
    }

    /// Writes a persona and mints it with the key of a test seed.
    pub fn minted(&self, name: &str, text: &str, seed: u8) {
        self.write(name, text);
        self.run(&format!("mint {name} --key {}", self.key_file(seed))).exits(0);
    }

    /// The binary, with a scratch home, no proxy, no API key and no outside registry.
    pub fn command(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        self.inside(&binary(), arguments)
    }

    /// Any program, in the same folder and environment.
    pub fn inside(
        &self,
        program: &str,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.folder.path()).stdin(Stdio::null()).env_clear();
        for name in ["PATH", "SystemRoot", "TMPDIR", "TEMP"] {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        command
            .env("HOME", self.folder.path())
            .env("OPENAGENT_HOME", self.path("home"))
            .env("OPENAGENT_ANCHOR_URL", self.path("no-mirror/index.json"))
            .env("SOURCE_DATE_EPOCH", "1790000000")
            .envs(self.variables.iter().cloned());
        command
    }

    /// Runs the binary with arguments split as a shell would split them.
    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(shlex::split(line).unwrap()))
    }

    /// Runs another program, likewise.
    pub fn tool(&self, line: &str) -> Run {
        let words = shlex::split(line).unwrap();
        Run::of(&mut self.inside(&words[0], &words[1..]))
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}")).into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout or stderr holds `part`.
    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(
            self.stdout.contains(part) || self.stderr.contains(part),
            "no {part:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn omits(self, part: &str) -> Self {
        assert!(
            !self.stdout.contains(part) && !self.stderr.contains(part),
            "{part:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|cause| panic!("{cause} in\n{}\n{}", self.stdout, self.stderr))
    }
}
