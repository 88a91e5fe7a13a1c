//! `init --team`.

use crate::Result;
use crate::cli::report::Report;
use crate::cli::terminal::Text;
use crate::ops::team::{self, InitRequest};
use crate::text::count;

pub(super) fn run(mut request: InitRequest, may_ask: bool) -> Result<Report> {
    if may_ask && !request.workflow {
        let question = "Add a GitHub workflow that checks pull requests and publishes the site?";
        let answer = dialoguer::Confirm::new().with_prompt(question).default(false).interact();
        request.workflow = answer.unwrap_or(false);
    }
    let report = team::init(&request)?;
    let mut text = Text::new();
    if let Some(file) = &report.file {
        let found = match report.agents {
            0 => "no agent was found, so add its sources, or write personas in cast/".to_owned(),
            agents => format!("{} in {}", count(agents, "agent"), report.sources.join(", ")),
        };
        text = Text::verdict(true, "CREATED").plain(format!("{file} — {found}")).end();
    }
    text = match &report.workflow {
        Some(file) => text
            .append(&Text::verdict(true, "CREATED"))
            .plain(format!("{file} — follow the steps at its top"))
            .end(),
        None => text.field(
            "on GitHub",
            "`openagent init --team --workflow` adds a workflow that checks and publishes the team",
        ),
    };
    let next = "`openagent sync` signs the agents and builds their site";
    Ok(Report::success(&report, text.field("next", next)).with("next", next))
}
