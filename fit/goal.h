// What is to be approximated, where, and how error is weighed.
#pragma once

#include <optional>

#include "fit/approximation.h"

namespace everyfloat::fit {

// An odd function may have a constant added, as sigmoid has.
enum class Symmetry { kNone, kEven, kOdd };

struct Sample {
  Real x;
  Real value;
  Real weight;

  Real Error(const Evaluator& approximation) const { return weight * (approximation(x) - value); }
};

class Goal {
 public:
  // Throws if the function is singular in the domain, or has no relative error there.
  Goal(Expression function, Domain domain, bool relative, std::optional<Expression> weight);

  Domain domain() const { return domain_; }
  // Of the function, the weight and the domain together.
  Symmetry symmetry() const { return symmetry_; }
  // The order of the zero at 0 that an approximation must share if its error is to be finite.
  int zero_order() const { return zero_order_; }

  // Steps aside from a point where only a limit exists.
  Sample At(const Real& x) const;
  // Nothing at such a point. `x` may be outside the domain.
  std::optional<Sample> ExactlyAt(const Real& x) const;
  // In a form that suits the neighbourhood of `center`.
  Expression ErrorOf(const Approximation& approximation, const Rational& center) const;

 private:
  Symmetry FindSymmetry() const;

  Expression function_;
  Domain domain_;
  bool relative_;
  std::optional<Expression> weight_;

  int zero_order_ = 0;
  Symmetry symmetry_ = Symmetry::kNone;
};

}  // namespace everyfloat::fit
