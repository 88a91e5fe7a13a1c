use std::path::PathBuf;

use serde_json::json;

use crate::cli::batch::Batch;
use crate::cli::input::{Input, Inputs};
use crate::cli::report::{Exit, Format, Report};
use crate::cli::summary;
use crate::cli::terminal::Text;
use crate::flow::Shot;
use crate::persona::face::Reference;
use crate::{Error, Result};

/// Print reference pictures and a prompt that keep a persona the same in generated video
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent flow nova.persona.yaml 'plotting a course by lamplight'
  openagent flow nova.persona.yaml 'on the quay at dawn' --engine veo --json")]
pub(in crate::cli) struct Args {
    /// A persona, or - for standard input
    file: PathBuf,
    /// What happens in the clip
    scene: String,
    /// The video engine to record in the output; the prompt is the same for all
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
}

pub(super) fn run(args: &Args, format: Format) -> Result<Exit> {
    if args.scene.trim().is_empty() {
        return Err(Error::usage("the scene is empty").with_hint("say what happens, in quotes"));
    }
    let inputs = Inputs { all: vec![Input::new(&args.file)], many: false };
    Ok(Batch::new(format).run(&inputs, |input| report(args, input)))
}

fn report(args: &Args, input: &Input) -> Result<Report> {
    let persona = input.persona()?;
    let shot = Shot::new(&persona, &args.scene);
    let mut json = json!({
        "ok": true,
        "file": input.name(),
        "id": persona.id(),
        "name": persona.name(),
        "role": persona.value()["role"],
        "engine": args.engine,
    });
    summary::extend(&mut json, json!(shot));
    let heading = Text::verdict(true, "FLOW").plain(persona.name()).plain(" — ");
    let advice = if shot.refs.is_empty() { "" } else { "attach the pictures, and " };
    let mut text = heading.plain(format!("{advice}paste the prompt into a video model")).end();
    for place in &shot.refs {
        let is_inline = matches!(Reference::new(place), Reference::Data(_));
        text =
            text.field("picture", if is_inline { "a data URI, which --json gives" } else { place });
    }
    if let (Some(provider), Some(model)) = (&shot.provider, &shot.model) {
        let seed = Some(&shot.seed).filter(|seed| !seed.is_null());
        let seed = seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        text = text.field("recipe", format!("{model} on {provider}{seed}"));
    }
    text = args.engine.iter().fold(text, |text, engine| text.field("engine", engine));
    Ok(Report::success(json, text.end().append(&Text::lines(&shot.prompt))).warn(shot.warnings))
}
