// Floating-point unknowns for a linear problem, chosen together.
#pragma once

#include <optional>
#include <vector>

#include "fit/exchange.h"

namespace everyfloat::fit {

// By Sollya's fpminimax: unknowns that make every row's error small, the i-th a multiple of
// 2^ulp_exponents[i]. `ideal` has the best real values.
std::optional<std::vector<Rational>> NearLatticePoint(const std::vector<Row>& rows,
                                                      const std::vector<int>& ulp_exponents,
                                                      const std::vector<Rational>& ideal);

// The same aim, for more unknowns than a lattice can be reduced in time. Each is rounded in turn,
// last first, and those before it make up what they can.
std::vector<Rational> RoundInTurn(const std::vector<Row>& rows, const Type& type);

}  // namespace everyfloat::fit
