# shellcheck shell=bash
# Where scripts/setup keeps what Debian does not package. third_party/installed.bzl agrees.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${EVERYFLOAT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/everyfloat}
bazel_version=$(<"$root/.bazelversion")
export root cache bazel_version
