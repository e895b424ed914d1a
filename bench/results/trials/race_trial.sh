#!/usr/bin/env bash
# Counts how often `everyfloat race` raises the alarm, with one row of four made PERCENT slower.
#   scripts/bazel run //bench/results/trials:race_trial -- RACES PERCENT [OPTIONS OF RACE...]
set -euo pipefail

everyfloat=$1 subject=$(realpath "$2") races=${3:?how many races?} percent=${4:?how much slower?}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

rows=(multiply exponential sum sort)
caught=0 false_alarms=0 undecided=0
for ((race = 0; race < races; ++race)); do
  row=${rows[race % ${#rows[@]}]}
  new=$subject
  if ((percent > 0)); then
    new=$scratch/slower
    printf '#!/usr/bin/env bash\nSLOW_ROW=%s SLOWDOWN=%s exec %q "$@"\n' "$row" "$percent" "$subject" >"$new"
    chmod +x "$new"
  fi
  status=0
  "$everyfloat" race "$subject" "$new" "${@:5}" >"$scratch/report" || status=$?
  accused=$(grep -c '^slower ' "$scratch/report") || true
  if ((percent > 0)) && grep -q "^slower  *Repeat/$row " "$scratch/report"; then
    caught=$((caught + 1)) accused=$((accused - 1))
  elif ((status != 0 || percent > 0)); then
    cat "$scratch/report"
  fi
  false_alarms=$((false_alarms + (accused > 0))) undecided=$((undecided + (status == 2)))
done
echo "$races races in $SECONDS s: $caught caught, $false_alarms false alarms, $undecided undecided"
