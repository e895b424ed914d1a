#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/ops/sigmoid.cc"
#include <hwy/foreach_target.h>

#include "src/simd/target-inl.h"

HWY_BEFORE_NAMESPACE();
namespace everyfloat::HWY_NAMESPACE {
namespace {
using namespace hn;

template <class V>
HWY_INLINE V Sigmoid(V x) {
  const DFromV<V> d;
  const V z = IfThenElse(IsNaN(x), x, Min(Max(x, Set(d, -104.0f)), Set(d, 40.0f)));
  const V magic = Set(d, 0x1.8p23f + 127 - 64);
  const V biased = MulAdd(z, Set(d, -0x1.715476p0f), magic);
  const V s = BitCast(d, ShiftLeft<23>(BitCast(RebindToSigned<decltype(d)>(), biased)));
  const V n = Sub(biased, magic);
  const V t = MulAdd(n, Set(d, 0x1.7f7d1cp-20f), MulAdd(n, Set(d, 0x1.62e4p-1f), z));
  const V t2 = Mul(t, t);
  const V r = MulAdd(MulAdd(t2, Set(d, -0.002767f), Set(d, 0.1666663f)), t2, Set(d, 2.0f));
  const V a = Mul(Add(r, t), Set(d, 0x1p-64f));
  return Div(a, MulAdd(s, Sub(r, t), a));
}

void Run(size_t n, const void* x, void* y) {
  const ScalableTag<float> d;
  const auto* in = static_cast<const float*>(x);
  auto* out = static_cast<float*>(y);
  size_t i = 0;
  for (; i + Lanes(d) <= n; i += Lanes(d)) StoreU(Sigmoid(LoadU(d, in + i)), d, out + i);
  if (i < n) StoreN(Sigmoid(LoadN(d, in + i, n - i)), d, out + i, n - i);
}

constexpr std::array kRows = {Named({{},
                                     EF_OP_SIGMOID,
                                     EF_TYPE_F32,
                                     kIsa,
                                     0,
                                     kStandard | kFast,
                                     kStandard | kFast,
                                     2.5,
                                     Run,
                                     nullptr},
                                    "sigmoid", "r2")};

}  // namespace
}  // namespace everyfloat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
EF_EXPORT_ROWS(kSigmoidKernels)
#endif
