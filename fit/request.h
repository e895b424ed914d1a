// `everyfloat fit`, from the user's words to the text that answers them.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace everyfloat::fit {

inline constexpr int kMaxDegree = 63;
inline constexpr int kMaxRationalDegree = 16;  // Of the numerator, and of the denominator.

// docs/fit.md explains each field, under the option of the same name.
struct Request {
  std::string function;
  std::string domain;
  std::optional<std::string> degree;
  std::optional<std::string> max_error;
  std::optional<std::string> coefficients;
  std::string error = "absolute";
  std::optional<std::string> weight;
  std::vector<std::string> pins;
  std::string type = "real";
  std::string basis = "monomial";
  std::string format = "table";
  std::optional<std::string> scheme;
  std::optional<std::string> name;
  std::optional<std::string> report;
  int time_limit = 120;
};

// Returns what to print, and writes the report. The work is done in a process of its own.
std::string Answer(const Request& request);

}  // namespace everyfloat::fit
