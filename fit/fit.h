// A fit from start to end: search, round, prove.
#pragma once

#include <optional>

#include "fit/request.h"
#include "fit/shape.h"

namespace everyfloat::fit {

struct Certified {
  Approximation approximation;
  Symmetry symmetry;
  Rational max_error;  // Proven for these very coefficients in exact arithmetic, and rounded up.
  double worst_x;
};

struct Fit {
  Goal goal;
  Type type;
  Certified best;
  std::optional<Certified> given;  // The user's own polynomial.

  const Certified& Subject() const { return given ? *given : best; }
};

Fit Solve(const Request& request);

}  // namespace everyfloat::fit
