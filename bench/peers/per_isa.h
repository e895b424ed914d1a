// What is compiled once for each ISA, with EF_PEER_ISA and that ISA's flags. Only function pointers
// cross this boundary: an inline function shared with other files could bring the ISA with it.
#pragma once

#include <cstddef>

#include "everyfloat.h"

namespace everyfloat::peers {

// Each gives null for what the library does not have.
template <ef_isa kIsa>
ef_kernel_fn EigenKernel(ef_type type, ef_op op);
template <ef_isa kIsa>
ef_kernel_fn HighwayKernel(ef_type type, ef_op op, bool fast);

// How a user builds a function from a math library's function f.
enum class Formula {
  kItself,      // f(x)
  kReciprocal,  // 1 / f(x)
  kSigmoid,     // 1 / (1 + f(-x))
  kSilu,        // x / (1 + f(-x))
  kGeluByErfc,  // x/2 * f(-x / sqrt(2))
  kGeluByErf,   // x/2 * (1 + f(x / sqrt(2)))
};

// `f` takes and returns one register of the ISA.
using FormulaLoop = void (*)(void* f, size_t n, const void* x, void* y);
template <ef_isa kIsa>
FormulaLoop LoopOf(ef_type type, Formula formula);

constexpr size_t RegisterBytes(ef_isa isa) {
  return isa == EF_ISA_AVX512 ? 64 : isa == EF_ISA_AVX2 ? 32 : 16;
}

}  // namespace everyfloat::peers
