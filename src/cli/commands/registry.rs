use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde_json::{Value, json};

use crate::cli::batch::Batch;
use crate::cli::input::Inputs;
use crate::cli::registry_flags::RegistryFlags;
use crate::cli::report::{Exit, Format, Report};
use crate::cli::summary::command;
use crate::cli::terminal::Text;
use crate::identity::keystore::StoredKey;
use crate::persona::face::Face;
use crate::system::net::Network;
use crate::text::count;
use crate::trust::registry::Status;
use crate::trust::registry::publish::Folder;
use crate::trust::registry::source::{self, Kind};
use crate::{Diagnostic, Did, Result};

/// Members listed for each source in text; JSON has them all.
const MEMBERS_SHOWN: usize = 20;

/// Show the registries that confer Mythical, or publish one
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
    },
    /// Unlist a member, and delete its copy
    #[command(after_help = "Examples:\n  openagent registry remove site pilot")]
    Remove { dir: PathBuf, slug: String },
    /// Raise the version and sign the index
    #[command(after_help = "Examples:\n  openagent registry sign site --key harbour.key")]
    Sign {
        dir: PathBuf,
        /// The registry's private key, kept outside the folder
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

pub(super) fn run(args: Args, format: Format) -> Result<Exit> {
    let report = match args.action {
        None => status(args.registries.verifier_with_built_in()?.registries.statuses()),
        Some(Action::Init { dir, name, expires }) => {
            Folder::create(&dir, &name, expires.as_deref())?;
            let text =
                Text::verdict(true, "REGISTRY").plain(format!("{name} in {}", dir.display())).end();
            let next = format!(
                "run {} with the personas to list",
                command("registry add", &dir.display().to_string())
            );
            Report::success(json!({ "ok": true, "name": name }), text.field("next", next))
        }
        Some(Action::Add { dir, personas }) => return add(&dir, &personas, format),
        Some(Action::Remove { dir, slug }) => {
            Folder::open(&dir)?.remove(&slug)?;
            let text =
                Text::verdict(true, "REMOVED").plain(&slug).end().field("next", sign_next(&dir));
            Report::success(json!({ "ok": true, "slug": slug }), text)
        }
        Some(Action::Sign { dir, key, expires }) => {
            sign(&dir, &StoredKey::load(key)?, expires.as_deref())?
        }
        Some(Action::Trust { name, url, key, require_keys }) => {
            let file = Path::new(key.trim_start_matches('@'));
            let is_inline = ["did:", "-----", "MC"].iter().any(|start| key.starts_with(start))
                && !file.exists();
            let key = if is_inline { Did::parse(&key)? } else { source::read_public_key(file)? };
            let path = source::trust(&name, &url, &key, require_keys)?.display().to_string();
            let text = Text::verdict(true, "TRUSTED")
                .plain(format!("{name}, under {key}"))
                .end()
                .field("saved in", &path);
            Report::success(json!({ "ok": true, "name": name, "did": key, "file": path }), text)
        }
    };
    Ok(report.print(format))
}

fn sign_next(dir: &Path) -> String {
    format!(
        "readers refuse it until you run {} with --key",
        command("registry sign", &dir.display().to_string())
    )
}

fn add(dir: &Path, personas: &[PathBuf], format: Format) -> Result<Exit> {
    let folder = Mutex::new(Folder::open(dir)?);
    let network = Network::from_environment(false);
    let exit = Batch::new(format).run(&Inputs::gather(personas), |input| {
        let persona = input.persona()?;
        let face = Face::load(&persona, &network);
        let missing =
            face.as_ref().err().map(|cause| cause.clone().about("the face was not copied").into());
        let did = folder.lock().unwrap_or_else(PoisonError::into_inner).add(&persona, face)?;
        let json = json!({ "ok": true, "file": input.name(), "slug": persona.id(), "did": did });
        let text = Text::verdict(true, "ADDED").plain(format!("{} — {did}", persona.id())).end();
        Ok(Report::success(json, text).warn(missing))
    });
    folder.into_inner().unwrap_or_else(PoisonError::into_inner).save_additions()?;
    if format == Format::Text && exit == Exit::Success {
        crate::cli::terminal::out(Text::new().field("next", sign_next(dir)).as_str());
    }
    Ok(exit)
}

fn sign(dir: &Path, signer: &StoredKey, expires: Option<&str>) -> Result<Report> {
    let mut folder = Folder::open(dir)?;
    let did = signer.key.did();
    let new_key = folder.published_key().filter(|old| *old != did).map(|old| {
        Diagnostic::new("", format!("this registry was last signed by another key, {old}"))
            .with_hint("its readers refuse it until they trust the new one")
    });
    let (version, members) = folder.sign(signer, expires)?;
    let text = Text::verdict(true, "SIGNED")
        .plain(format!("{}, version {version}, {}", dir.display(), count(members, "member")))
        .end()
        .field("next", "serve the folder from any static host; readers then run")
        .field(
            "",
            format!("`openagent registry trust {} URL/index.json --key {did}`", folder.name()),
        );
    Ok(Report::success(
        json!({ "ok": true, "version": version, "members": members, "did": did }),
        text,
    )
    .warn(new_key))
}

fn status(statuses: &[Status]) -> Report {
    let (bundled, live): (Vec<&Status>, Vec<&Status>) =
        statuses.iter().partition(|s| s.source.kind == Kind::Bundled);
    let snapshot = bundled.first().and_then(|status| status.index()).map(|index| index.contents());
    let slugs = |statuses: &[&Status]| -> Vec<String> {
        let all =
            statuses.iter().filter_map(|status| status.index()).flat_map(|index| index.slugs());
        all.collect::<std::collections::BTreeSet<_>>().into_iter().map(str::to_owned).collect()
    };
    let json = json!({
        "verified": snapshot.is_some(),
        "signedAt": snapshot.and_then(|index| index.signed_at.as_ref()),
        "snapshotOf": snapshot.and_then(|index| index.snapshot_of.as_ref().or(index.signed_at.as_ref())),
        "bundled": slugs(&bundled),
        "live": slugs(&live),
        "liveSigned": live.iter().any(|status| status.index().is_some()),
        "sources": live.iter().map(|status| source_json(status)).collect::<Vec<_>>(),
    });
    let text =
        if statuses.is_empty() { Text::lines("No registry was consulted.") } else { Text::new() };
    Report::success(
        json,
        statuses.iter().fold(text, |text, status| text.append(&source_text(status))),
    )
}

fn source_json(status: &Status) -> Value {
    let contents = status.index().map(|index| index.contents());
    json!({
        "name": status.source.name,
        "official": status.source.kind == Kind::BuiltIn,
        "signed": status.index().is_some(),
        "reachable": status.has_answered(),
        "slugs": status.index().into_iter().flat_map(|index| index.slugs()).collect::<Vec<_>>(),
        "url": status.source.index.to_string(),
        "cached": status.is_cached(),
        "requireKeys": status.source.require_keys,
        "version": contents.and_then(|index| index.version),
        "expires": contents.and_then(|index| index.expires.as_ref()),
        "reason": status.fault().map(ToString::to_string),
    })
}

fn source_text(status: &Status) -> Text {
    let source = &status.source;
    let place =
        if source.kind == Kind::Bundled { "bundled".to_owned() } else { source.index.to_string() };
    let heading =
        Text::verdict(status.index().is_some(), &source.name).plain(format!("({place}) — "));
    let Some(index) = status.index() else {
        return status
            .fault()
            .iter()
            .fold(heading, |text, fault| text.plain(format!("confers nothing: {fault}")))
            .end();
    };
    let (contents, total) = (index.contents(), index.slugs().count());
    let mut facts = vec!["verified".to_owned(), count(total, "member")];
    facts.extend(contents.version.map(|version| format!("version {version}")));
    facts.extend(contents.expires.as_ref().map(|time| format!("expires {time}")));
    facts.extend(status.is_cached().then(|| "from the cache".to_owned()));
    let unbound =
        if source.require_keys { "not eligible: no key is given" } else { "by name only" };
    let text = index
        .slugs()
        .take(MEMBERS_SHOWN)
        .fold(heading.plain(facts.join(", ")).end(), |text, slug| {
            text.field(slug, contents.did_of(slug).unwrap_or(unbound))
        });
    if total > MEMBERS_SHOWN { text.field("…", "--json lists them all") } else { text }
}
