//! The GitHub action and the pre-commit hook.

use serde_json::Value;

use crate::support::server::Server;
use crate::support::{Run, Sandbox, persona, repository};

fn yaml(file: &str) -> Value {
    serde_yaml::from_str(&std::fs::read_to_string(repository(file)).unwrap()).unwrap()
}

/// The id and text of each of the action's scripts.
fn scripts() -> Vec<(String, String)> {
    let script = |step: &Value| Some((step["id"].as_str()?.into(), step["run"].as_str()?.into()));
    yaml("action.yml")["runs"]["steps"].as_array().unwrap().iter().filter_map(script).collect()
}

/// Runs one of them as a runner would, with the sandbox as its temporary folder.
fn step(sandbox: &Sandbox, id: &str, variables: &[(&str, &str)]) -> Run {
    let (_, script) = scripts().into_iter().find(|(found, _)| found == id).unwrap();
    let mut bash =
        sandbox.inside("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", &script]);
    bash.env("RUNNER_TEMP", sandbox.path("temp")).env("GITHUB_PATH", sandbox.path("path"));
    Run::of(bash.env("GITHUB_OUTPUT", sandbox.path("output")).envs(variables.iter().copied()))
}

#[test]
fn no_input_is_pasted_into_a_script() {
    assert_eq!(scripts().len(), 4);
    for (id, script) in scripts() {
        assert!(!script.contains("${{"), "{id}");
    }
}

#[test]
fn the_hooks_command_fails_on_a_bad_persona() {
    let hooks = yaml(".pre-commit-hooks.yaml");
    let entry = hooks[0]["entry"].as_str().unwrap().strip_prefix("openagent ").unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("a.persona.yaml", persona("a"));
    sandbox.write("b.persona.yaml", "id: b");
    sandbox.run(&format!("{entry} a.persona.yaml")).exits(0);
    sandbox.run(&format!("{entry} a.persona.yaml b.persona.yaml")).exits(1);
}

/// The arguments with which a hook runs `openagent`.
fn hook(id: &str) -> String {
    let hooks = yaml(".pre-commit-hooks.yaml");
    let hook = hooks.as_array().unwrap().iter().find(|hook| hook["id"] == id).unwrap();
    let arguments: Vec<_> =
        hook["args"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
    let entry = hook["entry"].as_str().unwrap().strip_prefix("openagent ").unwrap();
    format!("{entry} {}", arguments.join(" "))
}

#[test]
fn the_sync_hook_fails_on_drift() {
    let sandbox = crate::team::synced();
    sandbox.run(&hook("openagent-sync")).exits(0);
    sandbox.edit(".claude/agents/reviewer.md", "Read, Grep", "Bash");
    sandbox.run(&hook("openagent-sync")).exits(1);
}

#[test]
fn the_apply_hook_fails_on_drift() {
    let (sandbox, line) = (Sandbox::new(), hook("openagent-apply"));
    sandbox.write("a.persona.yaml", persona("a"));
    sandbox.run("apply a.persona.yaml AGENTS.md").exits(0);
    sandbox.run(&line).exits(0);
    sandbox.edit("AGENTS.md", "Lock keeper", "Admiral");
    sandbox.run(&line).exits(1).says("Admiral");
}

#[cfg(unix)]
#[test]
#[ignore = "needs bash"]
fn the_action_validates_what_its_inputs_name() {
    let sandbox = Sandbox::new();
    std::fs::create_dir_all(sandbox.path("temp/openagent/bin")).unwrap();
    let installed = sandbox.path("temp/openagent/bin/openagent");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_openagent"), installed).unwrap();
    sandbox.write("my cast/a.persona.yaml", persona("a"));
    sandbox.minted("crew/b.persona.yaml", &persona("b"), 1);
    sandbox.edit("crew/b.persona.yaml", "Lock keeper", "Admiral");
    let validate =
        |files, strict| step(&sandbox, "validate", &[("FILES", files), ("STRICT", strict)]);

    validate("my cast\ncrew/*.yaml\n", "false")
        .exits(0)
        .says("(id: a)")
        .says("::warning file=crew");
    validate("", "true").exits(1).says("(id: a)").says("::error file=crew/b.persona.yaml");
    validate("crew none/*.yaml", "false").exits(2);
    validate(".", "yes").exits(2).says("true or false");
    validate("$(touch ran) --help; touch ran", "false").exits(2).omits("Usage");
    assert!(!sandbox.path("ran").exists());

    let applied = |value| step(&sandbox, "validate", &[("FILES", "my cast"), ("APPLIED", value)]);
    sandbox.run("apply 'my cast/a.persona.yaml' AGENTS.md").exits(0);
    applied("true").exits(0).says("CURRENT AGENTS.md");
    sandbox.edit("AGENTS.md", "Lock keeper", "Admiral");
    applied("true").exits(1).says("::error file=AGENTS.md,line=1,");
    applied("false").exits(0);
    applied("yes").exits(2).says("true or false");

    let team = |value| step(&sandbox, "validate", &[("TEAM", value)]);
    crate::team::add_agent(&sandbox, "reviewer", "Reviews pull requests");
    sandbox.write("openagent.toml", "name = 'Tidewater'\nsources = ['.claude']");
    team("check").exits(1).says("::error file=cast/reviewer.persona.yaml");
    team("sync").exits(0);
    team("check").exits(0);
    team("yes").exits(2).says("check or sync");
}

#[cfg(unix)]
#[test]
#[ignore = "needs bash, curl and tar"]
fn the_action_takes_a_released_binary_only_if_its_tag_has_one() {
    let sandbox = Sandbox::new();
    let folder = "host/ours/repo/releases/download/v1.0.0";
    sandbox.write(&format!("{folder}/.keep"), "");
    sandbox.write("openagent", "#!/bin/sh\necho released\n");
    sandbox.tool("chmod +x openagent").exits(0);
    sandbox.tool(&format!("tar -czf {folder}/openagent-Linux-X64.tar.gz openagent")).exits(0);
    let host = Server::serving(sandbox.path("host"));
    for (reference, is_found) in [("main", false), ("v0.9.0", false), ("v1.0.0", true)] {
        sandbox.write("output", "");
        let runner = [("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64"), ("REF", reference)];
        let place = [("GITHUB_SERVER_URL", host.url.as_str()), ("REPOSITORY", "ours/repo")];
        step(&sandbox, "release", &[&runner[..], &place].concat()).exits(0);
        assert_eq!(sandbox.read("output") == "found=true\n", is_found, "{reference}");
    }
    sandbox.tool("env temp/openagent/bin/openagent").says("released");
    assert_eq!(host.requests().len(), 2);
}

#[test]
#[ignore = "needs bash and git"]
fn the_cache_key_follows_the_source_and_not_the_build() {
    let sandbox = Sandbox::new();
    let key_after_writing = |file: &str, text: &str| {
        sandbox.write(file, text);
        step(&sandbox, "source", &[("GITHUB_ACTION_PATH", "action")]).exits(0);
        sandbox.read("output").lines().last().unwrap().to_owned()
    };
    let first = key_after_writing("action/src/lib.rs", "one");
    assert_eq!(key_after_writing("action/target/binary", "built"), first);
    assert_ne!(key_after_writing("action/src/lib.rs", "two"), first);
}

#[test]
#[ignore = "needs actionlint, shellcheck and git"]
fn the_action_and_the_documented_workflow_pass_their_linters() {
    let sandbox = Sandbox::new();
    sandbox.tool("git init -q").exits(0);
    sandbox.write("action.yml", std::fs::read(repository("action.yml")).unwrap());
    let page = std::fs::read_to_string(repository("docs/reference/ci.md")).unwrap();
    let workflow = page.split("```yaml").nth(1).unwrap().split("```").next().unwrap();
    let file = ".github/workflows/personas.yml";
    sandbox.write(file, workflow.replace("OWNER/REPO@main", "./"));
    let release = ".github/workflows/release.yml";
    sandbox.write(release, std::fs::read(repository(release)).unwrap());
    sandbox.run("init --team --workflow").exits(0);
    let team = ".github/workflows/openagent.yml";
    sandbox.write(team, sandbox.read(team).replace("uses: OWNER/REPO@COMMIT", "uses: ./"));
    sandbox.tool("actionlint").exits(0);
    sandbox.edit(file, "strict:", "strictly:");
    sandbox.tool("actionlint").exits(1).says("\"strictly\" is not defined");

    // actionlint does not look inside an action, so its steps are linted as a workflow's.
    let action = yaml("action.yml");
    let input = serde_json::json!({ "type": "string" });
    let inlined = serde_json::json!({
        "on": { "workflow_call": { "inputs": { "files": input, "strict": input, "applied": input, "team": input } } },
        "jobs": { "action": { "runs-on": "ubuntu-latest", "steps": action["runs"]["steps"] } },
    });
    sandbox.write(file, serde_yaml::to_string(&inlined).unwrap());
    sandbox.tool("shellcheck --version").exits(0);
    sandbox.tool("actionlint").exits(0);
}
