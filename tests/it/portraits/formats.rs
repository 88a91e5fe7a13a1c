use super::*;

#[test]
fn an_svg_or_tiff_face_is_pinned_and_drawn() {
    for name in ["person.svg", "press.tiff"] {
        let sandbox = with_face(name, "");
        sandbox.run("mint reed.yaml").exits(0).omits("not pinned");
        assert!(sandbox.read("reed.yaml").contains("face_sha256"));
        sandbox
            .run("card reed.yaml --design foil --width 200 -o card.png")
            .exits(0)
            .omits("a robot stands in");
    }
}

#[test]
fn mint_names_heic_and_a_command_that_converts_it() {
    let sandbox = with_face("face.heic", "");
    sandbox.run("mint reed.yaml").exits(0).says("HEIC").says("magick face.heic face.jpg");
}

#[test]
fn init_says_so_when_no_program_converts_a_face() {
    let mut sandbox = with_face("face.avif", "");
    sandbox.set("PATH", sandbox.path("empty").display().to_string());
    sandbox
        .run("init --yes --face face.avif -o new.yaml")
        .exits(0)
        .says("AVIF")
        .says("install ImageMagick");
    assert!(sandbox.read("new.yaml").contains("face.avif"));
}

#[test]
#[ignore = "needs ImageMagick or libheif's tools"]
fn init_converts_heic_and_avif_once() {
    for name in ["face.heic", "face.avif"] {
        let sandbox = with_face(name, "");
        let report =
            sandbox.run(&format!("init --yes --face {name} -o new.yaml --json")).exits(0).json();
        let copy = report["convertedFace"].as_str().unwrap();
        assert!(sandbox.read("new.yaml").contains(copy));
        assert!(picture(&sandbox, copy).width() > 100);
        assert_eq!(sandbox.bytes(name), fixture(name));
        sandbox.run("mint new.yaml").exits(0).omits("not pinned");
    }
}
