// The functions that need no approximation.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/ops/exact.cc"
#include <hwy/foreach_target.h>

#include "src/simd/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace everyfloat::HWY_NAMESPACE {
namespace {

// Highway's stand-ins for the rounding instructions lose the sign of a zero.
template <class V>
HWY_INLINE V WithSignOf(V x, V rounded) {
  return kRoundsToIntegers ? rounded : CopySign(rounded, x);
}

template <ef_op kOp, class T>
struct Exact {
  using Lane = T;

  template <class V>
  static HWY_INLINE V Any(V x) {
    if constexpr (kOp == EF_OP_ABS) return Abs(x);
    if constexpr (kOp == EF_OP_SQUARE) return Mul(x, x);
    if constexpr (kOp == EF_OP_FLOOR) return WithSignOf(x, Floor(x));
    if constexpr (kOp == EF_OP_CEIL) return WithSignOf(x, Ceil(x));
    if constexpr (kOp == EF_OP_ROUND_EVEN) return WithSignOf(x, Round(x));
    if constexpr (kOp == EF_OP_ROUND) {
      // Adding 1/2 itself would carry the value just under 1/2 up to 1.
      const V half = CopySignToAbs(Splat<V>(0.5 - Pow2(-2 - kFractionBits<T>)), x);
      return WithSignOf(x, Trunc(Add(x, half)));
    }
    if constexpr (kOp == EF_OP_LOGICAL_NOT) {
      // By its bits, so that a subnormal is not zero even if the caller flushes them.
      const auto zero = Eq(Opaque(ShiftLeft<1>(ToBits(x))), SplatBits<V>(0));
      return IfThenElseZero(RebindMask(DFromV<V>(), zero), Splat<V>(1));
    }
  }
};

template <ef_op kOp>
constexpr auto RowsFor() {
  // Only the square is rounded, and a bf16 rounds its ties to even only on the way from a double.
  constexpr bool kRounded = kOp == EF_OP_SQUARE;
  constexpr double kMaxUlp = kRounded ? 0.5 : 0;
  using ForBf16 = std::conditional_t<kRounded, double, float>;
  return RowsOf(kOp,  //
                Row<F32, Exact<kOp, float>>("exact", kMaxUlp, kEveryTier),
                Row<F16, Exact<kOp, float>>("exact", kMaxUlp, kEveryTier),
                Row<Bf16, Exact<kOp, ForBf16>>("exact", kMaxUlp, kEveryTier),
                Row<F64, Exact<kOp, double>>("exact", kMaxUlp, kEveryTier));
}

constexpr auto kRows = Join(RowsFor<EF_OP_ABS>(), RowsFor<EF_OP_SQUARE>(), RowsFor<EF_OP_FLOOR>(),
                            RowsFor<EF_OP_CEIL>(), RowsFor<EF_OP_ROUND>(),
                            RowsFor<EF_OP_ROUND_EVEN>(), RowsFor<EF_OP_LOGICAL_NOT>());

}  // namespace
}  // namespace everyfloat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
EF_EXPORT_ROWS(kExactKernels)
#endif
