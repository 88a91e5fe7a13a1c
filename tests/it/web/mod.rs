//! Tests of the web commands.

mod browser;
mod editor;
mod fleet;
mod gallery;
mod preview;
