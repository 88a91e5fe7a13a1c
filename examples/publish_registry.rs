//! Publishes a registry that makes one agent Mythical, and reads it as a user who trusts it.
//!
//! `cargo run --example publish_registry`

use openagent::Tier;
use openagent::ops::keys::{self, StoredKey};
use openagent::ops::registry::{self, Additions, Listing, TrustRequest};
use openagent::ops::{Context, Input, Settings, tier};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let (site, persona) =
        (folder.path().join("site"), Input::File("examples/moss.persona.yaml".into()));
    let context = || Context::new(Settings::with_home(folder.path().join("home")));
    let pair = keys::generate(&folder.path().join("harbour"))?;

    registry::init(&site, "harbour", None)?;
    let additions = Additions::open(&site)?;
    additions.add(&context()?, &persona, Listing::Mythical)?;
    additions.finish()?;
    registry::sign(&context()?, &site, &StoredKey::load(&pair.key_path)?, Some("2100-01-01"))?;

    // Any static host can serve `site`. A reader names it by a URL or, as here, by a path.
    let trust = TrustRequest {
        name: "harbour".into(),
        url: site.display().to_string(),
        key: pair.identity.did.to_string(),
        require_keys: true,
    };
    registry::trust(&context()?, &trust)?;
    let graded = tier::tier(&context()?, &persona)?.report;
    assert_eq!(graded.summary.tier, Tier::Mythical);
    println!("{}", graded.reason);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
