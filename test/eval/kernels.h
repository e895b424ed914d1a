// Kernels whose every error is known, to try the evaluator on.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>

#include "common/range/range.h"
#include "common/subject.h"
#include "eval/reference.h"

namespace everyfloat {

inline uint32_t Bits(float value) { return std::bit_cast<uint32_t>(value); }

// Changes the result for an input, both as bit patterns.
using Flaw = std::function<uint64_t(uint64_t input, uint64_t output)>;

// The C library's result in a wider type, rounded, and then flawed.
inline Subject Flawed(Function function, const Flaw& flaw) {
  const auto run = [=](size_t n, const void* x, void* y) {
    const Format format = Format::Of(function.type);
    const auto f = ReferenceOf(function.op).approximate;
    for (size_t i = 0; i < n; ++i) {
      const uint64_t input = format.Load(x, i);
      const double value = format.Value(input);
      const double result =
          format.width == 64 ? static_cast<double>(f.wide(value)) : f.narrow(value);
      format.Store(flaw(input, format.Nearest(result)), y, i);
    }
  };
  return {.name = function.Name() + "/test/flawed", .function = function, .run = run};
}

inline Subject Sound(Function function) {
  return Flawed(function, [](uint64_t, uint64_t output) { return output; });
}

inline Subject WithOneResult(Function function, uint64_t at, uint64_t result) {
  return Flawed(function, [=](uint64_t x, uint64_t y) { return x == at ? result : y; });
}

inline Range Around(float x, uint64_t radius) {
  return {kF32.Rank(Bits(x)) - radius, kF32.Rank(Bits(x)) + radius};
}

}  // namespace everyfloat
