// `everyfloat eval` for s8, u8 and s16: every code, at each setting, in each arithmetic.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/error.h"
#include "common/run/run.h"
#include "common/subject.h"
#include "eval/quantized/foreign.h"
#include "eval/quantized/settings.h"

namespace everyfloat::quantized {

struct EvaluateOptions {
  Choices choices;
  // A bound for the foreign kernel or the captured outputs; if there are none, for every row.
  std::optional<double> max_steps;
  std::optional<Subject> foreign;
  double timeout_seconds = 5;
  std::optional<Captured> captured;
};

// Adds a row for each arithmetic, and for the foreign kernel or captured outputs, and a table that
// sets them side by side. Throws Error.
Verdict Evaluate(Run& run, const std::vector<Function>& functions, const EvaluateOptions& options);

// Writes each code of the function's domain, ascending, to take to a device. Throws Error.
void WriteInputs(Function function, const Choices& choices, const std::string& path);

}  // namespace everyfloat::quantized
