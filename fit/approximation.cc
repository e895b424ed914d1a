#include "fit/approximation.h"

namespace everyfloat::fit {
namespace {

// The first `count` members of the Chebyshev basis, in powers of x.
std::vector<Polynomial> Members(const Basis& basis, size_t count) {
  const Rational scale = basis.Scale();
  const Rational shift = basis.Shift();
  std::vector<Polynomial> members = {{1}, {shift, scale}};
  for (size_t k = 2; k < count; ++k) {
    Polynomial next(k + 1);
    for (size_t i = 0; i < k; ++i) {
      next[i] += 2 * shift * members[k - 1][i];
      next[i + 1] += 2 * scale * members[k - 1][i];
      if (i < k - 1) next[i] -= members[k - 2][i];
    }
    members.push_back(next);
  }
  return members;
}

Expression ToExpression(Polynomial p, const Rational& center) {
  for (size_t pass = 1; center != 0 && pass < p.size(); ++pass) {
    for (size_t k = p.size() - 1; k >= pass; --k) p[k - 1] += center * p[k];
  }
  const Expression step = center == 0 ? Expression::X() : Expression::X() - Expression(center);
  Expression sum(p.back());
  for (size_t k = p.size() - 1; k-- > 0;) {
    sum = step * sum;
    if (p[k] != 0) sum = Expression(p[k]) + sum;
  }
  return sum;
}

std::vector<Real> ToReals(const Polynomial& p) { return {p.begin(), p.end()}; }

Real Horner(const std::vector<Real>& p, const Real& x) {
  Real sum = 0;
  for (size_t k = p.size(); k-- > 0;) {
    sum *= x;
    sum += p[k];
  }
  return sum;
}

}  // namespace

std::vector<Real> Basis::At(const Real& x, size_t count) const {
  std::vector<Real> values = {1, chebyshev ? Real(Real(Scale()) * x + Real(Shift())) : x};
  for (size_t k = 2; k < count; ++k) {
    const Real product = values[1] * values[k - 1];
    values.push_back(chebyshev ? Real(2 * product - values[k - 2]) : product);
  }
  return values;
}

Polynomial Basis::ToMonomial(const Polynomial& p) const {
  if (!chebyshev) return p;
  const std::vector<Polynomial> members = Members(*this, p.size());
  Polynomial sum(p.size());
  for (size_t k = 0; k < p.size(); ++k) {
    for (size_t i = 0; i <= k; ++i) sum[i] += p[k] * members[k][i];
  }
  return sum;
}

Polynomial Basis::FromMonomial(Polynomial p) const {
  if (!chebyshev) return p;
  const std::vector<Polynomial> members = Members(*this, p.size());
  for (size_t k = p.size(); k-- > 0;) {
    p[k] /= members[k][k];
    for (size_t i = 0; i < k; ++i) p[i] -= p[k] * members[k][i];
  }
  return p;
}

Expression Approximation::Numerator(const Rational& center) const {
  return ToExpression(basis.ToMonomial(numerator), center);
}

Expression Approximation::Denominator(const Rational& center) const {
  return ToExpression(basis.ToMonomial(denominator), center);
}

Evaluator::Evaluator(const Approximation& approximation)
    : numerator_(ToReals(approximation.basis.ToMonomial(approximation.numerator))),
      denominator_(ToReals(approximation.basis.ToMonomial(approximation.denominator))) {}

Real Evaluator::Denominator(const Real& x) const {
  const Real value = Horner(denominator_, x);
  return value != 0 ? value : Real(Real(1) >> mpf_get_default_prec());
}

Real Evaluator::operator()(const Real& x) const { return Horner(numerator_, x) / Denominator(x); }

}  // namespace everyfloat::fit
