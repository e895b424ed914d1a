// Array loops around the one-register functions of libm, libmvec and SLEEF.
#include <cstring>
#include <numbers>

#include "bench/peers/per_isa.h"

namespace everyfloat::peers {
namespace {

template <class T, Formula kFormula, class V>
V Apply(V (*f)(V), V x) {
  constexpr T kRootHalf = std::numbers::sqrt2_v<T> / 2;
  if constexpr (kFormula == Formula::kItself) return f(x);
  if constexpr (kFormula == Formula::kReciprocal) return T{1} / f(x);
  if constexpr (kFormula == Formula::kSigmoid) return T{1} / (T{1} + f(-x));
  if constexpr (kFormula == Formula::kSilu) return x / (T{1} + f(-x));
  if constexpr (kFormula == Formula::kGeluByErfc) return x * T{0.5} * f(x * -kRootHalf);
  if constexpr (kFormula == Formula::kGeluByErf) return x * T{0.5} * (T{1} + f(x * kRootHalf));
}

template <class T, class V, Formula kFormula>
void Loop(void* symbol, size_t n, const void* x, void* y) {
  const auto step = [=, f = reinterpret_cast<V (*)(V)>(symbol)](size_t at, size_t bytes) {
    V v = V{} + T{1};  // Idle lanes must not send the function down its slow path.
    std::memcpy(&v, static_cast<const char*>(x) + at, bytes);
    v = Apply<T, kFormula>(f, v);
    std::memcpy(static_cast<char*>(y) + at, &v, bytes);
  };
  const size_t end = n * sizeof(T);
  size_t at = 0;
  // Unrolled, and through a pointer, libmvec's exp takes a quarter less time than in a plain loop
  // that calls it by name.
#pragma GCC unroll 4
  for (; at + sizeof(V) <= end; at += sizeof(V)) step(at, sizeof(V));
  if (at < end) step(at, end - at);
}

template <class T, class V>
FormulaLoop LoopFor(Formula formula) {
  using enum Formula;
  constexpr FormulaLoop kLoops[] = {Loop<T, V, kItself>,     Loop<T, V, kReciprocal>,
                                    Loop<T, V, kSigmoid>,    Loop<T, V, kSilu>,
                                    Loop<T, V, kGeluByErfc>, Loop<T, V, kGeluByErf>};
  return kLoops[static_cast<int>(formula)];
}

using Floats [[gnu::vector_size(RegisterBytes(EF_PEER_ISA))]] = float;
using Doubles [[gnu::vector_size(RegisterBytes(EF_PEER_ISA))]] = double;

}  // namespace

template <ef_isa kIsa>
FormulaLoop LoopOf(ef_type type, Formula formula) {
  if constexpr (kIsa == EF_ISA_SCALAR) {
    return type == EF_TYPE_F32 ? LoopFor<float, float>(formula) : LoopFor<double, double>(formula);
  } else {
    return type == EF_TYPE_F32 ? LoopFor<float, Floats>(formula)
                               : LoopFor<double, Doubles>(formula);
  }
}

template FormulaLoop LoopOf<EF_PEER_ISA>(ef_type, Formula);

}  // namespace everyfloat::peers
