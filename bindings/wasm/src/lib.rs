//! The operations of `openagent`, for JavaScript. Requests and reports cross as JSON.

mod answer;
#[cfg(feature = "full")]
mod making;
#[cfg(feature = "full")]
mod statements;
mod video;

use std::collections::BTreeMap;
use std::sync::Arc;

use openagent::ops::{
    self, Context, Fetched, GivenRegistry, Input, RegistryChoice, Settings, in_memory, verify,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use self::answer::{Answer, Done, Failure};
use self::video::VideoPart;

/// What an operation may use besides its input.
#[wasm_bindgen]
#[derive(Default)]
pub struct Job {
    registries: Vec<GivenRegistry>,
    fonts: Vec<Vec<u8>>,
    personas: Vec<Vec<u8>>,
    fetched: BTreeMap<String, Result<Vec<u8>, String>>,
    video: Option<VideoPart>,
}

/// Keeps one of the fonts that an answer said were lacking.
#[cfg(feature = "full")]
#[wasm_bindgen(js_name = supplyFont)]
pub fn supply_font(file: &str, bytes: Vec<u8>) {
    in_memory::large_fonts::supply(file, bytes);
}

#[wasm_bindgen]
impl Job {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = addRegistry)]
    #[allow(clippy::too_many_arguments, reason = "JavaScript passes plain values")]
    /// `memory` is JSON. One that is damaged counts as empty.
    pub fn add_registry(
        &mut self,
        name: String,
        index: Vec<u8>,
        signature: Vec<u8>,
        key: String,
        memory: Option<String>,
        unreachable: Option<String>,
        url: Option<String>,
    ) {
        let memory = memory.map(|json| serde_json::from_str(&json).unwrap_or_default());
        self.registries.push(GivenRegistry {
            name,
            index,
            signature,
            key,
            memory,
            unreachable,
            url,
        });
    }

    #[wasm_bindgen(js_name = addFont)]
    pub fn add_font(&mut self, font: Vec<u8>) {
        self.fonts.push(font);
    }

    #[wasm_bindgen(js_name = addPersona)]
    pub fn add_persona(&mut self, file: Vec<u8>) {
        self.personas.push(file);
    }

    #[wasm_bindgen(js_name = addResponse)]
    pub fn add_response(&mut self, url: String, body: Vec<u8>) {
        self.fetched.insert(url, Ok(body));
    }

    #[wasm_bindgen(js_name = addFailure)]
    pub fn add_failure(&mut self, url: String, why: String) {
        self.fetched.insert(url, Err(why));
    }

    #[wasm_bindgen(js_name = setVideo)]
    pub fn set_video(&mut self, part: VideoPart) {
        self.video = Some(part);
    }

    /// Runs one operation, and frees the job.
    pub fn run(
        self,
        operation: &str,
        request: &str,
        name: String,
        file: Vec<u8>,
        face: Option<Vec<u8>>,
    ) -> Answer {
        if operation == "registries" {
            let states =
                self.registries.iter().map(GivenRegistry::state).collect::<Result<Vec<_>, _>>();
            let report = states.map(|states| Done::report(json!({ "states": states })));
            return Answer::new(report.map_err(Failure::from), Vec::new());
        }
        let fetched = Arc::new(Fetched::new(self.fetched));
        let settings = Settings {
            registries: RegistryChoice::Given(self.registries),
            font_files: self.fonts,
            fetched: Some(Arc::clone(&fetched)),
            video: self.video.map(|part| Box::new(part) as _),
            ..Settings::default()
        };
        let outcome = || {
            let (context, input) =
                (Context::new(settings)?, Input::given(name, file, face.as_deref())?);
            context.load_registries()?;
            match operation {
                "verify" => verify(&context, &input, self.personas, parse(request)?),
                _ => operate(&context, operation, request, &input),
            }
        };
        Answer::new(outcome(), fetched.wanted())
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Strictness {
    strict: bool,
}

fn operate(
    context: &Context,
    operation: &str,
    request: &str,
    input: &Input,
) -> Result<Done, Failure> {
    Ok(match operation {
        "validate" => {
            let Strictness { strict } = parse(request)?;
            Done::outcome(
                ops::validate::validate(context, input, strict).map_err(Failure::of_file)?,
            )
        }
        "tier" => Done::outcome(ops::tier::tier(context, input)?),
        "signedText" => Done::report(json!({ "text": in_memory::signed_text(input)? })),
        "redraw" => Done::card(in_memory::redraw(context, input, parse(request)?)?),
        #[cfg(feature = "full")]
        _ => making::operate(context, operation, request, input)?,
        #[cfg(not(feature = "full"))]
        _ => return Err(Failure::usage("this module only checks")),
    })
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct VerifyOptions {
    strict: bool,
    /// For a copy, also give a PNG of it beside the signed card.
    diff: bool,
}

fn verify(
    context: &Context,
    input: &Input,
    personas: Vec<Vec<u8>>,
    VerifyOptions { strict, diff }: VerifyOptions,
) -> Result<Done, Failure> {
    let read = |file| {
        verify::personas::read_persona(&Input::given("the persona given".into(), file, None)?)
    };
    let personas = personas.into_iter().map(read).collect::<Result<_, _>>()?;
    let request = verify::Request { strict, face: input.given_face(), personas };
    let report = verify::verify(context, input, &request).map_err(Failure::of_file)?;
    let both = report.copy().filter(|_| diff).and_then(|copy| copy.side_by_side.as_ref());
    let bytes = both.map(|both| context.renderer().map(|it| both.to_png(it))).transpose()?;
    Ok(Done { report: verification(&report), bytes })
}

/// The command line's report, with the parts that the command line only words.
fn verification(report: &verify::Report) -> Value {
    let mut json = json!(report);
    json["gaps"] = json!(report.not_checked);
    json["fault"] = json!(report.fault.clone().map(Failure::from));
    if !report.cards.is_empty() {
        json["cards"] = report.cards.iter().map(verification).collect();
    }
    if let verify::Subject::Card(card) = &report.subject {
        json["name"] = card.name.as_str().into();
        json["role"] = card.role.as_str().into();
        json["tierReason"] = card.tier_reason.as_str().into();
    }
    json
}

fn parse<T: DeserializeOwned>(request: &str) -> Result<T, Failure> {
    serde_json::from_str(request).map_err(|cause| Failure::usage(format!("bad options: {cause}")))
}
