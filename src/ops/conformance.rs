//! Running a conformance suite, and the badge that a full pass earns.

use std::path::PathBuf;

use serde::Serialize;

use super::{Code, Outcome};
pub use crate::conformance::CaseResult;
pub use crate::conformance::vectors::GROUPS;
use crate::conformance::{Manifest, Tool, vectors};
use crate::text::shorten;
use crate::{Diagnostic, Error, Result};

const PICTURES: &str = "https://raw.githubusercontent.com/5dive-ai/openagent/main/assets/badge";
const LINK: &str = "https://github.com/5dive-ai/openagent#openagent-compatible";
const SVG: &str = include_str!("../../assets/badge.svg");

/// Which cases to run, and on which tool.
pub struct Request {
    /// The highest level to run; every level by default.
    pub level: Option<String>,
    /// A suite in place of ours.
    pub manifest: Option<PathBuf>,
    /// Another tool to test in place of this one.
    pub command: Option<String>,
    /// Another tool to answer the vectors.
    pub vectors: Option<String>,
    /// The name of the one case or vector to run.
    pub case: Option<String>,
}

/// The result of the suite.
#[derive(Serialize)]
pub struct Report {
    /// The level that was reached, if any.
    pub level: Option<String>,
    /// The levels that were run.
    pub levels: Vec<String>,
    /// The count of validation cases.
    #[serde(flatten)]
    pub cases: Tally,
    /// Each validation case.
    pub results: Vec<CaseResult>,
    /// Whether everything that was run passed.
    pub ok: bool,
    /// The count of vectors, if they were run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vectors: Option<Tally>,
    /// Each vector.
    #[serde(skip)]
    pub vector_results: Vec<CaseResult>,
}

impl Report {
    /// The tally of each level, which includes the levels below it.
    pub fn by_level(&self) -> impl Iterator<Item = (&str, Tally)> {
        self.levels.iter().enumerate().map(|(index, level)| {
            let counts = |result: &&CaseResult| self.levels[..=index].contains(&result.spec);
            (level.as_str(), Tally::of(self.results.iter().filter(counts)))
        })
    }
}

/// How many cases passed.
#[derive(Serialize)]
pub struct Tally {
    /// The cases that were run.
    pub total: usize,
    /// The cases that passed.
    pub passed: usize,
    /// The cases that failed.
    pub failures: Vec<CaseResult>,
}

impl Tally {
    /// Counts these results.
    pub fn of<'a>(results: impl IntoIterator<Item = &'a CaseResult>) -> Self {
        let (passed, failed): (Vec<_>, Vec<_>) = results.into_iter().partition(|result| result.ok);
        let total = passed.len() + failed.len();
        Self { total, passed: passed.len(), failures: failed.into_iter().cloned().collect() }
    }
}

/// Runs the standard's conformance suite on this library, or on another tool.
pub fn run(request: &Request) -> Result<Outcome<Report>> {
    let manifest = request.manifest.as_deref().map_or_else(Manifest::bundled, Manifest::load)?;
    let (levels, only) =
        (manifest.levels_up_to(request.level.as_deref())?, request.case.as_deref());
    let (validator, signer) =
        (tool(request.command.as_deref())?, tool(request.vectors.as_deref())?);
    // Our own results say nothing of another tool or suite, so they are never mixed in.
    let runs_cases = validator.is_some() || signer.is_none();
    let runs_vectors = signer.is_some() || validator.is_none() && request.manifest.is_none();
    let levels = if runs_cases { levels } else { &[] };
    let results = manifest.run(levels, only, validator.as_ref())?;
    let vector_results =
        if runs_vectors { vectors::run(only, signer.as_ref())? } else { Vec::new() };
    if results.is_empty() && vector_results.is_empty() {
        return Err(Error::usage(match only {
            Some(name) => format!("no case to run is named '{}'", shorten(name, 80)),
            None => "the manifest has no case to run".to_owned(),
        }));
    }
    let report = Report {
        level: request.level.clone(),
        levels: levels.to_vec(),
        cases: Tally::of(&results),
        ok: results.iter().chain(&vector_results).all(|result| result.ok),
        results,
        vectors: runs_vectors.then(|| Tally::of(&vector_results)),
        vector_results,
    };
    Ok(Outcome::new(report, (validator.is_some() && !runs_vectors).then(validation_only)))
}

fn tool(command: Option<&str>) -> Result<Option<Tool>> {
    command.map(Tool::new).transpose()
}

fn validation_only() -> Diagnostic {
    Diagnostic::new("", "only validation was tested, and not signatures, dids or tiers")
        .with_code(Code::VectorsNotRun)
}

/// How the badge is written.
#[derive(Clone, Copy)]
pub enum BadgeForm {
    /// A Markdown snippet.
    Markdown,
    /// An HTML snippet.
    Html,
    /// The picture's address.
    Url,
    /// The picture itself.
    Svg,
}

/// The "OpenAgent compatible" badge to make.
pub struct BadgeRequest {
    /// The level of the standard, such as `0.2`.
    pub level: String,
    /// How the badge is written.
    pub form: BadgeForm,
    /// Run the suite first. Naming a `command` implies it.
    pub verify: bool,
    /// Another tool to test in place of this one.
    pub command: Option<String>,
}

/// An "OpenAgent compatible" badge.
#[derive(Serialize)]
pub struct Badge {
    /// The level of the standard.
    pub level: String,
    /// Whether the suite was run, and passed.
    pub verified: bool,
    /// The text to paste.
    pub snippet: String,
}

/// Makes the badge. If the request asks for the suite, it must pass in full.
pub fn badge(request: &BadgeRequest) -> Result<Outcome<Badge>> {
    let (level, verified) = (&request.level, request.verify || request.command.is_some());
    if verified {
        let (manifest, tool) = (Manifest::bundled()?, tool(request.command.as_deref())?);
        let levels = manifest.levels_up_to(Some(level))?;
        let tally = Tally::of(&manifest.run(levels, None, tool.as_ref())?);
        if tally.passed < tally.total {
            let (failed, total) = (tally.failures.len(), tally.total);
            let message = format!("no badge: {failed} of {total} cases fail at level {level}");
            return Err(Error::rejected(message).with_code(Code::NotConformant));
        }
    }
    let picture = format!("{PICTURES}/openagent-{level}-compatible.svg");
    let alt = format!("OpenAgent {level} compatible");
    let snippet = match request.form {
        BadgeForm::Markdown => format!("[![{alt}]({picture})]({LINK})"),
        BadgeForm::Html => format!("<a href=\"{LINK}\"><img src=\"{picture}\" alt=\"{alt}\"></a>"),
        BadgeForm::Url => picture,
        BadgeForm::Svg => SVG.replace("{level}", level),
    };
    let caveat = request.command.is_some().then(validation_only);
    Ok(Outcome::new(Badge { level: level.clone(), verified, snippet }, caveat))
}
