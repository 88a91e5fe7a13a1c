//! Choosing a robot.

use std::collections::HashSet;

use openagent_core::persona::robot::TRAITS;
use serde_json::json;

use super::picture;
use super::proof::{proof_of, verify_with};
use crate::support::{LEGENDARY, RARE, Sandbox, persona};

pub fn with_robot(id: &str, traits: &str) -> String {
    format!("{}ext:\n  openagent-rs:\n    robot: {{{traits}}}\n", persona(id))
}

fn avatar(sandbox: &Sandbox, text: &str, key: Option<u8>) -> image::RgbaImage {
    match key {
        Some(seed) => sandbox.minted("p.yaml", text, seed),
        None => sandbox.write("p.yaml", text),
    }
    sandbox.run("export p.yaml --to avatar -o a.png --force").exits(0);
    picture(sandbox, "a.png")
}

#[test]
fn every_value_of_every_trait_draws_another_robot() {
    let (verifier, renderer) = (openagent::Verifier::offline(), openagent::Renderer::new());
    let options = openagent::CardOptions::new(openagent::CardFormat::Png)
        .width(160)
        .backdrop(openagent::Backdrop::Keep);
    for it in TRAITS {
        let draw = |value: &&str| {
            let mut traits =
                json!({ "seed": 1, "eyes": "bright", "headgear": "none", it.name: value })
                    .to_string();
            traits.retain(|c| !"{}".contains(c));
            let persona = openagent::Persona::parse(with_robot("reed", &traits)).unwrap();
            assert!(persona.warnings().is_empty());
            renderer.render(&verifier.verify(persona), &options).unwrap().bytes
        };
        assert_eq!(
            it.values.iter().map(draw).collect::<HashSet<_>>().len(),
            it.values.len(),
            "{}",
            it.name
        );
    }
}

#[test]
fn what_is_left_out_comes_from_the_key_unless_a_seed_is_given() {
    let sandbox = Sandbox::new();
    let dealt = avatar(&sandbox, &persona("reed"), Some(RARE));
    assert!(avatar(&sandbox, &with_robot("reed", ""), Some(RARE)) == dealt);
    let dressed = avatar(&sandbox, &with_robot("reed", "outfit: armour"), Some(RARE));
    let head = |picture: &image::RgbaImage| {
        picture.rows().take(290).flatten().copied().collect::<Vec<_>>()
    };
    assert!(dressed != dealt && head(&dressed) == head(&dealt));
    let unsigned = avatar(&sandbox, &persona("reed"), None);
    assert!(avatar(&sandbox, &with_robot("reed", "seed: reed"), Some(RARE)) == unsigned);
    assert!(avatar(&sandbox, &with_robot("reed", "seed: 7"), Some(RARE)) != unsigned);
}

#[test]
fn the_choice_is_signed_and_leaves_the_tier_alone() {
    let sandbox = Sandbox::new();
    sandbox.minted("p.yaml", &with_robot("reed", "headgear: helmet"), LEGENDARY);
    for design in ["foil", "classic"] {
        sandbox
            .run(&format!("card p.yaml -o a.png --width 200 --design {design}"))
            .exits(0)
            .says("LEGENDARY");
        sandbox.run("verify a.png --strict").exits(0);
    }
    let mut proof = proof_of(&sandbox, "a.png");
    assert_eq!(proof["v"], 2);
    proof["recipe"].as_object_mut().unwrap().remove("robot");
    proof["v"] = 1.into();
    assert_eq!(
        verify_with(&sandbox, "a.png", &proof, "--json").exits(1).json()["verdict"],
        "forged"
    );
    sandbox.edit("p.yaml", "helmet", "chef");
    sandbox.run("verify p.yaml").exits(1).says("BROKEN");
}

#[test]
fn an_unknown_trait_or_value_lists_the_valid_ones() {
    let sandbox = Sandbox::new();
    sandbox.write("p.yaml", with_robot("reed", "colors: coral, headgear: fez, seed: []"));
    for command in ["validate p.yaml", "card p.yaml -o a.png --width 160"] {
        let run = sandbox
            .run(command)
            .exits(0)
            .says("did you mean `colours`")
            .says("seed, colours, head, eyes");
        run.says("'fez'").says("wizard, cowboy, chef").says("not a word or a number");
    }
}

#[test]
fn a_stored_card_with_a_chosen_robot_verifies_and_so_does_one_from_before_the_choice_was_drawn() {
    let verify = |name: &str| {
        let card = crate::support::repository(&format!("tests/fixtures/cards/{name}"));
        Sandbox::new().run(&format!("verify {}", card.display())).exits(0)
    };
    verify("chosen-robot.png").omits("not checked");
    verify("robot-not-drawn.png").says("an earlier release drew this card");
}

#[test]
fn a_team_gives_its_robots_one_colour_scheme() {
    let sandbox = crate::team::synced();
    sandbox.edit("openagent.toml", "name =", "robot_colours = \"corral\"\nname =");
    sandbox.run("sync").exits(2).says("coral, sky");
    sandbox.edit("openagent.toml", "corral", "coral");
    sandbox.run("sync").exits(0);
    for id in ["reviewer", "security-auditor"] {
        assert!(sandbox.read(&format!("cast/{id}.persona.yaml")).contains("colours: coral"));
        sandbox
            .run(&format!("verify site/agents/{id}/card.png --offline"))
            .omits("FORGED")
            .omits("FORGED");
    }
    sandbox.run("sync --check").exits(0);
}
