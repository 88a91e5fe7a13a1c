//! Fixes and next steps in the command line's words. The library names no flag or command.

use crate::Code;
use crate::Diagnostic;
use crate::ops::{NextStep, Summary};

/// A command to copy, with the file quoted for a shell.
pub(super) fn command(verb: &str, file: &str) -> String {
    format!("`openagent {verb} {}`", quoted(file))
}

pub(super) fn quoted(file: &str) -> String {
    let file =
        if file.starts_with('-') && file != "-" { format!("./{file}") } else { file.to_owned() };
    shlex::try_quote(&file).map_or("FILE".to_owned(), String::from)
}

pub(super) fn next_step(summary: &Summary) -> String {
    let command = |verb| command(verb, &summary.file);
    match summary.next {
        NextStep::FixErrors => {
            format!("fix what is marked ✗, then run {} again", command("doctor"))
        }
        NextStep::SignAgain => {
            format!("if the change is yours, sign it again: {}", command("mint"))
        }
        NextStep::ReplaceRevokedKey => {
            format!("if the agent is yours, give it a new key: {}", command("mint --rekey"))
        }
        NextStep::SignWithNamedKey => {
            format!("sign it with the key that it names: {}", command("mint"))
        }
        NextStep::Mint => format!("give it an identity and a tier: {}", command("mint")),
        NextStep::RenderOrAdd { field, meaning } => {
            format!("render it with {}, or add {field} ({meaning}) and mint again", command("card"))
        }
        NextStep::Render => format!("render it: {}", command("card")),
    }
}

/// The finding, with its fix in flags and commands where there are any. `file` is what it is about.
pub(super) fn worded(found: &Diagnostic, file: Option<&str>) -> Diagnostic {
    found.clone().replace_hint(fix(found, file).or(found.hint.clone()))
}

fn fix(found: &Diagnostic, file: Option<&str>) -> Option<String> {
    let hint = found.hint.as_deref().unwrap_or_default();
    let on_file = |verb| command(verb, found.facts.get("file").or(file).unwrap_or("FILE"));
    Some(match found.code {
        Code::WouldOverwrite => format!("{hint}, or pass --force to replace it"),
        Code::NeedsFolder if found.facts.get("poster").is_some() => {
            format!("{hint} with --out-dir DIR, or show them together with `openagent poster`")
        }
        Code::NeedsFolder => format!("{hint} with --out-dir DIR"),
        Code::NeedsOutput => format!("pass -o {}", found.facts.get("example")?),
        Code::NotFound => {
            let meant = format!("{}.persona.yaml", file?);
            std::path::Path::new(&meant).is_file().then(|| format!("did you mean {meant}?"))?
        }
        Code::NotAPersona => "`openagent init` writes one".to_owned(),
        Code::FileOutsideFolder => {
            format!("{hint}, or pass --face-root {}", quoted(found.facts.get("folder")?))
        }
        Code::NoReferencePicture => format!("{hint}, or pass --avatar FILE.png to use its robot"),
        Code::PictureNotChecked => format!("{} checks it", on_file("verify")),
        Code::FaceNotAtHand => {
            "get the picture from the agent's owner, and give it with --face FILE".to_owned()
        }
        Code::PersonaNotFound => format!("{hint}, and give it with --persona FILE"),
        Code::RevocationsUnknown => format!("{hint}; `openagent registry` shows its state"),

        Code::NotADid => format!("{hint}; `openagent address FILE` prints it"),
        Code::NotAPublicKey => format!("{hint}, such as `openagent keygen` writes"),
        Code::NotAPrivateKey => format!("{hint}, the .key file of `openagent keygen`"),
        Code::NoHandle => "pass its id with --handle ID".to_owned(),
        Code::NoSuchKey => "`openagent keys` lists them".to_owned(),
        Code::SeveralKeys => format!("{hint}; `openagent keys` lists them"),
        Code::KeyNotHeld => format!(
            "get its key from its holder and run `openagent keys import FILE`, or let CI sign it \
            with OPENAGENT_KEYS; with the key in a file, run {}. To make it another agent, with a \
            new tier and no attestation, run {}",
            on_file("mint --key KEY"),
            on_file("mint --rekey")
        ),
        Code::WrongKey => {
            "sign with its own key, or pass --rekey to give it a new identity and a new tier"
                .to_owned()
        }
        Code::UnreadableKey | Code::SharedKey => {
            format!("{hint}: {}", on_file("mint --rekey"))
        }
        Code::KeyNotReused => {
            let verb = format!("mint --rekey --as {}", found.facts.get("key")?);
            format!("if it is the same agent, run {}", command(&verb, file.unwrap_or("FILE")))
        }
        Code::KeyNotForThisFile => {
            let flag = match found.facts.get("keyFile") {
                Some(key) => format!("--key {}", quoted(key)),
                None => format!("--as {}", found.facts.get("did")?),
            };
            format!("{hint}: {}", on_file(&format!("mint {flag}")))
        }
        Code::OldKeyNotForThisFile => format!(
            "if it is the same agent, run {}; if it is another, run {}",
            on_file(&format!("mint --rekey --old-key {}", quoted(found.facts.get("keyFile")?))),
            on_file("mint --rekey --no-succession")
        ),
        Code::Revoked if found.facts.get("mayBeYours").is_some() => {
            format!("{hint}: {}", on_file("mint --rekey"))
        }
        Code::SharesHomeKey => {
            format!("{hint} with `openagent mint FILE --rekey`, or pass --force to hand over both")
        }
        Code::NoKeyMade | Code::NoDefaultKey => format!("{hint} with --as"),
        Code::EditedBlock => format!("{hint}, or pass --force to drop them"),
        Code::LimitsLost => format!("{hint}; then pass --force"),
        Code::NoSuccession => {
            "if it is the same agent, restore the file, and rekey it with --old-key KEY".to_owned()
        }
        Code::SuccessionTooLong => "pass --no-succession to start afresh".to_owned(),
        Code::NotARecipient => "name a recipient's private key with --identity FILE".to_owned(),
        Code::Unsigned => format!("{hint}: {}", on_file("mint")),
        Code::SignatureBroken if found.hint.is_some() => format!("{hint}: {}", on_file("mint")),

        Code::NoRegistry => {
            "`openagent registry init DIR --name NAME` starts a registry".to_owned()
        }
        Code::RegistrySetting => "write --registry name=NAME,url=URL,key=@FILE.pub".to_owned(),
        Code::RegistryNotTrusted => format!("{hint} with --registry or `openagent registry trust`"),
        Code::IndexRefused => "correct index.json, or pass a later --expires".to_owned(),
        Code::SlugTaken => {
            "`openagent registry remove` it first, if it is to change hands".to_owned()
        }
        Code::SlugNotServed if found.hint.is_none() => {
            "`openagent registry` shows the state of each registry".to_owned()
        }
        Code::NotAttested => {
            "have the organisation run `openagent org attest` on this persona".to_owned()
        }
        Code::AwaitsAgentSignature => {
            format!("the holder of the agent's key runs {}", on_file("mint"))
        }
        Code::PromptChanged | Code::PromptNotPinned => {
            format!(
                "{hint} with `openagent sync`, or with `openagent import SOURCE --mint` and then `openagent apply FOLDER`"
            )
        }
        Code::NotANonce => "`openagent handshake challenge` makes one".to_owned(),
        Code::NotAParty => "choose the signer with --as ID".to_owned(),
        Code::SameParty => "--to names the other one".to_owned(),
        Code::EmptyTimeSpan => "--not-after must be later than --not-before".to_owned(),
        Code::NotConformant => {
            "`openagent conformance` with the same --command names them".to_owned()
        }

        Code::MissingFont => format!("{hint}, or pass --font FILE"),
        Code::FormatNotPlayed => format!("{hint}, or leave the format to --for"),
        Code::VectorsNotRun => "`openagent conformance --vectors CMD` tests those".to_owned(),
        Code::TooTallForSite => "leave out --width".to_owned(),
        Code::NoEncoder => format!("{hint}, with --format"),

        Code::UnknownFormat => {
            format!("name the format with --from: {}", found.facts.get("formats")?)
        }
        Code::OtherFormat => {
            format!("{hint}: use `openagent import --from {}`", found.facts.get("format")?)
        }

        Code::SourceNotFound => format!("{hint}, or search another folder with --within DIR"),

        Code::UnknownProvider => format!("{hint}, with --provider"),
        Code::ProviderUnavailable => {
            format!("{hint}, or pass --provider local for a voice that needs no account")
        }
        Code::VoiceNotDownloaded => format!("{hint}, with --download"),
        Code::SpeakerKeyNotHeld => format!("{hint} with --key"),
        Code::UnknownVoice => format!("{hint}, with --voice"),
        Code::UnknownLanguage => format!("{hint}, with --language or --voice"),
        Code::LanguageNotTaken => format!("--language is for --provider local; {hint}"),
        Code::NoTeam => "`openagent init --team` writes one".to_owned(),
        Code::AgentVanished => format!(
            "{hint}; if it was renamed and rewritten at once, keep its block and pass --renamed {}",
            quoted(found.facts.get("id")?)
        ),
        Code::BadVerifier => format!("--verifier: {hint}"),
        Code::BadBaseUrl => format!("--base-url: {hint}"),
        _ => return None,
    })
}
