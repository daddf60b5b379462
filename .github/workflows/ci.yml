name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: ${{ matrix.arch }}
    runs-on: ${{ matrix.runner }}
    container: debian:12
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { arch: x86_64, runner: ubuntu-24.04 }
          - { arch: aarch64, runner: ubuntu-24.04-arm }
    env:
      CCACHE_DIR: /cache/ccache
      PIPEWRIGHT_CACHE: /cache/pipewright
    steps:
      - name: Install what the actions need
        run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends bzip2 ca-certificates git make zstd
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /cache
          key: build-${{ matrix.arch }}-${{ github.sha }}
          restore-keys: build-${{ matrix.arch }}-
      - name: Test
        run: make test
      - name: Make the packages
        run: make package
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.arch }}
          path: build/packages
          if-no-files-found: error
      - name: Install micromamba, which fetches ruff and actionlint
        if: matrix.arch == 'x86_64'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Lint
        if: matrix.arch == 'x86_64'
        run: make lint
