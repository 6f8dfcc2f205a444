name: nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Two runs at once would each save a history that lacks the other.
concurrency: nightly

jobs:
  nightly:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      GAMEFUZZ_BUILDER: host
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Restore the earlier runs
        uses: actions/cache/restore@v6
        with:
          path: results/nightly-history
          key: nightly-history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-history-

      # A cache of their own: a cache is found by its paths too, so the history's must not change.
      - name: Restore their reports
        uses: actions/cache/restore@v6
        with:
          path: report/dashboard/runs
          key: nightly-reports-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-reports-

      - name: Keep the reports of the last 30 runs
        run: |
          mkdir -p report/dashboard/runs
          find report/dashboard/runs -mindepth 1 -maxdepth 1 | sort | head -n -29 | xargs -r rm -r

      - name: Run, compare and update the dashboard
        shell: bash # Named, so that pipefail passes the gate's status through tee.
        run: make --silent nightly | tee "$RUNNER_TEMP/nightly.txt"

      # The steps below also run after a regression, which is when they matter most.
      - name: Show the comparison
        if: ${{ !cancelled() }}
        run: sed 's/^/    /' "$RUNNER_TEMP/nightly.txt" >> "$GITHUB_STEP_SUMMARY"

      - name: Save the runs
        if: ${{ !cancelled() }}
        uses: actions/cache/save@v6
        with:
          path: results/nightly-history
          key: nightly-history-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Save their reports
        if: ${{ !cancelled() }}
        uses: actions/cache/save@v6
        with:
          path: report/dashboard/runs
          key: nightly-reports-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Upload the dashboard
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: dashboard
          path: report/dashboard
