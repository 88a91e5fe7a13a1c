//! The questions that `init` asks on a terminal. A flag answers its question in advance.

use dialoguer::Input;

use crate::cli::report;
use crate::cli::terminal::{self, DIM, Text};
use crate::ops::Context;
use crate::ops::init::{self, Answers, Destination};
use crate::{Error, Result};

pub(super) fn conduct(
    context: &Context,
    answers: &mut Answers,
    destination: &Destination,
) -> Result<()> {
    let check_id = |id: &str| destination.path_for(id).map(drop);
    let check_face = |answer: &str| init::check_face(context, &unquoted(answer));
    // What no answer can mend is refused before the first question.
    if answers.id.is_some() || matches!(destination, Destination::File { path: Some(_), .. }) {
        check_id(&answers.id())?;
    }
    let opening = "Enter skips a question. All of it can be changed in the file later.";
    terminal::err(Text::new().styled(DIM, opening).end().as_str());
    let anything = |_: &str| Ok(());
    ask(&mut answers.name, "What is the agent called?", Some(init::NAME), anything)?;
    let suggested = answers.id();
    ask(&mut answers.id, "Its id, for file names", Some(&suggested), check_id)?;
    ask(&mut answers.role, "What is its job?", Some(init::ROLE), anything)?;
    ask(&mut answers.behavior, "What does it do, in one line?", None, anything)?;
    ask(&mut answers.sample, "Something that it would say", None, anything)?;
    ask(&mut answers.style, "How does it sound? (dry, quick, deep…)", None, anything)?;
    ask(&mut answers.face, "A portrait's path or URL (none draws a robot)", None, check_face)?;
    answers.face = answers.face.as_deref().map(unquoted);
    ask(&mut answers.org, "Who does it work for?", None, anything)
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
            check(answer.trim()).map_err(|error| {
                crate::text::one_line(&report::faults(&error, None)[0].to_string())
            })
        })
        .interact_text()
        .map_err(|cause| Error::io(format!("no answer, so nothing was written: {cause}")))?;
    *field = Some(answer);
    Ok(())
}

/// Terminals quote a file that is dragged onto them.
fn unquoted(answer: &str) -> String {
    match shlex::split(answer).as_deref() {
        Some([path]) if std::path::Path::new(path).is_file() => path.clone(),
        _ => answer.trim().to_owned(),
    }
}
