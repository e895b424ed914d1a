// Proofs about a function over a whole domain, from Taylor models of its pieces.
//
// Sollya's own supnorm has no weights or quotients, gives up at a kink, and takes minutes near a
// removable singularity.
#pragma once

#include <functional>
#include <optional>

#include "fit/expression.h"

namespace everyfloat::fit {

// A point near which the function could not be shown finite and continuous, if there is one.
std::optional<double> FindSingularity(const Expression& function, Domain domain);

struct Supremum {
  Rational bound;  // Proven.
  double worst_x;  // Where the greatest value was seen.
};

// What a search found. It guides the proof, whose truth does not rest on it.
struct Estimate {
  Rational error;  // Reached at x.
  double x;
  Rational size;   // Of the terms whose difference is the error.
  Rational noise;  // An error too small to matter.
};

// One function, written as suits the neighbourhood of a given point.
using LocalForms = std::function<Expression(const Rational& center)>;

// Bounds |error|, as a rule to ten digits.
Supremum Certify(const LocalForms& error, Domain domain, const Estimate& estimate);

}  // namespace everyfloat::fit
