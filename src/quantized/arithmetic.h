// What each arithmetic makes of each code, as docs/quantized-arithmetic.md defines it.
#pragma once

#include <cstdint>

#include "everyfloat/quantized.h"

namespace everyfloat::quantized {

// The functions below take only a spec that has passed. It does not look at spec.kernel.
ef_status Validate(const ef_quantized_spec& spec);

// The codes for which the function has a value. They are consecutive.
ef_code_range DomainOf(const ef_quantized_spec& spec);

// Writes an output for each code of the type, inputs ascending. A code outside the domain gets the
// output of the nearest one inside it.
void ComputeOutputs(const ef_quantized_spec& spec, int16_t* outputs);

}  // namespace everyfloat::quantized
