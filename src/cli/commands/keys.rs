use std::path::PathBuf;

use serde_json::json;

use crate::cli::report::{Exit, Report};
use crate::cli::terminal::{BAD, BOLD, Text};
use crate::identity::keystore::{Keystore, StoredKey};
use crate::system::files;
use crate::{Error, Result, SecretKey, Tier};

/// Write a new key pair, for a registry, an organisation or an author
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  openagent keygen -o harbour    writes harbour.key and harbour.pub"
)]
pub(in crate::cli) struct KeygenArgs {
    /// Write PREFIX.key and PREFIX.pub
    #[arg(long, short, value_name = "PREFIX", default_value = "openagent")]
    out: PathBuf,
}

pub(super) fn generate(args: &KeygenArgs) -> Result<Report> {
    let [secret, public] = [".key", ".pub"].map(|suffix| files::with_suffix(&args.out, suffix));
    if let Some(taken) = [&secret, &public].into_iter().find(|path| path.symlink_metadata().is_ok())
    {
        return Err(Error::usage(format!(
            "{} exists, and a key is never overwritten",
            taken.display()
        ))
        .with_hint("choose another prefix with -o"));
    }
    let did = StoredKey::create_pair(&args.out)?.key.did();
    let (secret, public, tier) =
        (secret.display().to_string(), public.display().to_string(), Tier::rolled_by(&did));
    let text = Text::verdict(true, "KEY").plain(format!("{did} — rolls ")).tier(tier).end();
    Ok(Report::success(
        json!({ "ok": true, "did": did, "fingerprint": did.fingerprint(), "tier": tier, "keyPath": secret, "publicKeyPath": public }),
        text.field("private", format!("{secret} (keep it secret, and back it up)"))
            .field("public", public),
    ))
}

pub(super) fn list() -> Result<Report> {
    let store = Keystore::open()?;
    let (mut rows, mut text, mut exit) = (Vec::new(), Text::new(), Exit::Success);
    for path in store.paths() {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let id = stem.split('.').next().filter(|_| path != store.own_path());
        let shown = path.display().to_string();
        text = text.styled(BOLD, id.unwrap_or("(this home)"));
        match SecretKey::load(&path).map(|key| key.did()) {
            Ok(did) => {
                let tier = Tier::rolled_by(&did);
                text = text
                    .plain(format!("·{}  {did}  ", did.fingerprint()))
                    .tier(tier)
                    .plain(format!("  {shown}"))
                    .end();
                rows.push(json!({ "id": id, "did": did, "fingerprint": did.fingerprint(), "tier": tier, "path": shown }));
            }
            Err(fault) => {
                text = text.styled(BAD, format!("  {fault}")).end();
                rows.push(json!({ "id": id, "path": shown, "error": fault.to_string() }));
                exit = Exit::Failure;
            }
        }
    }
    if rows.is_empty() {
        text = Text::lines("The keystore is empty. `openagent mint FILE` makes the first key.");
    }
    Ok(Report::new(exit, rows.into(), text))
}
