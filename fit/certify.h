// Proofs about a function over a whole domain, from Sollya's Taylor models of its pieces.
//
// Sollya's own supnorm has no weights or quotients, gives up at a kink, and takes minutes near a
// removable singularity.
#pragma once

#include <optional>

#include "fit/expression.h"

namespace everyfloat::fit {

// A point near which the function could not be shown finite and continuous, if there is one.
std::optional<double> FindSingularity(const Expression& function, Domain domain);

struct Supremum {
  Rational bound;  // Proven.
  double worst_x;  // Where the greatest value was seen.
};

// Bounds |function|, as a rule to ten digits or to within `noise`. The hints only save time:
// `estimate` is a value that it reaches at `estimate_x`, and `degree` that of the polynomial in it.
Supremum Certify(const Expression& function, Domain domain, const Rational& estimate,
                 double estimate_x, const Rational& noise, int degree);

}  // namespace everyfloat::fit
