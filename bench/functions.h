#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "common/subject.h"

namespace everyfloat {

// Each function once, in the order named; "all" stands for every floating-point one. Throws Error.
inline std::vector<Function> ParseFunctions(const std::vector<std::string>& names) {
  std::vector<Function> functions;
  for (const std::string& name : names) {
    for (const Function f :
         name == "all" ? Function::AllFloat() : std::vector{Function::Parse(name)}) {
      if (std::ranges::count(functions, f) == 0) functions.push_back(f);
    }
  }
  return functions;
}

}  // namespace everyfloat
