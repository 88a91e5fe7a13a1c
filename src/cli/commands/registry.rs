use std::path::{Path, PathBuf};

use crate::Result;
use crate::cli::advice::quoted;
use crate::cli::batch::Batch;
use crate::cli::flags::{Global, RegistryFlags};
use crate::cli::report::{Exit, Format, Report};
use crate::cli::secrets;
use crate::cli::terminal::{self, Text};
use crate::ops::registry::{self, Additions, Listing, SourceReport, TrustRequest};
use crate::ops::{Context, Inputs, Outcome, Settings};
use crate::text::count;

/// Members listed for each source in text; JSON has them all.
const MEMBERS_SHOWN: usize = 20;

/// Show the registries that confer Mythical and revoke keys, or publish one
#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = false,
    after_help = "\
Examples:
  openagent registry
  openagent registry init site --name harbour
  openagent registry add site pilot.persona.yaml
  openagent registry sign site --key harbour.key --expires 2030-01-01
  openagent registry trust harbour https://harbour.example/index.json --key harbour.pub"
)]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    registries: RegistryFlags,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Start a registry in a folder
    #[command(after_help = "Examples:\n  openagent registry init site --name harbour")]
    Init {
        dir: PathBuf,
        /// The registry's name
        #[arg(long)]
        name: String,
        /// When readers stop believing the index: a date or an RFC 3339 time
        #[arg(long, value_name = "TIME")]
        expires: Option<String>,
    },
    /// Verify personas, bind each id to its did, and copy them in with their faces
    #[command(after_help = "Examples:\n  openagent registry add site cast/")]
    Add {
        dir: PathBuf,
        #[arg(required = true, value_name = "PERSONA")]
        personas: Vec<PathBuf>,
        /// Publish them without making them Mythical
        #[arg(long)]
        list_only: bool,
    },
    /// Unlist a member, and delete its copy
    #[command(after_help = "Examples:\n  openagent registry remove site pilot")]
    Remove {
        dir: PathBuf,
        #[arg(value_name = "ID")]
        slug: String,
    },
    /// List a key as revoked, for good, and remove the members that have it
    #[command(after_help = "Examples:\n  openagent registry revoke site did:key:z6Mk…")]
    Revoke { dir: PathBuf, did: String },
    /// Raise the version and sign the index
    #[command(after_help = "Examples:\n  openagent registry sign site --key harbour.key")]
    Sign {
        dir: PathBuf,
        /// The registry's private key, kept outside the folder, or - for standard input
        #[arg(long, value_name = "FILE")]
        key: PathBuf,
        /// When readers stop believing the index: a date, an RFC 3339 time, or `never`
        #[arg(long, value_name = "TIME")]
        expires: Option<String>,
    },
    /// Trust someone's registry from now on
    #[command(
        after_help = "Examples:\n  openagent registry trust harbour https://harbour.example/index.json --key harbour.pub"
    )]
    Trust {
        name: String,
        /// The URL or path of its index
        url: String,
        /// Its public key: a file, PEM or a did
        #[arg(long, allow_hyphen_values = true)]
        key: String,
        /// Ignore ids that it lists without a did
        #[arg(long)]
        require_keys: bool,
    },
}

pub(super) fn run(args: Args, global: &Global) -> Result<Exit> {
    let report = match args.action {
        None => {
            let settings = global.settings().registries(&args.registries);
            status(&Settings { contact_built_in: true, ..settings }.load()?)?
        }
        Some(Action::Init { dir, name, expires }) => {
            let created = registry::init(&dir, &name, expires.as_deref())?;
            let text =
                Text::verdict(true, "REGISTRY").plain(format!("{name} in {}", dir.display()));
            let next = format!("list your agents: {}", on_folder("registry add", &dir, "PERSONA"));
            Report::success(&created, text.end().field("next", next))
        }
        Some(Action::Add { dir, personas, list_only }) => {
            let listing = if list_only { Listing::ListOnly } else { Listing::Mythical };
            return add(&dir, &personas, listing, global);
        }
        Some(Action::Revoke { dir, did }) => {
            let Outcome { report, warnings } = registry::revoke(&global.context()?, &dir, &did)?;
            let removed = Some(report.removed.join(", ")).filter(|slugs| !slugs.is_empty());
            let text = Text::verdict(true, "REVOKED")
                .plain(&report.did)
                .end()
                .field_if("removed", removed);
            Report::success(&report, text.field("next", sign_next(&dir))).warn(warnings)
        }
        Some(Action::Remove { dir, slug }) => {
            let removed = registry::remove(&dir, &slug)?;
            let text = Text::verdict(true, "REMOVED").plain(&slug).end();
            Report::success(&removed, text.field("next", sign_next(&dir)))
        }
        Some(Action::Sign { dir, key, expires }) => {
            sign(&global.context()?, &dir, &key, expires.as_deref())?
        }
        Some(Action::Trust { name, url, key, require_keys }) => {
            let request = TrustRequest { name, url, key, require_keys };
            let trusted = registry::trust(&global.context()?, &request)?;
            let text = Text::verdict(true, "TRUSTED")
                .plain(format!("{}, under {}", trusted.name, trusted.did));
            Report::success(&trusted, text.end().field("saved in", &trusted.file))
        }
    };
    Ok(report.print(global.format()))
}

fn on_folder(verb: &str, dir: &Path, rest: &str) -> String {
    format!("`openagent {verb} {} {rest}`", quoted(&dir.display().to_string()))
}

fn sign_next(dir: &Path) -> String {
    format!("sign the registry, then publish it: {}", on_folder("registry sign", dir, "--key KEY"))
}

fn add(dir: &Path, personas: &[PathBuf], listing: Listing, global: &Global) -> Result<Exit> {
    let (context, additions) = (global.context()?, Additions::open(dir)?);
    let exit = Batch::new(global.format()).run(&Inputs::gather(personas), |input| {
        let Outcome { report, warnings } = additions.add(&context, input, listing)?;
        let word = if report.list_only { "LISTED" } else { "ADDED" };
        let text = Text::verdict(true, word).plain(format!("{} — {}", report.slug, report.did));
        Ok(Report::success(&report, text.end()).warn(warnings))
    });
    additions.finish()?;
    terminal::warn(None, &context.registry_warnings());
    if global.format() == Format::Text && exit == Exit::Success {
        terminal::out(Text::new().field("next", sign_next(dir)).as_str());
    }
    Ok(exit)
}

fn sign(context: &Context, dir: &Path, key: &Path, expires: Option<&str>) -> Result<Report> {
    let Outcome { report, warnings } =
        registry::sign(context, dir, &secrets::read_key(key)?, expires)?;
    let members = count(report.members, "member");
    let text = Text::verdict(true, "SIGNED")
        .plain(format!("{}, version {}, {members}", dir.display(), report.version))
        .end()
        .field("next", "serve the folder from any static host; readers then run")
        .field(
            "",
            format!(
                "`openagent registry trust {} URL/index.json --key {}`",
                quoted(&report.name),
                report.did
            ),
        );
    Ok(Report::success(&report, text).warn(warnings))
}

fn status(context: &Context) -> Result<Report> {
    let report = registry::status(context)?;
    let mut text = match &report.snapshot {
        Some(snapshot) => describe(snapshot, "bundled"),
        None => Text::lines("No registry was consulted."),
    };
    for source in &report.sources {
        text = text.append(&describe(source, &source.url));
    }
    Ok(Report::new(Exit::Success, &report, text))
}

fn describe(source: &SourceReport, place: &str) -> Text {
    let heading = Text::verdict(source.signed, &source.name).plain(format!("({place}) — "));
    if let Some(fault) = &source.reason {
        return revoked(heading.plain(format!("confers nothing: {fault}")).end(), source);
    }
    let mut facts =
        vec!["verified".to_owned(), count(source.members.len() + source.list_only.len(), "member")];
    facts.extend(source.version.map(|version| format!("version {version}")));
    facts.extend(source.expires.as_ref().map(|time| format!("expires {time}")));
    facts.extend(source.cached.then(|| "from the cache".to_owned()));
    let unbound =
        if source.require_keys { "not eligible: no key is given" } else { "by name only" };
    let mut text = heading.plain(facts.join(", ")).end();
    for member in source.members.iter().take(MEMBERS_SHOWN) {
        text = text.field(&member.slug, member.did.as_deref().unwrap_or(unbound));
    }
    for member in source.list_only.iter().take(MEMBERS_SHOWN) {
        let did = member.did.as_deref().unwrap_or_default();
        text = text.field(&member.slug, format!("{did} (listed, not Mythical)"));
    }
    revoked(text, source)
}

fn revoked(mut text: Text, source: &SourceReport) -> Text {
    for did in source.revoked.iter().take(MEMBERS_SHOWN) {
        text = text.field("revoked", did);
    }
    let longest = source.members.len().max(source.list_only.len()).max(source.revoked.len());
    text.field_if("…", (longest > MEMBERS_SHOWN).then_some("--json lists them all"))
}
