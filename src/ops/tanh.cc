// tanh(x) = (e^2x - 1) / (e^2x + 1).
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/ops/tanh.cc"
#include <hwy/foreach_target.h>

#include "src/simd/exponential-inl.h"
#include "src/simd/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace everyfloat::HWY_NAMESPACE {
namespace {

// R(t^2) = t coth t, for |t| <= ln 2 / 4.

// everyfloat fit 'x/tanh(x)' --domain=-0.1733:0.1733 --degree 4 --pin 0=1 --type f32
constexpr float kP2[] = {0x1p+0f, 0x1.55551ep-2f, -0x1.6aa37ap-6f};
// everyfloat fit 'x/tanh(x)' --domain=-0.1733:0.1733 --degree 6 --pin 0=1 --type f64
constexpr double kP3[] = {0x1p+0, 0x1.5555554361814p-2, -0x1.6c15de8069778p-6,
                          0x1.13ceba2fb0399p-9};
// everyfloat fit 'x/tanh(x)' --domain=-0.1733:0.1733 --degree 10 --pin 0=1 --type f64
constexpr double kP5[] = {0x1p+0,
                          0x1.555555555553ep-2,
                          -0x1.6c16c16bebbd8p-6,
                          0x1.1566aaf205d41p-9,
                          -0x1.bbd41b73b93eap-13,
                          0x1.63762a9123dbdp-16};

// With e^2x = s e^2t, s a power of two, and e^2t = (R + t) / (R - t),
//
//   tanh(x) = ((s + 1) t + (s - 1) R) / ((s + 1) R + (s - 1) t).
//
// Near zero s = 1, and this is t / R with nothing to cancel. Negating x inverts s, which scales
// both sums exactly, so the result is odd to the last bit. One constant is enough for the
// reduction, because tanh flattens faster than its error grows.
template <const auto& kCoefficients>
struct Tanh {
  using Lane = LaneOf<kCoefficients>;
  using Reduction = ExpReduction<Lane, 2.0, 6>;
  static constexpr bool kManyConstants = true;

  template <class V>
  static HWY_INLINE V Any(V x) {
    x = Within(x, -20, 20);  // -1 and 1 beyond.
    const V n = Reduction::Tagged(x);
    const V t = Reduction::RoughRest(x, n);
    const V t2 = Mul(t, t);
    const V sum = Add(Splat<V>(1), Reduction::Power(n));
    const V difference = Sub(Splat<V>(1), Reduction::Power(n));  // This way round keeps -0.
    if constexpr (kHasFma) {
      const V r = Horner(t2, kCoefficients);
      return Div(NegMulAdd(difference, r, Mul(sum, t)), MulSub(sum, r, Mul(difference, t)));
    } else {
      // The products with R would be rounded, so take out its leading 1 and add that last.
      const V r = Mul(t2, Horner<1>(t2, kCoefficients));
      return Div(Sub(NegMulAdd(difference, r, Mul(sum, t)), difference),
                 Add(MulSub(sum, r, Mul(difference, t)), sum));
    }
  }
};

// everyfloat fit 'tanh(x)/x' --domain=-4.9:4.9 --degree 4/4 --error relative --pin 0=1 --type f32
constexpr float kNumerator[] = {0x1p+0f, 0x1.a600eep-4f, 0x1.68641ep-11f};
constexpr float kDenominator[] = {0x1p+0f, 0x1.bea0f4p-2f, 0x1.a9d86cp-7f};

// x P(x^2) / Q(x^2), with no exponential.
struct RationalTanh {
  using Lane = float;
  // The least x at which the quotient, as rounded here, reaches 1.
  static constexpr double kLimit = WithFmaElse(0x1.3ef3e6p+2, 0x1.3ef3ccp+2);

  template <class V>
  static HWY_INLINE V Any(V x) {
    x = Within(x, -kLimit, kLimit);
    const V x2 = Mul(x, x);
    return Div(Mul(x, Horner(x2, kNumerator)), Horner(x2, kDenominator));
  }
};

// clang-format off
constexpr auto kRows = RowsOf(EF_OP_TANH,
    Row<F32, Tanh<kP2>>("coth-p2-rr1", WithFmaElse(2.5, 2.6), kStandard),
    Row<F32, RationalTanh>("p5q4", 1574, kFast),
    Row<F32, Tanh<kP3>>("f64-coth-p3-rr1", 0.501, kPrecise),

    Row<F16, RationalTanh>("p5q4", 0.6, kStandard | kFast),
    Row<F16, Tanh<kP3>>("f64-coth-p3-rr1", 0.5, kPrecise),
    Row<Bf16, RationalTanh>("p5q4", 0.507, kStandard | kFast),
    Row<Bf16, Tanh<kP3>>("f64-coth-p3-rr1", 0.5, kPrecise),

    Row<F64, Tanh<kP5>>("coth-p5-rr1", 3.5, kStandard | kFast));
// clang-format on

}  // namespace
}  // namespace everyfloat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
EF_EXPORT_ROWS(kTanhKernels)
#endif
