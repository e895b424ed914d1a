// The cheap look at a run of f32 results. Within a binade a float's bits count ULPs, so the error
// is the bits, less a cubic.
#pragma once

#include <cstdint>
#include <span>

#include "eval/model.h"
#include "eval/passes.h"

namespace everyfloat {

// Each claim is certain. The default claims nothing.
struct Screening {
  bool is_sound = false;      // No result has a fault,
  double worst = 0;           // and then no error is above this.
  bool is_monotonic = false;  // No result moves against f from the one before.
  bool is_uniform = false;    // The results are the same, and so is f, to 2^-24 ULP.
};

// No input of the run may be subnormal, infinite or an exact point.
Screening Screen(const Model& model, const Rules& rules, std::span<const uint32_t> y,
                 uint32_t poison, const Passes& passes);

}  // namespace everyfloat
