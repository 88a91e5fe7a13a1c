//! Private keys and passphrases on their way in, none of which is ever shown.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;

use dialoguer::Password;
use zeroize::Zeroizing;

use super::inert;
use crate::Code;
use crate::ops::Environment;
use crate::ops::keys::StoredKey;
use crate::ops::keys::transfer;
use crate::system::private_keys;
use crate::{Error, Result};

/// An argument is quoted back in errors, so one that holds a key stops the command unread.
pub(super) fn refuse_key_among(mut arguments: impl Iterator<Item = OsString>) -> Result<()> {
    if arguments.any(|argument| private_keys::is_in_text(&argument.to_string_lossy())) {
        return Err(Error::usage(
            "an argument holds a private key, where other programs can see it",
        )
        .with_hint("name its file, pipe it to `--key -`, or put it in OPENAGENT_KEYS"));
    }
    Ok(())
}

/// Standard input can be read only once.
pub(super) fn refuse_shared_stdin<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    if paths.into_iter().filter(|path| *path == Path::new("-")).count() > 1 {
        return Err(Error::usage("only one thing can come from standard input")
            .with_hint("name a file for the others"));
    }
    Ok(())
}

/// What `--key` names.
pub(super) fn read_key(path: &Path) -> Result<StoredKey> {
    if path == Path::new("-") && std::io::stdin().is_terminal() {
        return Err(Error::usage("a key that is typed or pasted here would be shown")
            .with_hint("pipe it in, or name its file"));
    }
    transfer::read_key(path, &passphrase)
}

pub(super) fn passphrase(of: &str) -> Result<Zeroizing<String>> {
    ask(Password::new().with_prompt(format!("Passphrase of {}", inert::phrase(of))))
}

pub(super) fn new_passphrase(of: &str) -> Result<Zeroizing<String>> {
    let prompt = Password::new().with_prompt(format!("New passphrase for {}", inert::phrase(of)));
    ask(prompt.with_confirmation("The same again", "The two differ."))
}

fn ask(prompt: Password<'_>) -> Result<Zeroizing<String>> {
    let given = Environment::of_process().passphrase().map(str::to_owned);
    // With a mask, Ctrl+C leaves the terminal as it was.
    let typed = || prompt.with_mask('*').report(false).interact();
    given.map_or_else(typed, Ok).map(Zeroizing::new).map_err(|_| {
        Error::usage("a passphrase is needed, and none could be asked for")
            .with_code(Code::NoPassphrase)
            .with_hint("run this on a terminal, or set OPENAGENT_PASSPHRASE")
    })
}
