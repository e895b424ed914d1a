// All that the evaluator knows about each function. It shares no code with the kernels.
#pragma once

#include <mpfr.h>

#include <limits>

#include "everyfloat.h"

namespace everyfloat {

// Inputs of one sign and one binade, low <= high.
struct Interval {
  double low;
  double high;
};

struct Reference {
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  // Sets y to f(x), rounded toward zero, so that y is never in a higher binade than f(x).
  void (*exact)(mpfr_ptr y, mpfr_srcptr x);

  // f(x) from the C library, likewise in the right binade: in double for the narrower types, with
  // a relative error under 2^-45, and in long double for f64.
  struct Approximations {
    template <class Generic>
    constexpr Approximations(Generic f) : narrow(f), wide(f) {}  // NOLINT(google-explicit-*)
    double (*narrow)(double);
    long double (*wide)(long double);
  } approximate;

  // A bound on h^7 |f'''''''| over the interval, whose half-width is h. Infinite if there is none.
  double (*roughness)(Interval, double h);

  // 1 if f never falls from a to b, -1 if it never rises, 0 if it may do both.
  int (*direction)(double a, double b);

  double lowest = -kInfinity;  // No result may lie outside these two.
  double highest = kInfinity;
  double exact_at = 0;        // An input whose result must be exact.
  bool always_exact = false;  // Every result must be.
  bool has_ties = false;      // f(x) often lies halfway between two floats.

  // Given only for a sinusoid: f(x + d) = f(x) cos d + slope(x) sin d.
  double (*slope)(double x) = nullptr;
};

const Reference& ReferenceOf(ef_op op);

// An MPFR number that frees itself.
class Real {
 public:
  explicit Real(mpfr_prec_t precision) { mpfr_init2(value_, precision); }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(value_); }
  mpfr_ptr operator*() { return value_; }

 private:
  mpfr_t value_;
};

}  // namespace everyfloat
