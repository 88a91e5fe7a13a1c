//! Real faces and real scanners, on every tier.

use crate::support::{COMMON, EPIC, LEGENDARY, RARE, Sandbox, key, shared};

/// Mints `text` as `TIER.yaml` in each graded tier, and returns each tier with its did.
fn in_every_tier(sandbox: &Sandbox, text: impl Fn(&str) -> String) -> Vec<(&'static str, String)> {
    let tiers = [
        ("common", COMMON),
        ("rare", RARE),
        ("epic", EPIC),
        ("legendary", LEGENDARY),
        ("mythical", 9),
    ];
    for (tier, seed) in tiers {
        sandbox.minted(&format!("{tier}.yaml"), &text(tier), seed);
    }
    sandbox.run("registry init site --name harbour").exits(0);
    sandbox.run("registry add site mythical.yaml").exits(0);
    sandbox.run(&format!("registry sign site --key {}", sandbox.key_file(2))).exits(0);
    sandbox.run("registry trust harbour site --key site/registry.pub").exits(0);
    tiers.map(|(tier, seed)| (tier, key(seed).did().to_string())).into()
}

#[test]
#[ignore = "needs zbarimg and ImageMagick"]
fn the_code_scans_from_a_400_px_jpeg_whatever_the_name() {
    for name in ["Bo", "Александра Преображенская-Вознесенская младшая", "مساعد ذكي"]
    {
        let sandbox = Sandbox::new();
        for (tier, did) in
            in_every_tier(&sandbox, |id| crate::support::persona(id).replace("Reed", name))
        {
            sandbox.run(&format!("card {tier}.yaml -o a.png")).exits(0).says(&tier.to_uppercase());
            sandbox.tool("convert a.png -resize 400x -quality 75 shrunk.jpg").exits(0);
            sandbox.run(&format!("card {tier}.yaml -o direct.jpg --width 400")).exits(0);
            for file in ["shrunk.jpg", "direct.jpg"] {
                let scanned =
                    sandbox.tool(&format!("zbarimg -q --raw --nodbus {file}")).exits(0).stdout;
                assert_eq!(scanned.trim(), did.replace("did:key:", "openagent:"), "{tier} {file}");
                assert_eq!(sandbox.run(&format!("verify {file} --json")).json()["did"], did);
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared and ffmpeg"]
fn real_faces_stay_within_the_size_budgets_on_every_tier() {
    let budgets = [
        ("png", 1_300_000),
        ("mp4", 1_500_000),
        ("webp", 3_000_000),
        ("gif", 5_000_000),
        ("apng", 8_000_000),
    ];
    for pack in ["marcus", "theo", "ada", "dude"] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "avatar.png",
            std::fs::read(shared(&format!("outside/packs/{pack}/avatar.png"))).unwrap(),
        );
        let text =
            std::fs::read_to_string(shared(&format!("outside/packs/{pack}/persona.yaml"))).unwrap();
        let unsigned = text.split("provenance:").next().unwrap();
        for (tier, _) in in_every_tier(&sandbox, |id| {
            unsigned.replace(&format!("id: {pack}\n"), &format!("id: {id}\n"))
        }) {
            for (format, budget) in budgets {
                sandbox
                    .run(&format!("card {tier}.yaml -o a.{format}"))
                    .exits(0)
                    .says(&tier.to_uppercase())
                    .omits("warning");
                let size = sandbox.bytes(&format!("a.{format}")).len();
                println!("{pack} {tier} {format} {size}");
                assert!(size <= budget, "{pack} as {tier}: the {format} has {size} bytes");
            }
        }
    }
}
