// A history as one self-contained page.
#pragma once

#include <string>

#include "bench/results/findings.h"
#include "bench/results/history.h"

namespace everyfloat::results {

std::string DashboardPage(const History& history, const Review& review,
                          const ReviewOptions& options);

}  // namespace everyfloat::results
