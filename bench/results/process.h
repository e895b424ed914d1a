// Runs another program, and collects what it writes to one file descriptor.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace everyfloat::results {

using Deadline = std::chrono::steady_clock::time_point;

struct Finished {
  int exit_status = 0;
  int signal = 0;  // That killed it, if one did.
  std::string output;
  std::string last_words;  // The last line of its standard error.
};

// Gives nothing if the deadline came first, and the program was killed. A program that cannot be
// started, or writes more than `max_bytes`, is an Error. Its name is looked up in PATH. It is set
// down on `cpu`, if one is given, but is free to use the others.
std::optional<Finished> RunProgram(const std::vector<std::string>& command, int descriptor,
                                   size_t max_bytes, Deadline deadline,
                                   std::optional<int> cpu = {});

}  // namespace everyfloat::results
