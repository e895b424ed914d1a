// `everyfloat bench`.
#pragma once

#include <string>
#include <vector>

#include "common/run/run.h"
#include "common/subject.h"
#include "eval/quantized/settings.h"

namespace everyfloat {

struct BenchOptions {
  std::vector<size_t> sizes;        // If empty, from 1 to well past the last cache.
  std::vector<std::string> inputs;  // Names of input classes. If empty, all.
  std::string range;                // "LO:HI", for the class `custom`.
  std::vector<Subject> foreign;     // If any, they race only our picks, the peers and the copies.
  double timeout_seconds = 5;       // For one call of a foreign kernel.
  quantized::Choices quantized;
};

// One race for each function, input class and size. Adds its rows and its table to the run.
void Bench(Run& run, const std::vector<Function>& functions, const BenchOptions& options);

}  // namespace everyfloat
