// silu(x) = x / (1 + e^-x), by the sigmoid's method: see logistic-inl.h.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/ops/silu.cc"
#include <hwy/foreach_target.h>

#include "src/simd/logistic-inl.h"
#include "src/simd/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace everyfloat::HWY_NAMESPACE {
namespace {

template <class T, class Fraction, Constants kConstants = Constants::kOne>
struct Silu : Logistic<T, Fraction, kConstants> {
  using Method = Logistic<T, Fraction, kConstants>;

  // Rounding must not take a result below the function's minimum, -W(1/e).
  static constexpr double kMinimum = -0.2784645427610738;

  template <class V>
  static HWY_INLINE V Ordinary(V x) {
    return AtLeast(Method::Ordinary(x, x), kMinimum);
  }
  template <class V>
  static HWY_INLINE V Any(V x) {
    const V clamped = Within(x, sizeof(T) == 4 ? -110 : -753, 64);  // -0 and x beyond.
    // Scaling every lane would round the result for a tiny x twice.
    const auto far = Lt(x, Splat<V>(-64));
    V y = Method::Scaled(clamped, clamped, IfThenElse(far, Splat<V>(Pow2(-80)), Splat<V>(1)));
    y = AtLeast(IfThenElse(far, Neg(ScaledDown<80>(Neg(y))), y), kMinimum);
    return IfThenElse(Gt(x, Splat<V>(64)), x, y);
  }
};

using Quick = Silu<float, CothP1>;
using Wide = Silu<double, Coth<kCothP3>>;

// clang-format off
constexpr auto kRows = RowsOf(EF_OP_SILU,
    Row<F32, Silu<float, TiedCothP2>, kHasFma>("tied-coth-p2-rr1", 2.74, kStandard),
    Row<F32, Quick, kHasFma>("coth-p1-rr1", 22.5, kFast),
    Row<F32, Silu<float, Coth<kCothP2>, Constants::kTwo>, !kHasFma>("coth-p2", 3.42,
                                                                    kStandard | kFast),
    Row<F32, Wide>("f64-coth-p3-rr1", 0.501, kPrecise),

    Row<F16, Quick>("coth-p1-rr1", 0.501, kStandard | kFast),
    Row<F16, Wide>("f64-coth-p3-rr1", 0.5, kPrecise),
    Row<Bf16, Quick>("coth-p1-rr1", 0.501, kStandard | kFast),
    Row<Bf16, BreakingTiesUp<Wide>>("f64-coth-p3-rr1", 0.5, kPrecise),

    Row<F64, Silu<double, Coth<kCothP5>, Constants::kTwo>>("coth-p5", 3.5, kStandard | kFast));
// clang-format on

}  // namespace
}  // namespace everyfloat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
EF_EXPORT_ROWS(kSiluKernels)
#endif
