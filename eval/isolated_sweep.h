#pragma once

#include "eval/sweep.h"

namespace everyfloat {

// Sweep, in a process of its own. If the kernel crashes, hangs or exits, the result's `mishap`
// says on which input.
Accuracy SweepIsolated(const Subject& subject, const SweepOptions& options,
                       const IsolationOptions& isolation = {});

}  // namespace everyfloat
