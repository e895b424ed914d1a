// Taylor models of Sollya's expressions, by power series with interval coefficients.
//
// Sollya's taylorform takes time cubic in the order, and at a removable singularity its remainder
// swings by hundreds of orders of magnitude from one order to the next.
#pragma once

#include <optional>

#include "fit/sollya.h"

namespace everyfloat::fit {

// `center` is in `x`. A zero there that a quotient's two sides share is cancelled, at the cost of
// an order. Nothing if the function cannot be shown smooth over `x`.
std::optional<TaylorModel> Expand(const sollya::Object& function, const Rational& center,
                                  const Interval& x, int order);

}  // namespace everyfloat::fit
