#!/usr/bin/env bash
# Runs the API's tests as other CPUs, or under caps, and checks which ISA each one picks.
#   dispatch_test.sh API_TEST caps|cpus
set -euo pipefail
api_test=$1

if [[ $2 == cpus ]]; then
  # QEMU stops a program at an instruction that its CPU lacks.
  for cpu in qemu64=sse2 core2duo=sse2 Nehalem=sse4 SandyBridge=sse4 Haswell=avx2 \
    Haswell,-fma=sse4 Haswell,-f16c=sse4 Haswell,-xsave=sse4; do
    echo "$cpu"
    EXPECTED_ISA=${cpu#*=} qemu-x86_64 -cpu "${cpu%=*}" "$api_test" --gtest_brief=1
  done
else
  EVERYFLOAT_MAX_ISA=scalar EXPECTED_ISA=scalar "$api_test" --gtest_brief=1
  EVERYFLOAT_MAX_ISA=SSE2 EXPECTED_ISA=sse2 "$api_test" --gtest_brief=1
  EVERYFLOAT_MAX_ISA=avx512 "$api_test" --gtest_brief=1
  EVERYFLOAT_MAX_ISA=sve EXPECT_BAD_CAP=1 "$api_test" --gtest_brief=1
  EVERYFLOAT_MAX_ISA=avx3 EXPECT_BAD_CAP=1 "$api_test" --gtest_brief=1
fi
