name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  pinned:
    name: Lint and tests, with constraints.txt
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: .ci/run

  ends:
    name: Tests, with the ${{ matrix.end }} versions
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - end: oldest
            python: "3.11"
            pins: torch==2.6.0 numpy==1.26.4
          - end: newest
            python: "3.14"
            pins: torch numpy
    env:
      REGLUON_REQUIRE_NATIVE: "1"
      OMP_WAIT_POLICY: passive
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install
        run: |
          python -m pip install --no-cache-dir --editable '.[dev]' ${{ matrix.pins }}
          python -m pip install --no-deps gluoncv
      - run: regluon doctor
      - run: python -m pytest --numprocesses 2 --dist worksteal

  # The suite itself needs fork and /proc. This is the part that can run anywhere.
  elsewhere:
    name: Basics on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install .
      - run: regluon doctor
      - run: python tests/package/smoke.py
