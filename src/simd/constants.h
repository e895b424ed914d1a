// Constants for range reduction, cut to size at compile time.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace everyfloat {

template <class T>
inline constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
template <class T>
inline constexpr int kExponentBias = std::numeric_limits<T>::max_exponent - 1;

constexpr double Pow2(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

// A real number, as a sum of doubles.
using Real = std::array<double, 3>;

// Exact: the first 159 bits of each.
inline constexpr Real kLn2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56, 0x1.7b57a079a1934p-111};
// Exact: likewise.
inline constexpr Real kPi = {0x1.921fb54442d18p+1, 0x1.1a62633145c06p-53, 0x1.c1cd129024e09p-106};

// Splits a constant for Cody and Waite's reduction. Each part but the last is cut to `bits` bits,
// so that its product with a small integer is exact. Cutting, unlike rounding, keeps every part
// positive, and so keeps the sign of a zero that is reduced.
template <class T, size_t kCount>
constexpr std::array<T, kCount> Split(Real rest, int bits) {
  std::array<T, kCount> parts{};
  for (size_t i = 0; i + 1 < kCount; ++i) {
    const auto part =
        std::bit_cast<double>(std::bit_cast<uint64_t>(rest[0]) >> (53 - bits) << (53 - bits));
    parts[i] = static_cast<T>(part);
    const double left = rest[0] - part;
    const double sum = left + rest[1];
    rest = {sum, (rest[1] - (sum - left)) + rest[2], 0};
  }
  parts[kCount - 1] = static_cast<T>(rest[0] + rest[1]);
  return parts;
}

// Entry j is the bits of 2^(j/kSize), less j/kSize in the exponent field. Adding n/kSize there, for
// any n with the same remainder as j, then gives 2^(n/kSize).
template <int kSize>
alignas(64) inline constexpr auto kPowerTable = [] {
  std::array<int32_t, kSize> table{};
  for (int j = 0; j < kSize; ++j) {
    double power = 1;  // Taylor's series of e^(j ln 2 / kSize), from its last term.
    for (int k = 18; k > 0; --k) power = 1 + power * (j * kLn2[0] / kSize) / k;
    table[j] = std::bit_cast<int32_t>(static_cast<float>(power)) - j * ((1 << 23) / kSize);
  }
  return table;
}();

}  // namespace everyfloat
