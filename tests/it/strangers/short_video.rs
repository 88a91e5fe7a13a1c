//! An MP4 that ffmpeg could not finish never replaces a good one.

use crate::support::{LEGENDARY, Sandbox, persona};
use crate::trust::support::restricted;

const CARD: &str = "card p.yaml --format mp4 --out-dir out --width 360 --frames 30 --force";

fn with_good_card() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.minted("p.yaml", &persona("reed"), LEGENDARY);
    sandbox.write("out/reed.card.mp4", "the good card");
    sandbox
}

#[test]
fn a_file_that_is_cut_short_is_refused_though_ffmpeg_exits_0() {
    let mut sandbox = with_good_card();
    sandbox.write("script", "#!/bin/sh\ncat >/dev/null\nfor out; do :; done\ncp left \"$out\"\n");
    // Copied by another process, since a file that this one holds open cannot be run.
    sandbox.tool("install -D script bin/ffmpeg").exits(0);
    sandbox.set("PATH", format!("{}:/usr/bin:/bin", sandbox.path("bin").display()));
    let whole = b"\0\0\0\x08ftyp\0\0\0\x0amoov..\0\0\0\x0cmdat....";
    let (unsized_data, index_last) =
        (b"\0\0\0\x08ftyp\0\0\0\0mdat", b"\0\0\0\x08mdat\0\0\0\x08moov");
    for left in [&whole[..0], &whole[..18], &whole[..29], unsized_data, index_last] {
        sandbox.write("left", left);
        sandbox.run(CARD).exits(2).says("incomplete MP4");
        assert_eq!(sandbox.read("out/reed.card.mp4"), "the good card");
    }
    sandbox.write("left", whole);
    sandbox.run(CARD).exits(0);
    assert!(sandbox.bytes("out/reed.card.mp4").starts_with(whole));
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_full_disk_keeps_the_old_file() {
    let sandbox = with_good_card();
    restricted(&sandbox, "trap '' XFSZ; ulimit -f 20", CARD).exits(2);
    assert_eq!(sandbox.read("out/reed.card.mp4"), "the good card");
    sandbox.run(CARD).exits(0).omits("UP TO DATE");
}
