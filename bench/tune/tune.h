// `everyfloat tune`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/tune/choose.h"
#include "common/error.h"
#include "common/subject.h"

namespace everyfloat {

struct TuneOptions {
  std::string out = "everyfloat.profile";
  std::optional<Budget> budget;
  std::optional<size_t> size;  // By default, one that fits the first-level cache.
  std::string range;           // "LO:HI"; by default, each function's typical inputs.
  std::string core;            // A kind of core; by default, the fastest.
  std::optional<int> cpu;
};

// Prints the picks and their gains, and writes them into this CPU's section of the profile. Fails
// if a default breaks its bound on this CPU and no kernel can stand in for it.
Verdict Tune(const std::vector<Function>& functions, const TuneOptions& options);

}  // namespace everyfloat
