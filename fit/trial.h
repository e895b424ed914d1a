// Each scheme, run in the chosen type on a sample of inputs.
#pragma once

#include <vector>

#include "fit/fit.h"
#include "fit/schemes.h"

namespace everyfloat::fit {

inline constexpr int kTrialInputs = 4096;

// The errors are weighed as the fit's is. They are infinite if a step overflows, or if the type
// cannot hold one of the scheme's constants.
struct Trial {
  Scheme scheme;
  double rounding_error;  // Against the approximation in exact arithmetic.
  double total_error;     // Against the function.
};

std::vector<Trial> TrySchemes(const Fit& fit);

}  // namespace everyfloat::fit
