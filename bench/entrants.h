// What can be raced on a function's arrays: kernels, ef_apply, peers and plain copies.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/inputs.h"
#include "bench/race.h"
#include "common/subject.h"

namespace everyfloat {

struct Entrant {
  std::string name;  // "<function>/<group>/<variant>"
  std::function<std::function<void(int64_t times)>(size_t n, const void* x, void* y)> bind;
  Counters counters;

  // The arrays must outlive the contender.
  Contender On(const Arrays& arrays) const;
};

Entrant KernelEntrant(const ef_kernel& kernel);
Entrant SubjectEntrant(const Subject& subject);
Entrant ApplyEntrant(Function function, ef_accuracy accuracy);
Entrant MemcpyEntrant(Function function);
Entrant CopyLoopEntrant(Function function);

// The kernel that dispatch picks, or null if it has none.
const ef_kernel* PickOf(Function function, ef_accuracy accuracy);

inline constexpr ef_accuracy kTiers[] = {EF_ACCURACY_PRECISE, EF_ACCURACY_STANDARD,
                                         EF_ACCURACY_FAST, EF_ACCURACY_CUSTOM};

}  // namespace everyfloat
