// The best approximation of a shape, with real coefficients.
//
// Sollya's remez has no quotients, and stalls or fails where all the free terms vanish at 0, as
// they do in every odd fit. One exchange serves for those and for the plain case too.
#pragma once

#include <vector>

#include "fit/exchange.h"
#include "fit/shape.h"
#include "fit/survey.h"

namespace everyfloat::fit {

struct Minimax {
  std::vector<Rational> values;  // Of the shape's free coefficients.
  Real error;
  std::vector<Sample> reference;  // Where the error peaks, in ascending order.
};

// Stops once that many bits of the least error are settled. Nothing if it does not converge.
std::optional<Minimax> FindMinimax(const Shape& shape, Survey& survey, int bits = 42);

// The error at each sample as a linear function of the free coefficients: exact for a polynomial,
// and a tangent at `about` for a quotient.
std::vector<Row> Linearize(const Shape& shape, const std::vector<Sample>& samples,
                           const Approximation& about, bool about_is_close = true);

}  // namespace everyfloat::fit
