//! A month in the life of a team, with git, a teammate, a CI runner and a reader.

use super::{add_agent, agent, did_of};
use crate::copies::repost;
use crate::support::server::Reply;
use crate::support::{Run, Sandbox};
use crate::trust::backups::age_identity;
use crate::trust::org::serve;

/// One person's machine, with a clone of the team's repository.
struct Clone(Sandbox);

impl Clone {
    fn of(remote: &Sandbox) -> Self {
        let clone = Self(Sandbox::new());
        clone.git("init -q -b main");
        clone.git(&format!("remote add origin {}", remote.path("").display()));
        clone.0.write(".git/info/exclude", "/home\n/site\n/*.age\n/*.txt\n");
        clone
    }

    fn git(&self, line: &str) -> Run {
        self.0
            .tool(&format!("git -c user.name=Test -c user.email=test@example.com {line}"))
            .exits(0)
    }

    fn pull(&self) {
        self.git("pull -q origin main");
    }

    fn push(&self) {
        self.git("add --all");
        self.git("commit -q -m Change");
        self.git("push -q origin main");
    }

    fn on_day(&mut self, day: u64) -> &Sandbox {
        self.0.set("SOURCE_DATE_EPOCH", (1_790_000_000 + day * 86_400).to_string());
        &self.0
    }
}

#[test]
#[ignore = "needs git"]
fn a_month_of_a_team() {
    let (remote, mut reader) = (Sandbox::new(), Sandbox::new());
    remote.tool("git init -q --bare -b main").exits(0);
    let (host, root) = (reader.path("host/team"), reader.path("host"));
    let server = serve(&mut reader, move |request| Reply::file(&root, request));
    let deploy = |from: &Clone| {
        let _ = std::fs::remove_dir_all(&host);
        std::fs::create_dir_all(host.parent().unwrap()).unwrap();
        from.0.tool(&format!("cp -r site {}", host.display())).exits(0);
    };
    let print =
        |id: &str, name: &str| repost(&reader, &format!("host/team/agents/{id}/card.png"), name);
    let check = |name: &str, verdict: &str| {
        let run = reader.run(&format!("verify {name} --json"));
        assert_eq!(run.json()["verdict"], verdict, "{}", run.stdout);
        run.exits(i32::from(!["matches", "verified"].contains(&verdict))).json()
    };

    // Day 1: the owner starts the team, and gives CI its keys.
    let mut owner = Clone::of(&remote);
    for (name, job) in [("reviewer", "Reviews pull requests"), ("auditor", "Audits dependencies")] {
        add_agent(&owner.0, name, job);
    }
    owner
        .0
        .run(&format!("init --team --name Tidewater --url {}/team/ --workflow", server.url))
        .exits(0);
    owner.on_day(1).run("sync").exits(0);
    owner.push();
    deploy(&owner);
    let reviewer = did_of(&owner.0, "reviewer");
    print("reviewer", "first.jpg");
    print("auditor", "auditor.jpg");
    reader.write("auditor.png", reader.bytes("host/team/agents/auditor/card.png"));
    assert_eq!(check("first.jpg", "matches")["org"], format!("{}/team", &server.url[8..]));
    owner.0.run(&format!("keys export -o ci.age --to {}", age_identity(&owner.0, "me"))).exits(0);
    let identity: age::pq::Identity = owner.0.read("me.txt").parse().unwrap();
    let keys =
        String::from_utf8(age::decrypt(&identity, &owner.0.bytes("ci.age")).unwrap()).unwrap();
    let run_ci = |day: u64| {
        let mut runner = Clone::of(&remote);
        runner.0.set("OPENAGENT_KEYS", &keys);
        runner.pull();
        let run = runner.on_day(day).run("sync").exits(0);
        if !runner.git("status --porcelain").stdout.is_empty() {
            runner.push();
        }
        assert!(!runner.0.path("home/keys").exists());
        deploy(&runner);
        run
    };

    // Day 5: a teammate with no keys changes a card, and CI signs it.
    let mut mate = Clone::of(&remote);
    mate.pull();
    mate.0.run("sync --check").exits(0);
    mate.0.edit("cast/reviewer.persona.yaml", "name: Reviewer", "name: Secret Project");
    mate.on_day(5).run("sync").exits(0).says("WAITING").says("cast/reviewer.persona.yaml");
    mate.0.run("sync --check").exits(1);
    mate.push();
    run_ci(5).says("1 signed");
    print("reviewer", "secret.jpg");
    check("secret.jpg", "matches");
    let change = check("first.jpg", "outdated")["changes"][0].clone();
    assert_eq!(
        [&change["place"], &change["was"], &change["now"]],
        ["the name", "Reviewer", "Secret Project"]
    );

    // Day 6: that name should never have been public, so the owner withdraws it.
    owner.pull();
    let history = owner.0.list("cast/history");
    let is_secret =
        |name: &&String| owner.0.read(&format!("cast/history/{name}")).contains("Secret Project");
    let version = history.iter().find(is_secret).unwrap().split('.').nth(1).unwrap();
    owner.0.edit("cast/reviewer.persona.yaml", "name: Secret Project", "name: Rae");
    owner.on_day(6).run(&format!("sync --withdraw {version}")).exits(0);
    owner.push();
    run_ci(6).says("0 signed");
    let published = super::snapshot(&reader, "host");
    assert!(
        published.values().all(|bytes| !String::from_utf8_lossy(bytes).contains("Secret Project"))
    );
    reader.run("verify secret.jpg").exits(1).omits("Secret Project");
    check("first.jpg", "outdated");

    // Day 12: the teammate renames an agent, and adds one, whose key only the owner can make.
    mate.pull();
    mate.git("mv .claude/agents/reviewer.md .claude/agents/critic.md");
    mate.0.edit(".claude/agents/critic.md", "name: reviewer", "name: critic");
    mate.0.write(".claude/agents/planner.md", agent("planner", "Plans releases"));
    mate.on_day(12).run("sync").exits(0).says("WAITING");
    mate.push();
    run_ci(12).says("1 signed").says("cast/planner.persona.yaml — it has no key yet");
    owner.pull();
    owner.on_day(13).run("sync").exits(0).says("SYNCED");
    owner.push();
    run_ci(13).says("SYNCED");
    assert_eq!(did_of(&owner.0, "critic"), reviewer);
    assert_eq!(owner.0.run("handshake present --as critic").json()["did"], reviewer);
    check(&format!("{}/team/agents/reviewer/", server.url), "verified");
    check("first.jpg", "outdated");

    // Day 30: an agent retires.
    mate.pull();
    mate.git("rm -q .claude/agents/auditor.md");
    mate.on_day(30).run("sync").exits(1).says("Was that meant?");
    check("auditor.png", "verified");
    mate.0.edit("openagent.toml", "retired = []", "retired = [\"auditor\"]");
    mate.0.run("sync").exits(0).says("SYNCED");
    mate.push();
    run_ci(30);
    assert!(check("auditor.jpg", "retired")["org"].is_null());
    assert!(check("auditor.png", "retired")["org"].is_null());
    assert!(reader.read("host/team/agents/auditor/index.html").contains("<b>Retired.</b>"));
    print("planner", "planner.jpg");
    assert!(check("planner.jpg", "matches")["org"].is_string());
    owner.pull();
    owner.0.run("sync").exits(0).says("0 signed");
    assert_eq!(owner.git("status --porcelain").stdout, "");
}
