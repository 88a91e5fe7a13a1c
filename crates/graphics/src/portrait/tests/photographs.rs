//! Real photographs, which are not ours to commit.

use super::*;
use crate::portrait::Outcome;

fn photograph(path: &str) -> Portrait {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/outside");
    prepare(&std::fs::read(folder.join(path)).unwrap(), &Options::default()).unwrap()
}

#[test]
#[ignore = "needs the photographs in ../shared"]
fn people_are_framed_and_cut_out() {
    let photos = ["astronaut", "hopper", "off-centre", "pale-jacket", "selfie-2x3", "selfie-3x5"];
    let photos = photos.map(|name| format!("photos/{name}.jpg"));
    let packs = ["ada", "dude", "marcus", "theo"].map(|name| format!("packs/{name}/avatar.png"));
    let faces = ["lilbro", "marcus", "olivia"].map(|name| format!("openagent/faces/{name}.png"));
    for path in photos.iter().chain(&packs).chain(&faces) {
        let portrait = photograph(path);
        assert_eq!(portrait.report.outcome, Outcome::CutOutPerson, "{path}");
        assert_framed(&portrait, path);
    }
}

#[test]
#[ignore = "needs the photographs in ../shared"]
fn a_pale_jacket_has_no_holes() {
    let portrait = photograph("photos/pale-jacket.jpg");
    for (x, y) in (25..88).flat_map(|x| (86..100).map(move |y| (x, y))) {
        assert_eq!(pixel(&portrait, x as f32 / 100.0, y as f32 / 100.0)[3], 255, "{x}, {y}");
    }
}

#[test]
#[ignore = "needs the photographs in ../shared"]
fn a_cat_is_kept_whole() {
    let report = photograph("photos/cat.jpg").report;
    assert_eq!((report.face, report.outcome), (None, Outcome::KeptNoPerson));
}
