# Tests on each system, builds its release files, and installs those that the runner can run.
# The files are kept with the workflow's run, and nothing is published.
name: Test and build

on:
  push:
    branches: [main]
    tags: ["*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: cargo test --locked --no-fail-fast

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            targets: x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu wasm32-unknown-unknown
            archive: x86_64-unknown-linux-gnu.tar.gz
            wheel: x86_64.whl
          - os: macos-latest
            targets: aarch64-apple-darwin x86_64-apple-darwin
            archive: aarch64-apple-darwin.tar.gz
            wheel: arm64.whl
          - os: windows-latest
            targets: x86_64-pc-windows-msvc
            archive: x86_64-pc-windows-msvc.zip
            wheel: amd64.whl
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: rustup target add ${{ matrix.targets }}
      - run: python release/build.py ${{ matrix.targets }}
      - run: python release/check.py target/dist/*${{ matrix.archive }} target/dist/*${{ matrix.wheel }}
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ matrix.os }}
          path: target/dist
          if-no-files-found: error
