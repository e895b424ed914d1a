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

// One way to make one of our functions from a function of C's.
struct Recipe {
  ef_op op;
  const char* c_name;
  Formula formula = Formula::kItself;
  const char* suffix = "";
};

inline constexpr Recipe kRecipes[] = {
    {EF_OP_SIGMOID, "exp", Formula::kSigmoid},
    {EF_OP_TANH, "tanh"},
    {EF_OP_SILU, "exp", Formula::kSilu},
    {EF_OP_GELU, "erfc", Formula::kGeluByErfc, "-erfc"},
    {EF_OP_GELU, "erf", Formula::kGeluByErf, "-erf"},
    {EF_OP_EXP, "exp"},
    {EF_OP_LOG, "log"},
    {EF_OP_SIN, "sin"},
    {EF_OP_COS, "cos"},
    {EF_OP_SQRT, "sqrt"},
    {EF_OP_RSQRT, "sqrt", Formula::kReciprocal},
};

// `f` takes and returns one register of the ISA.
using FormulaLoop = void (*)(void* f, size_t n, const void* x, void* y);

// A recipe's loop comes in copies, one for each library: a call that has had several targets is
// predicted more slowly, which would cost the quickest functions a tenth.
inline constexpr size_t kCallSites = 5;
template <ef_isa kIsa>
FormulaLoop LoopOf(ef_type type, size_t recipe, size_t site);

constexpr size_t RegisterBytes(ef_isa isa) {
  return isa == EF_ISA_AVX512 ? 64 : isa == EF_ISA_AVX2 ? 32 : 16;
}

}  // namespace everyfloat::peers
