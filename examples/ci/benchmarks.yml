# A GitHub Actions workflow: copy it to .github/workflows/. It guards this repository's f32
# sigmoid. For another project, race and record its own Google Benchmark program instead.
#
# Make the branch that holds the history once:
#   git push origin "$(git commit-tree -m 'Start the history' "$(git mktree </dev/null)")":refs/heads/benchmark-history
name: Benchmarks

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

defaults:
  run:
    shell: bash # With pipefail, so that tee hides no verdict.

jobs:
  # Old and new run on one machine, in turn, so it does not matter which machine or how noisy.
  pull-request:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes git ca-certificates bzip2
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      - name: Build the merge and its base
        run: |
          git config --global --add safe.directory "$PWD"
          scripts/bazel build //cli:everyfloat
          cp bazel-bin/cli/everyfloat /tmp/new
          git checkout --quiet HEAD^
          scripts/bazel build //cli:everyfloat
          cp bazel-bin/cli/everyfloat /tmp/old
      - name: Speed
        run: |
          /tmp/new race /tmp/old /tmp/new --budget 5m --format markdown \
            -- bench f32-sigmoid --sizes 4096 | tee --append "$GITHUB_STEP_SUMMARY"
      - name: Accuracy
        if: ${{ !cancelled() }}
        run: |
          # A kernel that fails (exit status 1) still has a row, and compare judges it.
          /tmp/old eval f32-sigmoid --benchmark_out=/tmp/old.json || test $? = 1
          /tmp/new eval f32-sigmoid --benchmark_out=/tmp/new.json || test $? = 1
          /tmp/new compare /tmp/old.json /tmp/new.json --format markdown |
            tee --append "$GITHUB_STEP_SUMMARY"

  # The history sees what no single pull request shows, such as 1% lost ten times.
  history:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      contents: write
    steps:
      - run: apt-get update && apt-get install --yes git ca-certificates bzip2
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          ref: benchmark-history
          path: history
      - name: Measure
        run: |
          git config --global --add safe.directory "$PWD"
          git config --global --add safe.directory "$PWD/history"
          scripts/bazel build //cli:everyfloat
          cp bazel-bin/cli/everyfloat /usr/local/bin/
          everyfloat eval f32-sigmoid --benchmark_out=accuracy.json || test $? = 1
          everyfloat bench f32-sigmoid --benchmark_out=speed.json
          everyfloat record accuracy.json speed.json --history history
      - name: Keep the results
        working-directory: history
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email 'github-actions[bot]@users.noreply.github.com'
          git add --all
          git commit --message "Record $GITHUB_SHA"
          # Each run has files of its own, so another job's push never conflicts.
          for _ in 1 2 3 4 5; do git pull --rebase && git push && exit; done
          exit 1
      - name: Draw and gate
        run: |
          status=0
          everyfloat dashboard history --out dashboard.html --gate || status=$?
          # A young history, or a CPU model that is new to it, cannot tell yet.
          if ((status == 2)) && [[ -f dashboard.html ]]; then
            echo '::warning::The history gate cannot tell; see the log.'
          else
            exit "$status"
          fi
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: dashboard
          path: dashboard.html
