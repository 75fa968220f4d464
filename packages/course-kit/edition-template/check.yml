name: Check my labs
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - run: npx -y pnpm@10 install --frozen-lockfile
      # Only the labs that have been started, so that those still to come do not fail the check.
      - run: npx -y pnpm@10 verify:lesson --started
