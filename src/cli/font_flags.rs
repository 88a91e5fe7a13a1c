//! The flags that say which fonts a card may use.

use std::path::PathBuf;

use crate::{Renderer, Result};

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Fonts")]
pub(super) struct FontFlags {
    /// A font for characters that the bundled ones lack, such as CJK or emoji (repeatable)
    #[arg(long, value_name = "FILE")]
    font: Vec<PathBuf>,
    /// Never use a system font, so that every machine gives the same bytes
    #[arg(long)]
    no_system_fonts: bool,
}

impl FontFlags {
    pub(super) fn renderer(&self) -> Result<Renderer> {
        let renderer = if self.no_system_fonts {
            Renderer::new().without_system_fonts()
        } else {
            Renderer::new()
        };
        self.font.iter().try_fold(renderer, Renderer::with_font)
    }
}
