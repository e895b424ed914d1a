#include "everyfloat/fixed_point.h"

#include <gemmlowp/fixedpoint/fixedpoint.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <utility>
#include <vector>

namespace {

std::vector<int32_t> Values() {
  std::vector<int32_t> values = {INT32_MIN, INT32_MIN + 1, INT32_MAX, 0};
  std::mt19937 random(1);
  for (int bits = 0; bits < 31; ++bits) {
    for (const int32_t sign : {1, -1}) {
      values.insert(values.end(), {sign * (1 << bits), sign * ((1 << bits) - 1),
                                   sign * (3 << bits / 2), static_cast<int32_t>(random()) >> bits});
    }
  }
  return values;
}

TEST(FixedPoint, MatchesGemmlowp) {
  const std::vector<int32_t> values = Values();
  for (const int32_t a : values) {
    for (int exponent = 0; exponent <= 31; ++exponent) {
      ASSERT_EQ(ef_rounding_divide_by_pot(a, exponent), gemmlowp::RoundingDivideByPOT(a, exponent));
    }
    for (const int32_t b : values) {
      const int32_t high = gemmlowp::SaturatingRoundingDoublingHighMul(a, b);
      ASSERT_EQ(ef_saturating_rounding_doubling_high_mul(a, b), high);
      ASSERT_EQ(ef_multiply_by_quantized_multiplier(a, {b, -5}, EF_ROUNDING_DOUBLE),
                gemmlowp::RoundingDivideByPOT(high, 5));
      ASSERT_EQ(ef_multiply_by_quantized_multiplier(a, {b, 5}, EF_ROUNDING_DOUBLE),
                gemmlowp::SaturatingRoundingDoublingHighMul(
                    gemmlowp::SaturatingRoundingMultiplyByPOT<5>(a), b));
    }
  }
}

TEST(FixedPoint, SingleRoundingIsTheExactProductRoundedHalfUp) {
  const std::vector<int32_t> values = Values();
  for (const int32_t x : values) {
    for (const int32_t mantissa : values) {
      for (const int32_t shift : {-40, -32, -31, -7, -1, 0, 1, 9, 30, 31, 40}) {
        const __int128_t product = __int128_t{x} * mantissa;
        const __int128_t exact = shift > 30
                                     ? product << (shift - 31)
                                     : (product + (__int128_t{1} << (30 - shift))) >> (31 - shift);
        ASSERT_EQ(ef_multiply_by_quantized_multiplier(x, {mantissa, shift}, EF_ROUNDING_SINGLE),
                  static_cast<int32_t>(std::clamp<__int128_t>(exact, INT32_MIN, INT32_MAX)));
      }
    }
  }
}

TEST(FixedPoint, TheTwoRoundingsDiffer) {
  const std::vector<int32_t> x = {-6, -5, -2, -1, 1, 2, 5, 6};
  const auto quarters = [&](ef_rounding rounding) {
    std::vector<int8_t> y(x.size());
    const ef_requantization spec = {EF_TYPE_S8, {1 << 30, -1}, 0, rounding};
    EXPECT_EQ(ef_requantize(&spec, x.size(), x.data(), y.data()), EF_OK);
    return y;
  };
  EXPECT_EQ(quarters(EF_ROUNDING_DOUBLE), (std::vector<int8_t>{-2, -1, -1, 0, 1, 1, 2, 2}));
  EXPECT_EQ(quarters(EF_ROUNDING_SINGLE), (std::vector<int8_t>{-1, -1, 0, 0, 0, 1, 1, 2}));
}

TEST(FixedPoint, QuantizesAMultiplier) {
  const auto quantize = [](double real) {
    ef_multiplier multiplier = {};
    EXPECT_EQ(ef_quantize_multiplier(real, &multiplier), EF_OK);
    return std::pair(multiplier.mantissa, multiplier.shift);
  };
  EXPECT_EQ(quantize(0.25), std::pair(1 << 30, -1));
  EXPECT_EQ(quantize(-3), std::pair(-(3 << 29), 2));
  EXPECT_EQ(quantize(0.5 + 0x1p-32), std::pair((1 << 30) + 1, 0));
  EXPECT_EQ(quantize(1 - 0x1p-32), std::pair(1 << 30, 1));
  EXPECT_EQ(quantize(-1 + 0x1p-32), std::pair(INT32_MIN, 0));
  EXPECT_EQ(quantize(0x1p-32), std::pair(1 << 30, -31));
  EXPECT_EQ(quantize(0x1p-33), std::pair(0, 0));
  EXPECT_EQ(quantize(0), std::pair(0, 0));
  ef_multiplier unused;
  EXPECT_EQ(ef_quantize_multiplier(NAN, &unused), EF_ERROR_SCALE);
}

}  // namespace
