//! Gives the verdict on a persona, a card in any format, or an A2A AgentCard.
//!
//! `cargo run --example verify_any_file -- examples/nova.persona.yaml`

use std::path::PathBuf;
use std::process::ExitCode;

use openagent::ops::{Context, Input, Settings, verify};
use openagent::{Code, Result};

fn main() -> Result<ExitCode> {
    let context = Context::new(Settings::of_user())?;
    let files = std::env::args_os().skip(1).map(PathBuf::from);
    let failures = files.filter(|file| !is_genuine(&context, Input::File(file.clone()))).count();
    Ok(ExitCode::from(u8::from(failures > 0)))
}

fn is_genuine(context: &Context, input: Input) -> bool {
    let checked = verify::verify(context, &input, &verify::Request::default());
    match &checked {
        Ok(report) => println!("{}: {:?}, {}", input.name(), report.verdict, report.reason),
        Err(error) if error.cause() == Code::NotFound => println!("{}: no such file", input.name()),
        Err(error) => println!("{}: {error}", input.name()),
    }
    checked.is_ok_and(|report| report.verdict.passes())
}

#[test]
fn only_a_genuine_file_passes() {
    let home = tempfile::tempdir().unwrap();
    let context = Context::new(Settings::with_home(home.path())).unwrap();
    let passes = |file: &str| is_genuine(&context, Input::File(file.into()));
    assert!(passes("examples/nova.persona.yaml"));
    assert!(!passes("examples/wick.persona.yaml") && !passes("examples/absent.png"));
}
