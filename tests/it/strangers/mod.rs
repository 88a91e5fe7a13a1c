//! A stranger's file gets no key and no picture, and no command loses the user's work.

mod denied_tools;
mod edited_cards;
mod exports;
#[cfg(unix)]
mod gallery_builds;
mod imported_pictures;
mod keys;
mod leaks;
mod lost_words;
mod lost_work;
#[cfg(target_os = "linux")]
mod parser_limits;
#[cfg(unix)]
mod pictures;
#[cfg(target_os = "linux")]
mod qr_search;
#[cfg(unix)]
mod returned_personas;
#[cfg(target_os = "linux")]
mod short_video;
mod terminal_text;
mod verdicts;
mod yaml_1_1;
