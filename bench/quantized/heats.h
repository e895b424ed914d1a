// `everyfloat bench` for s8, u8 and s16.
#pragma once

#include <vector>

#include "bench/entrants.h"
#include "eval/quantized/settings.h"

namespace everyfloat::quantized {

// For each size, the kernels, ef_quantized_run and the peers on codes uniform over the domain; then
// the preparation of plans. All at the first of the function's settings. Throws Error.
std::vector<Heat> HeatsOf(Function function, const Choices& choices,
                          const std::vector<size_t>& sizes, const std::vector<Subject>& foreign);

}  // namespace everyfloat::quantized
