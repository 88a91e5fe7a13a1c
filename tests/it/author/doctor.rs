use serde_json::Value;

use crate::support::{COMMON, RARE, Sandbox, persona, repository};

fn check<'a>(report: &'a Value, id: &str) -> &'a Value {
    let mut checks = report["checks"].as_array().unwrap().iter();
    checks.find(|check| check["id"] == id).unwrap_or(&Value::Null)
}

/// Each check as `id:status:number of fixes`.
fn outline(report: &Value) -> String {
    let brief = |check: &Value| {
        let fixes = check["fixes"].as_array().unwrap().len();
        format!("{}:{}:{fixes}", check["id"], check["status"]).replace('"', "")
    };
    report["checks"].as_array().unwrap().iter().map(brief).collect::<Vec<_>>().join(" ")
}

fn with_face(reference: &str) -> String {
    persona("reed").replace("ref: generated", &format!("ref: {reference}"))
}

fn portrait(name: &str) -> Vec<u8> {
    std::fs::read(repository(&format!("examples/faces/{name}.png"))).unwrap()
}

#[test]
fn a_sound_persona_gets_the_standard_checks_and_no_others() {
    let sandbox = Sandbox::new();
    sandbox.write("face.png", portrait("nova"));
    sandbox.minted("p.yaml", &with_face("face.png"), RARE);
    let report = sandbox.run("doctor p.yaml --json").exits(0).json();
    assert_eq!(
        outline(&report),
        "schema:ok:0 signed:ok:0 face:ok:0 tier:ok:0 badges:ok:0 completeness:warn:6 portrait:ok:0"
    );
    assert_eq!(report["tier"], "Rare");
    assert_eq!([&report["faceResolved"], &report["signed"], &report["signatureValid"]], [true; 3]);
}

#[test]
fn an_edit_or_a_swapped_face_fails_and_the_fix_mends_it() {
    let sandbox = Sandbox::new();
    sandbox.write("face.png", portrait("nova"));
    sandbox.write("p.yaml", with_face("face.png"));
    sandbox.run("mint p.yaml").exits(0);
    let changes: [&dyn Fn(); 2] = [&|| sandbox.edit("p.yaml", "Lock keeper", "Admiral"), &|| {
        sandbox.write("face.png", portrait("moss"))
    }];
    for change in changes {
        change();
        let report = sandbox.run("doctor p.yaml --json").exits(1).json();
        assert_eq!(report["tier"], "Ungraded");
        assert_eq!([&report["signed"], &report["signatureValid"]], [true, false]);
        let fix = check(&report, "signed")["fixes"][0].as_str().unwrap();
        sandbox.run(fix.split('`').nth(1).unwrap().trim_start_matches("openagent ")).exits(0);
        sandbox.run("doctor p.yaml").exits(0).says("READY");
    }
}

#[test]
fn an_invalid_file_is_a_verdict_and_an_unparsable_one_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", "id: Not Valid\nname: 7\n");
    assert_eq!(
        outline(&sandbox.run("doctor p.yaml --json").exits(1).json()),
        "schema:fail:6 warnings:warn:1 signed:warn:1 face:warn:1 tier:warn:1 badges:ok:0 \
         completeness:warn:15"
    );
    for no_persona in ["", "- a list", "words"] {
        sandbox.write("p.yaml", no_persona);
        sandbox.run("doctor p.yaml").exits(1).says("openagent init");
    }
    sandbox.write("p.yaml", "id: [oops");
    assert_eq!(sandbox.run("doctor p.yaml --json").exits(2).json()["file"], "p.yaml");
}

#[test]
fn a_missing_face_fails_and_one_that_offline_hides_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", with_face("absent.png\n  sprite: sheet.png"));
    sandbox.run("doctor p.yaml").exits(1).says("absent.png").says("or correct face.sprite");
    let server = crate::support::server::Server::serving(sandbox.path("."));
    sandbox.write("p.yaml", with_face(&format!("{}/face.png", server.url)));
    let report = sandbox.run("doctor p.yaml --offline --json").exits(0).json();
    assert_eq!(check(&report, "face")["status"], "warn");
    assert!(server.requests().is_empty());
}

#[test]
fn a_fleet_shows_shared_keys_and_ids_past_a_bad_file() {
    let sandbox = Sandbox::new();
    sandbox.minted("cast/a.persona.yaml", &persona("a"), RARE);
    sandbox.minted("cast/b.persona.yaml", &persona("b"), RARE);
    sandbox.write("cast/c.persona.yaml", "id: [oops");
    sandbox.minted("cast/d.persona.yaml", &persona("d"), COMMON);
    sandbox.write("cast/e.persona.yaml", persona("d"));
    let reports = sandbox.run("doctor cast --json").exits(2).json();
    let detail = |index: usize, id| check(&reports[index], id)["detail"].as_str().unwrap_or("");
    assert!(detail(0, "shared-key").ends_with("b.persona.yaml"));
    assert!(detail(1, "shared-key").ends_with("a.persona.yaml"));
    assert!(detail(3, "shared-id").ends_with("e.persona.yaml"));
    assert_eq!([detail(3, "shared-key"), detail(0, "shared-id")], [""; 2]);

    sandbox.run("mint --rekey cast/b.persona.yaml").exits(0);
    sandbox.run("doctor cast").says("Shared id").omits("Shared key").omits("Badges");
    sandbox.run("doctor cast/a.persona.yaml ./cast/a.persona.yaml").exits(0).omits("Shared");
}

#[test]
fn starter_text_is_pointed_out_until_it_is_replaced() {
    let sandbox = Sandbox::new();
    sandbox.run("init --name Reed --behavior 'Opens the gates.'").exits(0);
    sandbox.run("doctor reed.persona.yaml").exits(0).says("write your own voice.written.sample");
    sandbox.edit("reed.persona.yaml", "Tell me what you need", "Hold your line");
    sandbox.run("doctor reed.persona.yaml").exits(0).omits("Starter");
}

#[test]
fn the_face_is_really_decoded() {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", with_face("face.png"));
    for unusable in [&b"only words"[..], &portrait("nova")[..5000]] {
        sandbox.write("face.png", unusable);
        let report = sandbox.run("doctor p.yaml --json").exits(1).json();
        assert_eq!(check(&report, "face")["status"], "fail");
        assert_eq!(report["faceResolved"], false);
    }
}

#[test]
fn missing_glyphs_and_cut_text_are_advice_that_names_the_field() {
    let sandbox = Sandbox::new();
    let long = "Opens the gates in turn. ".repeat(40);
    let text = persona("reed").replace("Reed", "丂野").replace("Opens the gates in turn.", &long);
    sandbox.write("p.yaml", text);
    let report = sandbox.run("doctor p.yaml --no-system-fonts --json").exits(0).json();
    assert!(outline(&report).ends_with("completeness:warn:6 glyphs:warn:1 text:warn:1"));
    let fix = |id| check(&report, id)["fixes"][0].as_str().unwrap();
    assert!(fix("glyphs").starts_with("name: no font has '丂'"), "{}", fix("glyphs"));
    assert!(fix("text").starts_with("behavior: too long"), "{}", fix("text"));
}
