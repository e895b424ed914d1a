#include "eval/accuracy.h"

#include <cmath>
#include <cstdlib>

#include "common/error.h"
#include "eval/exact.h"

namespace everyfloat {
namespace {

// Zeros that are within the bound are errors like any other.
bool FlushesAreWithinBound(const Accuracy& accuracy) {
  const Case& worst = accuracy.tally.worst_flushed;
  return accuracy.bound && worst.Exists() && worst.error <= *accuracy.bound &&
         !accuracy.waived[kFlushed];
}

}  // namespace

std::string UlpText(double ulp) {
  std::string nearest = fmt::format("{:.6g}", ulp);
  if (std::strtod(nearest.c_str(), nullptr) >= ulp) return nearest;
  return fmt::format("{:.6g}", ulp + 0.5 * std::pow(10, std::floor(std::log10(ulp)) - 5));
}

void Accuracy::Conclude() {
  const Format format = Format::Of(function.type);
  worst = tally.worst;
  if (FlushesAreWithinBound(*this)) KeepWorse(format, worst, tally.worst_flushed);
  if (!worst.Exists()) return;
  const double confirmed = UlpError(function, worst.input, worst.output);
  const double tolerance = (format.width == 64 ? 0x1p-5 : 0x1p-18) + 0x1p-40 * worst.error;
  if (!(std::abs(confirmed - worst.error) <= tolerance)) {
    throw Error("the evaluator is at fault: for {} at {} it finds {} ULP, but MPFR finds {}", name,
                format.Describe(worst.input), worst.error, confirmed);
  }
  worst.error = confirmed;
}

uint64_t Accuracy::Count(Fault fault) const {
  return fault == kFlushed && FlushesAreWithinBound(*this) ? 0 : tally.faults[fault].count;
}

bool Accuracy::Fails(Fault fault) const {
  return Count(fault) > 0 && fault != kNotMonotonic && !waived[fault];
}

bool Accuracy::Passed() const {
  for (int fault = 0; fault < kFaultCount; ++fault) {
    if (Fails(static_cast<Fault>(fault))) return false;
  }
  return mishap.empty() && !IsOverBound();
}

std::string Accuracy::Example(const Case& example) const {
  const Format format = Format::Of(function.type);
  return fmt::format("{} gave {}, not {}", format.Describe(example.input),
                     format.Decimal(example.output), ExactDecimal(function, example.input));
}

std::string Accuracy::Example(Fault fault) const {
  const Format format = Format::Of(function.type);
  const auto [count, input, output, detail] = tally.faults[fault];
  const std::string x = format.Describe(input);
  const std::string y = format.Decimal(output);
  switch (fault) {
    case kUnwritten:
      return "that of " + x;
    case kPosition:
      return fmt::format("{} gave both {} and {}", x, format.Decimal(detail), y);
    case kOverrun:
    case kModeChanged:
      return fmt::format("a call with n = {} that began with {}", detail, x);
    case kNotMonotonic:
      return fmt::format("{} gave {}, after {}", x, y, format.Decimal(detail));
    default:
      return Example(Case{input, output});
  }
}

std::string Accuracy::Summary() const {
  if (!mishap.empty()) return fmt::format("{} {}\n", name, mishap);
  std::string text =
      fmt::format("{}: {} ULP over {} inputs", name, UlpText(MaxUlp()), tally.inputs);
  if (bound) text += fmt::format(", against a bound of {}", *bound);
  if (worst.Exists()) text += ": " + Example(worst);
  for (int i = 0; i < kFaultCount; ++i) {
    const auto fault = static_cast<Fault>(i);
    if (Count(fault) == 0) continue;
    text += fmt::format("\n  {} {}: {}", Count(fault), kFaultNames[i].meaning, Example(fault));
  }
  return text + "\n";
}

std::vector<Case> Accuracy::WorstInBinades() const {
  const Format format = Format::Of(function.type);
  std::vector<Case> binades;
  if (!tally.statistics) return binades;
  for (const Case& cell : tally.statistics->worst_in_cell) {
    if (!cell.Exists()) continue;
    if (binades.empty() || (binades.back().input ^ cell.input) >> format.fraction_bits != 0) {
      binades.push_back(cell);
    }
    KeepWorse(format, binades.back(), cell);
  }
  return binades;
}

}  // namespace everyfloat
