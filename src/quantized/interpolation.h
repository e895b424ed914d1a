// TFLite's 16-bit sigmoid and tanh: linear interpolation in one table of 256 sigmoids.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

#include "everyfloat/quantized.h"

namespace everyfloat::quantized {

// 65536·sigmoid(i/24), each entry moved by half its chord's error at the midpoint.
inline constexpr std::array<uint16_t, 256> kSigmoidKnots = [] {
  const auto sigmoid = [](double i) {
    double exp = 1;
    for (int n = 64; n > 0; --n) exp = 1 + exp * (i / 24) / n;
    return 65536 * exp / (1 + exp);
  };
  std::array<uint16_t, 256> knots = {};
  for (int i = 0; i < 255; ++i) {
    const double chord_error = sigmoid(i + 0.5) - (sigmoid(i) + sigmoid(i + 1)) / 2;
    knots[i] = (static_cast<int>(2 * sigmoid(i) + chord_error) + 1) / 2;
  }
  knots[255] = 65535;
  return knots;
}();
static_assert(std::accumulate(kSigmoidKnots.begin(), kSigmoidKnots.end(), 0) == 15670629);

// The `table` of an interpolating kernel. A code times multiplier / 2^shift is a position among
// the knots, in 512ths for sigmoid and 256ths for tanh.
struct Interpolation {
  ef_op op;
  int32_t multiplier;
  int32_t shift;
  ef_code_range range;  // Of the outputs.

  // For a valid s16 spec with EF_ARITHMETIC_TFLITE.
  static Interpolation Of(const ef_quantized_spec& spec);
};

template <ef_op kOp>
constexpr int kFractionBits = kOp == EF_OP_SIGMOID ? 9 : 8;

template <ef_op kOp>
constexpr int16_t Interpolate(const Interpolation& plan, int16_t code) {
  constexpr int kBits = kFractionBits<kOp>;
  const int64_t half = (int64_t{1} << plan.shift) / 2;
  const int64_t position = (int64_t{code} * plan.multiplier + half) >> plan.shift;
  const int64_t distance = position < 0 ? -position : position;
  int32_t y = 32767;
  if (const int64_t i = distance >> kBits; i < 255) {
    const auto fraction = static_cast<int32_t>(distance & ((1 << kBits) - 1));
    const int32_t sum =
        (kSigmoidKnots[i] << kBits) + fraction * (kSigmoidKnots[i + 1] - kSigmoidKnots[i]);
    y = kOp == EF_OP_SIGMOID ? (sum + 512) >> 10 : ((sum + 128) >> 8) - 32768;
  }
  if (position < 0) y = (kOp == EF_OP_SIGMOID ? 32768 : 0) - y;
  return static_cast<int16_t>(std::min(std::max(y, plan.range.min), plan.range.max));
}

}  // namespace everyfloat::quantized
