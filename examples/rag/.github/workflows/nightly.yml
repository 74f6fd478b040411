name: Nightly run

on:
  schedule:
    - cron: '17 3 * * *'
  workflow_dispatch:

permissions:
  contents: read

concurrency: goldtrace-nightly

env:
  GOLDTRACE_URL: ${{ vars.GOLDTRACE_URL }}

jobs:
  run:
    # Cases of another branch must not reach the shared dataset.
    if: github.event_name == 'schedule' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
        with:
          repository: ${{ vars.GOLDTRACE_REPOSITORY }}
          commit: ${{ vars.GOLDTRACE_COMMIT }}

      # It runs no held-out case, so a developer key is enough. A fall is run again, and alerts if it is confirmed.
      - name: Run the dev cases
        env:
          GOLDTRACE_API_KEY: ${{ secrets.GOLDTRACE_DEVELOPER_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: |
          goldtrace dataset import help-desk cases/dev.jsonl
          goldtrace evaluate --dataset help-desk --module app.mjs --repeats 10 --series nightly --max-cost 10 \
            --markdown "$GITHUB_STEP_SUMMARY"
