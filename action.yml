name: Validate OpenAgent personas
description: Check persona files against the OpenAgent standard, and annotate each fault with its fix.
branding:
  icon: check-circle
  color: purple

inputs:
  files:
    description: Files, folders or globs, separated by spaces or new lines. Give a path that holds a space a line of its own.
    default: "."
  strict:
    description: Whether warnings fail too, such as a signature that an edit has broken (true or false).
    default: "false"
  applied:
    description: Whether to check too that each persona's block, in AGENTS.md or the agent's own file, is up to date (true or false).
    default: "false"
  team:
    description: For a repository with an openagent.toml. `check` fails if the team is out of step, and `sync` brings it into step.
    default: ""

runs:
  using: composite
  steps:
    - name: Download a released binary
      id: release
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: |
        [[ "$REF" =~ ^v[0-9][0-9A-Za-z.-]*$ ]] || exit 0
        url="$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$REF/openagent-$RUNNER_OS-$RUNNER_ARCH.tar.gz"
        mkdir -p "$RUNNER_TEMP/openagent/bin"
        cd "$RUNNER_TEMP/openagent/bin"
        if curl --fail --silent --show-error --location --max-time 120 "$url" | tar -xz && ./openagent --version; then
          echo "found=true" >> "$GITHUB_OUTPUT"
        else
          echo "$REF has no binary that runs here, so one is built."
        fi

    # hashFiles() sees only the caller's workspace, so the action's own files are hashed here.
    - name: Identify the source
      id: source
      if: steps.release.outputs.found != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find . \( -name .git -o -name target \) -prune -o -type f -print0 |
          LC_ALL=C sort -z | xargs -0 cat | git hash-object --stdin)
        echo "key=openagent-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$digest" >> "$GITHUB_OUTPUT"

    - name: Restore the binary
      id: cache
      if: steps.release.outputs.found != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/openagent
        key: ${{ steps.source.outputs.key }}

    - name: Build
      id: build
      if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        # The dependencies' build scripts have no use for the team's keys.
        unset OPENAGENT_KEYS
        cd "$GITHUB_ACTION_PATH"
        toolchain=$(sed -n 's/^rust-version = "\([0-9.]*\)".*/\1/p' Cargo.toml)
        rustup toolchain install "$toolchain" --profile minimal --no-self-update
        cargo "+$toolchain" install --locked --force --path . \
          --root "$RUNNER_TEMP/openagent" --target-dir "$RUNNER_TEMP/openagent-build"

    # Saved before validating, so that a failing check does not cost the next run a build.
    - name: Save the binary
      if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/openagent
        key: ${{ steps.source.outputs.key }}

    - name: Validate
      id: validate
      shell: bash
      env:
        FILES: ${{ inputs.files }}
        STRICT: ${{ inputs.strict }}
        APPLIED: ${{ inputs.applied }}
        TEAM: ${{ inputs.team }}
      run: |
        echo "$RUNNER_TEMP/openagent/bin" >> "$GITHUB_PATH"
        case "${TEAM:-}" in
          check) exec "$RUNNER_TEMP/openagent/bin/openagent" sync --check --format github ;;
          sync) exec "$RUNNER_TEMP/openagent/bin/openagent" sync --format github ;;
          "") ;;
          *) echo "::error::team must be check or sync"; exit 2 ;;
        esac
        options=(--format github)
        case "$STRICT" in
          true) options+=(--strict) ;;
          false | "") ;;
          *) echo "::error::strict must be true or false"; exit 2 ;;
        esac
        case "$APPLIED" in
          true | false | "") ;;
          *) echo "::error::applied must be true or false"; exit 2 ;;
        esac
        if [[ "$FILES" == *'**'* ]] && ! shopt -s globstar 2> /dev/null; then
          echo "::error::this runner's bash has no ** pattern; name the folder instead"
          exit 2
        fi
        paths=()
        while read -r line; do
          if [[ -e "$line" ]]; then
            paths+=("$line")
          else
            # shellcheck disable=SC2206 # Splitting and globbing are the point.
            paths+=($line)
          fi
        done <<< "$FILES"
        "$RUNNER_TEMP/openagent/bin/openagent" validate "${options[@]}" -- "${paths[@]:-.}"
        if [[ "$APPLIED" == true ]]; then
          "$RUNNER_TEMP/openagent/bin/openagent" apply --check --format github -- "${paths[@]:-.}"
        fi
