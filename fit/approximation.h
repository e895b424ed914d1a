// A polynomial, or a quotient of two.
#pragma once

#include <vector>

#include "fit/expression.h"

namespace everyfloat::fit {

// Coefficients, from degree 0 up.
using Polynomial = std::vector<Rational>;

// The powers of x, or the Chebyshev polynomials of t = Scale() * x + Shift(), which maps the
// domain to [-1, 1].
struct Basis {
  bool chebyshev;
  Domain domain;

  Rational Scale() const { return 2 / (Rational(domain.high) - domain.low); }
  Rational Shift() const { return 1 - Scale() * domain.high; }

  std::vector<Real> At(const Real& x, size_t count) const;
  // Exact.
  Polynomial ToMonomial(const Polynomial& p) const;
  Polynomial FromMonomial(Polynomial p) const;
};

struct Approximation {
  Basis basis;
  Polynomial numerator;
  Polynomial denominator = {1};

  bool IsRational() const { return denominator.size() > 1; }
  // In powers of x - center, whose Taylor models about that point lose nothing to cancellation.
  Expression Numerator(const Rational& center) const;
  Expression Denominator(const Rational& center) const;
};

// An approximation made ready to be evaluated many times.
class Evaluator {
 public:
  explicit Evaluator(const Approximation& approximation);

  Real Denominator(const Real& x) const;  // Never quite zero, so that it can divide.
  Real operator()(const Real& x) const;

 private:
  std::vector<Real> numerator_;
  std::vector<Real> denominator_;
};

}  // namespace everyfloat::fit
