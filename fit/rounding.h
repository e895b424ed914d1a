// From the best real coefficients to the best that can be written down.
#pragma once

#include "fit/minimax.h"

namespace everyfloat::fit {

// In a floating-point type, the coefficients are chosen together so that their roundings offset
// each other. A real one gets as many decimal digits as the error can tell.
Approximation RoundCoefficients(const Shape& shape, const Minimax& ideal, const Type& type,
                                Survey& survey);

// To nearest. Throws if the type cannot hold it.
Rational RoundCoefficient(Term term, const Rational& value, const Type& type);

}  // namespace everyfloat::fit
