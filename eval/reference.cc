#include "eval/reference.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

namespace everyfloat {
namespace {

// Exact values

template <int (*kFunction)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)>
void Truncated(mpfr_ptr y, mpfr_srcptr x) {
  kFunction(y, x, MPFR_RNDZ);
}

void ExactSigmoid(mpfr_ptr y, mpfr_srcptr x) {
  mpfr_neg(y, x, MPFR_RNDN);
  mpfr_exp(y, y, MPFR_RNDU);
  mpfr_add_ui(y, y, 1, MPFR_RNDU);
  mpfr_ui_div(y, 1, y, MPFR_RNDZ);
}

void ExactNormalDistribution(mpfr_ptr y, mpfr_srcptr x) {
  Real z(mpfr_get_prec(y) + 32);
  mpfr_sqrt_ui(*z, 2, MPFR_RNDN);
  // Beyond 64 the tail is under 2^-2900, which no format tells from less, and MPFR is slow.
  mpfr_d_div(*z, -std::clamp(mpfr_get_d(x, MPFR_RNDN), -64.0, 64.0), *z, MPFR_RNDN);
  mpfr_erfc(y, *z, MPFR_RNDZ);
  mpfr_div_2ui(y, y, 1, MPFR_RNDZ);
}

// x gate(x), whose limit at -inf is -0.
template <void (*kGate)(mpfr_ptr, mpfr_srcptr)>
void ExactGated(mpfr_ptr y, mpfr_srcptr x) {
  if (mpfr_cmp_si(x, -4096) < 0) return mpfr_set_zero(y, -1);
  if (mpfr_inf_p(x)) return mpfr_set_inf(y, 1);
  kGate(y, x);
  mpfr_mul(y, y, x, MPFR_RNDZ);
}

// Approximations

// The spacing halves below a power of two. So where |f| < limit, as 1 - 1e-30 < 1, rounding must
// not carry the value up to the limit.
template <class T>
T Under(T limit, T value) {
  const T just_under = std::abs(limit) * (1 - std::numeric_limits<T>::epsilon() / 2);
  return std::copysign(std::min(std::abs(value), just_under), value);
}

constexpr auto kSigmoid = []<class T>(T x) -> T {
  if (std::isinf(x)) return x > 0;
  const T e = std::exp(-std::abs(x));
  return x < 0 ? Under<T>(0.5, e / (1 + e)) : Under<T>(1, 1 / (1 + e));
};

constexpr auto kNormalDistribution = []<class T>(T x) -> T {
  // erfc magnifies the rounding of its argument 2z^2 times, so take that rounding back out.
  constexpr T kHead = 0x1.6ap-1;  // Short, so that its product with x is exact.
  constexpr auto kTail = static_cast<T>(7.553118654752440084436210484903928e-5L);
  const T head = -x * kHead;
  const T tail = -x * kTail;
  const T z = head + tail;
  const T lost = z > 1 ? ((head - z) + tail) * T{2} / std::sqrt(T{M_PI}) * std::exp(-z * z) : 0;
  return Under<T>(x < 0 ? 0.5 : 1, (std::erfc(z) - lost) / 2);
};

template <auto kGate>
constexpr auto kGated = []<class T>(T x) -> T {
  if (std::isinf(x)) return x > 0 ? x : -T{0};
  // Half an odd subnormal float would be a tie, but for a term that double cannot hold.
  const bool near_tie = std::is_same_v<T, double> && std::abs(x) < 0x1p-124;
  return x * kGate(near_tie ? std::copysign(T{0x1p-46}, x) : x);
};

// Bounds on the seventh derivative. docs/evaluator.md derives them.

double Seventh(double h) { return h * h * h * (h * h * h) * h; }
double Least(Interval x) { return std::min(std::abs(x.low), std::abs(x.high)); }
double Greatest(Interval x) { return std::max(std::abs(x.low), std::abs(x.high)); }

double Polynomial(Interval, double) { return 0; }
double Sinusoid(Interval, double h) { return Seventh(h); }

// A rounding function is constant between steps, and the identity on floats from 2^23.
template <auto kRound>
double Steps(Interval x, double) {
  return Least(x) >= 0x1p23 || kRound(x.low) == kRound(x.high) ? 0 : Reference::kInfinity;
}

// Directions

int Rises(double, double) { return 1; }
int Falls(double, double) { return -1; }

int AroundMinimum(double minimum, double a, double b) {
  return a >= minimum ? 1 : b <= minimum ? -1 : 0;
}
int AroundZero(double a, double b) { return AroundMinimum(0, a, b); }

constexpr double (*kSlopeOfSin)(double) = [](double x) { return std::cos(x); };
constexpr double (*kSlopeOfCos)(double) = [](double x) { return -std::sin(x); };

// The slope's zeros are pi apart.
template <const auto& kSlope>
int BySlope(double a, double b) {
  if (!(b - a < 3)) return 0;
  const double at_a = kSlope(a);
  const double at_b = kSlope(b);
  return at_a >= 0 && at_b >= 0 ? 1 : at_a <= 0 && at_b <= 0 ? -1 : 0;
}

template <int (*kExact)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), auto kRound>
constexpr Reference kRounding = {.exact = Truncated<kExact>,
                                 .approximate = kRound,
                                 .roughness = Steps<kRound>,
                                 .direction = Rises,
                                 .always_exact = true};

constexpr auto kFloor = [](auto x) { return std::floor(x); };
constexpr auto kCeil = [](auto x) { return std::ceil(x); };
constexpr auto kRoundAway = [](auto x) { return std::round(x); };
constexpr auto kRoundEven = [](auto x) { return std::rint(x); };

// In the order of ef_op.
constexpr std::array<Reference, EF_OP_COUNT> kReferences = {{
    // sigmoid
    {.exact = ExactSigmoid,
     .approximate = kSigmoid,
     .roughness = [](Interval x, double h) { return 121 * std::exp(-Least(x)) * Seventh(h); },
     .direction = Rises,
     .lowest = 0,
     .highest = 1},
    // tanh
    {.exact = Truncated<mpfr_tanh>,
     .approximate =
         []<class T>(T x) {
           return std::isinf(x) ? std::tanh(x) : Under(std::min<T>(std::abs(x), 1), std::tanh(x));
         },
     .roughness = [](Interval x,
                     double h) { return 242 * std::exp(-2 * Least(x)) * Seventh(2 * h); },
     .direction = Rises,
     .lowest = -1,
     .highest = 1},
    // silu
    {.exact = ExactGated<ExactSigmoid>,
     .approximate = kGated<kSigmoid>,
     .roughness =
         [](Interval x, double h) {
           return (121 * Greatest(x) + 217) * std::exp(-Least(x)) * Seventh(h);
         },
     .direction = [](double a, double b) { return AroundMinimum(-1.2784645427610738, a, b); },
     .lowest = -0.28},
    // gelu
    {.exact = ExactGated<ExactNormalDistribution>,
     .approximate = kGated<kNormalDistribution>,
     .roughness =
         [](Interval x, double h) {
           return Seventh(Greatest(x) + 3) * std::exp(-Least(x) * Least(x) / 2) * Seventh(h);
         },
     .direction = [](double a, double b) { return AroundMinimum(-0.7517915246935645, a, b); },
     .lowest = -0.171},
    // exp
    {.exact = Truncated<mpfr_exp>,
     .approximate = []<class T>(T x) { return x < 0 ? Under<T>(1, std::exp(x)) : std::exp(x); },
     .roughness = [](Interval x, double h) { return std::exp(x.high) * Seventh(h); },
     .direction = Rises,
     .lowest = 0},
    // log
    {.exact = Truncated<mpfr_log>,
     .approximate = [](auto x) { return std::log(x); },
     .roughness = [](Interval x, double h) { return 720 * Seventh(h / Least(x)); },
     .direction = Rises,
     .exact_at = 1},
    // sin
    {.exact = Truncated<mpfr_sin>,
     .approximate = []<class T>(T x) { return Under(std::min<T>(std::abs(x), 1), std::sin(x)); },
     .roughness = Sinusoid,
     .direction = BySlope<kSlopeOfSin>,
     .lowest = -1,
     .highest = 1,
     .slope = kSlopeOfSin},
    // cos
    {.exact = Truncated<mpfr_cos>,
     .approximate = []<class T>(T x) { return x == 0 ? 1 : Under<T>(1, std::cos(x)); },
     .roughness = Sinusoid,
     .direction = BySlope<kSlopeOfCos>,
     .lowest = -1,
     .highest = 1,
     .slope = kSlopeOfCos},
    // sqrt
    {.exact = Truncated<mpfr_sqrt>,
     .approximate = [](auto x) { return std::sqrt(x); },
     .roughness = [](Interval x,
                     double h) { return 82 * std::sqrt(Least(x)) * Seventh(h / Least(x)); },
     .direction = Rises,
     .lowest = 0},
    // rsqrt
    {.exact =
         [](mpfr_ptr y, mpfr_srcptr x) {
           mpfr_rec_sqrt(y, x, MPFR_RNDZ);
           if (mpfr_zero_p(x)) mpfr_copysign(y, y, x, MPFR_RNDZ);  // MPFR gives +inf for -0.
         },
     .approximate = [](auto x) { return 1 / std::sqrt(x); },
     .roughness = [](Interval x,
                     double h) { return 1056 / std::sqrt(Least(x)) * Seventh(h / Least(x)); },
     .direction = Falls,
     .lowest = 0},
    // abs
    {.exact = Truncated<mpfr_abs>,
     .approximate = [](auto x) { return std::abs(x); },
     .roughness = Polynomial,
     .direction = AroundZero,
     .lowest = 0,
     .always_exact = true},
    // square
    {.exact = Truncated<mpfr_sqr>,
     .approximate = [](auto x) { return x * x; },
     .roughness = Polynomial,
     .direction = AroundZero,
     .lowest = 0,
     .has_ties = true},
    kRounding<mpfr_rint_floor, kFloor>,
    kRounding<mpfr_rint_ceil, kCeil>,
    kRounding<mpfr_rint_round, kRoundAway>,
    kRounding<mpfr_rint_roundeven, kRoundEven>,
    // logical-not
    {.exact = [](mpfr_ptr y, mpfr_srcptr x) { mpfr_set_si(y, mpfr_zero_p(x) ? 1 : 0, MPFR_RNDZ); },
     .approximate = []<class T>(T x) -> T { return x == 0; },
     .roughness = [](Interval x, double) { return Least(x) > 0 ? 0 : Reference::kInfinity; },
     .direction = [](double a, double b) { return -AroundZero(a, b); },
     .lowest = 0,
     .highest = 1,
     .always_exact = true},
}};

}  // namespace

const Reference& ReferenceOf(ef_op op) { return kReferences.at(op); }

}  // namespace everyfloat
