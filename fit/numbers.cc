#include "fit/numbers.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "common/error.h"

namespace everyfloat::fit {
namespace {

constexpr Type kTypes[] = {
    {"real", "", 0, 0, 0},
    {"f64", "double", 53, -1022, 1023},
    {"f32", "float", 24, -126, 127},
    {"f16", "_Float16", 11, -14, 15},
};

// floor(log |value|), to the given base.
int Logarithm(const Rational& value, int base) {
  // GMP may count one digit too many.
  int exponent = static_cast<int>(mpz_sizeinbase(value.get_num_mpz_t(), base)) -
                 static_cast<int>(mpz_sizeinbase(value.get_den_mpz_t(), base)) + 1;
  while (abs(value) < Power(base, exponent)) --exponent;
  return exponent;
}

}  // namespace

const Type& Type::Named(std::string_view name) {
  for (const Type& type : kTypes) {
    if (type.name == name) return type;
  }
  throw Error("no type is named '{}'; use real, f64, f32 or f16", name);
}

int Type::UlpExponent(const Rational& value) const {
  return (value == 0 ? min_exponent : std::max(Exponent(value), min_exponent)) + 1 - bits;
}

bool Type::Holds(const Rational& value) const {
  if (IsReal() || value == 0) return true;
  const Rational rounded = Round(value);
  return rounded != 0 && Exponent(rounded) <= max_exponent;
}

Rational Type::Round(const Rational& value) const {
  if (IsReal()) return value;
  const Rational ulp = Power(2, UlpExponent(value));
  return NearestInteger(value / ulp) * ulp;
}

double Type::Round(double value) const {
  if (value == 0 || !std::isfinite(value)) return value;
  const int ulp = std::max(std::ilogb(value), min_exponent) + 1 - bits;
  const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -ulp)), ulp);
  return std::ilogb(rounded) > max_exponent ? std::copysign(INFINITY, value) : rounded;
}

std::string Type::Literal(const Rational& value) const {
  if (IsReal()) return Decimal(value);
  return fmt::format("{:a}{}", NearestDouble(value), name == "f64" ? "" : "f");
}

Rational Power(int base, long exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), base, std::labs(exponent));
  return exponent < 0 ? Rational(1, power) : Rational(power);
}

int Exponent(const Rational& value) { return Logarithm(value, 2); }

mpz_class NearestInteger(const Rational& value) {
  const Rational raised = abs(value) + Rational(1, 2);
  mpz_class nearest(raised);
  if (raised.get_den() == 1 && nearest % 2 != 0) --nearest;
  return sgn(value) * nearest;
}

double NearestDouble(const Rational& value) {
  const Type& f64 = Type::Named("f64");
  if (abs(value) > 1 && !f64.Holds(value)) return sgn(value) * HUGE_VAL;
  return f64.Round(value).get_d();
}

Rational RoundToDigits(const Rational& value, int digits, Direction direction) {
  if (value == 0) return 0;
  const Rational unit = Power(10, Logarithm(value, 10) + 1 - digits);
  Rational rounded = NearestInteger(value / unit) * unit;
  if (direction == Direction::kAwayFromZero && abs(rounded) < abs(value)) {
    rounded += sgn(value) * unit;
  }
  return rounded;
}

std::string Decimal(const Rational& value) {
  if (value == 0) return "0";
  // A denominator of b bits has fewer than b twos and fewer than b fives.
  const auto places = static_cast<long>(mpz_sizeinbase(value.get_den_mpz_t(), 2));
  std::string digits = mpz_class(abs(value) * Power(10, places)).get_str();
  const long exponent = std::ssize(digits) - 1 - places;
  digits.erase(digits.find_last_not_of('0') + 1);

  const bool positional = exponent >= -4 && exponent < 9;
  if (positional && exponent < 0) digits.insert(0, -exponent, '0');
  const size_t point = positional && exponent > 0 ? exponent + 1 : 1;
  if (digits.size() > point) digits.insert(point, ".");
  digits.resize(std::max(digits.size(), point), '0');
  return (value < 0 ? "-" : "") + digits + (positional ? "" : fmt::format("e{}", exponent));
}

}  // namespace everyfloat::fit
