//! One persona's way to a card on disk.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::Args;
use super::memo::{Facts, Memo};
use crate::card::fit::{self, byte_size};
use crate::cli::input::Input;
use crate::cli::report::{Exit, Report};
use crate::cli::summary;
use crate::cli::terminal::Text;
use crate::identity::keystore::file_stem;
use crate::persona::face::{Face, Reference};
use crate::system::files::{self, Keep};
use crate::trust::mint::Changes;
use crate::trust::provenance::claimed_key;
use crate::trust::signer::Signer;
use crate::{Card, CardOptions, Diagnostic, Persona, Profile, Renderer, Result, Verifier};

pub(super) struct Job<'a> {
    pub(super) args: &'a Args,
    pub(super) options: CardOptions,
    pub(super) budget: Option<usize>,
    pub(super) renderer: Renderer,
    pub(super) verifier: Verifier,
    pub(super) is_fleet: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Written,
    UpToDate,
    Stale,
}

struct Done {
    outcome: Outcome,
    facts: Facts,
    warnings: Vec<Diagnostic>,
}

impl Job<'_> {
    pub(super) fn served(&self, slug: &str) -> Result<Report> {
        let pack = self.verifier.registries.fetch_pack(slug, &self.verifier.network)?;
        let out = self.output(&pack.persona, None)?;
        let profile = self.verifier.verify_with_face(pack.persona, pack.face);
        let done = self.produce(&profile, &out, || Ok(()))?;
        Ok(self.report(slug, &profile, &out, done).warn(pack.warnings))
    }

    pub(super) fn local(&self, input: &Input, persona: Persona) -> Result<Report> {
        let (file, out) = (input.name(), self.output(&persona, input.path())?);
        let face = Face::load(&persona, &self.verifier.network);
        let is_blank =
            claimed_key(&persona).is_none() && persona.text("/provenance/signature").is_none();
        let may_mint =
            is_blank && self.options.format.is_animated() && !self.args.no_sign && !self.args.check;
        let Some(path) = input.path().filter(|_| may_mint) else {
            let profile = self.verifier.verify_with_face(persona, face);
            let mut report =
                self.report(&file, &profile, &out, self.produce(&profile, &out, || Ok(()))?);
            if profile.did().is_none() && profile.signature_error().is_none() && !self.is_fleet {
                report.text = report.text.field("next", summary::next_step(&file, &profile));
            }
            return Ok(report);
        };
        let minted = Signer::PerPersona.mint(
            &persona,
            Some(path),
            face.as_ref().ok().and_then(Option::as_ref),
            &Changes::minting(),
        )?;
        let profile = self.verifier.verify_with_face(minted.persona, face);
        // The persona is changed only once its card has been drawn.
        let done = self.produce(&profile, &out, || {
            files::replace(path, &persona.to_bytes(), &profile.persona().to_bytes())
        })?;
        let mut report = self.report(&file, &profile, &out, done);
        let key = minted.key_path.unwrap_or_default().display().to_string();
        report.text = report
            .text
            .field("minted", format!("{file} is now signed; its key is {key} (back it up)"));
        if !self.is_fleet {
            report.text = report.text.field(
                "next",
                format!(
                    "{} checks it; mint again after any edit",
                    summary::command("doctor", &file)
                ),
            );
        }
        summary::extend(&mut report.json, json!({ "minted": true, "keyPath": key }));
        Ok(report)
    }

    /// Where the card goes, refused if that is something that the card is made from.
    fn output(&self, persona: &Persona, file: Option<&Path>) -> Result<PathBuf> {
        let kind = if self.options.is_og() { "og" } else { "card" };
        let name = format!("{}.{kind}.{}", file_stem(persona.id()), self.options.format);
        let out = self
            .args
            .out
            .clone()
            .unwrap_or_else(|| self.args.out_dir.clone().unwrap_or_default().join(name));
        let pictures = ["/face/ref", "/face/full", "/face/sprite", "/voice/audio/ref"]
            .into_iter()
            .filter_map(|field| match Reference::new(persona.text(field)?) {
                Reference::Path(path) => persona.base().file(path),
                _ => None,
            });
        let inputs: Vec<PathBuf> =
            pictures.chain(file.map(Path::to_owned)).chain(self.args.audio.clone()).collect();
        if !self.args.check {
            files::check_output(&out, &inputs.iter().map(PathBuf::as_path).collect::<Vec<_>>())?;
        }
        Ok(out)
    }

    fn render(&self, profile: &Profile) -> Result<(Card, CardOptions)> {
        fit::within(&self.renderer, profile, &self.options, self.budget.unwrap_or(usize::MAX))
    }

    /// Renders and writes, calling `before_writing` between the two. `--check` trusts no memo.
    fn produce(
        &self,
        profile: &Profile,
        out: &Path,
        before_writing: impl FnOnce() -> Result<()>,
    ) -> Result<Done> {
        let uses_memo = self.is_fleet && !self.args.check && self.options.clip.is_none();
        let inputs =
            || format!("{} {:?}", self.renderer.fingerprint(profile, &self.options), self.budget);
        let memo = uses_memo.then(|| Memo::new(out, inputs())).flatten();
        if let Some(facts) = memo.as_ref().and_then(Memo::recall) {
            before_writing()?;
            return Ok(Done { outcome: Outcome::UpToDate, facts, warnings: Vec::new() });
        }
        let (card, options) = self.render(profile)?;
        before_writing()?;
        let outcome = if (self.is_fleet || self.args.check) && files::holds(out, &card.bytes) {
            Outcome::UpToDate
        } else if self.args.check {
            Outcome::Stale
        } else {
            files::write(out, &card.bytes, Keep::Derived).map(|()| Outcome::Written)?
        };
        let facts = Facts::of(&card, &options);
        // A font may be installed tomorrow, and a warning is worth repeating until it is mended.
        if let Some(memo) = memo.filter(|_| !card.is_foreign && card.warnings.is_empty()) {
            memo.record(&card.bytes, facts);
        }
        Ok(Done { outcome, facts, warnings: card.warnings })
    }

    fn report(
        &self,
        file: &str,
        profile: &Profile,
        out: &Path,
        Done { outcome, facts, warnings }: Done,
    ) -> Report {
        let (format, path) = (self.options.format, out.display().to_string());
        let moves = format.is_animated()
            && (crate::card::moves(profile.tier()) || self.options.clip.is_some());
        let mut details = vec![format.to_string(), format!("{}×{}", facts.width, facts.height)];
        details.extend(moves.then(|| format!("{}f@{}fps", facts.frames, facts.fps)));
        details.push(byte_size(facts.bytes));
        let (word, status) = match outcome {
            Outcome::Written => ("CARD", "written"),
            Outcome::UpToDate => ("UP TO DATE", "up-to-date"),
            Outcome::Stale => ("STALE", "stale"),
        };
        let ok = outcome != Outcome::Stale;
        let heading = Text::verdict(ok, word).plain(format!(
            "{path} ({}) — {} · ",
            details.join(" · "),
            profile.friendly_id()
        ));
        let mut text = summary::standing(heading, profile);
        if profile.conferral().is_some() {
            text = text.field("tier", profile.tier_reason());
        }
        if format.is_animated() && !moves {
            text = text.field(
                "note",
                format!("{} does not move, so this {format} holds one picture", profile.tier()),
            );
        }
        if !ok {
            text = text.field("next", "run this again without --check");
        }
        let more = json!({
            "ok": ok, "out": path, "status": status, "format": format.extension(), "width": facts.width, "height": facts.height,
            "frames": facts.frames, "fps": moves.then_some(facts.fps), "bytes": facts.bytes, "animated": moves, "minted": false,
            "registry": profile.conferral().map(|conferral| conferral.registry()), "org": profile.verified_domain(),
        });
        let about_persona = summary::broken_signature(file, profile)
            .into_iter()
            .chain(summary::unverified_org(profile));
        Report::new(Exit::verdict(ok), summary::json(file, profile, more), text)
            .warn(about_persona.chain(warnings))
    }
}
