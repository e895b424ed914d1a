// What the Highway target now being compiled is, and what it can do. Algorithms ask here about
// capabilities, and never name an ISA.
#if defined(EF_SIMD_TARGET_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef EF_SIMD_TARGET_INL_H_
#undef EF_SIMD_TARGET_INL_H_
#else
#define EF_SIMD_TARGET_INL_H_
#endif

#include <hwy/highway.h>

#include "src/kernel_list.h"

// Defines the KernelList `name`, from the array kRows in each target's namespace.
#define EF_ROWS_OF_TARGET(target, target_namespace) , target_namespace::kRows
#define EF_EXPORT_ROWS(name)                                                  \
  namespace everyfloat {                                                      \
  constexpr auto kRowsOfAllTargets =                                          \
      Join(std::array<ef_kernel, 0> {} HWY_VISIT_TARGETS(EF_ROWS_OF_TARGET)); \
  extern constinit const KernelList name = kRowsOfAllTargets;                 \
  }

namespace everyfloat::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr ef_isa kIsa = HWY_TARGET == HWY_SSE2               ? EF_ISA_SSE2
                        : HWY_TARGET == HWY_SSE4             ? EF_ISA_SSE4
                        : HWY_TARGET == HWY_AVX2             ? EF_ISA_AVX2
                        : HWY_TARGET == HWY_AVX3             ? EF_ISA_AVX512
                        : HWY_TARGET == HWY_NEON_WITHOUT_AES ? EF_ISA_NEONFMA
                        : HWY_TARGET == HWY_SVE              ? EF_ISA_SVE
                                                             : EF_ISA_SCALAR;

inline constexpr bool kHasFma = HWY_NATIVE_FMA;

}  // namespace everyfloat::HWY_NAMESPACE

#endif
