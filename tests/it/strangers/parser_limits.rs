//! Each parser refuses a file past a limit, under a cap on memory and processor time.

use std::io::Write;

use crate::support::{Run, Sandbox, repository};
use crate::trust::support::restricted;

fn capped(sandbox: &Sandbox, line: &str) -> Run {
    restricted(sandbox, "ulimit -d 300000; ulimit -t 30", line)
}

/// A JSON object of `start` and a list with more nodes than the limit.
fn many_nodes(start: &str) -> String {
    format!(r#"{{{start} "more": [{}0]}}"#, "0,".repeat(2_000_000))
}

fn chunk(kind: &[u8], data: &[u8]) -> Vec<u8> {
    let body = [kind, data].concat();
    [&(data.len() as u32).to_be_bytes(), &body[..], &crc32fast::hash(&body).to_be_bytes()].concat()
}

fn png(width: u32, height: u32, chunks: &[u8]) -> Vec<u8> {
    let header = [&width.to_be_bytes()[..], &height.to_be_bytes(), &[8, 0, 0, 0, 0]].concat();
    let (header, data, end) = (chunk(b"IHDR", &header), chunk(b"IDAT", &[]), chunk(b"IEND", &[]));
    [b"\x89PNG\r\n\x1a\n", &header[..], chunks, &data, &end].concat()
}

#[test]
fn a_small_charx_of_many_nodes_is_refused() {
    let sandbox = Sandbox::new();
    let charx = repository("tests/fixtures/strangers/many-nodes.charx");
    sandbox.write("a.charx", std::fs::read(charx).unwrap());
    capped(&sandbox, "import a.charx").exits(2).says("2000000 nodes");
}

#[test]
fn the_node_limit_holds_wherever_json_is_read() {
    let sandbox = Sandbox::new();
    let card = many_nodes(r#""name": "Reed", "first_mes": "Hello \" there","#);
    sandbox.write("card.json", &card);
    sandbox.write("card.png", png(1, 1, &chunk(b"tEXt", format!("chara\0{card}").as_bytes())));
    sandbox.write("suite.json", many_nodes(r#""spec_levels": [], "cases": [],"#));
    sandbox.write("site/index.json", many_nodes(r#""name": "quay", "slugs": [],"#));
    sandbox.write("receipts.json", many_nodes(""));
    for line in [
        "receipt history receipts.json",
        "receipt verify receipts.json",
        "import card.json",
        "import card.png",
        "conformance --manifest suite.json",
        "registry remove site reed",
    ] {
        capped(&sandbox, line).exits(2).says("2000000 nodes");
    }
}

#[test]
fn the_depth_limit_holds_for_json() {
    let sandbox = Sandbox::new();
    for (depth, exit) in [(99, 0), (100, 2)] {
        let deep = "[".repeat(depth) + &"]".repeat(depth);
        sandbox.write("card.json", format!(r#"{{"name": "A", "first_mes": "[[", "x": {deep}}}"#));
        let run = capped(&sandbox, "import card.json").exits(exit);
        assert_eq!(run.stderr.contains("100 levels"), exit == 2);
    }
}

#[test]
fn an_imported_picture_past_the_pixel_limit_is_left_out() {
    let sandbox = Sandbox::new();
    let card = chunk(b"tEXt", b"chara\0{\"name\": \"Reed\", \"first_mes\": \"Hello\"}");
    sandbox.write("card.png", png(8000, 8001, &card));
    capped(&sandbox, "import card.png").exits(0).says("64 megapixels");
    assert!(!sandbox.path("faces").exists());
}

#[test]
fn a_png_or_zip_of_very_many_parts_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("a.png", png(1, 1, &chunk(b"teSt", &[]).repeat(1_000_000)));
    capped(&sandbox, "verify a.png").exits(2).says("1000000 chunks");
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for name in (0..65_535).map(|n| n.to_string()).chain(["card.json".to_owned()]) {
        zip.start_file(name, stored).unwrap();
    }
    zip.write_all(br#"{"name": "Reed", "first_mes": "Hello"}"#).unwrap();
    sandbox.write("a.charx", zip.finish().unwrap().into_inner());
    capped(&sandbox, "import a.charx").exits(2).says("65535 files");
}

#[test]
fn a_history_of_countless_damaged_records_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("history", ",\n".repeat(8_000_000));
    capped(&sandbox, "receipt history history").exits(2).says("200000 records");
}
