use crate::cli::flags::Global;
use crate::cli::report::Exit;
use crate::ops::folder::Folder;
use crate::ops::statements::Speaker;
use crate::system::{files, paths};
use crate::{Error, Result, mcp};

/// Let an agent write, sign and render personas, as a Model Context Protocol server
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  claude mcp add openagent -- openagent mcp ~/personas
  codex mcp add openagent -- openagent mcp ~/personas
  gemini mcp add openagent openagent mcp ~/personas")]
pub(in crate::cli) struct Args {
    /// The only folder that the agent can reach; it is created if absent
    #[arg(default_value = ".")]
    folder: String,
    /// Fetch the faces and organisations' documents that personas name, and refresh registries
    #[arg(long)]
    allow_network: bool,
    /// Let the agent answer handshakes and sign receipts as this persona, by its id, its file or its did
    #[arg(long = "as", value_name = "PERSONA")]
    speaker: Option<String>,
}

pub(super) fn run(args: &Args, global: &Global) -> Result<Exit> {
    let settings = global.settings();
    if !settings.face_roots.is_empty() {
        return Err(Error::usage("the server reads nothing outside its folder")
            .with_hint("leave out --face-root, and copy the pictures into the folder"));
    }
    let context = global.context()?;
    let speaker =
        args.speaker.as_ref().map(|name| Speaker::of_agent(&context, name)).transpose()?;
    // A client starts the server without a shell.
    let folder = paths::expand_tilde(&args.folder, settings.environment.user_folder());
    files::create_folder(&folder)?;
    std::env::set_current_dir(&folder).map_err(|cause| Error::file("enter", &folder, cause))?;
    mcp::serve(Folder::open(settings.environment, args.allow_network)?.speaking_as(speaker))?;
    Ok(Exit::Success)
}
