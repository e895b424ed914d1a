#include "eval/report/report.h"

#include <nlohmann/json.hpp>

#include "common/page.h"
#include "eval/report/assets.h"

namespace everyfloat {
namespace {

using nlohmann::json;

// Each cell's worst case: its error, input and result.
json Points(const Accuracy& accuracy) {
  const Format format = Format::Of(accuracy.function.type);
  json points = json::array();
  for (const Case& cell : accuracy.tally.statistics->worst_in_cell) {
    if (!cell.Exists() || format.IsNan(cell.input)) continue;
    points.push_back({cell.error, format.Decimal(cell.input), format.Hex(cell.input),
                      format.Decimal(cell.output)});
  }
  return points;
}

json Describe(const Accuracy& accuracy) {
  json kernel = {{"name", accuracy.name},
                 {"function", accuracy.function.Name()},
                 {"passed", accuracy.Passed()},
                 {"mishap", accuracy.mishap},
                 {"worst", UlpText(accuracy.MaxUlp())},
                 {"worstCase", accuracy.worst.Exists() ? accuracy.Example(accuracy.worst) : ""},
                 {"bound", accuracy.bound ? json(*accuracy.bound) : json()},
                 {"inputs", accuracy.tally.inputs},
                 {"exhaustive", accuracy.exhaustive},
                 {"faults", json::array()},
                 {"points", json::array()}};
  for (int i = 0; i < kFaultCount; ++i) {
    const auto fault = static_cast<Fault>(i);
    if (accuracy.Count(fault) == 0) continue;
    kernel["faults"].push_back({{"meaning", kFaultNames[i].meaning},
                                {"count", accuracy.Count(fault)},
                                {"example", accuracy.Example(fault)},
                                {"fails", accuracy.Fails(fault)}});
  }
  if (const auto& statistics = accuracy.tally.statistics) {
    kernel["mean"] = statistics->MeanUlp();
    kernel["correct"] = statistics->ShareCorrectlyRounded();
    kernel["histogram"] = statistics->histogram;
    kernel["points"] = Points(accuracy);
  }
  return kernel;
}

}  // namespace

std::string ReportPage(std::span<const Accuracy> results) {
  json kernels = json::array();
  for (const Accuracy& accuracy : results) kernels.push_back(Describe(accuracy));
  const std::string data = kernels.dump(-1, ' ', false, json::error_handler_t::replace);
  return Page("everyfloat: error by input", kReportBody, data, kReportScript);
}

}  // namespace everyfloat
