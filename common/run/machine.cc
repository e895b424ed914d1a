#include "common/run/machine.h"

#include <cpuinfo.h>
#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "common/error.h"
#include "everyfloat/profile.h"

namespace everyfloat {
namespace {

// Whether the file's list, such as "0-3,8", has the CPU.
bool Lists(const std::filesystem::path& path, int cpu) {
  std::ifstream file(path);
  for (int first; file >> first; file.ignore()) {
    int last = first;
    if (file.peek() == '-') file.ignore() >> last;
    if (cpu >= first && cpu <= last) return true;
  }
  return false;
}

}  // namespace

std::string CpuModel() {
  const bool named = cpuinfo_initialize() && cpuinfo_get_package(0)->name[0] != '\0';
  return named ? cpuinfo_get_package(0)->name : CpuKey();
}

std::string CpuKey() { return ef_cpu_key(); }

ef_isa BestIsa() {
  int isa = EF_ISA_COUNT - 1;
  while (!ef_isa_available(static_cast<ef_isa>(isa))) --isa;
  return static_cast<ef_isa>(isa);
}

size_t LastCacheBytes() { return cpuinfo_initialize() ? cpuinfo_get_max_cache_size() : 0; }

std::string Compiler() {
#ifdef __clang__
  return fmt::format("Clang {}.{}.{}", __clang_major__, __clang_minor__, __clang_patchlevel__);
#else
  return "GCC " __VERSION__;
#endif
}

std::vector<int> AllowedCpus() {
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) != 0) throw Error("cannot list this machine's CPUs");
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &set)) cpus.push_back(cpu);
  }
  return cpus;
}

void ConfineTo(const std::vector<int>& cpus) {
  cpuinfo_initialize();  // It must see every CPU.
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const int cpu : cpus) {
    if (cpu >= 0 && cpu < CPU_SETSIZE) CPU_SET(cpu, &set);
  }
  if (sched_setaffinity(0, sizeof set, &set) != 0) {
    throw Error("cannot run on CPU {}; give --cpu one of {}", fmt::join(cpus, ", "),
                fmt::join(AllowedCpus(), ", "));
  }
}

std::map<std::string, std::vector<int>> CoreKinds(const std::vector<int>& cpus,
                                                  const std::string& monitors) {
  std::map<std::string, std::vector<int>> kinds;
  int kinds_in_machine = 0;
  std::error_code no_monitors;
  for (const auto& monitor : std::filesystem::directory_iterator(monitors, no_monitors)) {
    if (!std::filesystem::exists(monitor.path() / "cpus")) continue;
    ++kinds_in_machine;
    const std::string name = monitor.path().filename();  // "cpu_atom", "armv8_cortex_a55"
    for (const int cpu : cpus) {
      if (Lists(monitor.path() / "cpus", cpu))
        kinds[name.substr(name.find('_') + 1)].push_back(cpu);
    }
  }
  if (kinds_in_machine < 2 || kinds.empty()) return {{"uniform", cpus}};
  return kinds;
}

std::string CoreType() {
  std::string type;
  for (const auto& [kind, cpus] : CoreKinds()) type += (type.empty() ? "" : "+") + kind;
  return type;
}

}  // namespace everyfloat
