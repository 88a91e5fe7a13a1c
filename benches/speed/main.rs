//! Whole-process timings, printed as Markdown tables.
//!
//! `cargo bench -- [SECTION…] [--persona FILE] [--against 'COMMAND']`
//!
//! The sections are `cards`, `verify`, `copies`, `memory`, `portraits`, `fleets`, `posters`, `talking`, `teams`, `apply` and `rest`;
//! all run by default. `--against` names another OpenAgent tool, which is given the same arguments in the same run.
//! If that is another build of this tool, name the section `builds` to compare a fleet and a gallery too.

mod cards;
mod copies;
mod fleets;
mod measure;
mod portraits;
mod posters;
mod talking;
mod teams;

use std::path::PathBuf;

use measure::Bench;

fn main() {
    let mut persona =
        PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/ember.persona.yaml"));
    let (mut against, mut sections) = (None, Vec::new());
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--persona" => persona = arguments.next().expect("--persona takes a file").into(),
            "--against" => against = arguments.next().and_then(|command| shlex::split(&command)),
            "builds" | "cards" | "verify" | "copies" | "memory" | "portraits" | "fleets"
            | "posters" | "talking" | "teams" | "apply" | "rest" => sections.push(argument),
            other => panic!("unknown argument {other}; see the top of benches/speed/main.rs"),
        }
    }
    let (bench, persona) = (Bench::new(), persona.canonicalize().expect("the persona exists"));
    let wanted =
        |section: &str| sections.is_empty() || sections.iter().any(|named| named == section);
    if wanted("cards") {
        cards::compare(&bench, &persona, against.as_deref());
    }
    if let Some(other) = against.as_deref().filter(|_| sections.iter().any(|it| it == "builds")) {
        fleets::compare(&bench, other);
    }
    if wanted("verify") {
        cards::verify(&bench, &persona);
    }
    if wanted("copies") {
        copies::verify(&bench, &persona);
    }
    if wanted("memory") {
        cards::memory(&bench, &persona);
    }
    if wanted("portraits") {
        portraits::prepare(&bench, &persona);
    }
    if wanted("fleets") {
        fleets::scale(&bench);
    }
    if wanted("posters") {
        posters::make(&bench);
    }
    if wanted("talking") {
        talking::compare(&bench, &persona);
    }
    if wanted("teams") {
        teams::sync(&bench);
    }
    if wanted("apply") {
        teams::apply(&bench);
    }
    if wanted("rest") {
        fleets::rest(&bench, &persona);
    }
}
