name: Nightly

on:
  schedule:
    - cron: 37 3 * * * # off the hour, when GitHub is most likely to delay or drop a run
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go tool mage fuzz
      - name: Keep the failing input
        if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: fuzz-failures
          path: "**/testdata/fuzz"

  sweep:
    uses: ./.github/workflows/detcheck.yml
    with:
      seeds: 1..200
