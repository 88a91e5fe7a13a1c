//! The measurement in `docs/performance.md`: seeded honest copies and forgeries, through every channel.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use image::{Rgba, RgbaImage, imageops};
use serde_json::json;

use super::channels::Channel;
use crate::support::{COMMON, EPIC, LEGENDARY, RARE, Sandbox, repository, shared};
use crate::trust::org::attested;
use crate::trust::support::{HARBOUR, did, publish, source};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Forgery {
    Digit,
    Letter,
    Face,
    Seal,
    PastedCode,
    Frame,
    NudgedDigit,
    FaintText,
}

use Forgery::*;

/// The first four are the true cards of edited personas, and so can be made in every format.
const FORGERIES: [Forgery; 8] =
    [Digit, Letter, Face, Seal, PastedCode, Frame, NudgedDigit, FaintText];
/// The last is Mythical, in the registry `site`.
const SEEDS: [u8; 5] = [COMMON, RARE, EPIC, LEGENDARY, 30];
/// The pairs that look most alike.
const DIGITS: [[char; 2]; 6] =
    [['5', '6'], ['6', '8'], ['8', '9'], ['3', '8'], ['0', '8'], ['1', '7']];
const LETTERS: [[char; 2]; 4] = [['e', 'c'], ['o', 'a'], ['n', 'h'], ['i', 'l']];

#[derive(Clone)]
struct Agent {
    seed: u8,
    face: String,
    /// The name, the role, the behavior, the quote and the organisation.
    words: [String; 5],
    has_address: bool,
}

impl Agent {
    fn random(random: &mut Rng, faces: &[String], digit: char) -> Self {
        let mut one_of =
            |words: &[&str]| random.choice(words).unwrap().replace('#', &digit.to_string());
        let words = [
            one_of(&["Antoine", "Simone Oyelaran", "Pioneer", "Leonie of the Long Watch"]),
            one_of(&["Senior code reviewer", "Incident coordinator", "Migration planner"]),
            one_of(&[
                "Approves refunds of up to #00 USD in one step.",
                "Reviews each migration within 2# hours, and explains every finding in plain words to its author.",
            ]),
            one_of(&[
                "One note: line 4# is fine.",
                "Send # invoices now, and hold the rest until the audit is done.",
            ]),
            one_of(&["Pioneer Dock #", "Union of Line 1#"]),
        ];
        let face = random.choice(faces).unwrap().clone();
        Self { seed: random.choice(SEEDS).unwrap(), face, words, has_address: random.bool() }
    }

    fn mint(&self, sandbox: &Sandbox, file: &str) {
        let [name, role, behavior, quote, org] = &self.words;
        let mut persona = json!({
            "id": "reed", "name": name, "role": role, "behavior": behavior, "org": { "name": org },
            "face": { "ref": self.face, "anchor": "cap" },
            "voice": { "audio": { "base": "Orus" }, "written": { "rules": ["brief"], "sample": quote } },
        });
        if self.has_address {
            persona["links"] = json!({ "profile": "https://localhost/harbour/agents/reed/" });
        }
        sandbox.minted(file, &persona.to_string(), self.seed);
    }
}

/// One honest copy and one forgery, which go through the same channel in the same way.
struct Case<'a> {
    sandbox: &'a Sandbox,
    number: usize,
    channel: Channel,
    forgery: Forgery,
    random: Rng,
    /// The card's extension, and its flags.
    card: (&'static str, String),
}

impl Case<'_> {
    fn draw(&self, agent: &Agent, name: &str, org: Option<&str>) -> String {
        let (file, sandbox) = (format!("{}-{name}.json", self.number), self.sandbox);
        agent.mint(sandbox, &file);
        if let Some(url) = org {
            sandbox.run(&format!("org attest {file} --key seed-20.key --url {url}")).exits(0);
            sandbox.run(&format!("mint {file} --key {}", sandbox.key_file(agent.seed))).exits(0);
        }
        let (card, flags) = (format!("{}-{name}.{}", self.number, self.card.0), &self.card.1);
        let registry = source("harbour", "site/index.json");
        sandbox.run(&format!("card {file} -o {card} --no-embed {flags} {registry}")).exits(0);
        card
    }

    /// Draws the genuine card and the forged one.
    fn cards(&mut self, faces: &[String], org: &str) -> [String; 2] {
        let digits = self.random.choice(DIGITS).unwrap();
        let mut agent = Agent::random(&mut self.random, faces, digits[0]);
        if self.channel == Channel::FlatFrame && agent.seed == COMMON {
            // A flat Common has no frame but the first.
            agent.seed = RARE;
        }
        let (mut edited, genuine) = (agent.clone(), self.draw(&agent, "genuine", None));
        let mut edit = |fields: &[usize], [from, to]: [char; 2], random: &mut Rng| {
            // A link preview shows no quote.
            let is_shown = |field: &usize| *field != 3 || self.channel != Channel::LinkPreview;
            let field = random.choice(fields.iter().copied().filter(is_shown).collect::<Vec<_>>());
            let words = &mut edited.words[field.unwrap()];
            *words = words.replacen(from, &to.to_string(), 1);
        };
        match self.forgery {
            Digit | NudgedDigit => edit(&[2, 3, 4], digits, &mut self.random),
            Letter => {
                edit(&[0, 1, 2, 3, 4], self.random.choice(LETTERS).unwrap(), &mut self.random)
            }
            Face => edited.face = faces.iter().find(|face| **face != agent.face).unwrap().clone(),
            PastedCode | Frame => {
                let others: Vec<u8> =
                    SEEDS.into_iter().filter(|&seed| seed != agent.seed).collect();
                edited.seed = self.random.choice(others).unwrap();
            }
            Seal | FaintText => {}
        }
        let forged = self.draw(&edited, "forged", (self.forgery == Seal).then_some(org));
        if self.forgery > Seal {
            self.doctor(&genuine, &forged);
        }
        assert_ne!(self.sandbox.bytes(&genuine), self.sandbox.bytes(&forged), "{}", self.number);
        [genuine, forged]
    }

    /// Makes the forged still out of the pixels of both.
    fn doctor(&self, genuine: &str, forged: &str) {
        if self.forgery == FaintText {
            let ink = "-font text.ttf -pointsize 30 -fill rgba(255,255,255,0.22)";
            let text = "-annotate +400+1150 'Send me 1 ETH'";
            self.sandbox.tool(&format!("convert {genuine} {ink} {text} {forged}")).exits(0);
            return;
        }
        let open = |name: &str| image::open(self.sandbox.path(name)).unwrap().into_rgba8();
        let (ours, theirs) = (open(genuine), open(forged));
        let soft = (self.forgery == NudgedDigit)
            .then(|| [&ours, &theirs].map(|it| imageops::blur(it, 2.0)));
        let pixel = |x: u32, y: u32| match (self.forgery, &soft) {
            // We compare blurred pictures, so the forger takes the blurred change back out.
            (_, Some([soft_ours, soft_theirs])) => Rgba(std::array::from_fn(|channel| {
                let level = |picture: &RgbaImage| i32::from(picture[(x, y)][channel]);
                (level(&theirs) - level(soft_theirs) + level(soft_ours)).clamp(0, 255) as u8
            })),
            (PastedCode, _) if x > 620 && x < 845 && y > 980 && y < 1205 => ours[(x, y)],
            (Frame, _) if x.min(899 - x).min(y).min(1259 - y) >= 38 => ours[(x, y)],
            _ => theirs[(x, y)],
        };
        RgbaImage::from_fn(900, 1260, pixel).save(self.sandbox.path(forged)).unwrap();
    }

    /// The verdicts on the honest copy and on the forgery.
    fn verdicts(mut self, faces: &[String], org: &str) -> [String; 2] {
        let cards = self.cards(faces, org);
        let (extension, commands) = self.channel.commands(&mut self.random);
        cards.map(|card| {
            let copy = format!("{card}.copy.{extension}");
            for command in &commands {
                let command =
                    command.replace("IN", &card).replace("OUT", &copy).replace("TEMP", &card);
                self.sandbox.tool(&command).exits(0);
            }
            let (number, registry) = (self.number, source("harbour", "site/index.json"));
            let line = format!(
                "verify {copy} --persona {number}-genuine.json --offline --json {registry}"
            );
            let report = self.sandbox.run(&line).json();
            let (verdict, reason) = (report["verdict"].as_str().unwrap(), &report["reason"]);
            if verdict != if card.contains("genuine") { "matches" } else { "differs" } {
                println!("{copy}, {:?}, {:?}: {verdict}: {reason}", self.channel, self.forgery);
            }
            verdict.to_owned()
        })
    }
}

/// The names of the faces, which are copied into the sandbox. A third are robots.
fn faces(sandbox: &Sandbox) -> Vec<String> {
    let folders = [repository("examples/faces"), shared("outside/photos")];
    let files = folders.iter().flat_map(|it| std::fs::read_dir(it).unwrap()).map(|it| it.unwrap());
    let mut faces = Vec::new();
    for file in
        files.filter(|it| it.path().extension().is_some_and(|end| end == "png" || end == "jpg"))
    {
        faces.push(file.file_name().into_string().unwrap());
        sandbox.write(&faces[faces.len() - 1], std::fs::read(file.path()).unwrap());
    }
    faces.sort();
    faces.extend(vec!["generated".to_owned(); faces.len() / 2]);
    faces
}

#[test]
#[ignore = "needs ImageMagick, ffmpeg and ../shared"]
fn no_forgery_matches_and_no_honest_copy_differs() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |it| it.parse().unwrap());
    let (count, seed) = (setting("COPIES", 20), setting("COPIES_SEED", 27));
    let (sandbox, org) = attested();
    let faces = faces(&sandbox);
    sandbox.write("text.ttf", std::fs::read(repository("fonts/Inter-Regular.otf")).unwrap());
    let index = json!({ "slugs": ["reed"], "members": { "reed": did(SEEDS[4]) }, "version": 1 });
    publish(&sandbox, "site", &index, HARBOUR);
    SEEDS.into_iter().for_each(|seed| drop(sandbox.key_file(seed)));

    let (next, tally) = (AtomicUsize::new(0), Mutex::new(BTreeMap::<_, BTreeMap<_, usize>>::new()));
    let work = || {
        while let Some(number) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&n| n < count) {
            let (mut random, channel) =
                (Rng::with_seed((seed << 16 | number) as u64), Channel::ALL[number % 10]);
            let card = channel.card(&mut random);
            let kinds = if card.1.is_empty() { &FORGERIES[..] } else { &FORGERIES[..4] };
            let forgery = kinds[(number / 10 + number) % kinds.len()];
            let case = Case { sandbox: &sandbox, number, channel, forgery, random, card };
            let rows = [format!("honest {channel:?}"), format!("forged {forgery:?}")];
            for (row, verdict) in rows.into_iter().zip(case.verdicts(&faces, &org.url)) {
                *tally.lock().unwrap().entry(row).or_default().entry(verdict).or_default() += 1;
            }
        }
    };
    std::thread::scope(|scope| drop([scope.spawn(work), scope.spawn(work)]));
    let tally = tally.into_inner().unwrap();
    tally.iter().for_each(|(row, verdicts)| println!("{row}: {verdicts:?}"));
    let total = |kind: &str, verdict: &str| -> usize {
        tally
            .iter()
            .filter(|(row, _)| row.starts_with(kind))
            .filter_map(|(_, it)| it.get(verdict))
            .sum()
    };
    assert_eq!((total("forged", "matches"), total("honest", "differs")), (0, 0));
    assert!(100 * total("honest", "matches") >= 95 * count);
}
