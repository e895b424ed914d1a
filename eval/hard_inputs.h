// Inputs on which kernels go wrong, for where a sweep cannot try them all.
#pragma once

#include <cstdint>
#include <vector>

#include "common/range/range.h"
#include "common/subject.h"

namespace everyfloat {

// SplitMix64, which unlike <random>'s distributions draws the same numbers everywhere.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t Within(Range range) {
    uint64_t z = state_ += 0x9e37'79b9'7f4a'7c15;
    z = (z ^ z >> 30) * 0xbf58'476d'1ce4'e5b9;
    z = (z ^ z >> 27) * 0x94d0'49bb'1331'11eb;
    const __uint128_t count = __uint128_t{range.last - range.first} + 1;
    return range.first + static_cast<uint64_t>((z ^ z >> 31) * count >> 64);
  }

 private:
  uint64_t state_;
};

// The part of the range in each binade, ascending. The subnormals of a sign are one binade, and so
// are its infinity and NaNs.
std::vector<Range> BinadesOf(Format format, Range range);

// Whether inputs of this rank are neither tiny nor huge, so that kernels do their real work there.
bool IsModerate(Format format, uint64_t rank);

// Bit patterns in range, ascending: special values, the ends of each binade, where f overflows,
// underflows and saturates, ties of the rounding functions, and the seams of range reductions.
std::vector<uint64_t> Landmarks(Function function, Range range);

// The landmarks and random inputs of every binade, or every input if there are few, then a
// shuffled part of them again to show any dependence on position.
std::vector<uint64_t> HardInputs(Function function, Range range);

// Sorts ranks, drops repeats, and makes them bit patterns.
std::vector<uint64_t> AscendingInputs(Format format, std::vector<uint64_t> ranks);

}  // namespace everyfloat
