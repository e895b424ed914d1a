// Sollya cannot be interrupted, and ends the process when it fails. So it gets a process.
#pragma once

#include <functional>
#include <string>

namespace everyfloat::fit {

// Returns what `work` returns in a child process. Throws Error if it throws, dies, or uses more
// than `cpu_seconds`, which unlike time on the clock does not depend on the machine's load.
std::string RunStoppable(const std::function<std::string()>& work, int cpu_seconds);

}  // namespace everyfloat::fit
