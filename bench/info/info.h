// `everyfloat info` and `everyfloat list`.
#pragma once

#include <string>
#include <vector>

#include "common/subject.h"

namespace everyfloat {

// The CPU, the ISAs, the profile, and each pick with its reason. With no function named, the picks
// are those of f32 and any that the profile sets. `profile`, unless empty, stands in for
// EVERYFLOAT_PROFILE, and must load.
std::string Info(const std::vector<Function>& functions, const std::string& profile);

// The functions' rows of the registry, or with none named, all of it.
std::string List(const std::vector<Function>& functions);

}  // namespace everyfloat
