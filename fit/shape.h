// Which coefficients a fit is free to choose.
#pragma once

#include <compare>
#include <map>
#include <string>
#include <vector>

#include "fit/goal.h"

namespace everyfloat::fit {

struct Degree {
  int numerator;
  int denominator = 0;
};

// The place of one coefficient.
struct Term {
  bool in_denominator;
  int degree;

  std::string Name() const;  // "p3", "q2"
  Rational& In(Approximation& approximation) const;
  const Rational& In(const Approximation& approximation) const;
  auto operator<=>(const Term&) const = default;
};

using Pins = std::map<Term, Rational>;

// An approximation is offset + P/Q, where P and Q have the fixed coefficients and the free ones.
struct Shape {
  // Uses as much of the goal's symmetry as the pins allow.
  static Shape For(const Goal& goal, Basis basis, Degree degree, const Pins& pins);

  // With values for the free coefficients, and the offset brought into the numerator.
  Approximation With(const std::vector<Rational>& values) const;
  Shape Fixing(size_t index, const Rational& value) const;

  Symmetry symmetry;
  Rational offset;
  Approximation fixed;  // Zero where free.
  std::vector<Term> free;
};

// Whether the symmetry makes a coefficient zero. An odd function's constant is its own affair.
bool Vanishes(Symmetry symmetry, Term term);

}  // namespace everyfloat::fit
