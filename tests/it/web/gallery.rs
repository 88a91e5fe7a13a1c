use std::fs;

use super::fleet::{cast, named};
use crate::support::{COMMON, RARE, Sandbox, persona, repository};

/// A page, with the slashes that the templates escape put back.
pub fn page(sandbox: &Sandbox, path: &str) -> String {
    sandbox.read(&format!("site/{path}")).replace("&#x2f;", "/")
}

pub fn values<'a>(html: &'a str, attribute: &str) -> Vec<&'a str> {
    let opening = format!(" {attribute}=\"");
    html.split(&opening).skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

#[test]
fn every_reference_is_a_file_of_the_site() {
    let sandbox = cast();
    sandbox.run("gallery cast -o site").exits(0).says("6 agents, 6 redrawn");
    let agents =
        sandbox.list("site/agents").into_iter().map(|id| format!("agents/{id}/index.html"));
    for path in agents.chain(["index.html".to_owned(), "map.html".to_owned()]) {
        let html = page(&sandbox, &path);
        let folder = sandbox.path("site").join(&path).with_file_name("");
        let links = values(&html, "href").into_iter().filter(|to| *to != "https://example.com/eel");
        for reference in links.chain(values(&html, "src")) {
            let is_anchor =
                reference.strip_prefix('#').is_some_and(|id| values(&html, "id").contains(&id));
            assert!(is_anchor || folder.join(reference).is_file(), "{path} names {reference}");
        }
    }
}

#[test]
fn each_download_verifies_alone_and_draws_the_same_card() {
    let sandbox = Sandbox::new();
    sandbox.write("cast/me.png", crate::support::small_picture(3));
    sandbox.minted("cast/reed.persona.yaml", &persona("reed"), RARE);
    sandbox.minted(
        "cast/wren.persona.yaml",
        &persona("wren").replace("generated", "me.png"),
        COMMON,
    );
    sandbox.run("gallery cast -o site").exits(0);
    for (id, offered) in [("reed", 2), ("wren", 1)] {
        let html = page(&sandbox, &format!("agents/{id}/index.html"));
        let links: Vec<&str> = html.lines().filter(|line| line.contains(" download=")).collect();
        assert_eq!(links.len(), offered);
        for link in links {
            let (alone, name) = (Sandbox::new(), values(link, "download")[0]);
            alone.write(
                name,
                sandbox.bytes(&format!("site/agents/{id}/{}", values(link, "href")[0])),
            );
            alone.run(&format!("verify {name} --strict")).exits(0);
            if name.ends_with(".png") {
                alone.run(&format!("import {name}")).exits(0);
            }
            alone.run("verify . --strict").exits(0);
            alone.run(&format!("card {id}.persona.yaml -o again.png")).exits(0);
            let shown = crate::cards::picture(&sandbox, &format!("site/agents/{id}/card.png"));
            assert!(crate::cards::picture(&alone, "again.png") == shown, "{name}");
        }
    }
}

#[test]
fn a_tie_goes_to_the_namesake_in_the_same_team_or_is_marked_unclear() {
    let sandbox = Sandbox::new();
    let outsiders: String = (0..40).map(|n| format!(", gone-{n}")).collect();
    let names = format!(
        "ext: {{openagent-rs: {{capabilities: {{collaborators: [reviewer{outsiders}]}}}}}}\n"
    );
    for team in ["north", "south"] {
        sandbox.write(&format!("cast/{team}/a.persona.yaml"), named(team, "Lead", &names));
        let reviewer = named("reviewer", &format!("Reviewer of the {team}"), "");
        sandbox.write(&format!("cast/{team}/b.persona.yaml"), reviewer);
    }
    sandbox.write("cast/loner.persona.yaml", named("loner", "Loner", &names));
    sandbox.run("gallery cast -o site").exits(0);
    let works_with = |id: &str| {
        let html = page(&sandbox, &format!("agents/{id}/index.html"));
        html.split("Works with").nth(1).unwrap().split("</section>").next().unwrap().to_owned()
    };
    for (team, other) in [("north", "south"), ("south", "north")] {
        let ties = works_with(team);
        assert!(ties.contains(&format!("of the {team}")) && !ties.contains(other), "{ties}");
    }
    let ties = works_with("loner");
    assert!(
        ties.contains("unclear") && ties.contains("gone-0") && !ties.contains("of the"),
        "{ties}"
    );
    assert!(ties.contains("more outside this gallery"), "{ties}");
}

#[test]
fn only_a_verified_signature_shows_a_tier_or_a_did() {
    let sandbox = cast();
    sandbox.run("gallery cast -o site").exits(0).says("changed after signing");
    assert_eq!(
        values(&page(&sandbox, "index.html"), "data-tier"),
        ["legendary", "epic", "rare", "common", "unsigned", "broken"]
    );
    assert!(page(&sandbox, "agents/reed/index.html").contains("did:key:"));
    for (id, mark) in [("pike", "Signature broken"), ("eel", "Unsigned")] {
        let html = page(&sandbox, &format!("agents/{id}/index.html"));
        assert!(html.contains(mark) && !html.contains("did:key:"), "{html}");
    }
}

#[test]
fn text_stays_text() {
    let sandbox = cast();
    sandbox.run("gallery cast -o site --title '</title><script>x</script>'").exits(0);
    for path in ["index.html", "map.html", "agents/eel/index.html"] {
        let html = page(&sandbox, path);
        assert!(html.contains("&lt;script&gt;window.ran"), "{path}");
        assert_eq!(html.matches("<script").count(), 1, "{path}");
        assert!(!html.contains("<img src=x") && !html.contains(['\u{1b}', '\u{202e}']), "{path}");
    }
}

#[test]
fn link_previews_and_snippets_use_the_base_url() {
    let sandbox = cast();
    sandbox
        .run("gallery cast/reed.persona.yaml -o site --base-url https://example.com/cast")
        .exits(0);
    let html = page(&sandbox, "agents/reed/index.html");
    assert!(html.contains(r#""og:image" content="https://example.com/cast/agents/reed/og.jpg""#));
    assert!(html.contains("src=&quot;https://example.com/cast/agents/reed/card.png"));
    assert!(!html.contains("--base-url"));
    let size = image::image_dimensions(sandbox.path("site/agents/reed/og.jpg")).unwrap();
    assert_eq!(size, (1200, 630));
}

#[test]
fn the_map_has_an_arrow_for_each_claim_and_is_absent_without_one() {
    let sandbox = cast();
    sandbox
        .run(
            "gallery cast/reed.persona.yaml cast/heron.persona.yaml cast/vole.persona.yaml -o site",
        )
        .exits(0);
    let map = page(&sandbox, "map.html");
    assert_eq!(map.matches("<path class=\"collaborator\"").count(), 3);
    assert_eq!(map.matches("<path class=\"parent\"").count(), 1);
    assert_eq!(map.matches("not in this gallery").count(), 2);
    assert!(map.contains("descends from Reed"));
    sandbox.run("gallery cast/heron.persona.yaml -o site").exits(0);
    assert!(!sandbox.path("site/map.html").exists());
}

#[test]
fn what_others_say_of_an_agent_stands_apart_and_the_verdict_comes_first() {
    let sandbox = Sandbox::new();
    let naming =
        |id: &str| format!("ext: {{openagent-rs: {{capabilities: {{collaborators: [{id}]}}}}}}\n");
    sandbox.minted("nova.persona.yaml", &named("nova", "Nova", &naming("tern")), COMMON);
    sandbox.write("tern.persona.yaml", named("tern", "Tern", &naming("nova")));
    let claims = naming("nova") + "provenance: {derived_from: [{id: nova}]}\n";
    sandbox.minted("pike.persona.yaml", &named("pike", "Pike", &claims), RARE);
    sandbox.edit("pike.persona.yaml", "Lock keeper", "Admiral");
    sandbox.run("gallery . -o site").exits(0);
    let html = page(&sandbox, "agents/nova/index.html");
    let under = |heading: &str| {
        let section = html.split(&format!(">{heading}</h2>")).nth(1).unwrap();
        values(section.split("</section>").next().unwrap(), "href").join(" ")
    };
    assert_eq!(under("Works with"), "../../agents/tern/index.html");
    assert_eq!(under("Named by"), "../../agents/pike/index.html");
    assert_eq!(under("Named as a parent by"), "../../agents/pike/index.html");
    let at = |part: &str| html.find(part).unwrap();
    assert!(at("Signature verified") < at("<h1") && at("<h1") < at("class=\"lead"));
    assert!(at("id=\"snippet\"") < at("--base-url"));
}

#[test]
#[ignore = "needs system fonts"]
fn a_card_that_lacks_a_font_warns_at_each_build_and_is_redrawn_once_there_is_one() {
    let mut sandbox = Sandbox::new();
    sandbox.write("a.persona.yaml", named("a", "丂丄", ""));
    let font = sandbox.tool("fc-match -f %{file} 'Noto Sans CJK JP:bold'").exits(0).stdout;
    let fonts = sandbox.path("fonts");
    fs::create_dir(&fonts).unwrap();
    sandbox.write("fonts.conf", format!("<fontconfig><dir>{}</dir></fontconfig>", fonts.display()));
    sandbox.set("FONTCONFIG_FILE", sandbox.path("fonts.conf").to_str().unwrap());
    let build = |flags: &str| sandbox.run(&format!("gallery a.persona.yaml {flags}")).exits(0);
    for (out, remedy) in [("-o given", format!("--font {font}")), ("-o installed", String::new())] {
        build(out).says("no font has");
        build(out).says("no font has").says("0 redrawn");
        if remedy.is_empty() {
            fs::copy(&font, fonts.join("noto.ttc")).unwrap();
        }
        build(&format!("{out} {remedy}")).omits("no font has").says("1 redrawn");
    }
}

#[test]
fn a_rebuild_redraws_what_changed_and_removes_what_left() {
    let sandbox = Sandbox::new();
    for id in ["a", "b", "c", "d"] {
        sandbox.write(&format!("{id}.persona.yaml"), persona(id));
    }
    sandbox.edit("c.persona.yaml", "generated", "face.png");
    fs::copy(repository("examples/faces/moss.png"), sandbox.path("face.png")).unwrap();
    // The site lies inside the folder that is searched, and its copies must not be found.
    sandbox.run("gallery . -o site").exits(0).says("4 agents, 4 redrawn");
    let modified = || fs::metadata(sandbox.path("site/index.html")).unwrap().modified().unwrap();
    let first = modified();
    sandbox.run("gallery . -o site").exits(0).says("4 agents, 0 redrawn");
    assert_eq!(modified(), first);

    sandbox.write("site/CNAME", "example.com");
    sandbox.edit("b.persona.yaml", "Lock keeper", "Pilot");
    fs::copy(repository("examples/faces/tern.png"), sandbox.path("face.png")).unwrap();
    fs::remove_file(sandbox.path("d.persona.yaml")).unwrap();
    let json = sandbox.run("gallery . -o site --json").exits(0).json();
    let redrawn: Vec<_> =
        json["agents"].as_array().unwrap().iter().map(|a| &a["redrawn"]).collect();
    assert_eq!(redrawn, [false, true, true]);
    assert_eq!(sandbox.list("site/agents"), ["a", "b", "c"]);
    assert_eq!(sandbox.read("site/CNAME"), "example.com");

    fs::remove_file(sandbox.path("site/agents/a/thumb.jpg")).unwrap();
    sandbox.run("gallery . -o site").exits(0).says("1 redrawn");
    assert!(sandbox.path("site/agents/a/thumb.jpg").exists());
}

#[test]
fn a_manifest_cannot_remove_files_outside_the_site() {
    let sandbox = Sandbox::new();
    sandbox.write("a.persona.yaml", persona("a"));
    sandbox.write("notes.txt", "mine");
    sandbox.write("site/CNAME", "mine");
    let manifest = r#"{"../notes.txt":null,"agents/../../notes.txt":null,"CNAME":null}"#;
    sandbox.write("site/.openagent-gallery.json", manifest);
    sandbox.run("gallery a.persona.yaml -o site").exits(0);
    assert_eq!([sandbox.read("notes.txt"), sandbox.read("site/CNAME")], ["mine", "mine"]);
}

#[test]
fn a_copy_never_takes_the_signed_personas_address() {
    let sandbox = Sandbox::new();
    sandbox.write("a.persona.yaml", named("reed", "Copy", ""));
    sandbox.minted("b.persona.yaml", &named("reed", "Original", ""), RARE);
    sandbox.run("gallery . -o site").exits(0).says("another persona has this id");
    assert!(page(&sandbox, "agents/reed/index.html").contains("<title>Original"));
    assert!(page(&sandbox, "agents/reed_2/index.html").contains("<title>Copy"));
}

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let sandbox = Sandbox::new();
    sandbox.write("good.persona.yaml", persona("good"));
    sandbox.write("bad.persona.yaml", "id: Bad\n");
    let json = sandbox.run("gallery . -o site --json").exits(1).json();
    assert_eq!(json["agents"][0]["page"], "agents/good/index.html");
    assert_eq!(json["skipped"][0]["file"], "./bad.persona.yaml");
    sandbox.run("gallery bad.persona.yaml -o other").exits(1).says("no valid persona");
    assert!(!sandbox.path("other").exists());
}

#[test]
fn arguments_are_checked_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("a.persona.yaml", persona("a"));
    sandbox.write("blog/index.html", "mine");
    sandbox.run("gallery . -o blog").exits(2).says("no gallery wrote it");
    sandbox.run("gallery . -o a.persona.yaml").exits(2).says("not a folder");
    sandbox.run("gallery . -o site --base-url javascript:x").exits(2).says("--base-url");
    assert_eq!(sandbox.list("blog"), ["index.html"]);
    assert!(!sandbox.path("site").exists());
}
