// Anyone's kernel, from a shared library.
#pragma once

#include <string>

#include "common/subject.h"

namespace everyfloat {

struct ForeignOptions {
  std::string library;  // Empty for this program itself.
  std::string symbol;
  std::string abi = "array";
  std::string params_init;  // For the xnnpack ABI: the function that fills its parameters.
  bool thread_safe = true;
  double timeout_seconds = 5;  // For one call.

  bool Given() const { return !library.empty() || !symbol.empty(); }
};

inline constexpr const char* kAbiChoices =
    "array, an order of its arguments such as y,x,n, scalar, scalar-bits, xnnpack, simd, simd128, "
    "simd256 or simd512";

// Named "<function>/foreign/<symbol>". Throws Error. The library stays loaded.
Subject LoadForeign(Function function, const ForeignOptions& options);

}  // namespace everyfloat
