//! `card`, and `verify` on its pictures.

mod command;
mod every_format;
mod faces;
mod false_alarms;
mod fleet;
mod foil;
mod formats;
mod golden;
mod limits;
mod packs;
mod posters;
pub mod proof;
mod robots;
pub mod talking;

use image::RgbaImage;

use crate::support::{LEGENDARY, Sandbox, persona};

/// A sandbox with `p.yaml`, a minted Legendary persona with the id `reed`.
fn with_persona() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.minted("p.yaml", &persona("reed"), LEGENDARY);
    sandbox
}

pub fn picture(sandbox: &Sandbox, name: &str) -> RgbaImage {
    image::load_from_memory(&sandbox.bytes(name)).unwrap().into_rgba8()
}

/// The chunks of a PNG: each kind with its data.
pub fn chunks(png: &[u8]) -> Vec<([u8; 4], Vec<u8>)> {
    let (mut rest, mut all) = (&png[8..], Vec::new());
    while !rest.is_empty() {
        let length = u32::from_be_bytes(rest[..4].try_into().unwrap()) as usize;
        all.push((rest[4..8].try_into().unwrap(), rest[8..8 + length].to_vec()));
        rest = &rest[12 + length..];
    }
    all
}

pub fn png_of(chunks: &[([u8; 4], Vec<u8>)]) -> Vec<u8> {
    let mut png = b"\x89PNG\r\n\x1a\n".to_vec();
    for (kind, data) in chunks {
        let body = [kind, data.as_slice()].concat();
        png.extend(
            [
                &(data.len() as u32).to_be_bytes(),
                body.as_slice(),
                &crc32fast::hash(&body).to_be_bytes(),
            ]
            .concat(),
        );
    }
    png
}
