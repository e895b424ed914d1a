// The typed C++ calls.
#include "everyfloat/span.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <vector>

namespace {

TEST(Span, TakesContainersOfEachType) {
  const std::vector<float> x = {0, -INFINITY};
  std::array<float, 2> y = {};
  EXPECT_EQ(ef::sigmoid(x, y), EF_OK);
  EXPECT_EQ(y, (std::array<float, 2>{0.5, 0}));

  double in_place[] = {2.5, -3.5};
  EXPECT_EQ(ef::round_even(in_place, in_place), EF_OK);
  EXPECT_EQ(in_place[0], 2);
  EXPECT_EQ(in_place[1], -4);

  std::vector<ef::f16> half = {{0x4400}};
  std::vector<ef::bf16> brain = {{0x4080}};
  EXPECT_EQ(ef::sqrt(std::span<const ef::f16>(half), std::span(half), EF_ACCURACY_PRECISE), EF_OK);
  EXPECT_EQ(ef::apply(EF_OP_SQUARE, brain, brain), EF_OK);
  EXPECT_EQ(half[0].bits, 0x4000);
  EXPECT_EQ(brain[0].bits, 0x4180);
}

TEST(Span, RefusesSizesThatDifferAndTiersThatAreMissing) {
  std::vector<double> x(3, 1), y(2, 7);
  EXPECT_EQ(ef::exp(x, y), EF_ERROR_SHAPE_MISMATCH);
  EXPECT_EQ(ef::gelu(y, y, EF_ACCURACY_PRECISE), EF_ERROR_UNSUPPORTED);
  EXPECT_EQ(y, std::vector<double>(2, 7));
}

template <class X, class Y>
concept Applies = requires(X x, Y y) { ef::tanh(x, y); };
static_assert(Applies<std::span<const float>, std::span<float>>);
static_assert(!Applies<std::span<const double>, std::span<float>>);
static_assert(!Applies<std::span<const float>, std::span<const float>>);
static_assert(!Applies<std::span<int>, std::span<int>>);

}  // namespace
