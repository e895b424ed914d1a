// Array loops around the one-register functions of libm, libmvec and SLEEF.
#include <cstring>
#include <iterator>
#include <numbers>
#include <utility>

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

template <class T, class V, size_t kCopy>
void Loop(void* symbol, size_t n, const void* x, void* y) {
  const auto step = [=, f = reinterpret_cast<V (*)(V)>(symbol)](size_t at, size_t bytes) {
    V v = V{} + T{1};  // Idle lanes must not send the function down its slow path.
    std::memcpy(&v, static_cast<const char*>(x) + at, bytes);
    v = Apply<T, kRecipes[kCopy / kCallSites].formula>(f, v);
    std::memcpy(static_cast<char*>(y) + at, &v, bytes);
  };
  const size_t end = n * sizeof(T);
  size_t at = 0;
  for (; at + sizeof(V) <= end; at += sizeof(V)) step(at, sizeof(V));
  if (at < end) step(at, end - at);
}

template <class T, class V, size_t... kCopies>
FormulaLoop LoopAt(size_t copy, std::index_sequence<kCopies...> /*copies*/) {
  constexpr FormulaLoop kLoops[] = {Loop<T, V, kCopies>...};
  return kLoops[copy];
}

using Floats [[gnu::vector_size(RegisterBytes(EF_PEER_ISA))]] = float;
using Doubles [[gnu::vector_size(RegisterBytes(EF_PEER_ISA))]] = double;

}  // namespace

template <ef_isa kIsa>
FormulaLoop LoopOf(ef_type type, size_t recipe, size_t site) {
  constexpr auto kCopies = std::make_index_sequence<std::size(kRecipes) * kCallSites>();
  const size_t copy = recipe * kCallSites + site;
  if constexpr (kIsa == EF_ISA_SCALAR) {
    return type == EF_TYPE_F32 ? LoopAt<float, float>(copy, kCopies)
                               : LoopAt<double, double>(copy, kCopies);
  } else {
    return type == EF_TYPE_F32 ? LoopAt<float, Floats>(copy, kCopies)
                               : LoopAt<double, Doubles>(copy, kCopies);
  }
}

template FormulaLoop LoopOf<EF_PEER_ISA>(ef_type, size_t, size_t);

}  // namespace everyfloat::peers
