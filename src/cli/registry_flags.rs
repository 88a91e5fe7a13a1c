//! The flags that say which registries a command trusts.

use super::terminal;
use crate::system::net::Network;
use crate::trust::registry::Registries;
use crate::{Result, Verifier};

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Registries")]
pub(super) struct RegistryFlags {
    /// Also trust a registry: name=NAME,url=URL,key=@FILE.pub (repeatable; optional sig=URL, requireKeys=true)
    #[arg(long, value_name = "SPEC")]
    registry: Vec<String>,
    /// Consult no registry, not even the bundled one
    #[arg(long)]
    no_registry: bool,
    /// Open no socket; registries are read from the cache
    #[arg(long)]
    offline: bool,
}

impl RegistryFlags {
    pub(super) fn network(&self) -> Network {
        Network::from_environment(self.offline)
    }

    /// Contacts the user's own sources, and warns of each that confers nothing.
    pub(super) fn verifier(&self) -> Result<Verifier> {
        self.build(false)
    }

    /// Also contacts the built-in source.
    pub(super) fn verifier_with_built_in(&self) -> Result<Verifier> {
        self.build(true)
    }

    fn build(&self, contact_built_in: bool) -> Result<Verifier> {
        if self.no_registry {
            return Ok(Verifier::new(Registries::default(), self.network()));
        }
        let verifier = Verifier::configured(&self.registry, self.network(), contact_built_in)?;
        terminal::warn(None, &verifier.warnings());
        Ok(verifier)
    }
}
