#include "fit/exchange.h"

#include <algorithm>
#include <utility>

namespace everyfloat::fit {
namespace {

using Vector = std::vector<Real>;

// sign * error <= level, as the left side of a constraint on (unknowns..., level).
Vector Constraint(const Row& row, int sign) {
  Vector constraint;
  constraint.reserve(row.slopes.size() + 1);
  for (const Real& slope : row.slopes) constraint.emplace_back(sign * slope);
  constraint.emplace_back(-1);
  return constraint;
}

// The inverse of a square matrix whose rows are replaced one at a time. It starts as the identity.
class Inverse {
 public:
  explicit Inverse(size_t size) : columns_(size, Vector(size)) {
    for (size_t i = 0; i < size; ++i) columns_[i][i] = 1;
  }

  const Vector& Column(size_t i) const { return columns_[i]; }

  // `row` as a combination of the matrix's rows.
  Vector Express(const Vector& row) const {
    Vector shares;
    shares.reserve(columns_.size());
    for (const Vector& column : columns_) shares.push_back(Dot(row, column));
    return shares;
  }

  void Replace(size_t position, const Vector& shares) {
    Vector& pivot = columns_[position];
    for (Real& entry : pivot) entry /= shares[position];
    Real product;
    for (size_t j = 0; j < columns_.size(); ++j) {
      if (j == position || shares[j] == 0) continue;
      for (size_t i = 0; i < pivot.size(); ++i) columns_[j][i] -= product = shares[j] * pivot[i];
    }
  }

 private:
  std::vector<Vector> columns_;
};

// Inverts the reference's constraints, and reorders it and the signs as pivoting has placed them.
std::optional<Inverse> Invert(const std::vector<Row>& rows, std::vector<size_t>& reference,
                              std::vector<int>& signs) {
  const size_t size = reference.size();
  const std::vector<size_t> given = reference;
  const std::vector<int> given_signs = std::exchange(signs, std::vector<int>(size));
  Inverse inverse(size);
  for (size_t i = 0; i < size; ++i) {
    const Vector shares = inverse.Express(Constraint(rows[given[i]], given_signs[i]));
    std::optional<size_t> best;
    for (size_t j = 0; j < size; ++j) {
      if (signs[j] == 0 && (!best || abs(shares[j]) > abs(shares[*best]))) best = j;
    }
    if (shares[*best] == 0) return {};
    inverse.Replace(*best, shares);
    reference[*best] = given[i];
    signs[*best] = given_signs[i];
  }
  return inverse;
}

Vector Solve(const Inverse& inverse, const std::vector<Row>& rows,
             const std::vector<size_t>& reference, const std::vector<int>& signs) {
  Vector solution(reference.size());
  for (size_t j = 0; j < reference.size(); ++j) {
    const Real target = signs[j] * rows[reference[j]].target;
    for (size_t i = 0; i < solution.size(); ++i) solution[i] += target * inverse.Column(j)[i];
  }
  return solution;
}

}  // namespace

Real Dot(const Vector& a, const Vector& b) {
  Real sum = 0;
  Real product;
  for (size_t i = 0; i < a.size(); ++i) sum += product = a[i] * b[i];
  return sum;
}

std::optional<Levelled> Exchange(const std::vector<Row>& rows, std::vector<size_t> reference,
                                 const Real& noise) {
  const size_t size = reference.size();
  std::ranges::sort(reference);
  std::vector<int> signs(size);
  for (size_t i = 0; i < size; ++i) signs[i] = i % 2 == 0 ? 1 : -1;
  std::optional<Inverse> inverse = Invert(rows, reference, signs);
  if (!inverse) return {};

  // The level is a lower bound once no multiplier is negative, and turning a sign turns its own.
  const std::vector<int> guess = signs;
  const int turn = Solve(*inverse, rows, reference, signs).back() < 0 ? -1 : 1;
  for (size_t i = 0; i < size; ++i) signs[i] *= inverse->Column(i).back() > 0 ? -turn : turn;
  if (signs != guess) inverse = Invert(rows, reference, signs);
  if (!inverse) return {};

  // Raising each multiplier by its own trifle keeps them off zero, where the method could cycle.
  Vector multipliers(size);
  for (size_t i = 0; i < size; ++i) {
    multipliers[i] = (sqrt(Real(i + 2)) >> 70) - inverse->Column(i).back();
  }

  for (size_t step = 0; step < 100 * size; ++step) {
    Vector unknowns = Solve(*inverse, rows, reference, signs);
    const Real level = unknowns.back();
    unknowns.pop_back();
    size_t entering = 0;
    Real worst = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      const Real error = Dot(rows[i].slopes, unknowns) - rows[i].target;
      if (abs(error) > abs(worst)) {
        entering = i;
        worst = error;
      }
    }
    if (abs(worst) <= level + (level >> 50) + noise) return Levelled{unknowns, level, reference};

    const int sign = worst < 0 ? -1 : 1;
    const Vector shares = inverse->Express(Constraint(rows[entering], sign));
    std::optional<size_t> leaving;
    Real ratio;
    for (size_t i = 0; i < size; ++i) {
      if (shares[i] > 0 && (!leaving || multipliers[i] < ratio * shares[i])) {
        leaving = i;
        ratio = multipliers[i] / shares[i];
      }
    }
    if (!leaving) return {};
    for (size_t i = 0; i < size; ++i) multipliers[i] -= ratio * shares[i];
    multipliers[*leaving] = ratio;
    inverse->Replace(*leaving, shares);
    reference[*leaving] = entering;
    signs[*leaving] = sign;
  }
  return {};
}

}  // namespace everyfloat::fit
