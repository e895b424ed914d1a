// The true value of a quantized function. It shares no code with the library's rounding.
#pragma once

#include <cstdint>
#include <optional>

#include "everyfloat/quantized.h"

namespace everyfloat::quantized {

// The real number that a code stands for.
float RealValue(ef_quantization quantization, int32_t code);

// f(x) to about 60 bits, or NaN.
long double ApproximateValue(ef_op op, float x);

// The code nearest to f at the input code, within the spec's range; none outside f's domain.
// Decided by MPFR. The spec's arithmetic plays no part.
std::optional<int32_t> NearestCode(const ef_quantized_spec& spec, int32_t code);

}  // namespace everyfloat::quantized
