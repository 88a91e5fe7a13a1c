//! Writing a repository's first `openagent.toml`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use openagent_convert::Gatherer;
use serde::Serialize;
use serde_json::json;

use super::file::{FILE_NAME, Team, check_address};
use crate::ops::{Code, shown};
use crate::system::files::{self, Keep};
use crate::system::net::Network;
use crate::system::paths;
use crate::{Error, Result};

const WORKFLOW_PATH: &str = ".github/workflows/openagent.yml";
const WORKFLOW: &str = include_str!("../../../assets/team/workflow.yml");

/// The team to start.
#[derive(Clone, Default)]
pub struct InitRequest {
    /// The repository's folder. The default is the working folder.
    pub folder: PathBuf,
    /// The default is the folder's name.
    pub name: Option<String>,
    /// Where the site will be served.
    pub url: Option<String>,
    /// Also writes a GitHub workflow that checks pull requests and publishes the site.
    pub workflow: bool,
}

/// The files that were written.
#[derive(Serialize)]
#[non_exhaustive]
pub struct InitReport {
    /// The team's file, unless it was there already and only the workflow was wanted.
    pub file: Option<String>,
    /// The sources that were found.
    pub sources: Vec<String>,
    /// How many agents they define.
    pub agents: usize,
    /// The workflow, if one was written.
    pub workflow: Option<String>,
}

/// Finds the agents in a repository, and writes the team's file. It replaces no file.
pub fn init(request: &InitRequest) -> Result<InitReport> {
    let root = &request.folder;
    let file = files::join_without_links(root, FILE_NAME)?;
    let workflow =
        request.workflow.then(|| files::join_without_links(root, WORKFLOW_PATH)).transpose()?;
    let has_team = file.exists();
    let is_only_workflow = request.workflow && request.name.is_none() && request.url.is_none();
    let taken = Some(&file)
        .filter(|_| has_team && !is_only_workflow)
        .or(workflow.as_ref().filter(|it| it.exists()));
    if let Some(taken) = taken {
        return Err(Error::usage(format!("{} already exists", taken.display()))
            .with_code(Code::Usage)
            .with_hint("edit it, or delete it to start again"));
    }
    request.url.as_deref().map(check_address).transpose()?;
    let (sources, agents) =
        if has_team { Default::default() } else { find_sources(&root.join(".")) };
    let team =
        if has_team { Team::load(root)? } else { Team::parse(root, text(request, &sources))? };
    if !has_team {
        files::create(&file, text(request, &sources).as_bytes(), Keep::Durable)?;
    }
    if let Some(path) = &workflow {
        let site = paths::relative(&paths::real(&team.site), &paths::real(team.folder()));
        files::create_folder(files::folder_of(path))?;
        files::create(
            path,
            WORKFLOW.replace("SITE", &json!(site).to_string()).as_bytes(),
            Keep::Durable,
        )?;
    }
    Ok(InitReport {
        file: (!has_team).then(|| shown(&file)),
        sources,
        agents,
        workflow: workflow.as_deref().map(shown),
    })
}

/// A JSON string is a TOML string too.
fn text(request: &InitRequest, sources: &[String]) -> String {
    let folder = paths::real(&request.folder.join("."));
    let own_name = folder.file_name().map_or("Our team".into(), |name| name.to_string_lossy());
    let name = json!(request.name.as_deref().unwrap_or(&own_name));
    let url = request
        .url
        .as_ref()
        .map_or("# url = \"https://example.github.io/team/\"".to_owned(), |url| {
            format!("url = {}", json!(url))
        });
    let sources: Vec<String> = sources.iter().map(|it| json!(it).to_string()).collect();
    format!(
        "# `openagent sync` keeps the team's personas, cards and site in step with this file.
name = {name}
# Where the site is served. Each card's QR code opens it, and it vouches for the agents.
{url}
# The files and folders that define the agents.
sources = [{}]
# The ids of agents that have left. Their pages stay, and say so.
retired = []
",
        sources.join(", ")
    )
}

/// The sources, and how many agents they define. A tool's `agents` folder is named as a whole, so
/// that an agent that is added later joins by itself.
fn find_sources(root: &Path) -> (Vec<String>, usize) {
    let mut gatherer = Gatherer::new(None, root, Network::offline());
    gatherer.add(root);
    let (mut sources, mut agents) = (BTreeSet::new(), 0);
    for found in gatherer.found.iter().filter(|it| it.importer().is_ok_and(|it| it.name != "card"))
    {
        let Ok(file) = Path::new(&found.name).strip_prefix(root) else { continue };
        let folders = || file.ancestors().skip(1).filter(|it| !it.as_os_str().is_empty());
        // Another checkout inside this one is another team.
        if folders().any(|folder| root.join(folder).join(".git").exists()) {
            continue;
        }
        let of_agents =
            folders().filter(|it| it.ends_with("agents") || it.ends_with("agent")).last();
        sources.insert(shown(of_agents.unwrap_or(file)).replace('\\', "/"));
        agents += openagent_convert::apply::prompts_of(found).len();
    }
    (sources.into_iter().collect(), agents)
}
