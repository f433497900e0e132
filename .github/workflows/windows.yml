name: Windows

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  # So that the .exe needs no Visual C++ runtime.
  RUSTFLAGS: -C target-feature=+crt-static

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: windows-latest
    timeout-minutes: 60
    steps:
      # Tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy && rustup default 1.95.0
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked
      - run: cargo build --locked --release --bin gridpilot --example standin
      - uses: actions/upload-artifact@v4
        with:
          name: programs
          path: |
            target/release/gridpilot.exe
            target/release/examples/standin.exe
          if-no-files-found: error

  trip:
    needs: test
    runs-on: windows-latest
    timeout-minutes: 10
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: programs
          path: programs
      - run: Set-DisplayResolution -Width 1920 -Height 1080 -Force
        shell: powershell
      - run: .ci/windows-trip programs

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: programs
      - run: |
          sha256sum gridpilot.exe > gridpilot.exe.sha256
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" gridpilot.exe gridpilot.exe.sha256 --clobber
