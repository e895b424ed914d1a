// The numbers of a fit: exact ones, long ones, and those of the type that it is for.
#pragma once

#include <gmpxx.h>

#include <string>
#include <string_view>

namespace everyfloat::fit {

// Whatever is printed or certified is a Rational. A Real serves only the search.
using Rational = mpq_class;
using Real = mpf_class;

struct Domain {
  double low;
  double high;

  bool Contains(double x) const { return low <= x && x <= high; }
};

// A floating-point type, or the reals.
struct Type {
  std::string_view name;
  std::string_view c_name;
  int bits;  // Of the significand. 0 for the reals.
  int min_exponent;
  int max_exponent;

  static const Type& Named(std::string_view name);

  bool IsReal() const { return bits == 0; }
  // The type that a program would compute in.
  const Type& Arithmetic() const { return IsReal() ? Named("f64") : *this; }

  // The spacing at `value` is 2 to this power.
  int UlpExponent(const Rational& value) const;
  // False if `value` rounds to infinity, or to zero without being zero.
  bool Holds(const Rational& value) const;
  // To nearest. The first never overflows; the second gives infinity as the type would.
  Rational Round(const Rational& value) const;
  double Round(double value) const;
  // As C spells a value of this type.
  std::string Literal(const Rational& value) const;
};

Rational Power(int base, long exponent);
// floor(log2 |value|), for a value other than zero.
int Exponent(const Rational& value);
// Ties go to even.
mpz_class NearestInteger(const Rational& value);
double NearestDouble(const Rational& value);

enum class Direction { kNearest, kAwayFromZero };
Rational RoundToDigits(const Rational& value, int digits, Direction = Direction::kNearest);
// Every digit of a value that has finitely many.
std::string Decimal(const Rational& value);

}  // namespace everyfloat::fit
