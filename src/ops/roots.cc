// The square root, which the hardware rounds correctly, and its reciprocal.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/ops/roots.cc"
#include <hwy/foreach_target.h>

#include "src/simd/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace everyfloat::HWY_NAMESPACE {
namespace {

template <class T>
struct Root {
  using Lane = T;

  template <class V>
  static HWY_INLINE V Any(V x) {
    return Sqrt(x);
  }
};

template <class T>
struct OverRoot {
  using Lane = T;

  template <class V>
  static HWY_INLINE V Any(V x) {
    return Div(Splat<V>(1), Sqrt(x));
  }
};

// The hardware's estimate r, and one Newton step: r + r (1 - x r^2) / 2.
struct EstimatedOverRoot {
  using Lane = float;

  // The step leaves 3/2 of the square of the estimate's error, and its roundings add 2 ULP.
  static constexpr double kMaxUlp = 1.5 * Pow2(24 - 2 * kEstimateBits) + 2;

  template <class V>
  static HWY_INLINE Bits<V> Alarm(V x) {
    return UnlessModeratePositive(x);
  }
  template <class V>
  static HWY_INLINE V Ordinary(V x) {
    const V r = ApproximateReciprocalSqrt(x);
    return MulAdd(Mul(r, Splat<V>(0.5)), NegMulAdd(Mul(x, r), r, Splat<V>(1)), r);
  }
  template <class V>
  static HWY_INLINE V Any(V x) {
    return IfThenElse(IsRare<V>(Alarm(x)), OverRoot<float>::Any(x), Ordinary(x));
  }
};

// A float has over twice the bits of a half, so rounding its root again does no harm.
constexpr auto kSqrtRows = RowsOf(EF_OP_SQRT,  //
                                  Row<F32, Root<float>>("native", 0.5, kEveryTier),
                                  Row<F16, Root<float>>("native", 0.5, kEveryTier),
                                  Row<Bf16, Root<float>>("native", 0.5, kEveryTier),
                                  Row<F64, Root<double>>("native", 0.5, kEveryTier));

constexpr auto kRsqrtRows =
    RowsOf(EF_OP_RSQRT,  //
           Row<F32, OverRoot<float>>("div", 1.5, kHasVectors ? kStandard : kStandard | kFast),
           Row<F32, EstimatedOverRoot, kHasVectors>("nr1", EstimatedOverRoot::kMaxUlp, kFast,
                                                    EF_KERNEL_USES_ESTIMATE),
           Row<F32, OverRoot<double>>("f64-div", 0.51, kPrecise),
           Row<F16, OverRoot<float>>("div", 0.5, kEveryTier),
           Row<Bf16, OverRoot<float>>("div", 0.5, kEveryTier),
           Row<F64, OverRoot<double>>("div", 1.5, kStandard | kFast));

constexpr auto kRows = Join(kSqrtRows, kRsqrtRows);

}  // namespace
}  // namespace everyfloat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
EF_EXPORT_ROWS(kRootKernels)
#endif
