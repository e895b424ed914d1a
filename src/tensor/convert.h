// Conversion of arrays to the type that a kernel computes in, and from it.
#pragma once

#include "everyfloat.h"

namespace everyfloat::tensor {

// The floating-point types have the values of their ef_type.
enum Element { kF32, kF16, kBf16, kF64, kBool, kU8, kS8, kS16, kS32, kS64, kElementCount };

// An entry is null where there is nothing to convert. Its arrays must not overlap.
struct Converters {
  ef_isa isa;
  ef_kernel_fn widen[kElementCount];
  ef_kernel_fn narrow[kF64 + 1];
};

// For this CPU. `compute` is kF32 or kF64.
const Converters& ConvertersFor(Element compute);

}  // namespace everyfloat::tensor
