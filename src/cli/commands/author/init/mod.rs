pub(super) mod draft;
mod interview;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use serde_json::json;

use self::draft::{Draft, given};
use crate::cli::report::{Format, Report};
use crate::cli::summary;
use crate::cli::terminal::{self, Text};
use crate::identity::keystore::file_stem;
use crate::persona::check::{is_id, slug};
use crate::persona::face::{Base, Reference};
use crate::system::files::{self, Keep};
use crate::text::shorten;
use crate::{Diagnostic, Error, ErrorKind, Persona, Profile, Result, Verifier};

/// Write a new persona, from a few questions or from flags
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent init
  openagent init --name Nova --role 'Chief navigator' --face nova.png --yes")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    draft: Draft,
    /// Where to write it, or - for standard output [default: ID.persona.yaml]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace a file that is there
    #[arg(long)]
    force: bool,
    /// Ask nothing, even on a terminal
    #[arg(long, short)]
    yes: bool,
}

pub(super) fn run(args: Args, format: Format) -> Result<Report> {
    let Args { mut draft, out, force, yes } = args;
    let to_stdout = out.as_deref() == Some(Path::new("-"));
    let path_for =
        |id: &str| out.clone().unwrap_or_else(|| format!("{}.persona.yaml", file_stem(id)).into());
    let check = |id: &str| {
        check_id(id)?;
        if to_stdout { Ok(()) } else { check_free(&path_for(id), force) }
    };
    let is_attended = io::stdin().is_terminal() && io::stderr().is_terminal();
    if is_attended && !yes && format == Format::Text {
        // What no answer can mend is refused before the first question.
        if out.is_some() || draft.id.is_some() {
            check(&draft.id())?;
        }
        interview::conduct(&mut draft, check)?;
    }
    check(&draft.id())?;
    let path = path_for(&draft.id());
    if let Some(face) = given(&draft.face) {
        if !to_stdout {
            files::check_output(&path, &[Path::new(face)])?;
        }
        draft.face = Some(seen_from(&path, face));
    }
    let mut persona = Persona::parse(draft.to_yaml())?;
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        persona = Persona::parse(terminal::json(persona.value()) + "\n")?;
    }
    let profile = Verifier::offline().verify(persona.based_at(Base::beside(&path)));
    let bytes = profile.persona().to_bytes();
    let mut report = report(&path.display().to_string(), &profile);
    if to_stdout {
        report.json["persona"] = profile.persona().document().text().into();
        report.text = Text::lines(profile.persona().document().text());
    } else {
        files::write(&path, &bytes, Keep::Durable)?;
    }
    Ok(report)
}

fn check_id(id: &str) -> Result<()> {
    if is_id(id) {
        return Ok(());
    }
    let near = Some(slug(&deunicode::deunicode(id))).filter(|near| !near.is_empty());
    let example = shorten(near.as_deref().unwrap_or("night-owl"), 60);
    Err(Error::usage(format!("'{}' cannot be an id", shorten(id, 60)))
        .with_hint(format!("use lower-case letters, digits and hyphens, such as `{example}`")))
}

fn check_free(path: &Path, force: bool) -> Result<()> {
    files::check_output(path, &[])?;
    if force || path.symlink_metadata().is_err() {
        return Ok(());
    }
    Err(Error::usage(format!("{} already exists", path.display()))
        .with_hint("choose another id or -o FILE, or pass --force to replace it"))
}

/// A face named from the working folder, as a persona in another folder must name it.
fn seen_from(persona: &Path, face: &str) -> String {
    let folder = files::folder_of(persona);
    let relative = || {
        let file = Path::new(face);
        let (from, to) = (folder.canonicalize().ok()?, files::folder_of(file).canonicalize().ok()?);
        let (climb, shared) = from.ancestors().enumerate().find(|(_, up)| to.starts_with(up))?;
        let rest = to.strip_prefix(shared).ok()?.join(file.file_name()?);
        let rest: Option<Vec<&str>> = rest.iter().map(|part| part.to_str()).collect();
        Some("../".repeat(climb) + &rest?.join("/"))
    };
    let is_local = matches!(Reference::new(face), Reference::Path(_)) && Path::new(face).is_file();
    let is_portable = Path::new(face).is_relative() && folder == Path::new(".");
    (is_local && !is_portable).then(relative).flatten().unwrap_or_else(|| face.to_owned())
}

fn report(file: &str, profile: &Profile) -> Report {
    let next = format!(
        "{} gives it an identity, reveals its tier and renders its card",
        summary::command("card", file)
    );
    let heading =
        Text::verdict(true, "CREATED").plain(format!("{file} (id: {}) — ", profile.persona().id()));
    let mut text = summary::standing(heading, profile);
    let untouched = draft::untouched_fields(profile.persona().value());
    if !untouched.is_empty() {
        text = text.field("to edit", format!("starter text in {}", untouched.join(", ")));
    }
    // A URL is not fetched here, which is no fault of the persona's.
    let unreadable = profile.face_error().filter(|cause| cause.kind() != ErrorKind::Unreachable);
    let no_face = unreadable.map(|cause| {
        Diagnostic::new("face.ref", cause.message())
            .with_hint("put the picture there, or set face.ref to `generated`")
    });
    let json = summary::json(file, profile, json!({ "starterText": untouched, "next": next }));
    Report::success(json, text.field("next", next))
        .warn(profile.persona().warnings().iter().cloned().chain(no_face))
}
