// From a profile's text to the kernels that it picks on this CPU.
#pragma once

#include <string_view>

#include "everyfloat.h"

namespace everyfloat {

// What a profile says. If `status` is not EF_OK, its picks mean nothing.
struct ProfilePicks {
  ef_status status = EF_OK;
  int line = 0;                                                                  // Of the fault.
  const ef_kernel* kernels[EF_OP_COUNT][EF_TYPE_COUNT][EF_ACCURACY_COUNT] = {};  // Null: no pick.
};

ProfilePicks ParseProfile(std::string_view text);
ProfilePicks ReadProfile(const char* path);

// Whether the kernel may serve EF_ACCURACY_CUSTOM under this budget.
constexpr bool FitsBudget(const ef_kernel& kernel, double max_ulp, bool may_flush) {
  return kernel.max_ulp <= max_ulp && (may_flush || (kernel.flags & EF_KERNEL_FLUSHES_TINY) == 0);
}

}  // namespace everyfloat
