// Sollya's fpminimax, for any linear problem.
#pragma once

#include <optional>
#include <vector>

#include "fit/exchange.h"

namespace everyfloat::fit {

// Unknowns that make every row's error small, the i-th a multiple of 2^ulp_exponents[i]. `ideal`
// has the best real values.
std::optional<std::vector<Rational>> NearLatticePoint(const std::vector<Row>& rows,
                                                      const std::vector<int>& ulp_exponents,
                                                      const std::vector<Rational>& ideal);

}  // namespace everyfloat::fit
