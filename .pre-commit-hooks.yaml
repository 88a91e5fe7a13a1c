- id: openagent-validate
  name: Validate OpenAgent personas
  description: Check persona files against the OpenAgent standard.
  language: rust
  entry: openagent validate
  files: '(^|/|\.)persona\.yaml$|\.persona\.(yml|json)$'
