//! Errors that name their cause and their fix, and findings that point into a file.

mod code;

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

pub use self::code::{Code, Facts};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, program or server could not be read, written or run.
    Io,
    /// A server was not contacted, or did not answer.
    Unreachable,
    /// An argument, option or configuration is wrong.
    Usage,
    /// The input cannot be parsed, or is past a limit.
    Syntax,
    /// The input parses, and is not a valid persona.
    Invalid,
    /// A check ran, and its verdict is no.
    Rejected,
}

/// A failure, with a hint at the fix where there is one.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    /// `None` when no cause more specific than `kind` is known.
    code: Option<Code>,
    facts: Facts,
    message: String,
    hint: Option<String>,
    diagnostics: Vec<Diagnostic>,
    source: Option<Arc<std::io::Error>>,
}

// Nothing mutates `source`, so a panic cannot leave it half changed.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

impl Error {
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            code: None,
            facts: Facts::default(),
            message: message.into(),
            hint: None,
            diagnostics: Vec::new(),
            source: None,
        }
    }

    #[doc(hidden)]
    pub fn io(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Io, message)
    }

    #[doc(hidden)]
    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    #[doc(hidden)]
    pub fn syntax(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Syntax, message)
    }

    #[doc(hidden)]
    pub fn rejected(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Rejected, message)
    }

    #[doc(hidden)]
    pub fn not_in_build(what: &str, feature: &str) -> Self {
        Self::io(format!("this build cannot {what}"))
            .with_code(Code::NotInBuild)
            .with_hint(format!("build it with the `{feature}` feature"))
    }

    /// A failed file operation; `verb` completes "cannot …".
    #[doc(hidden)]
    pub fn file(verb: &str, path: &Path, cause: std::io::Error) -> Self {
        use std::io::ErrorKind as Cause;
        let reason = if cause.kind() == Cause::NotFound {
            "no such file or folder".to_owned()
        } else {
            cause.kind().to_string()
        };
        let error = Self::io(format!("cannot {verb} {}: {reason}", path.display()));
        let error = match cause.kind() {
            Cause::NotFound => error
                .with_code(Code::NotFound)
                .with_hint("check the path, and that its folder exists"),
            Cause::PermissionDenied | Cause::ReadOnlyFilesystem => {
                error.with_hint("check the permissions of the file and its folder")
            }
            Cause::StorageFull | Cause::QuotaExceeded | Cause::FileTooLarge => {
                error.with_hint("free some space and run this again")
            }
            _ => Self::io(format!("cannot {verb} {}: {cause}", path.display())),
        };
        Self { source: Some(Arc::new(cause)), ..error }
    }

    #[doc(hidden)]
    pub fn from_diagnostics(kind: ErrorKind, diagnostics: Vec<Diagnostic>) -> Self {
        let message = match diagnostics.as_slice() {
            [only] => only.to_string(),
            all => format!("{} errors", all.len()),
        };
        let coded = |found: Diagnostic| match found.code {
            Code::Notice => found.with_code(kind.into()),
            _ => found,
        };
        Self {
            diagnostics: diagnostics.into_iter().map(coded).collect(),
            ..Self::new(kind, message)
        }
    }

    #[doc(hidden)]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    #[doc(hidden)]
    pub fn with_code(mut self, code: Code) -> Self {
        self.code = Some(code);
        self
    }

    #[doc(hidden)]
    pub fn with_fact(mut self, name: &'static str, value: impl ToString) -> Self {
        self.facts.0.push((name, value.to_string()));
        self
    }

    /// The cause, for a program to match on. [`Self::code`] gives its name.
    pub fn cause(&self) -> Code {
        self.code.unwrap_or(self.kind.into())
    }

    #[doc(hidden)]
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    #[doc(hidden)]
    pub fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.kind = kind;
        self
    }

    /// Names what the error is about, in front of its message.
    #[doc(hidden)]
    pub fn about(mut self, subject: impl fmt::Display) -> Self {
        self.message = format!("{subject}: {}", self.message);
        self
    }

    /// The diagnostics, or the error itself as the only one.
    #[doc(hidden)]
    pub fn faults(&self) -> Vec<Diagnostic> {
        if self.diagnostics.is_empty() {
            vec![self.clone().into()]
        } else {
            self.diagnostics.clone()
        }
    }

    /// The class of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// A stable name for the cause, such as `key-not-held`. An error with no specific cause gives
    /// the name of its kind, such as `io`.
    pub fn code(&self) -> &'static str {
        self.cause().name()
    }

    /// What went wrong, in words.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The fix, where one is known.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }

    /// Every fault found in the input, when the error is about a file's content.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if let [first, _, ..] = self.diagnostics.as_slice() {
            write!(f, ", the first being {first}")?;
        }
        self.hint.iter().try_for_each(|hint| write!(f, "; {hint}"))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.source.as_deref().map(|cause| cause as _)
    }
}

/// One error or warning about a file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The dotted path of the field, empty for the whole file.
    pub path: String,
    /// What is wrong.
    pub message: String,
    /// The fix, where one is known.
    pub hint: Option<String>,
    /// The place in the file, or `None` if the problem has no single place.
    #[serde(flatten)]
    pub location: Option<Location>,
    /// The cause, for a program to match on.
    pub code: Code,
    #[serde(skip_serializing_if = "Facts::is_empty")]
    #[doc(hidden)]
    pub facts: Facts,
}

/// A place in a file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    #[serde(skip)]
    #[doc(hidden)]
    pub excerpt: [String; 3],
}

impl Location {
    #[doc(hidden)]
    pub fn new(line: usize, column: usize, excerpt: [String; 3]) -> Self {
        Self { line, column, excerpt }
    }

    /// The text before, at and after the place, cut to fit a terminal line. It is the file's own
    /// text, so escape it before showing it.
    pub fn excerpt(&self) -> [&str; 3] {
        self.excerpt.each_ref().map(String::as_str)
    }
}

impl Diagnostic {
    #[doc(hidden)]
    pub fn new(path: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            message: message.into(),
            hint: None,
            location: None,
            code: Code::Notice,
            facts: Facts::default(),
        }
    }

    #[doc(hidden)]
    pub fn with_code(mut self, code: Code) -> Self {
        self.code = code;
        self
    }

    #[doc(hidden)]
    pub fn with_fact(mut self, name: &'static str, value: impl ToString) -> Self {
        self.facts.0.push((name, value.to_string()));
        self
    }

    /// Sets the dotted path of the field that the diagnostic is about.
    #[doc(hidden)]
    pub fn at(self, path: impl Into<String>) -> Self {
        Self { path: path.into(), ..self }
    }

    /// Replaces the hint. `None` removes it.
    #[doc(hidden)]
    pub fn replace_hint(self, hint: Option<String>) -> Self {
        Self { hint, ..self }
    }

    #[doc(hidden)]
    pub fn with_message(self, message: impl Into<String>) -> Self {
        Self { message: message.into(), ..self }
    }

    /// A stable name for the cause, like [`Error::code`]; `notice` if there is no specific cause.
    pub fn code(&self) -> &'static str {
        self.code.name()
    }

    #[doc(hidden)]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// The path and the message, without the place or the hint.
    #[doc(hidden)]
    pub fn summary(&self) -> String {
        if self.path.is_empty() {
            self.message.clone()
        } else {
            format!("{}: {}", self.path, self.message)
        }
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        Self {
            code: error.cause(),
            facts: error.facts,
            hint: error.hint,
            ..Self::new("", error.message)
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (true, Some(hint)) = (self.message.is_empty(), &self.hint) {
            return f.write_str(hint);
        }
        f.write_str(&self.summary())?;
        if let Some(at) = &self.location {
            write!(f, " (line {}, column {})", at.line, at.column)?;
        }
        self.hint.iter().try_for_each(|hint| write!(f, "; {hint}"))
    }
}

/// Cuts a long list of findings short, and ends it with "and N more".
pub fn abridged(mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    const SHOWN: usize = 50;
    if findings.len() > SHOWN + 1 {
        let rest = findings.len() - SHOWN;
        findings.truncate(SHOWN);
        let last = Diagnostic::new("", format!("and {rest} more, which are not shown"));
        findings.push(last.with_fact("omitted", rest));
    }
    findings
}
