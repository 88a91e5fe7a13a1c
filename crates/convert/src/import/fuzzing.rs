//! The entry point for fuzzers, and a seeded run of it.

use super::formats::{self, IMPORTERS};
use super::plan::Agent;
use super::source::{SourceFile, SourceLocation};

/// Sniffs and parses bytes as every format, and builds each persona, with no I/O.
///
/// # Panics
/// When a format accepts the bytes and its persona is not valid.
pub fn fuzz(bytes: &[u8]) {
    // The bytes also stand for each file that the source names, such as its soul.
    let neighbours = |_: &str, _| Ok(bytes.to_vec());
    let source = SourceFile::new(
        bytes,
        SourceLocation { neighbours: Some(&neighbours), ..SourceLocation::default() },
    );
    if formats::detect(&source).is_none() {
        assert!(!formats::unknown(&source).message().is_empty());
    }
    for importer in &IMPORTERS {
        for draft in importer.read(&source).iter().flatten() {
            let fields = draft.finish("agent", |key| Some(crate::words::names::id(key)));
            let plan = Agent::new(importer, draft, "").create("a.persona.yaml".into(), fields);
            if let Err(fault) = plan {
                assert!(fault.message().contains("too large"), "{}: {fault}", importer.name);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    const SPLINTERS: [&str; 20] = [
        "\n", "\n---\n", ": ", "\"", "{{char}}", "{{", "](", "**", "*", "(", "é", "。", "İ",
        "\u{202e}", "\\u0000", "null", "[]", "- ", "# ", "You are ",
    ];

    #[test]
    fn mutated_sources_give_a_valid_persona_or_an_error() {
        let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/import");
        let walk = ignore::WalkBuilder::new(fixtures).sort_by_file_name(Ord::cmp).build();
        let seeds: Vec<Vec<u8>> =
            walk.filter_map(|entry| std::fs::read(entry.ok()?.path()).ok()).collect();
        assert!(seeds.len() >= 10);
        let mut random = fastrand::Rng::with_seed(5);
        for seed in seeds.iter().cycle().take(seeds.len() * 120) {
            let mut bytes = seed.clone();
            for _ in 0..random.usize(1..4) {
                let start = random.usize(..=bytes.len());
                let end = (start + random.usize(..3) * random.usize(..20)).min(bytes.len());
                let patch = match random.u8(..8) {
                    0 => vec![random.u8(..)],
                    1 => Vec::new(),
                    _ => SPLINTERS[random.usize(..SPLINTERS.len())].into(),
                };
                bytes.splice(start..end, patch);
            }
            crate::fuzz(&bytes);
        }
    }
}
