//! Reference pictures and a prompt that keep a persona the same across generated video.

use serde::Serialize;
use serde_json::Value;

use crate::persona::face::Reference;
use crate::text::one_line;
use crate::{Diagnostic, Persona};

/// The provider of a recipe that names none, as the standard has it.
const DEFAULT_PROVIDER: &str = "google-gemini";

/// What a video model needs for one scene.
#[derive(Serialize)]
pub(crate) struct Shot {
    /// Absolute paths and URLs, the portrait first.
    pub(crate) refs: Vec<String>,
    pub(crate) provider: Option<String>,
    pub(crate) model: Option<String>,
    pub(crate) seed: Value,
    pub(crate) prompt: String,
    #[serde(skip)]
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Shot {
    pub(crate) fn new(persona: &Persona, scene: &str) -> Self {
        let (refs, warnings) = references(persona);
        let recipe = &persona.value()["face"]["recipe"];
        let provider = persona.text("/face/recipe/provider").unwrap_or(DEFAULT_PROVIDER);
        Self {
            prompt: prompt(persona, scene, !refs.is_empty()),
            refs,
            provider: recipe.is_object().then(|| provider.to_owned()),
            model: persona.text("/face/recipe/model").map(str::to_owned),
            seed: recipe["seed"].clone(),
            warnings,
        }
    }
}

fn references(persona: &Persona) -> (Vec<String>, Vec<Diagnostic>) {
    let (mut refs, mut warnings) = (Vec::new(), Vec::new());
    for field in ["ref", "full", "sprite"] {
        let text = persona.text(&format!("/face/{field}")).unwrap_or_default();
        let place = match Reference::new(text) {
            Reference::Generated => continue,
            Reference::Data(_) | Reference::Web(_) => text.trim().to_owned(),
            Reference::Path(path) => {
                let file = persona.base().file(path);
                if !file.as_ref().is_some_and(|file| file.is_file()) {
                    let missing = Diagnostic::new(
                        format!("face.{field}"),
                        format!("there is no file {path}"),
                    );
                    warnings.push(missing.with_hint("put the picture there, or correct the path"));
                }
                let absolute = file.and_then(|file| std::path::absolute(file).ok());
                absolute.map_or(path.to_owned(), |file| file.display().to_string())
            }
        };
        if !refs.contains(&place) {
            refs.push(place);
        }
    }
    if refs.is_empty() {
        warnings.push(
            Diagnostic::new("face.ref", "with no picture, the likeness will drift between clips")
                .with_hint("set it to a portrait"),
        );
    }
    (refs, warnings)
}

fn prompt(persona: &Persona, scene: &str, has_pictures: bool) -> String {
    let field = |pointer| persona.text(pointer).map(one_line);
    let name = one_line(persona.name());
    let subject = field("/role").map_or(name.clone(), |role| format!("{name}, {role}"));
    let lines = [
        ("Scene", Some(scene.trim().to_owned())),
        ("Subject", Some(subject)),
        ("Features that never change", field("/face/anchor")),
        ("The portrait was made from", field("/face/recipe/prompt")),
        ("Demeanour", field("/behavior")),
        ("Voice, if there is speech", field("/voice/audio/style")),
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
