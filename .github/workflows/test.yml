name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # The oldest Rust that the crates claim to build with.
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - run: scripts/test
