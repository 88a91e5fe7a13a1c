# Builds what people install. A tag such as v0.1.0 also puts it all in a GitHub release.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read

jobs:
  program:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      # On Linux this builds in a container with an old C library, so the binary runs widely.
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: "2_28"
          rust-toolchain: "1.95"
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Take the binary out of the wheel, and try it
        run: |
          python -m zipfile --extract dist/*.whl wheel
          mkdir program out
          cp dist/*.whl out
          cp wheel/*.data/scripts/openagent* LICENSE program
          cp fonts/OFL.txt program/LICENSE-fonts
          cp assets/models/LICENSE program/LICENSE-models
          chmod +x program/openagent*
          program/openagent conformance
          program/openagent verify --strict tests/fixtures/cards/layout-2.png
          tar -czf "out/openagent-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C program .
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: out

  web:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: |
          rustup toolchain install 1.96 --profile minimal --target wasm32-unknown-unknown --no-self-update
          RUSTUP_TOOLCHAIN=1.96 bindings/wasm/build
          mkdir out
          npm pack ./target/npm --pack-destination out
          tar -czf out/openagent-site.tar.gz -C target/site .
      - uses: actions/upload-artifact@v7
        with:
          name: web
          path: out

  release:
    if: github.ref_type == 'tag'
    needs: [program, web]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sums=$(sha256sum -- *)
          echo "$sums" > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes -- *
