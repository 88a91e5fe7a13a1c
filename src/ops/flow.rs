//! Reference pictures and a prompt that keep a persona the same across generated video.

use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use super::{Code, Context, Input, Outcome, export, shown};
use crate::persona::face::{self, FaceFile, Reference};
use crate::text::one_line;
use crate::{Diagnostic, Error, Persona, Result};
use openagent_convert::ExportFormat;

/// The provider of a recipe that names none, as the standard has it.
const DEFAULT_PROVIDER: &str = "google-gemini";

/// What a video model needs for one scene.
#[derive(Serialize)]
pub struct Report {
    /// The file's name, or `-` for standard input.
    pub file: String,
    /// The persona's id.
    pub id: String,
    /// The agent's name.
    pub name: String,
    /// The agent's role.
    pub role: String,
    /// The video engine that the user named. The prompt is the same for all.
    pub engine: Option<String>,
    /// Absolute paths and URLs, the portrait first.
    pub refs: Vec<String>,
    /// The provider in the face's recipe.
    pub provider: Option<String>,
    /// The model in the face's recipe.
    pub model: Option<String>,
    /// The seed in the face's recipe, or null.
    pub seed: Value,
    /// The prompt for the video engine.
    pub prompt: String,
}

/// `avatar` is a file to write the persona's avatar to, which is how a robot gets a picture.
pub fn flow(
    context: &Context,
    input: &Input,
    scene: &str,
    engine: Option<&str>,
    avatar: Option<&Path>,
) -> Result<Outcome<Report>> {
    if scene.trim().is_empty() {
        return Err(Error::usage("the scene is empty").with_hint("say what happens, in quotes"));
    }
    let persona = input.persona()?;
    let (mut refs, mut warnings) = references(context, &persona);
    if let Some(path) = avatar {
        let output = export::Output { file: Some(path.to_owned()), force: false };
        warnings.extend(
            export::export_persona(context, input, persona.clone(), ExportFormat::Avatar, &output)
                .map_err(without_force)?
                .warnings,
        );
        refs.insert(0, shown(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned())));
    }
    if refs.is_empty() {
        let drift = "with no picture, the likeness will drift between clips";
        let warning = Diagnostic::new("face.ref", drift).with_code(Code::NoReferencePicture);
        warnings.push(warning.with_hint("set it to a portrait"));
    }
    let recipe = persona.fields().face.recipe.as_ref();
    let report = Report {
        file: input.name(),
        id: persona.id().to_owned(),
        name: persona.name().to_owned(),
        role: persona.fields().role.clone().unwrap_or_default(),
        engine: engine.map(str::to_owned),
        prompt: prompt(&persona, scene, !refs.is_empty()),
        refs,
        provider: recipe
            .map(|recipe| recipe.provider.as_deref().unwrap_or(DEFAULT_PROVIDER).into()),
        model: recipe.and_then(|recipe| recipe.model.clone()),
        seed: recipe.map(|recipe| recipe.seed.clone()).unwrap_or_default(),
    };
    Ok(Outcome::new(report, warnings))
}

/// A file in the avatar's way cannot be forced out here, so no fix may offer that.
fn without_force(cause: Error) -> Error {
    if cause.cause() == Code::WouldOverwrite {
        Error::usage(cause.message()).with_hint("choose another file")
    } else {
        cause
    }
}

/// Whoever follows the report uploads these files, so one that is no picture is left out.
fn local_reference(
    context: &Context,
    persona: &Persona,
    path: &str,
) -> (Option<String>, Option<Diagnostic>) {
    let Ok(file) = context.files.locate(persona, path) else {
        return (None, Some(Diagnostic::new("", format!("{path} is a network path"))));
    };
    // A video model may read a format that we cannot.
    let is_named_as_picture = file.real.extension().is_some_and(face::is_picture_extension);
    let absolute = shown(&std::path::absolute(&file.path).unwrap_or(file.path));
    let picture = context.files.picture(persona, path);
    let check = |picture: FaceFile| {
        if is_named_as_picture { Ok(picture) } else { picture.require_picture().map(|()| picture) }
    };
    match picture.and_then(check) {
        Ok(_) => (Some(absolute), None),
        Err(cause) if cause.cause() == Code::NotFound => {
            let missing =
                Diagnostic::new("", format!("there is no file {path}")).with_code(Code::NotFound);
            (Some(absolute), Some(missing.with_hint("put the picture there, or correct the path")))
        }
        Err(cause) => (None, Some(cause.about("left out").into())),
    }
}

fn references(context: &Context, persona: &Persona) -> (Vec<String>, Vec<Diagnostic>) {
    let (face, mut refs, mut warnings) = (&persona.fields().face, Vec::new(), Vec::new());
    for (field, text) in [("ref", &face.reference), ("full", &face.full), ("sprite", &face.sprite)]
    {
        let text = text.as_deref().unwrap_or_default();
        let (place, warning) = match Reference::new(text) {
            Reference::Generated => continue,
            Reference::Data(_) | Reference::Web(_) => (Some(text.trim().to_owned()), None),
            Reference::Path(path) => local_reference(context, persona, path),
        };
        warnings.extend(warning.map(|found| found.at(format!("face.{field}"))));
        refs.extend(place.filter(|place| !refs.contains(place)));
    }
    (refs, warnings)
}

fn prompt(persona: &Persona, scene: &str, has_pictures: bool) -> String {
    let fields = persona.fields();
    // A run of hard spaces could wrap a field into a line of its own.
    let one_line = |text: &str| one_line(&text.replace('\u{a0}', " "));
    let field = |text: &Option<String>| text.as_deref().map(one_line);
    let name = one_line(persona.name());
    let subject = field(&fields.role).map_or(name.clone(), |role| format!("{name}, {role}"));
    let lines = [
        ("Scene", Some(scene.trim().to_owned())),
        ("Subject", Some(subject)),
        ("Features that never change", field(&fields.face.anchor)),
        (
            "The portrait was made from",
            fields.face.recipe.as_ref().and_then(|recipe| field(&recipe.prompt)),
        ),
        ("Demeanour", field(&fields.behavior)),
        ("Voice, if there is speech", field(&fields.voice.audio.style)),
    ];
    let described: String = lines
        .into_iter()
        .filter_map(|(label, text)| Some(format!("{label}: {}\n", text?)))
        .collect();
    let source = if has_pictures { "the reference pictures" } else { "this description" };
    format!(
        "{described}Continuity: {name} is one and the same character in every shot. \
         Take the face, build, clothing and art style from {source}, and change none of them."
    )
}
