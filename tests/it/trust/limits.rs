//! Each limit from both sides, and large inputs, under caps on memory and processor time.

use serde_json::{Map, Value, json};

use super::support::{HARBOUR, did, listing, publish, restricted, signature, source, with_pilot};
use crate::support::{RARE, Run, Sandbox, persona, small_picture};

const MIB: usize = 1 << 20;

fn capped(sandbox: &Sandbox, line: &str) -> Run {
    restricted(sandbox, "ulimit -v 700000; ulimit -t 10; export MALLOC_ARENA_MAX=1", line)
}

fn padded(text: &str, size: usize) -> String {
    format!("{text}{}", " ".repeat(size - text.len()))
}

fn sparse(sandbox: &Sandbox, name: &str, size: usize) {
    std::fs::File::create(sandbox.path(name)).unwrap().set_len(size as u64).unwrap();
}

fn validate_with_ext(ext: &str) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", format!("{}ext:\n  t:\n{ext}\n", persona("reed")));
    capped(&sandbox, "validate p.yaml")
}

#[test]
fn a_persona_is_at_most_one_mebibyte_also_once_signed() {
    let sandbox = Sandbox::new();
    let largest = padded(&(persona("reed") + "#"), MIB);
    sandbox.write("p.yaml", &largest);
    capped(&sandbox, "validate p.yaml").exits(0);
    capped(&sandbox, "mint p.yaml").exits(2).says("1 MiB");
    assert!(sandbox.read("p.yaml") == largest);
    for size in [MIB + 1, 10 * MIB, 4000 * MIB] {
        sparse(&sandbox, "p.yaml", size);
        capped(&sandbox, "validate p.yaml").exits(1).says("1 MiB");
        capped(&sandbox, "validate - < p.yaml").exits(1).says("1 MiB");
    }
}

#[test]
fn a_persona_is_at_most_64_levels_deep() {
    // The persona, `ext` and its entry are three levels.
    let flow =
        |levels: usize| format!("    v: {}{}", "[".repeat(levels - 3), "]".repeat(levels - 3));
    let block = |levels: usize| format!("    v:\n      {}x", "- ".repeat(levels - 3));
    for nest in [flow, block] {
        validate_with_ext(&nest(64)).exits(0);
        for levels in [65, 640, 400_000] {
            validate_with_ext(&nest(levels)).exits(1).says("64 levels");
        }
    }
    let chain: String = (1..70).map(|i| format!("\n    k{i}: &a{i} [*a{}]", i - 1)).collect();
    validate_with_ext(&format!("    k0: &a0 x{chain}")).exits(1).says("64 levels");
}

#[test]
fn a_persona_expands_to_at_most_100_000_nodes() {
    // The rest of the file has 38 nodes, keys included.
    let list = |nodes: usize| format!("    v: [{}]", "0,".repeat(nodes - 38));
    validate_with_ext(&list(100_000)).exits(0);
    for nodes in [100_001, 500_000] {
        validate_with_ext(&list(nodes)).exits(1).says("100000 nodes");
    }
    let level = |i: usize| format!("\n    k{i}: &a{i} [{}]", format!("*a{},", i - 1).repeat(9));
    validate_with_ext(&format!("    k0: &a0 x{}", (1..12).map(level).collect::<String>()))
        .exits(1)
        .says("100000 nodes");
    let long = format!("    a: &a {}\n    b: [{}]", "x".repeat(500_000), "*a,".repeat(50_000));
    validate_with_ext(&long).exits(1).says("8 MiB of text");
}

#[test]
fn forty_thousand_keys_sign_verify_and_fail_in_linear_time() {
    let sandbox = Sandbox::new();
    sandbox.write("face.png", small_picture(1));
    let head = persona("reed").replace("generated", "face.png");
    let keys =
        |form: &str| (0..40_000).map(|i| form.replace('N', &i.to_string())).collect::<String>();
    for ext in [format!("ext:\n{}", keys("  kN: {}\n")), format!("ext: {{{}}}\n", keys("kN: {}, "))]
    {
        sandbox.write("p.yaml", format!("{head}{ext}"));
        capped(&sandbox, "mint p.yaml").exits(0);
        capped(&sandbox, "verify p.yaml --require-signed").exits(0);
    }
    for wrong in [format!("ext: {{{}}}\n", keys("kN: 1, ")), keys("kN: 1\n")] {
        sandbox.write("p.yaml", format!("{head}{wrong}"));
        capped(&sandbox, "validate p.yaml").exits(1).says("40000 errors");
    }
}

#[test]
fn an_index_is_at_most_32_mebibytes() {
    let (sandbox, line) =
        (with_pilot(), format!("tier pilot.yaml {}", source("harbour", "index.json")));
    let largest = padded(&listing(1).to_string(), 32 * MIB);
    sandbox.write("index.json.sig", signature(HARBOUR, &largest));
    sandbox.write("index.json", largest);
    capped(&sandbox, &line).says("MYTHICAL");
    for size in [32 * MIB + 1, 320 * MIB] {
        sparse(&sandbox, "index.json", size);
        capped(&sandbox, &line).exits(0).says("RARE").says("32 MiB");
    }
}

#[test]
fn an_index_of_100_000_members_is_read_and_edited() {
    let (sandbox, holder) = (with_pilot(), json!(did(RARE)));
    let members: Map<String, Value> =
        (0..100_000).map(|i| (format!("m{i}"), holder.clone())).collect();
    publish(
        &sandbox,
        "site",
        &json!({ "slugs": members.keys().collect::<Vec<_>>(), "members": members }),
        HARBOUR,
    );
    capped(&sandbox, "registry add site pilot.yaml").exits(0);
    capped(&sandbox, &format!("registry sign site --key {}", sandbox.key_file(HARBOUR)))
        .says("100001 members");
    capped(&sandbox, &format!("tier pilot.yaml {}", source("harbour", "site"))).says("MYTHICAL");
}

#[test]
fn keys_faces_statements_and_configuration_have_limits_too() {
    let sandbox = with_pilot();
    sandbox.write("big", padded(&sandbox.read("seed-3.key"), 16 * 1024));
    capped(&sandbox, "sign pilot.yaml --key big").exits(0);
    sandbox.write("home/registries.json", "{}");
    sandbox.write("p.yaml", persona("reed").replace("generated", "big"));
    for (file, limit, line, code, named) in [
        ("big", 16 * 1024, "sign pilot.yaml --key big", 2, "16 KiB"),
        ("big", 32 * MIB, "mint p.yaml", 0, "32 MiB"),
        ("big", 32 * MIB, "receipt history big", 2, "32 MiB"),
        ("big", 32 * MIB, "conformance --manifest big", 2, "32 MiB"),
        ("home/registries.json", MIB, "tier pilot.yaml", 2, "1 MiB"),
    ] {
        for size in [limit + 1, limit * 10] {
            sparse(&sandbox, file, size);
            capped(&sandbox, line).exits(code).says(named);
        }
    }
}

#[test]
fn trusting_a_registry_does_not_grow_the_configuration_past_its_limit() {
    let sandbox = with_pilot();
    publish(&sandbox, "site", &listing(1), HARBOUR);
    let config = json!({ "registries": [], "note": "a".repeat(MIB - 100) }).to_string();
    sandbox.write("home/registries.json", &config);
    let line = format!("registry trust harbour site --key {}", did(HARBOUR));
    sandbox.run(&line).exits(2).says("1 MiB");
    assert!(sandbox.read("home/registries.json") == config);
}

#[test]
fn a_pipe_is_refused_before_it_can_block() {
    let sandbox = with_pilot();
    sandbox.tool("mkfifo pipe").exits(0);
    sandbox.write("p.yaml", persona("reed").replace("generated", "pipe"));
    for line in [
        "validate pipe",
        "mint p.yaml",
        "sign pilot.yaml --key pipe",
        "registry sign pipe --key seed-3.key",
    ] {
        sandbox.run(line).says("pipe");
    }
}
