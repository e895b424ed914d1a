// The speeds that the project holds itself to, and how a survey measures up.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/performance/survey.h"

namespace everyfloat {

struct Target {
  enum Unit { kSpeedup, kSlowdown, kNanoseconds };  // Only a speedup should be high.

  std::string what;
  Unit unit;
  double required;
  std::optional<double> goal;
  std::optional<double> measured;  // Absent unless all that it needs was surveyed.
  std::string detail;

  bool Reaches(double level) const {
    return unit == kSpeedup ? *measured >= level : *measured <= level;
  }
};

std::vector<Target> Targets(const std::vector<FunctionSurvey>& surveys);

}  // namespace everyfloat
