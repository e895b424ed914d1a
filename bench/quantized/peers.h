// What runtimes do instead of a plan.
#pragma once

#include <vector>

#include "bench/entrants.h"
#include "everyfloat/quantized.h"

namespace everyfloat::quantized {

// Named "<function>/peer/<name>". XNNPACK is among them only under --config=peers.
std::vector<Entrant> PeersOf(const ef_quantized_spec& spec);

}  // namespace everyfloat::quantized
