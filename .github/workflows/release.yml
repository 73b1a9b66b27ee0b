name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  binary:
    strategy:
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-latest, packages: musl-tools }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, packages: musl-tools }
          - { platform: win32-x64, runner: ubuntu-latest, packages: gcc-mingw-w64-x86-64 }
          - { platform: darwin-x64, runner: macos-latest }
          - { platform: darwin-arm64, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - if: matrix.packages
        run: sudo apt-get update && sudo apt-get install -y ${{ matrix.packages }}
      - run: rustup toolchain install 1.95 && rustup default 1.95
      - run: scripts/build-binary ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: binaries/${{ matrix.platform }}

  # Each system starts its own binary, and verifies the golden replays with it.
  try:
    needs: binary
    strategy:
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-latest }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: win32-x64, runner: windows-latest }
          - { platform: darwin-arm64, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: binaries
      - shell: bash
        run: chmod +x binaries/* && binaries/sameluck verify --strict crates/sameluck-games/golden/*.jsonl

  packages:
    needs: try
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/download-artifact@v4
        with:
          path: binaries
      - run: rustup toolchain install 1.95 && rustup default 1.95
      - run: scripts/check-packages
      - run: SAMELUCK_BINARIES=binaries scripts/pack
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist
