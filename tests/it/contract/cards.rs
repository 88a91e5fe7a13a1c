//! A still in the first design keeps its bytes, and cards that were shared keep verifying.

use sha2::{Digest, Sha256};

use super::{expand, fixture_lines, released_files};

#[test]
fn a_still_in_the_first_design_keeps_its_bytes() {
    let sandbox = released_files();
    let is_changed = |line: &String| {
        let [digest, out, arguments] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let command = format!("card {arguments} -o {out} --no-sign --no-system-fonts $DESIGN");
        sandbox.run(&expand(&command)).exits(0);
        hex::encode(Sha256::digest(sandbox.bytes(out))) != digest
    };
    // An animation may be encoded better than it was. Golden pictures hold its pixels.
    let is_still =
        |line: &String| [" a.png ", " a.jpg ", " a.svg "].iter().any(|it| line.contains(it));
    let changed: Vec<_> =
        fixture_lines("cards.txt").into_iter().filter(is_still).filter(is_changed).collect();
    assert_eq!(changed, [""; 0]);
}

#[test]
fn released_cards_verify_in_full() {
    let sandbox = released_files();
    for (card, face, tier) in [
        ("robot.png", "", "Common"),
        ("rare.png", "--face rare.jpg", "Rare"),
        ("epic.og.png", "--face epic.png", "Epic"),
        ("legendary.apng", "", "Legendary"),
        ("mythical.png", "--face epic.png", "Mythical"),
    ] {
        let line = format!("verify cards/{card} {face} --strict --json $REGISTRY");
        assert_eq!(sandbox.run(&expand(&line)).exits(0).json()["tier"], tier);
    }
    sandbox.run("verify cards/repainted.png").exits(1);
}

#[test]
fn a_released_card_is_still_up_to_date() {
    let line = "card robot.yaml -o cards/robot.png --width 160 --check $DESIGN";
    released_files().run(&expand(line)).exits(0);
}
