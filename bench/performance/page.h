// docs/performance.md.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bench/performance/survey.h"

namespace everyfloat {

// `context` is that of the run that made the surveys.
std::string PerformancePage(const std::vector<FunctionSurvey>& surveys,
                            const std::map<std::string, std::string>& context);

// Surveys the functions, and writes the page to `path`, or if that is empty, as the run's table.
void WritePerformancePage(Run& run, const std::vector<Function>& functions,
                          const std::string& path);

}  // namespace everyfloat
