// e^x = 2^n e^t, where x = n ln 2 + t and |t| <= ln 2 / 2, and a polynomial gives e^t.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/ops/exp.cc"
#include <hwy/foreach_target.h>

#include <cmath>

#include "src/simd/exponential-inl.h"
#include "src/simd/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace everyfloat::HWY_NAMESPACE {
namespace {

// everyfloat fit 'exp(x)' --domain=-0.3466:0.3466 --degree 3 --error relative --pin 0=1 --type f32
constexpr float kP3[] = {0x1p+0f, 0x1.000cd6p+0f, 0x1.021d76p-1f, 0x1.5249e2p-3f};
// everyfloat fit 'exp(x)' --domain=-0.3466:0.3466 --degree 5 --error relative --pin 0=1 --type f32
constexpr float kP5[] = {0x1p+0f,        0x1.fffff6p-1f, 0x1.fffdc6p-2f,
                         0x1.555a7ap-3f, 0x1.573a22p-5f, 0x1.0fa32ap-7f};
// everyfloat fit 'exp(x)' --domain=-0.3466:0.3466 --degree 6 --error relative --pin 0=1 --pin 1=1
//   --type f32
constexpr float kP6[] = {0x1p+0f,        0x1p+0f,        0x1.fffffcp-2f, 0x1.555492p-3f,
                         0x1.5558aap-5f, 0x1.12396cp-7f, 0x1.6a5234p-10f};
// everyfloat fit 'exp(x)' --domain=-0.3466:0.3466 --degree 7 --error relative --pin 0=1 --pin 1=1
//   --type f64
constexpr double kP7[] = {0x1p+0,
                          0x1p+0,
                          0x1.0000003a2163p-1,
                          0x1.555554434623cp-3,
                          0x1.55548dc961f5dp-5,
                          0x1.111270aa59e53p-7,
                          0x1.6d8d02524554ep-10,
                          0x1.9f0899a16d908p-13};
// everyfloat fit 'exp(x)' --domain=-0.3466:0.3466 --degree 11 --error relative --pin 0=1 --pin 1=1
//   --type f64
constexpr double kP11[] = {0x1p+0,
                           0x1p+0,
                           0x1.000000000000ap-1,
                           0x1.555555555550cp-3,
                           0x1.555555555079bp-5,
                           0x1.11111111246b8p-7,
                           0x1.6c16c1843955ap-10,
                           0x1.a01a013834023p-13,
                           0x1.a0199a0d554e1p-16,
                           0x1.71df0c902737p-19,
                           0x1.28ad5dfee0a38p-22,
                           0x1.ad9fa2998f81ap-26};

template <const auto& kCoefficients, Constants kConstants = Constants::kTwo>
struct Exp {
  using Lane = LaneOf<kCoefficients>;
  static constexpr bool kFloat = sizeof(Lane) == 4;
  using Reduction = ExpReduction<Lane, 1.0, kFloat ? 6 : 9>;

  template <class V>
  static HWY_INLINE Bits<V> Alarm(V x) {
    return Reduction::Alarm(x);
  }
  template <class V>
  static HWY_INLINE V Ordinary(V x) {
    const V n = Reduction::Tagged(x);
    return Mul(OfRest(x, n), Reduction::Power(n));
  }
  // 2^n may be out of range when the result is not, so apply it in two steps.
  template <class V>
  static HWY_INLINE V Any(V x) {
    x = kFloat ? Within(x, -104, 89) : Within(x, -746, 710);  // 0 and inf beyond.
    const V n = Reduction::Tagged(x);
    const auto negative = Lt(x, Splat<V>(0));
    const V inward = IfThenElse(negative, Splat<V>(Pow2(64)), Splat<V>(Pow2(-60)));
    const V y = Mul(OfRest(x, n), Shifted(Reduction::Power(n), inward));
    return IfThenElse(negative, ScaledDown<64>(y), Mul(y, Splat<V>(Pow2(60))));
  }

 private:
  template <class V>
  static HWY_INLINE V OfRest(V x, V n) {
    const V t = kConstants == Constants::kOne ? Reduction::RoughRest(x, n) : Reduction::Rest(x, n);
    return Horner(t, kCoefficients);
  }
};

using Quick = Exp<kP3, Constants::kOne>;
using Wide = Exp<kP7, Constants::kOne>;

// clang-format off
constexpr auto kRows = RowsOf(EF_OP_EXP,
    Row<F32, Exp<kP5>>("p5", WithFmaElse(1.99, 2.27), kStandard),
    Row<F32, Quick>("p3-rr1", WithFmaElse(1349, 1399), kFast),
    Row<F32, Exp<kP6>, kHasFma>("p6", 0.9, kPrecise),
    Row<F32, Wide, !kHasFma>("f64-p7-rr1", 0.501, kPrecise),

    Row<F16, Quick>("p3-rr1", 0.664, kStandard | kFast),
    Row<F16, Wide>("f64-p7-rr1", 0.5, kPrecise),
    Row<Bf16, Quick>("p3-rr1", 0.52, kStandard | kFast),
    Row<Bf16, Wide>("f64-p7-rr1", 0.5, kPrecise),

    Row<F64, Exp<kP11>>("p11", WithFmaElse(1, 1.5), kHasFma ? kEveryTier : kStandard | kFast),
    Row<F64, Libm<std::exp>, !kHasVectors>("libm", 1, kPrecise));
// clang-format on

}  // namespace
}  // namespace everyfloat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
EF_EXPORT_ROWS(kExpKernels)
#endif
