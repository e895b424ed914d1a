// gelu(x) = x Phi(x) = max(x, 0) - z Q(z) e^(-z^2/2), where z = |x| and Q(z) = Phi(-z) e^(z^2/2).
//
// Q is smooth, and falls like 1/z. The negative tail is thus a product, with no cancellation, and
// is as accurate in the subnormals as near zero.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/ops/gelu.cc"
#include <hwy/foreach_target.h>

#include <cmath>
#include <numbers>

#include "src/simd/exponential-inl.h"
#include "src/simd/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace everyfloat::HWY_NAMESPACE {
namespace {

// Ways to compute z Q(z).

template <const auto& kNumerator, const auto& kDenominator>
struct RationalTail {
  template <class V>
  static HWY_INLINE V Of(V z) {
    return Div(Mul(z, Horner(z, kNumerator)), Horner(z, kDenominator));
  }
};

// everyfloat fit 'erfc(x/sqrt(2))*exp(x^2/2)/2' --domain=0:14.6 --degree 2/3 --error relative
//   --pin 0=0.5 --type f32
constexpr float kP2[] = {0x1p-1f, 0x1.1c28c6p-2f, 0x1.fc05f4p-5f};
constexpr float kQ3[] = {0x1p+0f, 0x1.5a7a1ap+0f, 0x1.66c06cp-1f, 0x1.3dffaep-3f};
// everyfloat fit 'erfc(x/sqrt(2))*exp(x^2/2)/2' --domain=0:14.6 --degree 5/6 --error relative
//   --pin 0=0.5 --type f64
constexpr double kP5[] = {0x1p-1,
                          0x1.0392194598718p-1,
                          0x1.000e7858bee5ep-2,
                          0x1.2328b0979cb31p-4,
                          0x1.7bcefd5508445p-7,
                          0x1.cf597f0714189p-11};
constexpr double kQ6[] = {0x1p+0,
                          0x1.cfd442cd321d5p+0,
                          0x1.721c4337e2b37p+0,
                          0x1.4fbe4959fde9cp-1,
                          0x1.71764dd7f2507p-3,
                          0x1.dc042da2ba723p-6,
                          0x1.225c9657a66a5p-9};

// everyfloat fit 'erfc(x/sqrt(2))*exp(x^2/2)/2' --domain=0:14.6 --degree 4/5 --error relative
//   --pin 0=0.5 --type f64
constexpr double kP4[] = {0x1p-1, 0x1.c04d89be8fca6p-2, 0x1.767428e1d38f3p-3, 0x1.4bb594d556af2p-5,
                          0x1.0c3d62dd5c67ap-8};
constexpr double kQ5[] = {0x1p+0,
                          0x1.ac68f3519ce23p+0,
                          0x1.336f2241cef76p+0,
                          0x1.dfa8c36a1af25p-2,
                          0x1.9fc33af7049c7p-4,
                          0x1.502f4c95ecb73p-7};

// In floats, the roundings of a rational Q would add up to more than the bound. But 1/Q is nearly a
// line, 2 + 2 z - z c(z), and the roundings of the rational c count for under a fifth as much.
struct CorrectedLineTail {
  // The numerator of c, whose denominator is the numerator of Q.
  static constexpr auto kCorrection = [] {
    std::array<double, 5> terms{};
    for (int k = 0; k < 5; ++k) terms[k] = (k < 4 ? 2 * kP4[k + 1] : 0) + 2 * kP4[k] - kQ5[k + 1];
    return terms;
  }();

  template <class V>
  static HWY_INLINE V Of(V z) {
    const V c = Div(Horner(z, kCorrection), Horner(z, kP4));
    return Div(z, MulAdd(z, Splat<V>(2), NegMulAdd(z, c, Splat<V>(2))));
  }
};

// e^(-t/2), for |t| <= ln 2.

// everyfloat fit 'exp(-x/2)' --domain=-0.6932:0.6932 --degree 3 --error relative --pin 0=1
//   --type f32
constexpr float kExpP3[] = {0x1p+0f, -0x1.000cd6p-1f, 0x1.021d76p-3f, -0x1.5249e4p-6f};
// everyfloat fit 'exp(-x/2)' --domain=-0.6932:0.6932 --degree 6 --error relative --pin 0=1
//   --pin 1=-0.5 --type f32
constexpr float kExpP6[] = {0x1p+0f,        -0x1p-1f,         0x1.fffffcp-4f, -0x1.555492p-6f,
                            0x1.5558aap-9f, -0x1.12396cp-12f, 0x1.6a5234p-16f};
// everyfloat fit 'exp(-x/2)' --domain=-0.6932:0.6932 --degree 7 --error relative --pin 0=1
//   --pin 1=-0.5 --type f64
constexpr double kExpP7[] = {0x1p+0,
                             -0x1p-1,
                             0x1.0000003a2163p-3,
                             -0x1.555554434623cp-6,
                             0x1.55548dc961f5dp-9,
                             -0x1.111270aa59e53p-12,
                             0x1.6d8d02524554ep-16,
                             -0x1.9f0899a16d908p-20};

template <class Tail, const auto& kExp, Constants kConstants>
struct Gelu {
  using Lane = LaneOf<kExp>;
  using Reduction = ExpReduction<Lane, -0.5, 8>;
  static constexpr bool kManyConstants = true;

  // Rounding must not take a result below the function's minimum.
  static constexpr double kMinimum = -0.16997120747990367;

  template <class V>
  static HWY_INLINE V Any(V x) {
    const V z = AtMost(Abs(x), 14.6);  // In a float, the tail is 0 beyond.
    const V n = Reduction::Tagged(Mul(z, z));
    const V t = kConstants == Constants::kOne ? Reduction::RoughRest(Mul(z, z), n)
                                              : Reduction::RestOfSquare(z, n);
    // 2^n can be below the normal range, so carry 2^64 along until the last step.
    const V tail = Mul(Tail::Of(z), Shifted(Reduction::Power(n), Splat<V>(Pow2(64))));
    const V product = MulAdd(tail, Mul(t, Horner<1>(t, kExp)), tail);
    return AtLeast(NegMulAdd(product, Splat<V>(Pow2(-64)), AtLeast(x, -0.0)), kMinimum);
  }
};

// The argument of erfc must carry about 11 bits more than the result, for it is squared in there.
double GeluByErfc(double x) {
  const long double clamped = x < -40 ? -40 : x;  // -0 beyond.
  const long double phi = std::erfc(-clamped * (std::numbers::sqrt2_v<long double> / 2)) / 2;
  return static_cast<double>(clamped * phi);
}

using Quick = Gelu<RationalTail<kP2, kQ3>, kExpP3, Constants::kOne>;
using Wide = Gelu<RationalTail<kP5, kQ6>, kExpP7, Constants::kOne>;

// clang-format off
constexpr auto kRows = RowsOf(EF_OP_GELU,
    Row<F32, Gelu<CorrectedLineTail, kExpP6, Constants::kTwo>>("line-p4q4-p6", 2.94, kStandard),
    Row<F32, Quick>("p2q3-p3-rr1", 2044, kFast),
    Row<F32, Wide>("f64-p5q6-p7-rr1", 0.503, kPrecise),

    Row<F16, Quick>("p2q3-p3-rr1", 0.712, kStandard | kFast),
    Row<F16, Wide>("f64-p5q6-p7-rr1", 0.5, kPrecise),
    Row<Bf16, Quick>("p2q3-p3-rr1", 0.512, kStandard | kFast),
    Row<Bf16, BreakingTiesUp<Wide>>("f64-p5q6-p7-rr1", 0.5, kPrecise),

    Row<F64, Libm<GeluByErfc>, !kHasVectors>("libm", 2, kStandard | kFast));
// clang-format on

}  // namespace
}  // namespace everyfloat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
EF_EXPORT_ROWS(kGeluKernels)
#endif
