# shellcheck shell=bash
# What the tests of the command line share. They run in an empty folder.
set -euo pipefail

PATH=$PWD/test/results:$PWD/bench/results/trials:$PATH
cd "$TEST_TMPDIR"
export HOME=$PWD GIT_CEILING_DIRECTORIES=${PWD%/*}

fail() {
  echo "line ${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# expect STATUS PATTERN ARGUMENTS...: everyfloat exits so, and prints a line that matches.
expect() {
  local status=0
  everyfloat "${@:3}" >printed 2>&1 || status=$?
  ((status == $1)) || fail "exit status $status, not $1: $(<printed)"
  grep -qE -- "$2" printed || fail "nothing like '$2' in: $(<printed)"
}

# result NAME TIME...: Google Benchmark JSON, with a repetition for each time.
result() {
  local time entries=
  for time in "${@:2}"; do entries+=", {\"name\": \"$1\", \"real_time\": $time, \"cpu_time\": 1}"; done
  echo "{\"benchmarks\": [${entries#,}]}"
}
