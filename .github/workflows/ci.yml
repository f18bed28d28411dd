name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - &checkout
        uses: actions/checkout@v6
        with:
          persist-credentials: false
      - &setup-go
        uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Install emulators
        if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -qq --no-install-recommends qemu-user
      - run: go test -timeout 40m ./...

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - *checkout
      - *setup-go
      - run: go tool mage lint

  determinism:
    uses: ./.github/workflows/detcheck.yml
    with:
      cells: full

  action:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - *checkout
      - *setup-go
      - uses: ./.github/actions/detcheck
        with:
          package: ./examples/ledger
