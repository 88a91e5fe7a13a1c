//! The questions that `init` asks on a terminal. A flag answers its question in advance.

use dialoguer::Input;

use super::draft::{self, Draft};
use crate::cli::terminal::{self, DIM, Text};
use crate::persona::face::Reference;
use crate::{Error, Result, system};

/// Fills in the draft. `check_id` says why an id cannot be used.
pub(super) fn conduct(draft: &mut Draft, check_id: impl Fn(&str) -> Result<()>) -> Result<()> {
    let opening = "Enter skips a question. All of it can be changed in the file later.";
    terminal::err(Text::new().styled(DIM, opening).end().as_str());
    let anything = |_: &str| Ok(());
    ask(&mut draft.name, "What is the agent called?", Some(draft::NAME), anything)?;
    let suggested = draft.id();
    ask(&mut draft.id, "Its handle, for file names", Some(&suggested), check_id)?;
    ask(&mut draft.role, "What is its job?", Some(draft::ROLE), anything)?;
    ask(&mut draft.behavior, "What does it do, in one line?", None, anything)?;
    ask(&mut draft.sample, "Something that it would say", None, anything)?;
    ask(&mut draft.style, "How does it sound? (dry, quick, deep…)", None, anything)?;
    ask(&mut draft.face, "A portrait's path or URL (none draws a robot)", None, check_face)?;
    draft.face = draft.face.as_deref().map(unquoted);
    ask(&mut draft.org, "Who does it work for?", None, anything)
}

fn ask(
    field: &mut Option<String>,
    question: &str,
    default: Option<&str>,
    check: impl Fn(&str) -> Result<()>,
) -> Result<()> {
    if field.is_some() {
        return Ok(());
    }
    let mut input = Input::<String>::new().with_prompt(question).allow_empty(true);
    if let Some(default) = default {
        input = input.default(default.to_owned());
    }
    let answer = input
        .validate_with(|answer: &String| {
            check(answer.trim()).map_err(|error| crate::text::one_line(&error.to_string()))
        })
        .interact_text()
        .map_err(|cause| Error::io(format!("no answer, so nothing was written: {cause}")))?;
    *field = Some(answer);
    Ok(())
}

fn check_face(answer: &str) -> Result<()> {
    match Reference::new(&unquoted(answer)) {
        Reference::Path(path) if !system::expand_tilde(path).is_file() => {
            Err(Error::usage(format!("there is no file {path}")))
        }
        _ => Ok(()),
    }
}

/// Terminals quote a file that is dragged onto them.
fn unquoted(answer: &str) -> String {
    match shlex::split(answer).as_deref() {
        Some([path]) if std::path::Path::new(path).is_file() => path.clone(),
        _ => answer.trim().to_owned(),
    }
}
