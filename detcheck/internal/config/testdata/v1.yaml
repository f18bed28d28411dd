# Every key of version 1.
version: 1
reference: amd64
cells: [default, -race]
scenarios:
  - &server
    package: ./cmd/server
    args: [--rate, 1.10, no, "{seed}", {seed}]
    env: {MODE: fast, EMPTY: ""}
    dir: assets
    stdin: moves.txt
    tags: headless, purego
    flags: [-ldflags=-s]
    build-env: {GOEXPERIMENT: none}
    timeout: 90s
    seeds: 1..3
    cells: full
  - <<: *server
    name: pinned
    seeds: 7
    baseline: testdata/server.txt
  - {package: ./sim, test: true, run: Match}
custom:
  - {name: lean, base: arm64, env: {GOARM64: v9.0}, flags: [-tags=noasm], runner: [qemu-aarch64, -cpu, max]}
machines:
  - {name: linux, runs-on: ubuntu-latest, shards: 2}
  - {runs-on: macos-latest, cells: [quick, lean]}
