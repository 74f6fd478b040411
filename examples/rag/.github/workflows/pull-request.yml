name: Check a pull request

# Never pull_request_target: the check runs the pull request's own code, which would then get a stranger the secrets.
on:
  pull_request:
    paths:
      - prompt.mjs # the prompt and the model
      - app.mjs
      - retriever.mjs
      - documents/**
      - cases/**
      - package.json

permissions:
  contents: read

concurrency:
  group: goldtrace-pull-${{ github.event.pull_request.number }}
  cancel-in-progress: true

env:
  GOLDTRACE_URL: ${{ vars.GOLDTRACE_URL }}

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      # A skipped job would count as passed.
      - name: Refuse what gets no secrets
        if: github.event.pull_request.head.repo.full_name != github.repository || github.actor == 'dependabot[bot]'
        run: |
          echo "::error::This pull request gets no secrets. Read it, and push it to a branch of this repository to have it checked."
          exit 1
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
        with:
          repository: ${{ vars.GOLDTRACE_REPOSITORY }}
          commit: ${{ vars.GOLDTRACE_COMMIT }}

      # Unmerged cases go to a dataset of their own, so that they gate nobody else.
      - name: Run this branch's dev cases
        env:
          GOLDTRACE_API_KEY: ${{ secrets.GOLDTRACE_RELEASE_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          DATASET: help-desk-pull-${{ github.event.pull_request.number }}
        run: |
          goldtrace dataset import "$DATASET" cases/dev.jsonl --create
          goldtrace evaluate --dataset "$DATASET" --module app.mjs --repeats 1 --markdown "$GITHUB_STEP_SUMMARY"

      - name: Check against the last release
        env:
          GOLDTRACE_API_KEY: ${{ secrets.GOLDTRACE_RELEASE_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: |
          goldtrace release-check --dataset help-desk --module app.mjs --stored --max-cost 5 --timeout 1800 \
            --markdown "$GITHUB_STEP_SUMMARY" --junit "$RUNNER_TEMP/reports/junit.xml" --json-file "$RUNNER_TEMP/reports/check.json"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: release-check
          path: ${{ runner.temp }}/reports
          if-no-files-found: ignore
