// The linear minimax problem on finitely many points.
#pragma once

#include <optional>
#include <vector>

#include "fit/numbers.h"

namespace everyfloat::fit {

// The error at one point, as a function of the unknowns: slopes . unknowns - target.
struct Row {
  std::vector<Real> slopes;
  Real target;
};

struct Levelled {
  std::vector<Real> unknowns;
  Real error;                     // The least that the greatest error can be.
  std::vector<size_t> reference;  // The rows that prove it so, one more than the unknowns.
};

// Stiefel's exchange, which is the dual simplex method. Unlike Remez's, it does not need the error
// to alternate in sign, which it may not once coefficients are pinned. It starts from any
// `reference`, and gives nothing if the unknowns are not determined there.
std::optional<Levelled> Exchange(const std::vector<Row>& rows, std::vector<size_t> reference,
                                 const Real& noise);

Real Dot(const std::vector<Real>& a, const std::vector<Real>& b);

}  // namespace everyfloat::fit
