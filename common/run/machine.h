// The machine that a run measures.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "everyfloat.h"

namespace everyfloat {

std::string CpuModel();  // The marketing name.
std::string CpuKey();    // Vendor, family, model and features, as a profile has them.
ef_isa BestIsa();        // Within EVERYFLOAT_MAX_ISA.
size_t LastCacheBytes();
std::string Compiler();  // The one that built this program, with its version.

// The CPUs that this thread may run on, by Linux's numbers.
std::vector<int> AllowedCpus();
// Confines this thread, and those that it goes on to start, to these.
void ConfineTo(const std::vector<int>& cpus);
inline void PinTo(int cpu) { ConfineTo({cpu}); }

// The CPUs by kind of core, such as "core" and "atom", or "cortex_a76" and "cortex_a55". Linux
// has one performance monitor for each kind. Where all are alike, there is one kind: "uniform".
std::map<std::string, std::vector<int>> CoreKinds(
    const std::vector<int>& cpus = AllowedCpus(),
    const std::string& monitors = "/sys/bus/event_source/devices");
// The kinds that this thread may run on, joined by '+'.
std::string CoreType();

}  // namespace everyfloat
