//! One table of cases, on which the commands, the MCP server, the Rust API and the browser module agree.

use image::imageops::crop_imm;
use openagent::convert::{ExportFormat, export};
use openagent::ops::{Context, Input, RegistryChoice, Settings, verify};
use openagent::{Persona, Renderer, Verifier};
use serde_json::{Value, json};

use crate::cards::proof::{doctor, proof_of, verify_with};
use crate::copies::{resized, save_jpeg};
use crate::mcp::Client;
use crate::support::{
    COMMON, EPIC, LEGENDARY, RARE, Run, Sandbox, key, persona, repository, small_picture,
};
use crate::trust::support::{HARBOUR, did, publish};

/// Each file in `desk`, its verdict, and its verdict while the reader's registry cannot be asked.
const CASES: [(&str, &str, &str); 19] = [
    ("signed.persona.yaml", "verified", "unconfirmed"),
    ("faceless.persona.yaml", "verified", "unconfirmed"),
    ("unsigned.persona.yaml", "unsigned", "unsigned"),
    ("stripped.persona.yaml", "unsigned", "unsigned"),
    ("edited.persona.yaml", "broken", "broken"),
    ("swapped.persona.yaml", "broken", "broken"),
    ("huge.persona.yaml", "broken", "broken"),
    ("revoked.persona.yaml", "revoked", "unconfirmed"),
    ("signed.png", "verified", "unconfirmed"),
    ("revoked.png", "revoked", "unconfirmed"),
    ("painted.png", "forged", "forged"),
    ("nudged-digit.jpg", "forged", "forged"),
    ("no-proof.png", "qr-only", "qr-only"),
    ("repost.jpg", "matches", "qr-only"),
    ("repainted.jpg", "differs", "qr-only"),
    ("cropped.jpg", "unconfirmed", "qr-only"),
    ("no-portrait.png", "partly-verified", "unconfirmed"),
    ("other-layout.png", "unconfirmed", "unconfirmed"),
    ("swapped.png", "unconfirmed", "unconfirmed"),
];

/// The cases, and a registry in `site` that revokes one key.
fn desk() -> Sandbox {
    let sandbox = Sandbox::new();
    let file = |id: &str| format!("desk/{id}.persona.yaml");
    for id in ["faceless", "swapped", "huge"] {
        sandbox.write(&format!("desk/{id}.png"), small_picture(1));
        sandbox.minted(&file(id), &persona(id).replace("generated", &format!("{id}.png")), COMMON);
    }
    for (id, seed) in [("signed", RARE), ("edited", RARE), ("stripped", RARE), ("revoked", EPIC)] {
        sandbox.minted(&file(id), &persona(id), seed);
    }
    for line in [
        "signed.persona.yaml -o desk/signed.png",
        "revoked.persona.yaml -o desk/revoked.png",
        "faceless.persona.yaml -o desk/no-portrait.png --design classic",
    ] {
        sandbox.run(&format!("card desk/{line} --width 400")).exits(0);
    }
    sandbox.write(&file("unsigned"), persona("unsigned"));
    for id in ["edited", "stripped"] {
        sandbox.edit(&file(id), "Lock keeper", "Treasurer");
    }
    let stripped = sandbox.read(&file("stripped"));
    sandbox.write(&file("stripped"), &stripped[..stripped.find("  signature:").unwrap()]);
    std::fs::remove_file(sandbox.path("desk/faceless.png")).unwrap();
    sandbox.write("desk/swapped.png", small_picture(2));
    std::fs::File::create(sandbox.path("desk/huge.png")).unwrap().set_len(33 << 20).unwrap();

    let mut proof = proof_of(&sandbox, "desk/signed.png");
    doctor(&sandbox, "desk/signed.png", 200, 200);
    sandbox.write("desk/no-proof.png", sandbox.bytes("doctored.png"));
    for (name, layout) in [("painted", 2), ("other-layout", 99)] {
        proof["layout"] = json!(layout);
        verify_with(&sandbox, "doctored.png", &proof, "");
        sandbox.write(&format!("desk/{name}.png"), sandbox.bytes("forged.png"));
    }
    let nudged = std::fs::read(repository("tests/fixtures/strangers/nudged-digit.jpg")).unwrap();
    sandbox.write("desk/nudged-digit.jpg", nudged);
    copies(&sandbox);
    let packs = [json!({ "slug": "listed", "did": did(LEGENDARY) })];
    let revoked = [json!({ "did": did(EPIC) })];
    let index = json!({ "slugs": [], "version": 1, "revoked": revoked, "packs": packs });
    publish(&sandbox, "site", &index, HARBOUR);
    sandbox
}

/// Copies of the card of a persona that only the registry serves.
fn copies(sandbox: &Sandbox) {
    sandbox.minted("site/packs/listed/persona.yaml", &persona("listed"), LEGENDARY);
    sandbox.run("card site/packs/listed/persona.yaml -o listed.png").exits(0);
    let mut card = resized(sandbox, "listed.png", 450);
    save_jpeg(sandbox, "desk/repost.jpg", &card);
    save_jpeg(sandbox, "desk/cropped.jpg", &crop_imm(&card, 0, 150, 450, 480).to_image());
    let words = crop_imm(&card, 30, 490, 150, 60).to_image();
    image::imageops::replace(&mut card, &words, 150, 150);
    save_jpeg(sandbox, "desk/repainted.jpg", &card);
}

fn passes(verdict: &str) -> bool {
    ["verified", "matches"].contains(&verdict)
}

/// Runs `check` on each case with its verdict: first with no answer from the registry, then with one.
fn each_case(check: impl Fn(&Sandbox, &str, &str)) {
    let mut sandbox = desk();
    for folder in ["gone", "site"] {
        let url = sandbox.path(folder).join("index.json");
        let source = json!([{ "name": "harbour", "url": url, "publicKey": did(HARBOUR) }]);
        sandbox.set("OPENAGENT_REGISTRIES", source.to_string());
        for (file, answered, unanswered) in CASES {
            check(&sandbox, file, if folder == "site" { answered } else { unanswered });
        }
    }
}

fn is_persona(file: &str) -> bool {
    file.ends_with(".yaml")
}

/// Whether its words may be used: it passes, or has never been signed.
fn is_usable(file: &str, verdict: &str) -> bool {
    verdict == "verified" || file.starts_with("unsigned")
}

#[test]
fn verify_exits_0_and_prints_a_tick_only_for_a_pass_and_says_what_would_settle_a_doubt() {
    each_case(|sandbox, file, verdict| {
        let passes = passes(verdict);
        let json =
            sandbox.run(&format!("verify desk/{file} --json")).exits(i32::from(!passes)).json();
        assert_eq!([&json["verdict"], &json["ok"]], [&json!(verdict), &json!(passes)], "{file}");
        let run = sandbox.run(&format!("verify desk/{file}"));
        assert_eq!(run.stdout.contains('✓'), passes, "{file}");
        if ["unsigned", "qr-only", "partly-verified", "unconfirmed"].contains(&verdict) {
            run.says("  fix: ");
        }
    });
}

#[test]
fn every_other_command_gives_a_persona_the_same_verdict() {
    each_case(|sandbox, file, verdict| {
        let commands = ["tier", "doctor", "validate", "card -o a.jpg --width 160"];
        for command in commands.iter().filter(|_| is_persona(file)) {
            let json = sandbox.run(&format!("{command} desk/{file} --json")).json();
            assert_eq!(json["verdict"], verdict, "{command} {file}");
            let is_graded = ["verified", "unconfirmed"].contains(&verdict);
            assert_eq!(json["tier"] != "Ungraded", is_graded, "{command} {file}");
        }
    });
}

#[test]
fn only_a_persona_that_passes_or_was_never_signed_is_applied_or_exported() {
    each_case(|sandbox, file, verdict| {
        let code = i32::from(!is_usable(file, verdict));
        let lines = [
            "apply FILE out.md",
            "export FILE --to prompt -o out.md",
            "export FILE --to cc -o out.md",
        ];
        for line in lines.iter().filter(|_| is_persona(file)) {
            sandbox.run(&line.replace("FILE", &format!("desk/{file}"))).exits(code);
            assert_eq!(
                std::fs::remove_file(sandbox.path("out.md")).is_ok(),
                code == 0,
                "{line} {file}"
            );
        }
    });
}

#[test]
fn a_key_that_is_revoked_or_unconfirmed_is_not_imported_and_a_revoked_one_signs_nothing() {
    each_case(|sandbox, file, verdict| {
        if ["signed.png", "revoked.png"].contains(&file) {
            let run = sandbox.run(&format!("import desk/{file} --out-dir {verdict}"));
            assert_eq!(sandbox.path(verdict).exists(), verdict == "verified");
            run.exits(i32::from(verdict != "verified"));
        }
        if is_persona(file) && verdict == "revoked" {
            sandbox.write("copy.yaml", sandbox.bytes(&format!("desk/{file}")));
            sandbox.run("registry init mine --name mine").exits(0);
            for line in [
                "mint copy.yaml",
                "mint copy.yaml --key seed-11.key --name Thief",
                "org attest copy.yaml --key seed-3.key --url https://a.example",
                "registry add mine copy.yaml",
            ] {
                sandbox.run(line).exits(1).says("has revoked the key").says("--rekey");
            }
            sandbox.run("mint copy.yaml --rekey --old-key seed-11.key").exits(0).says("succeeds");
        }
    });
}

#[test]
fn the_mcp_server_agrees() {
    each_case(|sandbox, file, verdict| {
        let mut client = Client::start(sandbox);
        if file != "swapped.png" {
            let answer = client.on("verify_card", file);
            assert_eq!(
                [&answer["verdict"], &answer["ok"]],
                [&json!(verdict), &json!(passes(verdict))],
                "{file}"
            );
        }
        if let Some(id) = file.strip_suffix(".persona.yaml") {
            assert_eq!(client.on("check_persona", file)["verdict"], verdict, "{file}");
            assert_eq!(
                client.prompts().contains(&id.to_owned()),
                is_usable(file, verdict),
                "{file}"
            );
        }
    });
}

#[test]
fn the_rust_api_agrees() {
    let (sandbox, renderer) = (desk(), Renderer::new());
    let [index, signature] =
        ["", ".sig"].map(|end| sandbox.bytes(&format!("site/index.json{end}")));
    let verifier = Verifier::offline()
        .with_registry("harbour", index, signature, &key(HARBOUR).did())
        .unwrap();
    let source =
        format!("name=harbour,url={},key={}", sandbox.path("site").display(), did(HARBOUR));
    let registries = RegistryChoice::Configured(vec![source]);
    let context =
        Context::new(Settings { registries, ..Settings::with_home(sandbox.path("home")) }).unwrap();
    for (file, verdict, unanswered) in CASES {
        let input = Input::File(sandbox.path(&format!("desk/{file}")));
        let report = verify::verify(&context, &input, &verify::Request::default());
        let found = report.map_or_else(|error| verify::verdict_of(&error), |report| report.verdict);
        assert_eq!(json!(found), verdict, "{file}");
        // A registry that is given as bytes serves no persona for a copy.
        let verdict = if unanswered == "qr-only" { unanswered } else { verdict };
        let path = format!("desk/{file}");
        let found = if is_persona(file) {
            let profile = verifier.verify(Persona::load(sandbox.path(&path)).unwrap());
            assert_eq!(
                export(&profile, ExportFormat::Prompt).is_ok(),
                is_usable(file, verdict),
                "{file}"
            );
            profile.verdict()
        } else {
            // A picture with neither a proof nor a QR code is an error here.
            let check = verifier.verify_card(&sandbox.bytes(&path), None, &renderer);
            assert_eq!(check.is_err(), file == "swapped.png");
            let Ok(check) = check else { continue };
            check.verdict
        };
        assert_eq!((json!(found), found.passes()), (json!(verdict), passes(verdict)), "{file}");
    }
}

#[test]
#[ignore = "needs node and bindings/wasm/build"]
fn the_browser_module_agrees() {
    let sandbox = desk();
    // The module takes no face that is over the limit.
    let cases: Vec<Value> =
        CASES.iter().filter(|case| !case.0.starts_with("huge")).map(|case| json!(case)).collect();
    let mut node = sandbox.inside("node", [repository("tests/npm/verdicts.js")]);
    Run::of(node.arg(json!(cases).to_string()).arg(did(HARBOUR))).exits(0).says("# fail 0");
}

#[test]
fn a_copied_proof_makes_no_video_pass_where_there_is_no_ffmpeg() {
    let mut sandbox = Sandbox::new();
    sandbox.set("PATH", "");
    sandbox.write("a.mp4", std::fs::read(repository("tests/fixtures/cards/layout-2.mp4")).unwrap());
    sandbox.run("verify a.mp4").exits(1).says("PARTLY VERIFIED").says("install ffmpeg");
}
