// The references, and the bounds on which screening rests, against MPFR.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "eval/exact.h"
#include "eval/hard_inputs.h"
#include "eval/model.h"
#include "test/eval/kernels.h"

namespace everyfloat {
namespace {

double ErrorOf(const char* function, float x, float y) {
  return UlpError(Function::Parse(function), Bits(x), Bits(y));
}

TEST(UlpError, FollowsItsDefinition) {
  EXPECT_EQ(ErrorOf("f32-sqrt", 4, 2 + 0x1p-22F), 1);
  EXPECT_EQ(ErrorOf("f32-sqrt", 4, 2 - 0x1p-23F), 0.5);
  EXPECT_NEAR(ErrorOf("f32-sigmoid", 1e30F, 1 - 0x1p-24F), 1, 1e-9);  // f is under 1.
  EXPECT_NEAR(ErrorOf("f32-sigmoid", -100, 0), 3.720075976020836e-44 / 0x1p-149, 1e-9);
  EXPECT_NEAR(ErrorOf("f32-gelu", -5.5F, 0), 1.0444259356238246e-7 / 0x1p-47, 1e-6);
  EXPECT_EQ(ErrorOf("f32-abs", 0x1.fffffep127F, INFINITY), 1);
  EXPECT_EQ(ErrorOf("f32-exp", 89, INFINITY), 0);
  EXPECT_EQ(ErrorOf("f32-exp", 89, 0x1.fffffep127F), INFINITY);
  EXPECT_EQ(ErrorOf("f32-rsqrt", -0.0F, -INFINITY), 0);
  EXPECT_EQ(ErrorOf("f32-log", -1, NAN), 0);
  EXPECT_EQ(ErrorOf("f32-log", 2, NAN), INFINITY);
  EXPECT_EQ(ErrorOf("f32-logical-not", NAN, 0), 0);
}

TEST(CorrectlyRounded, BreaksNearTies) {
  // Half the least subnormal, and a little: up for x, and toward zero for -x.
  EXPECT_EQ(CorrectlyRounded(Function::Parse("bf16-silu"), 0x0001), 0x0001);
  EXPECT_EQ(CorrectlyRounded(Function::Parse("bf16-gelu"), 0x8001), 0x8000);
  EXPECT_EQ(CorrectlyRounded(Function::Parse("f64-silu"), 1), 1);
  EXPECT_GT(UlpError(Function::Parse("bf16-silu"), 0x0001, 0), 0.5);
}

class EachFunction : public testing::TestWithParam<int> {
 protected:
  // |value - f(x)| over max(|f(x)|, floor).
  double RelativeError(long double value, double x, double floor) {
    Real input(53);
    Real f(128);
    mpfr_set_d(*input, x, MPFR_RNDN);
    reference.exact(*f, *input);
    exact = mpfr_get_ld(*f, MPFR_RNDZ);
    return static_cast<double>(std::abs(value - exact) /
                               std::max<long double>(std::abs(exact), floor));
  }

  const ef_op op = static_cast<ef_op>(GetParam());
  const Reference& reference = ReferenceOf(op);
  long double exact = 0;
  Random random{7};
};

TEST_P(EachFunction, ApproximationsAreCloseAndInTheRightBinade) {
  for (const Range binade :
       BinadesOf(kF32, Range::Between(kF32, -0x1.fffffep127, 0x1.fffffep127))) {
    for (const uint64_t rank : {binade.first, binade.last, random.Within(binade)}) {
      const double x = kF32.Value(kF32.AtRank(rank));
      const double narrow = reference.approximate.narrow(x);
      const double error = RelativeError(narrow, x, 0x1p-126);
      ASSERT_EQ(std::isnan(narrow), std::isnan(exact)) << x;
      if (!(std::abs(exact) < 0x1p128)) continue;
      ASSERT_LE(error, 0x1p-45) << x;
      ASSERT_EQ(std::signbit(narrow), std::signbit(exact)) << x;
      ASSERT_EQ(std::max(std::ilogb(narrow), -126), std::max(std::ilogb(exact), -126)) << x;
      const double fine = x * (1 + 0x1.234567p-29);
      ASSERT_LE(RelativeError(reference.approximate.wide(fine), fine, 0x1p-1022), 0x1p-59) << fine;
    }
  }
}

TEST_P(EachFunction, ModelsKeepTheirTolerance) {
  int fitted = 0;
  for (int trial = 0; trial < 600; ++trial) {
    const uint64_t positive = random.Within(trial % 4 == 0 ? Range::Between(kF32, 0, 3e38)
                                                           : Range::Between(kF32, 0.25, 4096));
    const uint32_t count = trial % 3 == 0 ? 2048 : 65536;
    const uint64_t rank = trial % 5 < 2 ? kF32.AllBits() - positive : positive;
    const Span span = Span::OfRanks(rank / count * count, count);
    const uint32_t part = trial % 2 == 0 ? 0 : count / 2048 - 1;
    const Model model = Model::Fit(reference, span).Part(part, count / 2048);
    if (model.kind != Model::kPolynomial) continue;
    ++fitted;
    for (const uint64_t i : {uint64_t{0}, random.Within({0, 2047}), uint64_t{2047}}) {
      double value = 0;
      for (int k = Model::kTerms - 1; k >= 0; --k) {
        value = value * (static_cast<double>(i) / 1024 - 1) + model.terms[k];
      }
      value = std::clamp(value, model.low, model.high) * (model.negative ? -1 : 1);
      const double x = span.At(static_cast<double>(uint64_t{part} * 2048 + i));
      ASSERT_LE(RelativeError(value, x, 0x1p-126), kReferenceTolerance) << x;
    }
  }
  EXPECT_GT(fitted, 100);
}

INSTANTIATE_TEST_SUITE_P(All, EachFunction, testing::Range<int>(0, EF_OP_COUNT));

TEST(HardInputs, HoldTheWorstCasesOfRangeReduction) {
  const std::vector<uint64_t> inputs = HardInputs(Function::Parse("f32-cos"), Range::All(kF32));
  for (const float x : {0x1.f37c8ap+95F, 0x1.921fb6p+0F, -0.0F, INFINITY}) {
    EXPECT_NE(std::ranges::find(inputs, Bits(x)), inputs.end()) << x;
  }
}

}  // namespace
}  // namespace everyfloat
