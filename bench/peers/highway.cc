// Highway's own math library, and its fast approximations.
#include <hwy/contrib/math/fast_math-inl.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "bench/peers/per_isa.h"

namespace everyfloat::peers {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T, class Step>
ef_kernel_fn Kernel(Step /*step*/) {
  return [](size_t n, const void* x, void* y) __attribute__((flatten)) {
    const hn::ScalableTag<T> d;
    const auto* in = static_cast<const T*>(x);
    auto* out = static_cast<T*>(y);
    size_t i = 0;
    for (; i + Lanes(d) <= n; i += Lanes(d)) {
      StoreU(Step()(d, LoadU(d, in + i)), d, out + i);
    }
    if (i < n) StoreN(Step()(d, LoadN(d, in + i, n - i)), d, out + i, n - i);
  };
}

template <class T, bool kFast>
ef_kernel_fn KernelFor(ef_op op) {
  // Our fast tier may flush tiny results, so Highway's may too, which is faster.
  static constexpr auto kExp = [](auto d, auto x) {
    return kFast ? hn::FastExp</*kHandleSubnormals=*/false>(d, x) : Exp(d, x);
  };
  switch (op) {
    case EF_OP_SIGMOID:
      return Kernel<T>(
          [](auto d, auto x) { return Div(Set(d, 1), Add(Set(d, 1), kExp(d, Neg(x)))); });
    case EF_OP_SILU:
      return Kernel<T>([](auto d, auto x) { return Div(x, Add(Set(d, 1), kExp(d, Neg(x)))); });
    case EF_OP_EXP:
      return Kernel<T>(kExp);
    case EF_OP_TANH:
      return Kernel<T>([](auto d, auto x) { return kFast ? FastTanh(d, x) : Tanh(d, x); });
    case EF_OP_LOG:
      return Kernel<T>([](auto d, auto x) { return kFast ? FastLog(d, x) : Log(d, x); });
    case EF_OP_SIN:
      return kFast ? nullptr : Kernel<T>([](auto d, auto x) { return Sin(d, x); });
    case EF_OP_COS:
      return kFast ? nullptr : Kernel<T>([](auto d, auto x) { return Cos(d, x); });
    default:
      return nullptr;
  }
}

}  // namespace

template <ef_isa kIsa>
ef_kernel_fn HighwayKernel(ef_type type, ef_op op, bool fast) {
  if (type == EF_TYPE_F32) return fast ? KernelFor<float, true>(op) : KernelFor<float, false>(op);
  if (type == EF_TYPE_F64) return fast ? KernelFor<double, true>(op) : KernelFor<double, false>(op);
  return nullptr;
}

template ef_kernel_fn HighwayKernel<EF_PEER_ISA>(ef_type, ef_op, bool);

}  // namespace everyfloat::peers
