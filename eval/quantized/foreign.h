// The outputs of other people's quantized kernels, run here or captured elsewhere.
#pragma once

#include <string>
#include <vector>

#include "common/subject.h"
#include "eval/quantized/score.h"

namespace everyfloat::quantized {

struct Trial {
  std::vector<Result> results;
  std::string fault;  // If not empty, what went wrong besides the outputs' values.
};

// Runs the kernel on each code of the domain, in a process of its own.
Trial RunForeign(const Subject& subject, ef_code_range domain, double timeout_seconds);

// The paths of two raw little-endian arrays.
struct Captured {
  std::string inputs;
  std::string outputs;
};

// Throws Error.
Trial ReadCaptured(ef_type type, ef_code_range domain, const Captured& paths);

}  // namespace everyfloat::quantized
