name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

concurrency: goldtrace-release

env:
  GOLDTRACE_URL: ${{ vars.GOLDTRACE_URL }}

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 135
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
        with:
          repository: ${{ vars.GOLDTRACE_REPOSITORY }}
          commit: ${{ vars.GOLDTRACE_COMMIT }}

      - name: Check against the last release
        env:
          GOLDTRACE_API_KEY: ${{ secrets.GOLDTRACE_RELEASE_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: |
          goldtrace release-check --dataset help-desk --module app.mjs --stored --min-pass-rate 0.8 --max-cost 10 \
            --markdown "$GITHUB_STEP_SUMMARY"

      # Your deployment goes here. Any verdict but a pass has ended the job by now.

      # New cases come in first, so that the next check can compare them.
      - name: Record the next baseline
        env:
          GOLDTRACE_API_KEY: ${{ secrets.GOLDTRACE_RELEASE_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: |
          goldtrace dataset import help-desk cases/dev.jsonl
          goldtrace record-baseline --dataset help-desk --module app.mjs --max-cost 10 --markdown "$GITHUB_STEP_SUMMARY"
