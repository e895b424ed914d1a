#include "bench/results/dashboard.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "bench/results/page_files.h"
#include "common/page.h"

namespace everyfloat::results {
namespace {

using nlohmann::json;

// A point is two small differences from the last: of its run, and of thousandths of its log time.
json Packed(const std::vector<TimePoint>& points) {
  json packed = json::array();
  int64_t run = 0, time = 0;
  for (const TimePoint& point : points) {
    const int64_t thousandths = std::lround(1000 * point.log_time);
    packed.push_back(point.run - std::exchange(run, point.run));
    packed.push_back(thousandths - std::exchange(time, thousandths));
  }
  return packed;
}

// An infinite error becomes null.
json SeriesJson(const std::string& name, const Series& series) {
  json row = {{"name", name}, {"times", Packed(series.times)}, {"errors", json::array()}};
  for (const auto& [run, accuracy, bound] : series.errors) {
    row["errors"].push_back({run, accuracy.ulp_error, accuracy.inputs, accuracy.passed});
  }
  const Row& latest = series.latest;
  if (latest.items_per_second) row["itemsPerSecond"] = *latest.items_per_second;
  if (latest.bytes_per_second) row["bytesPerSecond"] = *latest.bytes_per_second;
  if (latest.max_ulp) row["bound"] = *latest.max_ulp;
  row["picks"] = latest.picks;
  return row;
}

}  // namespace

std::string DashboardPage(const History& history, const Review& review,
                          const ReviewOptions& options) {
  json data = {{"threshold", options.limits.threshold},
               {"unreadable", history.unreadable},
               {"findings", json::array()}};
  for (const auto& [file, cpu, provenance, measured] : history.runs) {
    data["runs"].push_back({{"cpu", cpu},
                            {"commit", provenance.commit.empty() ? file : provenance.commit},
                            {"subject", provenance.subject},
                            {"depth", provenance.depth},
                            {"measured", measured}});
  }
  for (const auto& [cpu, by_name] : history.series) {
    json rows = json::array();
    for (const auto& [name, series] : by_name) rows.push_back(SeriesJson(name, series));
    data["cpus"].push_back(
        {{"name", cpu}, {"tooYoung", review.too_young.contains(cpu)}, {"rows", std::move(rows)}});
  }
  for (const Finding& finding : review.findings) {
    const Change& change = finding.change;
    data["findings"].push_back({{"cpu", finding.cpu},
                                {"row", finding.row},
                                {"kind", NameOf(change.kind)},
                                {"from", change.from},
                                {"to", change.to},
                                {"before", change.before},
                                {"after", change.after},
                                {"standing", change.standing},
                                {"failsGate", finding.FailsGate()}});
  }
  return Page("Benchmark dashboard", fmt::format("<style>{}</style>{}", kStyle, kMarkup),
              data.dump(-1, ' ', false, json::error_handler_t::replace),
              fmt::format("{}{}{}{}{}", kSharedScript, kChangesScript, kKernelsScript,
                          kScalingScript, kMainScript));
}

}  // namespace everyfloat::results
