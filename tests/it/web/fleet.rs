//! A small fleet with one persona of each kind that a gallery must tell apart.

use crate::support::{COMMON, EPIC, LEGENDARY, RARE, Sandbox, persona};

pub const SCRIPT_NAME: &str = "<script>window.ran=1</script>";

pub fn named(id: &str, name: &str, more: &str) -> String {
    persona(id).replace("name: Reed", &format!("name: '{name}'")) + more
}

/// Writes `cast/`: four signed personas, one unsigned and hostile, and one forged.
pub fn cast() -> Sandbox {
    let sandbox = Sandbox::new();
    let lead = "org: {name: Canal}
posts_about: [locks, tides]
ext:
  openagent-rs:
    capabilities:
      model: small-1
      tools: [Read, Grep]
      collaborators: [heron, otter, stranger]
";
    let child = "org: {name: Mill}\nprovenance:\n  derived_from: [{id: reed, relation: fork}]\n";
    for (id, name, more, seed) in [
        ("reed", "Reed", lead, LEGENDARY),
        ("heron", "Héron", "org: {name: Canal}\n", EPIC),
        ("otter", "Otter", "", RARE),
        ("vole", "Vole", child, COMMON),
        ("pike", "Pike", "", 9),
    ] {
        sandbox.minted(&format!("cast/{id}.persona.yaml"), &named(id, name, more), seed);
    }
    sandbox.edit("cast/pike.persona.yaml", "Lock keeper", "Harbour master");
    let hostile = r#"org: {name: '"><img src=x onerror="window.ran=1">', url: 'javascript:window.ran=1'}
posts_about: ["\e[31m\u202eturned"]
links: {profile: 'javascript:window.ran=1', repo: 'https://example.com/eel'}
provenance:
  derived_from: [{id: gone, source: ' JavaScript:window.ran=1'}]
ext:
  openagent-rs:
    capabilities: {collaborators: [7, {a: b}, '<script>window.ran=1</script>'], tools: {odd: shape}}
"#;
    sandbox.write("cast/eel.persona.yaml", named("eel", SCRIPT_NAME, hostile));
    sandbox
}
