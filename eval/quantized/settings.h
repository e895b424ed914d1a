// From a user's options to the scales and zero points that a tool works on.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "common/subject.h"
#include "everyfloat/quantized.h"

namespace everyfloat::quantized {

// Whatever is empty was not given.
struct Choices {
  std::vector<float> input_scales;
  std::vector<int32_t> input_zero_points;
  std::optional<float> output_scale;
  std::optional<int32_t> output_zero_point;
  std::optional<int32_t> activation_min;
  std::optional<int32_t> activation_max;
  std::vector<ef_arithmetic> arithmetics;

  bool operator==(const Choices&) const = default;
};

// Throws Error if anything was chosen.
void RefuseForFloats(const Choices& choices);

// Each input scale with each zero point, or else a grid of those that models have, the commonest
// first. An output that is neither given nor usual is fitted to the function's range, as a model
// converter would fit it. The specs are valid, with EF_ARITHMETIC_NEAREST. Throws Error.
std::vector<ef_quantized_spec> Settings(Function function, const Choices& choices);

// The one setting of something made outside this tool, or for use outside it, so nothing is fitted
// or taken from the grid. It has the first chosen arithmetic. Throws Error.
ef_quantized_spec ExplicitSetting(Function function, const Choices& choices);

// Those chosen, or else all, that take at least one of the settings. Throws Error if a chosen one
// takes none.
std::vector<ef_arithmetic> Arithmetics(const std::vector<ef_quantized_spec>& settings,
                                       const Choices& choices);

inline ef_quantized_spec With(ef_arithmetic arithmetic, ef_quantized_spec spec) {
  spec.arithmetic = arithmetic;
  return spec;
}

}  // namespace everyfloat::quantized
