// The names of the C API's enumerations, in order.
#pragma once

#include <array>
#include <cstddef>

#include "everyfloat.h"

namespace everyfloat {

inline constexpr std::array<const char*, EF_OP_COUNT> kOpNames = {
    "sigmoid", "tanh", "silu",   "gelu",  "exp",  "log",   "sin",        "cos",        "sqrt",
    "rsqrt",   "abs",  "square", "floor", "ceil", "round", "round-even", "logical-not"};
inline constexpr std::array<const char*, EF_TYPE_COUNT> kTypeNames = {"f32", "f16", "bf16", "f64",
                                                                      "s8",  "u8",  "s16"};
inline constexpr std::array<const char*, EF_ACCURACY_COUNT> kAccuracyNames = {"standard", "precise",
                                                                              "fast", "custom"};
inline constexpr std::array<const char*, EF_ISA_COUNT> kIsaNames = {
    "scalar", "sse2", "sse4", "avx2", "avx512", "neonfma", "sve"};

inline constexpr std::array<size_t, EF_TYPE_COUNT> kTypeSizes = {4, 2, 2, 8, 1, 1, 2};

// Whether a caller's value is one of an enumeration's first `count`.
constexpr bool InRange(int value, int count) { return value >= 0 && value < count; }

}  // namespace everyfloat
