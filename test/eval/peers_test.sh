#!/usr/bin/env bash
# Faults of other libraries that a plain loop found. The evaluator must find them too.
set -euo pipefail
everyfloat=$1

# finds PATTERN PEER ARGUMENTS...
finds() {
  local output
  output=$("$everyfloat" eval f32-sigmoid "--benchmark_filter=peer/$2\$" "${@:3}") || true
  echo "$output"
  grep -qE -e "$1" <<<"$output"
}

finds 'FAIL special.* gave 1, not nan' highway --at nan
finds ' 4\.[89][0-9]*e\+06 ' xnnpack-operator --range=-87.33:20
