// Runs the real program.
#pragma once

#include <sys/wait.h>

#include <cstdio>
#include <string>

namespace everyfloat::test {

struct Outcome {
  int status;
  std::string text;  // Standard output and standard error together.
};

inline Outcome Shell(const std::string& command) {
  FILE* stream = popen((command + " 2>&1").c_str(), "r");
  std::string text;
  for (int c; (c = std::fgetc(stream)) != EOF;) text += static_cast<char>(c);
  const int status = pclose(stream);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, text};
}

inline Outcome RunFit(const std::string& arguments) {
  return Shell("cli/fit/everyfloat-fit " + arguments);
}

}  // namespace everyfloat::test
