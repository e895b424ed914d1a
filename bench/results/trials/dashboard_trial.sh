#!/usr/bin/env bash
# Times the dashboard of a made-up history of 500 rows: to build it, and to open it in Chromium.
#   scripts/bazel run --config=browser //bench/results/trials:dashboard_trial -- RUNS [REPETITIONS]
set -euo pipefail

everyfloat=$1 make_history=$2 runs=${3:?how many runs?} repetitions=${4:-1}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$make_history" "$scratch/history" "$runs" "$repetitions"
TIMEFORMAT='built in %1R s (%1U s of CPU)'
time "$everyfloat" dashboard "$scratch/history" --out "$scratch/page.html"
(cd "$scratch" && du -sh history page.html)

flags=(--headless --disable-gpu --disable-background-networking --disable-component-update
  --no-first-run "--user-data-dir=$scratch/profile" "--screenshot=$scratch/page.png")
((EUID != 0)) || flags+=(--no-sandbox)
TIMEFORMAT='Chromium started, drew it and quit in %1R s'
time chromium "${flags[@]}" "file://$scratch/page.html" &>/dev/null
[[ -s $scratch/page.png ]]
