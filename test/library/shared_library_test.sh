#!/usr/bin/env bash
# The shared library exports the API and nothing else, and a strict C99 program can use it.
set -euo pipefail
library=$PWD/libeveryfloat.so

exported=$(nm --dynamic --defined-only --format=just-symbols "$library")
grep -qx ef_apply <<<"$exported"
if grep -v '^ef_' <<<"$exported"; then
  echo "these are exported but are not ours"
  exit 1
fi
if objdump --private-headers "$library" | grep 'NEEDED.*libstdc++'; then
  echo "the library needs the C++ runtime"
  exit 1
fi

for header in include/everyfloat.h include/everyfloat/{profile,quantized,fixed_point}.h; do
  gcc-12 -std=c99 -pedantic-errors -Wall -Wextra -Werror -Iinclude -fsyntax-only -x c "$header"
done
gcc-12 -std=c99 -pedantic-errors -Wall -Wextra -Werror -Iinclude examples/c/sigmoid.c "$library" \
  -o "$TEST_TMPDIR/sigmoid"
LD_LIBRARY_PATH=$PWD "$TEST_TMPDIR/sigmoid" | tee "$TEST_TMPDIR/output"
grep -qx 'sigmoid(-18) = 1.523e-08' "$TEST_TMPDIR/output"
grep -qx 'sigmoid(0) = 0.5' "$TEST_TMPDIR/output"
