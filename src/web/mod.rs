//! Cards in the browser: a static gallery, and a live editor on loopback.

/// Files under `assets/web`, joined into one string in the binary.
macro_rules! asset {
    ($($path:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/web/", $path))),+)
    };
}

pub(crate) mod gallery;
pub(crate) mod preview;
mod standing;
