// Names this CPU by what it is. Clouds give one marketing name to many models, and hide features.
#include <cpuinfo.h>
#include <pthread.h>

#include <cstdint>
#include <cstdio>

#include "everyfloat.h"
#include "everyfloat/profile.h"

namespace everyfloat {
namespace {

constinit char key[48] = "";

const char* BestSupportedIsa() {
  int isa = EF_ISA_COUNT - 1;
  while (!ef_isa_supported(static_cast<ef_isa>(isa))) --isa;
  return ef_isa_name(static_cast<ef_isa>(isa));
}

void MakeKey() {
  const char* isa = BestSupportedIsa();
  std::snprintf(key, sizeof key, "unknown-%s", isa);
  if (!cpuinfo_initialize()) return;
  // cpuinfo lists the biggest cores first, so the key is the same on whichever core we run.
  [[maybe_unused]] const cpuinfo_core& core = *cpuinfo_get_core(0);
#if defined(__x86_64__)
  const auto field = [&](int shift, uint32_t mask) { return core.cpuid >> shift & mask; };
  const uint32_t family = field(8, 0xF) + field(20, 0xFF);
  const uint32_t model = field(16, 0xF) << 4 | field(4, 0xF);
  if (core.vendor == cpuinfo_vendor_intel || core.vendor == cpuinfo_vendor_amd) {
    const char* vendor = core.vendor == cpuinfo_vendor_intel ? "intel" : "amd";
    std::snprintf(key, sizeof key, "%s-%u-%u-%s", vendor, family, model, isa);
  } else {
    std::snprintf(key, sizeof key, "vendor%d-%u-%u-%s", core.vendor, family, model, isa);
  }
#elif defined(__aarch64__)
  // The implementer and the part, in hexadecimal as /proc/cpuinfo has them.
  std::snprintf(key, sizeof key, "arm-%02x-%03x-%s", core.midr >> 24, core.midr >> 4 & 0xFFF, isa);
#endif
}

}  // namespace
}  // namespace everyfloat

const char* ef_cpu_key() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, everyfloat::MakeKey);
  return everyfloat::key;
}
