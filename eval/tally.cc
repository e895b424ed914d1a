#include "eval/tally.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace everyfloat {

void ExactSum::Add(double term) {
  const auto bits = std::bit_cast<uint64_t>(term);
  const uint64_t position = std::max<uint64_t>(bits >> 52, 1) - 1;
  auto rest = static_cast<__uint128_t>(bits - (position << 52)) << (position % 32);
  for (size_t i = position / 32; rest != 0; rest >>= 32) {
    digits.at(i++) += static_cast<uint32_t>(rest);
  }
}

double ExactSum::Over(uint64_t divisor) const {
  long double sum = 0;
  for (int i = 0; const uint64_t digit : digits) {
    sum += std::ldexp(static_cast<long double>(digit), 32 * i++ - 1074);
  }
  return divisor == 0 ? 0 : static_cast<double>(sum / divisor);
}

Cells::Cells(Range whole) : range(whole) {
  while (Of(range.last) >= 4096) ++shift;
}

uint64_t Statistics::Count() const {
  return std::accumulate(histogram.begin(), histogram.end(), uint64_t{0});
}

double Statistics::MeanUlp() const { return error_sum.Over(Count()); }

double Statistics::ShareCorrectlyRounded() const {
  return Count() == 0 ? 0 : static_cast<double>(histogram[0]) / static_cast<double>(Count());
}

void KeepWorse(Format format, Case& worst, const Case& candidate) {
  const auto order = [&](const Case& c) { return std::pair(format.Rank(c.input), c.output); };
  if (candidate.error > worst.error ||
      (candidate.error == worst.error && order(candidate) < order(worst))) {
    worst = candidate;
  }
}

void Tally::Note(Format format, Fault fault, const Finding& finding) {
  if (finding.count == 0) return;
  const auto order = [&](const Finding& f) {
    return std::tuple(format.Rank(f.input), f.output, f.detail);
  };
  Finding& kept = faults[fault];
  const uint64_t count = kept.count + finding.count;
  if (kept.count == 0 || order(finding) < order(kept)) kept = finding;
  kept.count = count;
}

void Tally::Merge(Format format, const Tally& part) {
  inputs += part.inputs;
  KeepWorse(format, worst, part.worst);
  KeepWorse(format, worst_flushed, part.worst_flushed);
  for (int i = 0; i < kFaultCount; ++i) Note(format, static_cast<Fault>(i), part.faults[i]);
  if (!part.statistics) return;
  if (!statistics) {
    statistics = part.statistics;
    return;
  }
  Statistics& sum = *statistics;
  const Statistics& more = *part.statistics;
  const auto add = [](auto& to, const auto& from) {
    std::transform(to.begin(), to.end(), from.begin(), to.begin(), std::plus());
  };
  add(sum.histogram, more.histogram);
  add(sum.error_sum.digits, more.error_sum.digits);
  sum.worst_absolute = std::max(sum.worst_absolute, more.worst_absolute);
  sum.worst_relative = std::max(sum.worst_relative, more.worst_relative);
  for (size_t i = 0; i < sum.worst_in_cell.size(); ++i) {
    KeepWorse(format, sum.worst_in_cell[i], more.worst_in_cell.at(i));
  }
}

}  // namespace everyfloat
