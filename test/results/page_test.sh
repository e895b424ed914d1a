#!/usr/bin/env bash
# The dashboard, as Chromium shows it.
# shellcheck source=test/results/checks.sh
source test/results/checks.sh

# visit ADDRESS: leaves what the page shows in `shown`, without its scripts.
visit() {
  local flags=(--headless --disable-gpu --disable-background-networking --disable-component-update
    --no-first-run "--user-data-dir=$PWD/profile" --enable-logging=stderr --dump-dom)
  ((EUID != 0)) || flags+=(--no-sandbox)
  TMPDIR=/tmp chromium "${flags[@]}" "file://$PWD/$1" >document 2>log
  ! grep CONSOLE log || fail 'the page complained'
  sed '/<script id="data"/,$d' document >shown
}
shows() { grep -qE -- "$1" shown || fail "nothing like '$1' in: $(<shown)"; }
lacks() { ! grep -qE -- "$1" shown || fail "'$1' is shown"; }

make_history made-up 100 1
echo torn >made-up/torn.json
expect 0 Wrote dashboard made-up --out page.html
visit page.html
shows '2 benchmarks got slower, and 1 benchmark got less accurate'
shows 'Left out: 1 file.*torn.json'
shows 'The standard pick is <b[^>]*>avx2/p5</b>'
shows '>avx2/rr1-p5</td>[^/]*/td>[^/]*4.5 ULP</td>[^/]*>Pareto front'
lacks '>avx2/lut64-p2</td>[^/]*/td>[^/]*/td>[^/]*Pareto front'
shows "% of memcpy's speed"
for chart in history pareto throughput; do shows "<canvas id=\"$chart\"[^>]* width="; done

visit 'page.html#show=slower&search=EXP+sse4&function=f32-log&size=256'
shows '>f32-exp/sse4/p5/typical/256</td>'
lacks '>f32-sigmoid/avx2/p5/typical/4096</td>'
shows 'value="f32-log"[^>]* selected'

# Another project's results, whose names and messages look like markup.
for i in {0..15}; do
  time=$((i < 8 ? 100 : 120)).$((i % 3))
  result '</script><i>Sort<T>/8' "$time" | sed 's|]}|, {"name": "</script><i>Sort<T>/64", "real_time": 900}&|' >run.json
  expect 0 Recorded record run.json --history foreign --commit "c$i" --message '<!--<u>Tidy & mend'
done
expect 0 Wrote dashboard foreign --out foreign.html
visit foreign.html
shows '>&lt;/script&gt;&lt;i&gt;Sort&lt;T&gt;/8</td>'
shows '>c8 &lt;!--&lt;u&gt;Tidy &amp; mend</td>'
shows 'Sort&lt;T&gt;/N</b> peaks'
shows '<section id="kernels" hidden'

# A commit is not blamed alone when others before it were never measured.
sed -i 's/^depth 0/depth 40/' foreign/c7-*.commit
sed -i 's/^depth 0/depth 45/' foreign/c{8,9,1?}-*.commit
expect 0 Wrote dashboard foreign --out foreign.html
visit foreign.html
shows '>c7\.\.c8 \(5 commits\)</td>'
