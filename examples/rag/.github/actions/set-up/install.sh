#!/usr/bin/env bash
set -euo pipefail
app=$PWD
mkdir -p "$RUNNER_TEMP/goldtrace" "$RUNNER_TEMP/bin"
cd "$RUNNER_TEMP/goldtrace"
git init --quiet
git fetch --quiet --depth 1 -- "${REPOSITORY:?Set the variable GOLDTRACE_REPOSITORY}" "${COMMIT:?Set the variable GOLDTRACE_COMMIT}"
git checkout --quiet FETCH_HEAD
npm ci --include=dev --no-audit --no-fund
npm pack --workspace sdk --pack-destination "$RUNNER_TEMP"
ln -s "$PWD/dist/cli.js" "$RUNNER_TEMP/bin/goldtrace"
echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"

cd "$app"
npm install --no-save --no-audit --no-fund "$RUNNER_TEMP"/goldtrace-sdk-*.tgz
