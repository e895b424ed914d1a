// How a tool ends.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace everyfloat {

// A job that was done. Its value is the exit status.
enum class Verdict { kPass = 0, kFail = 1 };

// A job that could not be done: exit status 2. The message is one line, with the cause and the
// mend.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace everyfloat
