#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
cd "${AUTOGRADER_DIR:-/autograder}/source"

if ! command -v npm >/dev/null; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends npm ca-certificates
fi
# The image's own Node may be too old, so it serves only to fetch a newer one.
npm install --prefix runtime --no-audit --no-fund --ignore-scripts=false node@22 pnpm@10
export PATH="$PWD/runtime/node_modules/.bin:$PATH"

cd checkout
CI=true pnpm install --frozen-lockfile --ignore-scripts
chmod -R a+rX ..
# A broken install must fail here, and not as a student's zero.
node --import tsx --conditions=coding-agent-source packages/course-kit/src/grade/gradescope/main.ts
