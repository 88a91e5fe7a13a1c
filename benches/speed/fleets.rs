//! Work that grows with the number of agents.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use openagent::{Persona, SecretKey};
use serde_json::{Map, Value, json};

use crate::measure::{Bench, median, once, row, table, time, watched};

fn key(number: usize) -> SecretKey {
    let mut seed = [0; 32];
    seed[..8].copy_from_slice(&(number as u64).to_le_bytes());
    SecretKey::from_seed(&seed)
}

/// A folder of signed personas with generated art, in the tiers that their keys roll.
fn cast(bench: &Bench, size: usize) -> String {
    let template =
        include_str!("../../examples/wick.persona.yaml").replace("./faces/wick.png", "generated");
    for number in 0..size {
        let persona = Persona::parse(template.replace("id: wick", &format!("id: agent-{number}")));
        let minted = persona.and_then(|persona| persona.mint(&key(number))).expect("it mints");
        bench.write(&format!("cast-{size}/{number}.persona.yaml"), minted.to_bytes());
    }
    format!("cast-{size}")
}

pub fn scale(bench: &Bench) {
    table(&[
        "Personas",
        "`validate`",
        "`verify`",
        "900 px stills",
        "Stills a second",
        "Memory",
        "Again, unchanged",
    ]);
    for size in [100, 1_000, 10_000] {
        let cast = cast(bench, size);
        let [validate, verify] = ["validate", "verify"]
            .map(|verb| median(|| once(&mut bench.ours(&format!("{verb} {cast}")))));
        let line = format!("card {cast} --static --out-dir cards");
        let (stills, memory) = watched(&mut bench.ours(&line));
        let rate = format!("{:.0}", size as f64 / stills.as_secs_f64());
        row(&[
            size.to_string(),
            time(validate),
            time(verify),
            time(stills),
            rate,
            memory,
            time(median(|| once(&mut bench.ours(&line)))),
        ]);
        std::fs::remove_dir_all(bench.path("cards")).expect("the cards are removed");
    }
}

/// A fleet of stills and a gallery, in turns with another build of this tool.
pub fn compare(bench: &Bench, other: &[String]) {
    const AGENTS: u64 = 60;
    table(&["Job, for 60 agents", "Ours", "Size of one", "Other build", "Its size", "Faster by"]);
    let cast = cast(bench, AGENTS as usize);
    for job in ["card --static --out-dir", "gallery -o"] {
        let line = format!("{job} fleet {cast} --no-registry");
        let run = |mut command| {
            let (time, size) = (once(&mut command), size_of(&bench.path("fleet")));
            std::fs::remove_dir_all(bench.path("fleet")).expect("the cards are removed");
            (time, format!("{} KB", size / AGENTS / 1000))
        };
        let (mut ours, mut theirs): (Vec<_>, Vec<_>) =
            (0..3).map(|_| (run(bench.ours(&line)), run(bench.command(other, &line)))).unzip();
        ours.sort();
        theirs.sort();
        let ((ours, our_size), (theirs, their_size)) = (ours.remove(1), theirs.remove(1));
        let ratio = format!("{:.2}×", theirs.div_duration_f64(ours));
        row(&[job.to_owned(), time(ours), our_size, time(theirs), their_size, ratio]);
    }
}

fn size_of(path: &Path) -> u64 {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flatten().map(|entry| size_of(&entry.path())).sum(),
        Err(_) => path.metadata().map_or(0, |file| file.len()),
    }
}

pub fn rest(bench: &Bench, persona: &Path) {
    table(&["Job", "Time"]);
    let report = |job: &str, duration| row(&[job.to_owned(), time(duration)]);

    let did = key(0).did().to_string();
    let members: Map<_, _> =
        (0..100_000).map(|number| (format!("agent-{number}"), json!(did))).collect();
    bench.write(
        "large/index.json",
        json!({ "slugs": members.keys().collect::<Vec<_>>(), "members": members }).to_string(),
    );
    key(0).save(bench.path("large.key")).expect("a key file");
    once(&mut bench.ours("registry sign large --key large.key"));
    let cast = cast(bench, 1_000);
    let tier = format!("tier {cast}/0.persona.yaml --registry name=large,url=large,key={did}");
    let answer = bench.ours(&tier).stdout(Stdio::piped()).output().expect("it runs").stdout;
    assert!(String::from_utf8_lossy(&answer).contains("MYTHICAL"));
    report("`tier` against an index of 100,000 members", median(|| once(&mut bench.ours(&tier))));

    let agent = |number| json!({ "name": format!("agent_{number}"), "role": "Refunds", "model": "a/b", "tools": ["look"], "collaborates_with": [] });
    bench.write(
        "fleet.json",
        json!({ "agents": (0..1_000).map(agent).collect::<Vec<_>>() }).to_string(),
    );
    report(
        "`import --mint` of 1,000 agents",
        once(bench.ours("import fleet.json --out-dir imported --mint").stderr(Stdio::null())),
    );

    let gallery = format!("gallery {cast} -o site");
    report("`gallery` of 1,000 agents", once(&mut bench.ours(&gallery)));
    report("the same `gallery` again, unchanged", once(&mut bench.ours(&gallery)));
    report("a keystroke in `preview`, from request to picture", keystroke(bench, persona));
}

fn keystroke(bench: &Bench, persona: &Path) -> Duration {
    let mut command = bench.ours("preview --no-open --port 0 --json");
    let mut editor = command.arg(persona).stdout(Stdio::piped()).spawn().expect("it starts");
    let mut greeting = String::new();
    BufReader::new(editor.stdout.as_mut().expect("a pipe"))
        .read_line(&mut greeting)
        .expect("its address");
    let greeting: Value = serde_json::from_str(&greeting).expect("JSON");
    let (host, token) = greeting["url"]
        .as_str()
        .and_then(|url| url.strip_prefix("http://")?.split_once('/'))
        .expect("a URL");
    let (text, mut typed) = (std::fs::read_to_string(persona).expect("a persona"), String::new());
    let time = median(|| {
        typed.push('a');
        let body = json!({ "text": text, "edits": [{ "path": ["behavior"], "value": typed }], "tier": null, "fetch": false, "width": 600 }).to_string();
        let head = format!(
            "POST /{token}api/draft HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\nContent-Length: {}",
            body.len()
        );
        let (started, mut answer) = (Instant::now(), String::new());
        let mut stream = TcpStream::connect(host).expect("it listens");
        stream
            .write_all(format!("{head}\r\n\r\n{body}").as_bytes())
            .and_then(|()| stream.read_to_string(&mut answer))
            .expect("an answer");
        assert!(answer.contains("data:image/jpeg"), "{answer}");
        started.elapsed()
    });
    editor.kill().and_then(|()| editor.wait()).expect("it stops");
    time
}
