// Which ISAs this CPU can run, and which of them the user allows.
#include <cpuinfo.h>
#include <hwy/detect_targets.h>
#include <pthread.h>

#include <cstdlib>

#include "everyfloat.h"
#include "src/names.h"

namespace everyfloat {
namespace {

#if defined(__x86_64__)
constexpr ef_isa kBaseline = EF_ISA_SSE2;
constexpr ef_isa kNewest = EF_ISA_AVX512;
#elif defined(__aarch64__)
constexpr ef_isa kBaseline = EF_ISA_NEONFMA;
// Highway builds no SVE code with a Clang before 22.
constexpr ef_isa kNewest = (HWY_TARGETS & HWY_SVE) != 0 ? EF_ISA_SVE : EF_ISA_NEONFMA;
#else
constexpr ef_isa kBaseline = EF_ISA_SCALAR;
constexpr ef_isa kNewest = EF_ISA_SCALAR;
#endif

// What Highway's target for the ISA may emit, beyond what the ISA before it may.
bool HasExtensionsOf(ef_isa isa) {
  switch (isa) {
    case EF_ISA_SSE4:
      return cpuinfo_has_x86_ssse3() && cpuinfo_has_x86_sse4_1() && cpuinfo_has_x86_sse4_2() &&
             cpuinfo_has_x86_popcnt();
    case EF_ISA_AVX2:
      return cpuinfo_has_x86_avx() && cpuinfo_has_x86_avx2() && cpuinfo_has_x86_fma3() &&
             cpuinfo_has_x86_f16c() && cpuinfo_has_x86_bmi() && cpuinfo_has_x86_bmi2();
    case EF_ISA_AVX512:
      return cpuinfo_has_x86_avx512f() && cpuinfo_has_x86_avx512vl() &&
             cpuinfo_has_x86_avx512dq() && cpuinfo_has_x86_avx512bw() && cpuinfo_has_x86_avx512cd();
    case EF_ISA_SVE:
      return cpuinfo_has_arm_sve();
    default:
      return false;
  }
}

bool IsBetweenBaselineAnd(ef_isa last, ef_isa isa) {
  return isa == EF_ISA_SCALAR || (isa >= kBaseline && isa <= last);
}

struct Isas {
  ef_isa best = kBaseline;
  ef_isa cap = kNewest;
  ef_status cap_status = EF_OK;
};

Isas Detect() {
  Isas isas;
  if (cpuinfo_initialize()) {
    while (isas.best < kNewest && HasExtensionsOf(static_cast<ef_isa>(isas.best + 1))) {
      isas.best = static_cast<ef_isa>(isas.best + 1);
    }
  }
  const char* name = std::getenv("EVERYFLOAT_MAX_ISA");
  if (name == nullptr || *name == '\0') return isas;
  if (ef_isa cap; ef_isa_from_name(name, &cap) == EF_OK && IsBetweenBaselineAnd(kNewest, cap)) {
    isas.cap = cap;
  } else {
    isas.cap_status = EF_ERROR_UNKNOWN_NAME;
  }
  return isas;
}

// pthread_once rather than a local static, so that a C program links with no C++ runtime.
const Isas& Detected() {
  static constinit Isas isas;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] { isas = Detect(); });
  return isas;
}

}  // namespace
}  // namespace everyfloat

using namespace everyfloat;

int ef_isa_supported(ef_isa isa) { return IsBetweenBaselineAnd(Detected().best, isa); }

int ef_isa_available(ef_isa isa) { return ef_isa_supported(isa) && isa <= Detected().cap; }

ef_status ef_max_isa_status() { return Detected().cap_status; }
