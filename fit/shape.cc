#include "fit/shape.h"

#include <algorithm>

#include "common/error.h"

namespace everyfloat::fit {
namespace {

// The constant that an odd function has had added.
Rational OffsetOf(const Goal& goal) {
  const Real x = goal.domain().high;
  const Real right = goal.At(x).value;
  const Real middle = (right + goal.At(-x).value) / 2;
  if (abs(middle) <= abs(right) >> (mpf_get_default_prec() - 16)) return 0;
  return RoundToDigits(Rational(middle), static_cast<int>(mpf_get_default_prec() / 4));
}

}  // namespace

std::string Term::Name() const { return fmt::format("{}{}", in_denominator ? 'q' : 'p', degree); }

Rational& Term::In(Approximation& approximation) const {
  return (in_denominator ? approximation.denominator : approximation.numerator)[degree];
}

const Rational& Term::In(const Approximation& approximation) const {
  return (in_denominator ? approximation.denominator : approximation.numerator)[degree];
}

bool Vanishes(Symmetry symmetry, Term term) {
  if (symmetry == Symmetry::kNone) return false;
  return term.degree % 2 == (symmetry == Symmetry::kOdd && !term.in_denominator ? 0 : 1);
}

Shape Shape::For(const Goal& goal, Basis basis, Degree degree, const Pins& given_pins) {
  Pins pins = given_pins;
  for (const auto& [term, value] : pins) {
    if (term.in_denominator ? degree.denominator == 0 || term.degree > degree.denominator
                            : term.degree > degree.numerator) {
      throw Error("{} is pinned, but a fit of this degree has no such coefficient", term.Name());
    }
  }

  Shape shape{goal.symmetry(),
              goal.symmetry() == Symmetry::kOdd ? OffsetOf(goal) : 0,
              {basis, Polynomial(degree.numerator + 1), Polynomial(degree.denominator + 1)}};
  const auto breaks_symmetry = [&](const Pins::value_type& pin) {
    if (!Vanishes(shape.symmetry, pin.first)) return false;
    if (shape.offset == 0 || pin.first.in_denominator) return pin.second != 0;
    return degree.denominator > 0 || pin.second != (pin.first.degree == 0 ? shape.offset : 0);
  };
  const bool offset_fits = shape.offset == 0 || degree.denominator / 2 * 2 <= degree.numerator;
  if (!offset_fits || std::ranges::any_of(pins, breaks_symmetry)) {
    shape.symmetry = Symmetry::kNone;
    shape.offset = 0;
  }

  for (Term term{false, 0}; term.degree < goal.zero_order(); ++term.degree) {
    if (basis.chebyshev && !Vanishes(shape.symmetry, term)) {
      throw Error("the Chebyshev basis cannot factor out the zero at 0; use --basis monomial");
    }
    if (pins[term] != 0) {
      throw Error("relative error is unbounded at the zero at 0 unless {} is 0", term.Name());
    }
  }
  // P/Q has a common factor to spare, unless the pins have spent it.
  if (degree.denominator == 0 || std::ranges::none_of(pins, [](const auto& pin) {
        return pin.first.in_denominator && pin.second != 0;
      })) {
    if (!pins.emplace(Term{true, 0}, 1).second) {
      throw Error("q0 is pinned to 0; pin another coefficient of the denominator to 1");
    }
  }

  for (const bool in_denominator : {false, true}) {
    const int last = in_denominator ? degree.denominator : degree.numerator;
    for (Term term{in_denominator, 0}; term.degree <= last; ++term.degree) {
      if (Vanishes(shape.symmetry, term)) continue;
      if (pins.contains(term)) {
        term.In(shape.fixed) = pins[term];
      } else {
        shape.free.push_back(term);
      }
    }
  }
  return shape;
}

Approximation Shape::With(const std::vector<Rational>& values) const {
  Approximation result = fixed;
  for (size_t i = 0; i < free.size(); ++i) free[i].In(result) = values[i];
  for (size_t k = 0; k < std::min(result.numerator.size(), result.denominator.size()); ++k) {
    result.numerator[k] += offset * result.denominator[k];
  }
  return result;
}

Shape Shape::Fixing(size_t index, const Rational& value) const {
  Shape result = *this;
  free[index].In(result.fixed) = value;
  result.free.erase(result.free.begin() + static_cast<ptrdiff_t>(index));
  return result;
}

}  // namespace everyfloat::fit
