#include <Eigen/Core>

#include "bench/peers/per_isa.h"

namespace everyfloat::peers {
namespace {

template <class T, class Expression>
ef_kernel_fn Kernel(Expression /*expression*/) {
  return [](size_t n, const void* x, void* y) {
    using Array = Eigen::Array<T, Eigen::Dynamic, 1>;
    const auto size = static_cast<Eigen::Index>(n);
    const Eigen::Map<const Array> input(static_cast<const T*>(x), size);
    Eigen::Map<Array>(static_cast<T*>(y), size) = Expression()(input);
  };
}

// The exact functions are left out: a copy loop is the harder rival.
template <class T>
ef_kernel_fn KernelFor(ef_op op) {
  switch (op) {
    case EF_OP_SIGMOID:
      return Kernel<T>([](const auto& x) { return x.logistic(); });
    case EF_OP_TANH:
      return Kernel<T>([](const auto& x) { return x.tanh(); });
    case EF_OP_SILU:
      return Kernel<T>([](const auto& x) { return x * x.logistic(); });
    case EF_OP_EXP:
      return Kernel<T>([](const auto& x) { return x.exp(); });
    case EF_OP_LOG:
      return Kernel<T>([](const auto& x) { return x.log(); });
    case EF_OP_SIN:
      return Kernel<T>([](const auto& x) { return x.sin(); });
    case EF_OP_COS:
      return Kernel<T>([](const auto& x) { return x.cos(); });
    case EF_OP_SQRT:
      return Kernel<T>([](const auto& x) { return x.sqrt(); });
    case EF_OP_RSQRT:
      return Kernel<T>([](const auto& x) { return x.rsqrt(); });
    default:
      return nullptr;
  }
}

}  // namespace

template <ef_isa kIsa>
ef_kernel_fn EigenKernel(ef_type type, ef_op op) {
  if (type == EF_TYPE_F32) return KernelFor<float>(op);
  if (type == EF_TYPE_F64) return KernelFor<double>(op);
  // Before AVX2, Eigen has no vectors of 16-bit floats.
  if constexpr (kIsa >= EF_ISA_AVX2) {
    return type == EF_TYPE_F16 ? KernelFor<Eigen::half>(op) : KernelFor<Eigen::bfloat16>(op);
  }
  return nullptr;
}

template ef_kernel_fn EigenKernel<EF_PEER_ISA>(ef_type, ef_op);

}  // namespace everyfloat::peers
