// What a sweep counts. Tallies of parts add up to the whole's, in any order, to the last bit.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "common/range/range.h"

namespace everyfloat {

// What can be wrong with a result, apart from its distance from f. The first six are judged from
// the input and the result alone, and an input is counted under the first that fits.
enum Fault {
  kUnwritten,
  kSpecial,
  kFlushed,
  kInexact,
  kZeroSign,
  kOutOfRange,
  kMisrounded,
  kPosition,
  kOverrun,
  kModeChanged,
  kNotMonotonic,  // Only reported.
  kFaultCount,
};
inline constexpr int kLaneFaultCount = kOutOfRange + 1;

struct FaultName {
  std::string_view name;
  std::string_view meaning;
};
inline constexpr std::array<FaultName, kFaultCount> kFaultNames = {{
    {"unwritten", "outputs left unwritten"},
    {"special", "wrong NaNs, infinities or limits"},
    {"flushed", "tiny inputs or results flushed to zero"},
    {"exact", "exact points missed"},
    {"zero-sign", "zeros of the wrong sign"},
    {"out-of-range", "results outside the function's range"},
    {"misrounded", "results that are not MPFR's, bit for bit"},
    {"position", "results that depend on position, length or neighbours"},
    {"overrun", "calls that wrote outside the output"},
    {"fp-mode", "calls that changed the floating-point mode"},
    {"monotonic", "breaks in monotonicity"},
}};

using Faults = std::bitset<kFaultCount>;

// An input and the kernel's result, as bit patterns.
struct Case {
  uint64_t input = 0;
  uint64_t output = 0;
  double error = -1;  // In ULP. Negative while there is no case.

  bool Exists() const { return error >= 0; }
  bool operator==(const Case&) const = default;
};

struct Finding {
  uint64_t count = 0;
  uint64_t input = 0;  // The example: the lowest input.
  uint64_t output = 0;
  // For kPosition, the result elsewhere. For kNotMonotonic, that of the input before. For a fault
  // of a whole call, whose first input is the example, its length.
  uint64_t detail = 0;
  bool operator==(const Finding&) const = default;
};

// A sum of non-negative doubles with no rounding, which therefore does not depend on their order.
struct ExactSum {
  std::array<uint64_t, 67> digits{};  // In base 2^32, from 2^-1074. Carries are left in place.

  void Add(double term);
  double Over(uint64_t divisor) const;
  bool operator==(const ExactSum&) const = default;
};

// The range, cut into at most 4096 equal cells, none of which spans two binades.
struct Cells {
  explicit Cells(Range whole);
  size_t Count() const { return Of(range.last) + 1; }
  size_t Of(uint64_t rank) const { return (rank >> shift) - (range.first >> shift); }
  uint64_t LastBeside(uint64_t rank) const { return rank | ((uint64_t{1} << shift) - 1); }

  Range range;
  int shift = 0;
};

// Of the inputs that have an error in ULP: not those unwritten, special or flushed.
struct Statistics {
  // Bin 0 holds errors to 0.5, bin i those to 2^(i-1), and the last bin all the rest.
  static constexpr size_t kBins = 26;

  std::array<uint64_t, kBins> histogram{};
  ExactSum error_sum;
  double worst_absolute = 0;
  double worst_relative = 0;  // To |f|, or to the least normal value if that is more.
  std::vector<Case> worst_in_cell;

  uint64_t Count() const;
  double MeanUlp() const;
  double ShareCorrectlyRounded() const;
  bool operator==(const Statistics&) const = default;
};

struct Tally {
  uint64_t inputs = 0;
  Case worst;  // Of equal errors, that of the lowest input. None if every error is zero.
  Case worst_flushed;
  std::array<Finding, kFaultCount> faults{};
  std::optional<Statistics> statistics;

  void Note(Format format, Fault fault, const Finding& finding);
  void Merge(Format format, const Tally& part);
  bool operator==(const Tally&) const = default;
};

void KeepWorse(Format format, Case& worst, const Case& candidate);

}  // namespace everyfloat
