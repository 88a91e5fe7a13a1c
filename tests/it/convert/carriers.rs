//! Character Cards in PNG and CHARX.

use std::io::{Cursor, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::refusals::refused;
use super::{import, persona, portrait, sandbox};
use crate::support::Sandbox;

const PAST_THE_LIMIT: usize = (32 << 20) + 1;

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The portrait with more chunks before `IEND`; each starts with its kind.
pub fn png_with(chunks: &[Vec<u8>]) -> Vec<u8> {
    let mut png = portrait();
    let end = png.split_off(png.len() - 12);
    for chunk in chunks {
        png.extend((chunk.len() as u32 - 4).to_be_bytes());
        png.extend(chunk);
        png.extend(crc32fast::hash(chunk).to_be_bytes());
    }
    [png, end].concat()
}

pub fn encoded(sandbox: &Sandbox, version: &str) -> Vec<u8> {
    STANDARD.encode(sandbox.bytes(&format!("in/character/{version}.json"))).into()
}

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn face(sandbox: &Sandbox, id: &str) -> Vec<u8> {
    sandbox.bytes(&format!("cast/{}", persona(sandbox, id)["face"]["ref"].as_str().unwrap()))
}

#[test]
fn each_kind_of_text_chunk_is_read_and_the_face_holds_no_card() {
    let card = encoded(&sandbox(), "v2");
    for chunk in [
        [b"tEXtChara\0", &card[..]].concat(),
        [b"zTXtchara\0\0", &deflated(&card)[..]].concat(),
        [b"iTXtchara\0\x01\0\0\0", &deflated(&card)[..]].concat(),
    ] {
        let sandbox = sandbox();
        sandbox.write("card.png", png_with(&[chunk]));
        import(&sandbox, "card.png --mint").exits(0);
        assert_eq!(face(&sandbox, "skrepka"), portrait());
        assert!(persona(&sandbox, "skrepka")["ext"]["openagent-rs"]["face_sha256"].is_string());
        sandbox.run("verify cast --require-signed").exits(0);
    }
}

#[test]
fn ccv3_wins() {
    let sandbox = sandbox();
    let older = [b"tEXtchara\0", &encoded(&sandbox, "v2")[..]].concat();
    let newer = [b"tEXtccv3\0", &encoded(&sandbox, "v3")[..]].concat();
    sandbox.write("card.png", png_with(&[older, newer]));
    import(&sandbox, "card.png").exits(0);
    assert_eq!(sandbox.list("cast"), ["captain-selkie.persona.yaml", "faces"]);
}

#[test]
fn a_charx_gives_its_main_icon_even_behind_a_picture() {
    for lead in [&b""[..], b"\xff\xd8\xff\xe0 a preview \xff\xd9"] {
        let sandbox = sandbox();
        let card = sandbox.bytes("in/character/v3.json");
        let charx = zip(&[("card.json", &card), ("assets/icon/main.png", &portrait())]);
        sandbox.write("card.bin", [lead, &charx].concat());
        import(&sandbox, "card.bin").exits(0);
        assert_eq!(face(&sandbox, "captain-selkie"), portrait());
    }
}

#[test]
fn of_a_large_charx_only_the_card_and_its_icon_are_read() {
    let sandbox = sandbox();
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in [
        ("assets/other/song.wav", vec![0; 52 << 20]),
        ("card.json", sandbox.bytes("in/character/v3.json")),
        ("assets/icon/main.png", portrait()),
    ] {
        zip.start_file(name, stored).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    sandbox.write("large.charx", zip.finish().unwrap().into_inner());
    import(&sandbox, "large.charx").exits(0);
    assert_eq!(face(&sandbox, "captain-selkie"), portrait());
    sandbox.write("large.json", vec![b' '; PAST_THE_LIMIT]);
    import(&sandbox, "large.json").exits(2).says("32 MiB");
}

#[test]
fn damaged_and_oversized_carriers_are_refused() {
    let sandbox = sandbox();
    let giant = vec![b' '; PAST_THE_LIMIT];
    let honest = zip(&[("card.json", &giant)]);
    let mut dishonest = honest.clone();
    let stated = (PAST_THE_LIMIT as u32).to_le_bytes();
    while let Some(at) = dishonest.windows(4).position(|bytes| bytes == stated) {
        dishonest[at + 3] = 0;
    }
    let whole = png_with(&[b"tEXtchara\0!!".to_vec()]);
    for (name, bytes, cause) in [
        ("plain.png", portrait(), "holds no Character Card"),
        ("cut.png", whole[..whole.len() - 14].to_vec(), "damaged"),
        ("garbled.png", whole, "not base64"),
        ("giant.png", png_with(&[[b"zTXtchara\0\0", &deflated(&giant)[..]].concat()]), "32 MiB"),
        ("giant.charx", honest, "32 MiB"),
        ("liar.charx", dishonest, "cannot be imported"),
        ("other.charx", zip(&[("a.txt", b"a")]), "card.json"),
    ] {
        sandbox.write(name, bytes);
        refused(&sandbox, name, cause);
    }
}

#[test]
fn two_cards_of_one_persona_are_told_apart_from_a_file_in_the_way() {
    let sandbox = Sandbox::new();
    sandbox.minted("p.yaml", &crate::support::persona("reed"), crate::support::RARE);
    for (name, width) in [("a.png", 160), ("b.png", 170)] {
        sandbox.run(&format!("card p.yaml -o {name} --width {width}")).exits(0);
    }
    import(&sandbox, "a.png b.png")
        .exits(2)
        .says("also has the id 'reed'")
        .omits("holds something");
    import(&sandbox, "b.png").exits(0).says("UNCHANGED");
}
