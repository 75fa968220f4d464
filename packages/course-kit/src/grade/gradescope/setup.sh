#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
cd "${AUTOGRADER_DIR:-/autograder}/source"

if ! command -v npm >/dev/null; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends npm ca-certificates
fi
# The image's own Node may be too old, so it serves only to fetch a newer one.
# The package "node" downloads its program in an install script, which npm 12 does not run. This one holds the program.
node_package="node-linux-$(node -p process.arch)"
npm install --prefix runtime --no-audit --no-fund --ignore-scripts "$node_package@22" pnpm@10
ln -sf "../$node_package/bin/node" runtime/node_modules/.bin/node
export PATH="$PWD/runtime/node_modules/.bin:$PATH"
if [[ $(node --version) != v22.* ]]; then
  echo "Node 22 was not installed." >&2
  exit 1
fi

cd checkout
CI=true pnpm install --frozen-lockfile --ignore-scripts
chmod -R a+rX ..
if [ -d ../hidden ]; then chmod 700 ../hidden; fi
# A broken install must fail here, and not as a student's zero.
node --import tsx --conditions=coding-agent-source packages/course-kit/src/grade/gradescope/main.ts
