//! One thin file for each command.

mod address;
mod author;
mod badge;
mod card;
mod conformance;
mod convert;
mod delegation;
mod handshake;
mod keys;
mod mint;
mod org;
mod receipt;
mod registry;
mod statement;
mod tier;
mod validate;
mod verify;
mod web;

use super::report::{Exit, Format};
use super::terminal;
use crate::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Validate(validate::Args),
    /// Give each persona an identity of its own: sign it, pin its face and reveal its tier
    #[command(after_help = mint::MINT_EXAMPLES)]
    Mint(mint::Args),
    Card(card::Args),
    Verify(verify::Args),
    Tier(tier::Args),
    #[command(flatten)]
    Author(author::Command),
    #[command(flatten)]
    Convert(convert::Command),
    #[command(flatten)]
    Web(web::Command),
    Registry(registry::Args),
    Org(org::Args),
    /// Sign a persona; one with no key yet gets this home's own
    #[command(after_help = mint::SIGN_EXAMPLES)]
    Sign(mint::Args),
    Keygen(keys::KeygenArgs),
    /// List the keystore: id, did, tier and path
    #[command(after_help = "Examples:\n  openagent keys\n  openagent keys --json")]
    Keys,
    Address(address::AddressArgs),
    Id(address::IdArgs),
    Handshake(handshake::Args),
    Receipt(receipt::Args),
    Delegation(delegation::Args),
    Conformance(conformance::Args),
    Badge(badge::Args),
    /// Print the persona's JSON Schema, for editors
    #[command(after_help = "Examples:\n  openagent schema > persona.schema.json")]
    Schema,
}

impl Command {
    pub(super) fn run(self, format: Format) -> Result<Exit> {
        match self {
            Self::Validate(args) => Ok(validate::run(&args, format)),
            Self::Mint(args) => mint::run(&args, mint::Verb::Mint, format),
            Self::Card(args) => card::run(&args, format),
            Self::Verify(args) => verify::run(&args, format),
            Self::Tier(args) => tier::run(&args, format),
            Self::Author(command) => command.run(format),
            Self::Convert(command) => command.run(format),
            Self::Web(command) => command.run(format),
            Self::Registry(args) => registry::run(args, format),
            Self::Org(args) => org::run(args, format),
            Self::Sign(args) => mint::run(&args, mint::Verb::Sign, format),
            Self::Keygen(args) => Ok(keys::generate(&args)?.print(format)),
            Self::Keys => Ok(keys::list()?.print(format)),
            Self::Address(args) => Ok(address::address(&args)?.print(format)),
            Self::Id(args) => Ok(address::id(&args)?.print(format)),
            Self::Handshake(args) => Ok(statement::print(handshake::run(args))),
            Self::Receipt(args) => Ok(statement::print(receipt::run(args))),
            Self::Delegation(args) => Ok(statement::print(delegation::run(args))),
            Self::Conformance(args) => Ok(conformance::run(&args)?.print(format)),
            Self::Badge(args) => Ok(badge::run(&args)?.print(format)),
            Self::Schema => {
                terminal::out_bytes(crate::persona::check::SCHEMA.as_bytes());
                Ok(Exit::Success)
            }
        }
    }
}
