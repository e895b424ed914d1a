#include <cmath>
#include <nlohmann/json.hpp>

#include "common/error.h"
#include "common/page.h"
#include "eval/pages.h"
#include "eval/report_assets.h"
#include "eval/rows.h"

namespace everyfloat {
namespace {

using Json = nlohmann::json;

Json KernelData(const Accuracy& accuracy) {
  const Format format = Format::Of(accuracy.function.type);
  Json kernel = {{"name", accuracy.name},
                 {"passed", accuracy.Passed()},
                 {"failures", Failures(accuracy)},
                 {"bound", accuracy.bound ? Json(*accuracy.bound) : Json()}};
  if (!accuracy.tally.statistics) return kernel;
  const Statistics& statistics = *accuracy.tally.statistics;
  kernel["worst"] = (accuracy.exhaustive ? "" : "≥ ") + UlpText(accuracy.MaxUlp());
  kernel["example"] = accuracy.worst.Exists() ? accuracy.Example(accuracy.worst) : "";
  kernel["coverage"] = Coverage(accuracy);
  kernel["mean"] = statistics.MeanUlp();
  kernel["absolute"] = statistics.worst_absolute;
  kernel["relative"] = statistics.worst_relative;
  kernel["correct"] = statistics.ShareCorrectlyRounded();
  Json& bins = kernel["bins"] = Json::array();
  for (size_t bin = 0; bin < Statistics::kBins; ++bin) {
    bins.push_back({BinName(bin), statistics.histogram[bin]});
  }
  Json& points = kernel["points"] = Json::array();
  for (const Case& cell : statistics.worst_in_cell) {
    if (!cell.Exists() || format.Magnitude(cell.input) >= format.Infinity()) continue;
    const double x = std::strtod(format.Decimal(cell.input).c_str(), nullptr);
    points.push_back({x, std::round(cell.error * 1e3) / 1e3});
  }
  Json& faults = kernel["faults"] = Json::array();
  for (int i = 0; i < kFaultCount; ++i) {
    const auto fault = static_cast<Fault>(i);
    if (accuracy.Count(fault) == 0) continue;
    faults.push_back({{"name", kFaultNames[i].name},
                      {"meaning", kFaultNames[i].meaning},
                      {"count", accuracy.Count(fault)},
                      {"fails", accuracy.Fails(fault)},
                      {"example", accuracy.Example(fault)}});
  }
  return kernel;
}

}  // namespace

std::string HtmlReport(const std::vector<Accuracy>& results) {
  Json kernels = Json::array();
  bool is_one_function = true;
  for (const Accuracy& accuracy : results) {
    kernels.push_back(KernelData(accuracy));
    is_one_function &= accuracy.function == results.front().function;
  }
  const std::string title =
      is_one_function ? "Accuracy of " + results.front().function.Name() : "Accuracy";
  const Json data = {{"title", title}, {"kernels", kernels}};
  return Page(title, kReportBody, data.dump(-1, ' ', false, Json::error_handler_t::replace),
              kReportScript);
}

}  // namespace everyfloat
