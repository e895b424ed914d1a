#include "eval/judge.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "eval/exact.h"

namespace everyfloat {
namespace {

Rules RulesOf(const Terms& terms, const Reference& reference, Format format) {
  const double least_normal = std::ldexp(1.0, format.MinExponent());
  const bool wider = terms.may_flush_tiny || terms.tiny_is_unbound;
  return {.lowest = reference.lowest,
          .highest = reference.highest,
          .exact_at = reference.exact_at,
          .always_exact = reference.always_exact,
          .at_zero = {reference.approximate.narrow(0.0), reference.approximate.narrow(-0.0)},
          .least_normal = least_normal,
          .tiny = wider ? std::max(0x1p-100, least_normal) : least_normal,
          .tiny_is_unbound = terms.tiny_is_unbound,
          .epsilon = std::ldexp(1.0, -format.fraction_bits)};
}

struct Measure {
  double exact;
  double error;
};

// As UlpError, but from an approximation to f.
template <class T>
Measure MeasureAgainst(T f, double y, Format format) {
  const int binade = std::max(std::ilogb(f), format.MinExponent());
  if (std::isnan(f)) return {NAN, 0};
  if (binade > format.MaxExponent()) return {f > 0 ? INFINITY : -INFINITY, 0};
  const T result = std::isinf(y) ? std::ldexp(T{y > 0 ? 1. : -1.}, format.MaxExponent() + 1) : y;
  const T error = std::ldexp(std::abs(result - f), format.fraction_bits - binade);
  constexpr T kLargest = std::numeric_limits<double>::max();
  return {static_cast<double>(std::clamp(f, -kLargest, kLargest)),
          static_cast<double>(std::min<T>(error, kHugeError))};
}

}  // namespace

Judge::Judge(const Terms& terms)
    : terms_(terms),
      format_(Format::Of(terms.function.type)),
      reference_(ReferenceOf(terms.function.op)),
      table_(format_.width == 16 ? ExactTable(terms.function) : std::span<const double>()),
      rules_(RulesOf(terms, reference_, format_)),
      cells_(terms.range) {
  if (terms.statistics) tally_.statistics.emplace().worst_in_cell.resize(cells_.Count());
}

void Judge::SetLane(size_t lane, uint64_t input, uint64_t output) {
  const double x = format_.Value(input);
  const double y = format_.Value(output);
  const auto& approximate = reference_.approximate;
  const Measure measure =
      format_.width == 64
          ? MeasureAgainst(approximate.wide(x), y, format_)
          : MeasureAgainst(table_.empty() ? approximate.narrow(x) : table_[input], y, format_);
  const uint64_t unwritten = Batch::kUnwrittenMark;
  batch_.x[lane] = x;
  batch_.y[lane] = std::isnan(y) ? NAN : y;
  if (output == PoisonFor(format_, input)) batch_.y[lane] = std::bit_cast<double>(unwritten);
  batch_.exact[lane] = measure.exact;
  batch_.error[lane] = measure.error;

  if (!terms_.correctly_rounded || std::isnan(measure.exact)) return;
  const bool is_excused = rules_.tiny_is_unbound && (std::abs(measure.exact) < rules_.tiny ||
                                                     std::abs(x) < rules_.least_normal);
  if (output != format_.Nearest(table_[input]) && !is_excused) {
    tally_.Note(format_, kMisrounded, {1, input, output});
  }
}

Case Judge::Examine(std::span<const uint64_t> inputs, std::span<const uint64_t> outputs) {
  Case worst;
  for (size_t start = 0, n = 0; start < inputs.size(); start += n) {
    const uint64_t first_rank = format_.Rank(inputs[start]);
    for (n = 0; n < Batch::kCapacity && start + n < inputs.size() &&
                format_.Rank(inputs[start + n]) <= cells_.LastBeside(first_rank);
         ++n) {
      SetLane(n, inputs[start + n], outputs[start + n]);
    }
    const Lanes lanes = {n, first_rank, &inputs[start], &outputs[start], sizeof(uint64_t)};
    KeepWorse(format_, worst, Classify(lanes));
  }
  tally_.inputs += inputs.size();
  return worst;
}

void Judge::CheckMonotonic(std::span<const uint64_t> inputs, std::span<const uint64_t> outputs) {
  for (size_t i = 1; i < inputs.size(); ++i) {
    const double a = format_.Value(inputs[i - 1]);
    const double b = format_.Value(inputs[i]);
    const double rise = format_.Value(outputs[i]) - format_.Value(outputs[i - 1]);
    const bool spans_pole = std::signbit(a) && !std::signbit(b) && std::isinf(rules_.at_zero[0]);
    if (a < b && rise != 0 && rise * reference_.direction(a, b) < 0 && !spans_pole) {
      tally_.Note(format_, kNotMonotonic, {1, inputs[i], outputs[i], outputs[i - 1]});
    }
  }
}

Case Judge::CaseAt(const Lanes& lanes, size_t lane, double error) const {
  const Format storage = {.width = static_cast<int>(8 * lanes.output_bytes)};
  return {lanes.inputs ? lanes.inputs[lane] : format_.AtRank(lanes.first_rank + lane),
          storage.Load(lanes.outputs, lane), error};
}

Case Judge::Keep(Case& kept, const Lanes& lanes, const Batch::Lanes& errors, double worst) const {
  // A list's caller may want its worst case, kept or not.
  if (worst < 0 || (worst < kept.error && !lanes.inputs)) return {};
  const Case found = CaseAt(lanes, passes_.find(errors.data(), lanes.n, worst), worst);
  KeepWorse(format_, kept, found);
  return found;
}

Case Judge::Classify(const Lanes& lanes) {
  for (size_t i = lanes.n; i % kPadding != 0; ++i) {
    batch_.x[i] = batch_.y[i] = batch_.exact[i] = NAN;  // Right, and without an error.
  }
  const Classes classes = passes_.classify(rules_, lanes.n, batch_);
  for (int fault = 0; fault < kLaneFaultCount && classes.counts != 0; ++fault) {
    const uint64_t unit = uint64_t{1} << Batch::kCountBits * fault;
    const uint64_t count = classes.counts / unit % (1 << Batch::kCountBits) * lanes.weight;
    if (count == 0) continue;
    Finding& known = tally_.faults[fault];
    if (known.count > 0 && format_.Rank(known.input) < lanes.first_rank) {
      known.count += count;
      continue;
    }
    const auto lane = std::ranges::find(batch_.fault, unit) - batch_.fault.begin();
    const Case example = CaseAt(lanes, lane, 0);
    tally_.Note(format_, static_cast<Fault>(fault), {count, example.input, example.output});
  }
  Keep(tally_.worst_flushed, lanes, batch_.flushed_error, classes.worst_flushed);
  return Record(lanes, classes.worst);
}

Case Judge::Record(const Lanes& lanes, double worst) {
  if (tally_.statistics && worst >= 0) AddStatistics(lanes, worst);
  return worst > 0 ? Keep(tally_.worst, lanes, batch_.error, worst) : Case{};
}

void Judge::AddStatistics(const Lanes& lanes, double worst) {
  Statistics& statistics = *tally_.statistics;
  Keep(statistics.worst_in_cell[cells_.Of(lanes.first_rank)], lanes, batch_.error, worst);
  const Sums sums = passes_.sum(rules_, lanes.n, batch_);
  statistics.error_sum.Add(sums.error * static_cast<double>(lanes.weight));
  statistics.worst_absolute = std::max(statistics.worst_absolute, sums.worst_absolute);
  statistics.worst_relative = std::max(statistics.worst_relative, sums.worst_relative);

  const auto count_above = [&](double edge) -> size_t {
    if (edge >= worst) return 0;
    if (edge < sums.least_error) return lanes.n;
    return passes_.count_above(batch_.error.data(), lanes.n, edge);
  };
  size_t left = count_above(-0.5);
  double edge = 0.5;
  for (size_t bin = 0; left > 0; ++bin, edge *= 2) {
    const size_t above = bin + 1 < Statistics::kBins ? count_above(edge) : 0;
    statistics.histogram[bin] += (left - above) * lanes.weight;
    left = above;
  }
}

}  // namespace everyfloat
