// A comparison, written for a terminal, a pull request or a program.
#pragma once

#include <string>

#include "bench/results/comparison.h"

namespace everyfloat::results {

enum class Format { kTable, kMarkdown, kJson };

std::string Report(const Comparison& comparison, Format format);

}  // namespace everyfloat::results
