// Intervals of floating-point inputs, as users write them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/range/format.h"

namespace everyfloat {

// The bit patterns whose Format::Rank is from `first` to `last`, both included.
struct Range {
  uint64_t first;
  uint64_t last;

  static constexpr Range All(Format format) { return {0, format.AllBits()}; }
  // From the value nearest `low` to that nearest `high`.
  static Range Between(Format format, double low, double high);
  // "LO:HI". An end is a decimal, a hex float, inf or a bit pattern (0x with no '.' or 'p'), and -0
  // comes before 0. Throws Error if the range is malformed, reversed or empty.
  static Range Parse(Format format, std::string_view text);
  // One input, written likewise or as nan, and rounded to the nearest.
  static Range ParseOne(Format format, std::string_view text);

  constexpr bool Contains(uint64_t rank) const { return first <= rank && rank <= last; }
  std::string Text(Format format) const;  // What Parse reads back.
  bool operator==(const Range&) const = default;
};

}  // namespace everyfloat
