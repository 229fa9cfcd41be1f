name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"

permissions:
  contents: read

jobs:
  run:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - name: Install what the next two steps need
        run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates curl bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Run the usual stages
        if: github.event_name != 'schedule'
        run: .ci/run
      - name: Compile each file alone, and try the newest compilers and libraries
        if: github.event_name == 'schedule'
        run: .ci/run weekly
