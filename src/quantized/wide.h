// A fixed-point number with 512 bits after the point and 256 before it, for the rare comparison
// that double precision cannot decide. Products and quotients are truncated.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace everyfloat::quantized {

class Wide {
 public:
  Wide() = default;

  // Exact if x is a multiple of 2^-512 with |x| < 2^255.
  explicit Wide(double x) {
    double rest = std::ldexp(std::fabs(x), -64 * (kLimbs - kFractionLimbs));
    for (int i = kLimbs - 1; rest != 0 && i >= 0; --i) {
      const double limb = std::floor(rest * 0x1p64);
      limbs_[i] = static_cast<uint64_t>(limb);
      rest = rest * 0x1p64 - limb;
    }
    if (x < 0) *this = -*this;
  }

  int Sign() const { return IsNegative() ? -1 : limbs_ != Wide().limbs_; }

  Wide operator+(const Wide& other) const { return Add(other, 0); }
  Wide operator-(const Wide& other) const { return Add(other, ~uint64_t{0}); }
  Wide operator-() const { return Wide() - *this; }

  Wide operator*(const Wide& other) const {
    const Wide a = Abs();
    const Wide b = other.Abs();
    std::array<uint64_t, 2 * kLimbs> full = {};
    for (int i = 0; i < kLimbs; ++i) {
      if (b.limbs_[i] == 0) continue;
      Pair carry = 0;
      for (int j = 0; j < kLimbs; ++j, carry >>= 64) {
        carry += Pair{b.limbs_[i]} * a.limbs_[j] + full[i + j];
        full[i + j] = static_cast<uint64_t>(carry);
      }
      full[i + kLimbs] = static_cast<uint64_t>(carry);
    }
    Wide product;
    std::copy_n(full.begin() + kFractionLimbs, kLimbs, product.limbs_.begin());
    return IsNegative() != other.IsNegative() ? -product : product;
  }

  Wide operator/(uint64_t divisor) const {
    Wide quotient = Abs();
    Pair rest = 0;
    for (int i = kLimbs - 1; i >= 0; --i) {
      rest = rest << 64 | quotient.limbs_[i];
      if (rest == 0) continue;
      quotient.limbs_[i] = static_cast<uint64_t>(rest / divisor);
      rest -= Pair{quotient.limbs_[i]} * divisor;
    }
    return IsNegative() ? -quotient : quotient;
  }

 private:
  using Pair = __uint128_t;
  static constexpr int kLimbs = 12;
  static constexpr int kFractionLimbs = 8;

  bool IsNegative() const { return limbs_.back() >> 63; }
  Wide Abs() const { return IsNegative() ? -*this : *this; }

  // Subtracts if every bit of `flip` is set.
  Wide Add(const Wide& other, uint64_t flip) const {
    Wide sum;
    Pair carry = flip & 1;
    for (int i = 0; i < kLimbs; ++i, carry >>= 64) {
      carry += Pair{limbs_[i]} + (other.limbs_[i] ^ flip);
      sum.limbs_[i] = static_cast<uint64_t>(carry);
    }
    return sum;
  }

  std::array<uint64_t, kLimbs> limbs_ = {};  // Two's complement, least significant first.
};

}  // namespace everyfloat::quantized
