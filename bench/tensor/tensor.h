#pragma once

#include "common/run/run.h"

namespace everyfloat {

// Times sigmoid through ef_apply_tensor: by type, by layout, when tiny, and against a copy.
void BenchTensor(const RunOptions& options);

}  // namespace everyfloat
