mod args;
mod job;
mod memo;

use std::collections::HashMap;

pub(super) use self::args::Args;
use self::job::Job;
use super::convert;
use crate::cli::batch::Batch;
use crate::cli::input::{Input, Inputs};
use crate::cli::report::{Exit, Format};
use crate::limits::JOBS;
use crate::system::files;
use crate::{Error, Result};

pub(super) fn run(args: &Args, format: Format) -> Result<Exit> {
    if args.files.is_empty() && args.handle.is_none() {
        return Err(Error::usage("card needs a persona file, a folder or --handle SLUG")
            .with_hint("`openagent init` writes a persona"));
    }
    if args.to_charactercard || args.from_charactercard {
        let ([file], out) = (args.files.as_slice(), args.out.as_deref()) else {
            return Err(Error::usage("a character card is converted from one file")
                .with_hint("`openagent import` takes many"));
        };
        return if args.to_charactercard {
            convert::to_character_card(file, args.v2, out, format)
        } else {
            convert::from_character_card(file, out, format)
        };
    }
    let (options, budget) = args.options()?;
    let inputs = Inputs::gather(&args.files);
    if inputs.many && inputs.all.len() > 1 && args.out.is_some() {
        return Err(Error::usage("-o names one file, and there are several personas")
            .with_hint("use --out-dir DIR"));
    }
    if inputs.many && inputs.all.iter().any(|input| matches!(input, Input::Stdin)) {
        return Err(Error::usage("- must be the only input"));
    }
    if let Some(jobs) = args.jobs {
        if jobs.get() > JOBS {
            return Err(Error::usage(format!("--jobs is {jobs}, and the limit is {JOBS}")));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.get()).build_global();
        pool.map_err(|cause| Error::io(format!("cannot start {jobs} threads: {cause}")))?;
    }
    let renderer = args.fonts.renderer()?;
    let verifier = if args.handle.is_some() {
        args.registries.verifier_with_built_in()
    } else {
        args.registries.verifier()
    }?;
    if let Some(folder) = args.out_dir.as_ref().filter(|_| !args.check) {
        files::create_folder(folder)?;
    }
    let job = Job {
        args,
        options,
        budget,
        renderer,
        verifier,
        is_fleet: inputs.many || args.out_dir.is_some(),
    };
    if let Some(slug) = &args.handle {
        return Ok(job.served(slug)?.print(format));
    }
    let clashes = if inputs.many { clashes(&inputs) } else { HashMap::new() };
    Ok(Batch::new(format).with_progress(args.jobs).run(&inputs, |input| {
        let persona = input.persona()?;
        match clashes.get(persona.id()) {
            Some(names) => Err(Error::usage(format!(
                "{} have the id '{}', and would write one file",
                names.join(" and "),
                persona.id()
            ))
            .with_hint("give each an id of its own")),
            None => job.local(input, persona),
        }
    }))
}

/// The ids that several inputs have, each with the first few of those inputs.
fn clashes(inputs: &Inputs) -> HashMap<String, Vec<String>> {
    const NAMED: usize = 3;
    let mut holders: HashMap<String, Vec<&Input>> = HashMap::new();
    for input in &inputs.all {
        if let Ok(persona) = input.persona() {
            holders.entry(persona.id().to_owned()).or_default().push(input);
        }
    }
    let shared = holders.into_iter().filter(|(_, inputs)| inputs.len() > 1);
    shared
        .map(|(id, inputs)| (id, inputs.into_iter().take(NAMED).map(Input::name).collect()))
        .collect()
}
