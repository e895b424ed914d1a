// `everyfloat bench requantize`.
#pragma once

#include <cstddef>
#include <vector>

#include "common/run/run.h"

namespace everyfloat::quantized {

// Races ef_requantize and its kernels against a loop of gemmlowp's scalar primitives, on each
// number of accumulators, or else on 4096.
void BenchRequantize(const RunOptions& options, std::vector<size_t> sizes);

}  // namespace everyfloat::quantized
