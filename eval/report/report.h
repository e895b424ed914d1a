#pragma once

#include <span>
#include <string>

#include "eval/accuracy.h"

namespace everyfloat {

// One self-contained HTML page that plots error against input, for sweeps that kept statistics.
std::string ReportPage(std::span<const Accuracy> results);

}  // namespace everyfloat
