//! The flags that many commands share, and the context that they come to.

use std::path::PathBuf;

use super::report::Format;
use super::terminal;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use openagent_base::named::Named;

use crate::Result;
use crate::ops::{Context, Environment, RegistryChoice, Settings};

/// The flags that every command takes.
#[derive(clap::Args)]
pub(super) struct Global {
    /// Print one JSON value, errors included
    #[arg(long, global = true, display_order = 900)]
    json: bool,
    /// Let personas use pictures under this folder, outside their own (repeatable)
    #[arg(long, global = true, value_name = "DIR", display_order = 899)]
    face_root: Vec<PathBuf>,
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Registries")]
pub(super) struct RegistryFlags {
    /// Also trust a registry: name=NAME,url=URL,key=@FILE.pub (repeatable; optional sig=URL, requireKeys=true)
    #[arg(long, value_name = "SPEC")]
    registry: Vec<String>,
    /// Consult no registry, not even the bundled one
    #[arg(long)]
    no_registry: bool,
    /// Open no socket; registries are read from the cache
    #[arg(long)]
    offline: bool,
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Fonts")]
pub(super) struct FontFlags {
    /// A font for characters that the bundled ones lack, such as Tamil (repeatable)
    #[arg(long, value_name = "FILE")]
    font: Vec<PathBuf>,
    /// Never use a system font, so that every machine gives the same bytes
    #[arg(long)]
    no_system_fonts: bool,
}

impl Global {
    pub(super) fn format(&self) -> Format {
        if self.json { Format::Json } else { Format::Text }
    }

    pub(super) fn settings(&self) -> Settings {
        let face_roots = self.face_root.clone();
        Settings { environment: Environment::of_process(), face_roots, ..Settings::default() }
    }

    /// For a command with no flags for registries. It asks the user's own, if it meets a signature.
    pub(super) fn context(&self) -> Result<Context> {
        Context::new(self.settings().registries(&RegistryFlags::default()))
    }
}

impl Settings {
    pub(super) fn registries(self, flags: &RegistryFlags) -> Self {
        let configured = RegistryChoice::Configured(flags.registry.clone());
        let registries = if flags.no_registry { RegistryChoice::None } else { configured };
        Self { registries, offline: flags.offline, ..self }
    }

    pub(super) fn fonts(self, flags: &FontFlags) -> Self {
        Self { fonts: flags.font.clone(), no_system_fonts: flags.no_system_fonts, ..self }
    }

    /// Loads fonts and registries at once, so that a wrong flag stops the command before any
    /// input, and warns of each registry that confers nothing.
    pub(super) fn load(self) -> Result<Context> {
        let has_fonts = !self.fonts.is_empty();
        let context = Context::new(self)?;
        if has_fonts {
            context.renderer()?;
        }
        context.load_registries()?;
        terminal::warn(None, &context.registry_warnings());
        Ok(context)
    }
}

/// Parses one of the names of a choice, and offers them in the help and the completions.
pub(super) fn choice<T: Named + Send + Sync>() -> impl TypedValueParser<Value = T> {
    described::<T>(|_| None)
}

/// Like [`choice`], with a line of help for each.
pub(super) fn described<T: Named + Send + Sync>(
    help: fn(T) -> Option<&'static str>,
) -> impl TypedValueParser<Value = T> {
    let values = T::NAMES.iter().map(|&(it, names)| {
        let value = PossibleValue::new(names[0]).aliases(&names[1..]);
        help(it).into_iter().fold(value, PossibleValue::help)
    });
    PossibleValuesParser::new(values).try_map(|name| T::from_name(&name))
}
