# Building needs Rust 1.94 and a C compiler. See docs/reference/ci.md to use an installed binary.
- id: openagent-validate
  name: Validate OpenAgent personas
  description: Check persona files against the OpenAgent standard.
  language: rust
  entry: openagent validate
  files: '(^|/|\.)persona\.yaml$|\.persona\.(yml|json)$'
- id: openagent-apply
  name: Check that agents wear their OpenAgent personas
  description: Fail if a persona's block, in AGENTS.md or the agent's own file, is missing or out of date.
  language: rust
  entry: openagent apply
  args: [--check, .]
  # Either side can drift, and a deleted file is never passed to a hook.
  pass_filenames: false
  always_run: true
- id: openagent-sync
  name: Check that the OpenAgent team is in step
  description: Fail if a persona, a block or the site is out of step with openagent.toml and the agents' sources.
  language: rust
  entry: openagent sync
  args: [--check]
  pass_filenames: false
  always_run: true
