// Someone else's kernel, loaded from a shared library.
#pragma once

#include <string>

#include "common/subject.h"

namespace everyfloat {

struct ForeignOptions {
  std::string library;  // Empty for this program itself.
  std::string symbol;   // Empty if there is no foreign kernel.
  std::string abi = "array";
  std::string params;  // For the xnnpack ABI, a function that fills in the parameters.
  bool thread_safe = true;
  double timeout_seconds = 5;  // For one call.
};

// Names it "<function>/foreign/<symbol>", and does not call it. Throws Error.
Subject LoadForeign(Function function, const ForeignOptions& options);

}  // namespace everyfloat
