#include "fit/goal.h"

#include <utility>

#include "common/error.h"
#include "fit/certify.h"

namespace everyfloat::fit {
namespace {

// 0 if the function has no power series at 0.
int OrderOfZero(const Expression& function, Domain domain) {
  constexpr int kMaxOrder = 16;
  if (!domain.Contains(0)) return 0;
  const Rational end = Rational(domain.high > 0 ? domain.high : domain.low) >> 20;
  const auto model =
      function.ModelAbout(0, end > 0 ? Interval{0, end} : Interval{end, 0}, kMaxOrder);
  if (!model) return 0;
  for (int order = 0; order < std::ssize(model->coefficients); ++order) {
    if (model->coefficients[order] != 0) return order;
  }
  return 0;
}

}  // namespace

Goal::Goal(Expression function, Domain domain, bool relative, std::optional<Expression> weight)
    : function_(std::move(function)),
      domain_(domain),
      relative_(relative),
      weight_(std::move(weight)) {
  if (const auto x = FindSingularity(function_, domain)) {
    throw Error("the function is singular, undefined or steps near x = {:.9g}; narrow the domain",
                *x);
  }
  if (relative) {
    zero_order_ = OrderOfZero(function_, domain);
    Expression factor(1);
    if (zero_order_ > 0) factor = Expression::X().Pow(Expression(zero_order_));
    if (const auto x = FindSingularity(factor / function_, domain)) {
      throw Error(
          "relative error is unbounded at the zero near x = {:.9g}, since only a power of x can be "
          "factored out; use --error absolute, or shift the zero to 0",
          *x);
    }
  }

  symmetry_ = FindSymmetry();
}

std::optional<Sample> Goal::ExactlyAt(const Real& x) const {
  const std::optional<Real> value = function_.At(x);
  const std::optional<Real> weight = weight_ ? weight_->At(x) : Real(1);
  if (!value || !weight || (relative_ && *value == 0)) return {};
  return Sample{x, *value, abs(relative_ ? *weight / *value : *weight)};
}

Sample Goal::At(const Real& x) const {
  std::optional<Sample> sample = ExactlyAt(x);
  const Real step = Real(domain_.high - domain_.low) >> 56;
  if (!sample) sample = ExactlyAt(x + step < domain_.high ? Real(x + step) : Real(x - step));
  if (!sample) {
    throw Error("the error is undefined at x = {:.9g}; narrow the domain, or check the weight",
                x.get_d());
  }
  return *sample;
}

Expression Goal::ErrorOf(const Approximation& approximation, const Rational& center) const {
  Expression quotient = approximation.Numerator(center);
  if (approximation.IsRational()) quotient = quotient / approximation.Denominator(center);
  const Expression error = relative_ ? quotient / function_ - Expression(1) : quotient - function_;
  return weight_ ? error * *weight_ : error;
}

// A few points suggest it. A wrong guess could spoil the fit, but not its bound.
Symmetry Goal::FindSymmetry() const {
  if (domain_.low != -domain_.high) return Symmetry::kNone;
  const auto near = [](const Real& a, const Real& b, const Real& size) {
    return abs(a - b) <= abs(size) >> (mpf_get_default_prec() - 16);
  };
  bool even = true;
  bool odd = true;
  std::optional<Sample> first;
  for (int i = 1; i <= 64; ++i) {
    const Real x = sqrt(Real(i) / 64.5) * i / 64 * domain_.high;
    const Sample right = At(x);
    const Sample left = At(-x);
    if (!near(left.weight, right.weight, right.weight)) return Symmetry::kNone;
    const Real sum = left.value + right.value;
    if (!first) first = Sample{x, sum};
    even = even && near(left.value, right.value, right.value);
    odd = odd && near(sum, first->value, abs(left.value) + abs(right.value) + abs(first->value));
  }
  return even ? Symmetry::kEven : odd ? Symmetry::kOdd : Symmetry::kNone;
}

}  // namespace everyfloat::fit
