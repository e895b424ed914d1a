// Other libraries' kernels, as subjects to time and to evaluate.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/subject.h"

namespace everyfloat {

// Named "<function>/peer/<library>". Each uses the best ISA available, unless its name ends in
// -sse4 or -sse2. Empty unless built with --config=peers.
std::vector<Subject> Peers(Function function);

// Such as {"sleef", "3.9.0"}.
std::map<std::string, std::string> PeerVersions();

}  // namespace everyfloat
