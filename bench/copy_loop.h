#pragma once

#include <cstddef>

#include "everyfloat.h"

namespace everyfloat {

// Loads and stores whole vectors of the ISA: the speed that no kernel built that way can pass.
// Its count is of bytes.
ef_kernel_fn CopyLoop(ef_isa isa);

}  // namespace everyfloat
