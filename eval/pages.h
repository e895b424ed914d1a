// Results as pages to keep.
#pragma once

#include <string>
#include <vector>

#include "eval/accuracy.h"

namespace everyfloat {

// One self-contained HTML page that plots error against input. The results need statistics.
std::string HtmlReport(const std::vector<Accuracy>& results);

// A table for each type, ours beside the peers', as in docs/accuracy.md.
std::string MarkdownReport(const std::vector<Accuracy>& results, const std::string& command);

}  // namespace everyfloat
