#!/usr/bin/env bash
# Measures this machine, adds the results to a history, and leaves a page to open.
#   scripts/bazel run [--config=peers] //bench:dashboard [-- FUNCTION...]
set -euo pipefail

everyfloat=$PWD/cli/everyfloat
(($#)) || set -- f32-sigmoid
cd "${BUILD_WORKING_DIRECTORY:-.}"
folder=$PWD/everyfloat-results
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for function in "$@"; do
  # A kernel that fails its checks (exit status 1) belongs on the page.
  "$everyfloat" eval "$function" --benchmark_out="$scratch/accuracy.json" || (($? == 1)) || exit 2
  "$everyfloat" bench "$function" --benchmark_out="$scratch/speed.json"
  "$everyfloat" record "$scratch/accuracy.json" "$scratch/speed.json" --history "$folder/history"
done
"$everyfloat" dashboard "$folder/history" --out "$folder/dashboard.html"
