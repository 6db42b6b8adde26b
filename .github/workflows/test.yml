name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24, 26]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm run smoke
      # The suite's fixtures are Linux homes, and its tests use POSIX paths and signals.
      - if: runner.os == 'Linux'
        run: npm test

  # A package is built by one Node and run by others.
  one-build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - uses: actions/setup-node@v5
        with:
          node-version: "20.19"
      - run: node scripts/smoke.js
      - uses: actions/setup-node@v5
        with:
          node-version: lts/*
      - run: node scripts/smoke.js
