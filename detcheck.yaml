# What "go tool mage detcheck" checks. docs/detcheck.md describes the keys.
version: 1
cells: [default]

scenarios:
  - package: ./examples/hello
    baseline: baselines/hello/hashes.txt
  - package: ./examples/hello-fp32
    baseline: baselines/hello-fp32/hashes.txt
  - package: ./examples/mathcheck
    baseline: baselines/mathcheck/hashes.txt
  - package: ./examples/arena
    baseline: baselines/arena/hashes.txt
  - package: ./examples/ledger
    baseline: baselines/ledger/hashes.txt
  - package: ./examples/skirmish
    args: [run, --ticks, 500]
    baseline: baselines/skirmish/opening.txt
  - name: skirmish-resumed
    package: ./examples/skirmish
    args: [replay, baselines/skirmish/match.lgrp, --from, baselines/skirmish/tick-1000.snap, --ticks, 1200]
    baseline: baselines/skirmish/resumed.txt
  - name: skirmish-seeds # the nightly sweep widens these seeds
    package: ./examples/skirmish
    args: [run, --seed, "{seed}", --ticks, 500]
    seeds: 2..2

# Where the GitHub workflows run them. The first machine has the reference and the emulators.
machines:
  - {name: linux, runs-on: ubuntu-latest, shards: 4}
  - {name: linux-arm64, runs-on: ubuntu-24.04-arm, cells: [quick, -nofma, noopt, race]}
  - {name: macos, runs-on: macos-latest, cells: [quick, -nofma, noopt, race]}
  - {name: windows, runs-on: windows-latest, cells: [quick, -tz, noopt, 386]}
