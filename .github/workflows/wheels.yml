# Builds and tests the distributions, and keeps them as artifacts. It publishes nothing.
name: Wheels

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [pyproject.toml, CMakeLists.txt, .github/workflows/wheels.yml]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheels:
    name: Wheels on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install 'cibuildwheel>=3.2'
      - run: python -m cibuildwheel
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse/*.whl
          if-no-files-found: error

  portable:
    name: Source, and the wheel without native kernels
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install build
      # Installers take this wheel only where no other fits, as on Windows.
      - run: python -m build --config-setting=wheel.cmake=false
      - uses: actions/upload-artifact@v4
        with:
          name: portable
          path: dist/*
          if-no-files-found: error
