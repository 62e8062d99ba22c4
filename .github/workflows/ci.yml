name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          path: lute-tui
      - name: Fetch Lute's examples and conformance cases
        uses: actions/checkout@v4
        with:
          repository: journeyWorker/lute
          ref: 677253bb6334e82962ebf54fdfcc51aa6f718d7b
          path: lute
      - run: rustup toolchain install 1.95.0 --profile default && rustup default 1.95.0
      - run: bash .ci/run
        working-directory: lute-tui
        env:
          LUTE_CORPUS: ${{ github.workspace }}/lute

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0
      - run: cargo install --locked --path .
      - run: lute-tui test demo
      - run: lute-tui smoke demo --min-coverage 100
