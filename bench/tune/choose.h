// Choosing one function's kernels.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "bench/inputs.h"
#include "everyfloat.h"

namespace everyfloat {

// The user's own ceiling, for EF_ACCURACY_CUSTOM.
struct Budget {
  double max_ulp;
  bool may_flush = false;
};

struct Choice {
  ef_accuracy accuracy;
  const ef_kernel* kernel;          // Null if no kernel fits the tier and keeps its bound here.
  const ef_kernel* default_kernel;  // For the custom tier, the standard tier's.
  double seconds = 0;               // A call of each, in one race.
  double default_seconds = 0;
};

// Whether a kernel that uses a hardware estimate keeps its declared bound on this CPU.
using EstimateCheck = std::function<bool(const ef_kernel&)>;

// For each tier that has a default, and for the budget, the fastest of `kernels` that fits, but
// the default unless a rival beats it beyond the noise. `kernels` are those that this CPU can run,
// best ISA first.
std::vector<Choice> Choose(const std::vector<const ef_kernel*>& kernels, const Arrays& arrays,
                           std::optional<Budget> budget, const EstimateCheck& keeps_bound);

}  // namespace everyfloat
