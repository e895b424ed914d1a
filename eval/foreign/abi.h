// The ways in which people declare a kernel.
#pragma once

#include <string>

#include "common/subject.h"

namespace everyfloat {

struct Entry {
  std::string symbol;
  void* address;
  void* fill_params;  // Or null.
};

// Sets the subject's `run` and `overread_bytes`, given its function. Throws Error for an ABI that
// is unknown, does not suit the type or needs registers that this CPU lacks.
void Adapt(std::string abi, const Entry& entry, Subject& subject);

}  // namespace everyfloat
