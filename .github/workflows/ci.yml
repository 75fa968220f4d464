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
    name: Node ${{ matrix.node }} on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
        node: ["20.19", "22", "24"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: ${{ matrix.node }}
      # The runner is thrown away, so AppArmor's limit on user namespaces is simply lifted.
      - name: Set the sandbox up
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap attr acl
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          echo REQUIRE_SANDBOX=1 >> "$GITHUB_ENV"
      - run: npx -y pnpm@10 install --frozen-lockfile
      - run: npx -y pnpm@10 lab doctor
      - run: npx -y pnpm@10 test
  check:
    name: Lint, types, the browser tests and the install
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-node@v7
        with:
          node-version: "22"
      - run: npx -y pnpm@10 install --frozen-lockfile
      - run: npx -y pnpm@10 lint
      - run: npx -y pnpm@10 typecheck
      # The runner has Chrome. These tests also build the site.
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npx -y pnpm@10 test:browser
      - run: npx -y pnpm@10 verify:install
