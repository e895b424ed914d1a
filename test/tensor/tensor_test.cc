#include <gtest/gtest.h>

#include <cfenv>
#include <functional>
#include <memory>

#include "test/tensor/tensors.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace everyfloat::test {
namespace {

pthreadpool_t Pool() {
  static const std::unique_ptr<pthreadpool, void (*)(pthreadpool_t)> pool(pthreadpool_create(3),
                                                                          pthreadpool_destroy);
  return pool.get();
}

ef_status Sigmoid(const DLTensor* x, DLTensor* y, pthreadpool_t pool = nullptr) {
  return ef_apply_tensor(EF_OP_SIGMOID, EF_ACCURACY_STANDARD, x, y, pool);
}

TEST(Tensor, AnyLayoutMatchesOneElementAtATimeAndLeavesTheGaps) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 800; ++trial) {
    const Shape shape = RandomShape(random, trial % 41 == 0 ? 200000 : trial % 3 ? 100 : 6000);
    Tensor x(kTypes[trial % 10], shape);
    Tensor y(kTypes[trial / 10 % 4], shape);
    if (random() % 4) x.Scramble(random, true);
    if (random() % 4) y.Scramble(random, false);
    x.Fill(random);
    y.Fill(random);
    const auto op = static_cast<ef_op>(random() % EF_OP_COUNT);
    Tensor expected = y;
    for (int64_t i = 0; i < x.Count(); ++i) {
      const DLTensor from = {x.At(i), {kDLCPU, 0}, 0, x.type};
      DLTensor to = {expected.At(i), {kDLCPU, 0}, 0, y.type};
      ASSERT_EQ(ef_apply_tensor(op, EF_ACCURACY_STANDARD, &from, &to, nullptr), EF_OK);
    }
    ASSERT_EQ(ef_apply_tensor(op, EF_ACCURACY_STANDARD, x.View(), y.View(), Pool()), EF_OK);
    for (int64_t i = 0; i < y.Count(); ++i) {  // A NaN's payload is not promised.
      if (std::isnan(y.Value(i)) && std::isnan(expected.Value(i))) {
        std::memcpy(y.At(i), expected.At(i), y.Size());
      }
    }
    ASSERT_TRUE(y.memory == expected.memory) << "trial " << trial;
  }
}

long double Exact(ef_op op, long double x) {
  const long double values[] = {1 / (1 + expl(-x)),
                                tanhl(x),
                                x / (1 + expl(-x)),
                                x * erfcl(-x / sqrtl(2)) / 2,
                                expl(x),
                                logl(x),
                                sinl(x),
                                cosl(x),
                                sqrtl(x),
                                1 / sqrtl(x),
                                fabsl(x),
                                x * x,
                                floorl(x),
                                ceill(x),
                                roundl(x),
                                nearbyintl(x),
                                x == 0 ? 1.0L : 0.0L};
  return values[op];
}

long double UlpError(int type, long double y, long double exact) {
  constexpr int kBits[] = {24, 11, 8, 53};
  constexpr int kMaxExponent[] = {127, 15, 127, 1023};
  if (std::isnan(exact) || std::isnan(y)) return std::isnan(exact) == std::isnan(y) ? 0 : INFINITY;
  const long double omega = ldexpl(1, kMaxExponent[type] + 1);
  if (fabsl(exact) >= omega) return y == copysignl(INFINITY, exact) ? 0 : INFINITY;
  const int exponent = std::max(std::ilogb(exact), 1 - kMaxExponent[type]);
  return ldexpl(fabsl(std::clamp(y, -omega, omega) - exact), kBits[type] - 1 - exponent);
}

TEST(Tensor, EveryPairOfTypesMeetsTheOutputsBound) {
  std::mt19937 random(2);
  for (int in = 0; in < 10; ++in) {
    Tensor x(kTypes[in], {203});
    x.Fill(random);
    for (int i = 0; i < 100; ++i) {  // Random bits alone are nearly all huge or tiny.
      const double value = std::uniform_real_distribution(-20.0, 20.0)(random);
      const auto single = static_cast<float>(value);
      const auto whole = static_cast<int64_t>(value);
      if (in == 0) std::memcpy(x.At(i), &single, 4);
      if (in == 3) std::memcpy(x.At(i), &value, 8);
      if (in > 3) std::memcpy(x.At(i), &whole, x.Size());
    }
    for (auto op = EF_OP_SIGMOID; op < EF_OP_COUNT; op = static_cast<ef_op>(op + 1)) {
      std::vector<long double> exact(x.Count());
      for (int i = 0; i < x.Count(); ++i) exact[i] = Exact(op, x.Value(i));
      for (int out = 0; out < 4; ++out) {
        for (const auto tier : {EF_ACCURACY_STANDARD, EF_ACCURACY_PRECISE, EF_ACCURACY_FAST}) {
          SCOPED_TRACE(testing::Message()
                       << ef_op_name(op) << " " << in << "->" << out << " " << tier);
          Tensor y(kTypes[out], x.shape);
          const bool half = y.Size() == 2;
          const bool precise = tier == EF_ACCURACY_PRECISE;
          const ef_kernel* kernel = nullptr;
          const ef_status status =
              half && precise && in != out
                  ? EF_ERROR_UNSUPPORTED
                  : ef_kernel_select(op, static_cast<ef_type>(out), tier, &kernel);
          ASSERT_EQ(ef_apply_tensor(op, tier, x.View(), y.View(), nullptr), status);
          const double bound = half                                   ? 0.9999
                               : precise                              ? 1
                               : tier == EF_ACCURACY_FAST && out == 0 ? 4096
                                                                      : 3.5;
          for (int i = 0; status == EF_OK && i < x.Count(); ++i) {
            if (std::isinf(x.Value(i))) continue;  // The formulas above do not give the limits.
            if (tier == EF_ACCURACY_FAST && y.Value(i) == 0 && fabsl(exact[i]) < 0x1p-100) continue;
            ASSERT_LE(UlpError(out, y.Value(i), exact[i]), bound) << x.Value(i);
          }
        }
      }
    }
  }
}

TEST(Tensor, NarrowsToNearestEvenAndKeepsEveryNan) {
  Tensor x(kF32, {4});
  Tensor y(kBf16, {4});
  const uint32_t bits[] = {0x3F808000, 0x3F818000, 0x7F7FFFFF, 0x7FFFFFFF};
  std::memcpy(x.At(0), bits, sizeof bits);
  ASSERT_EQ(ef_apply_tensor(EF_OP_ABS, EF_ACCURACY_STANDARD, x.View(), y.View(), nullptr), EF_OK);
  EXPECT_EQ(y.Get<uint16_t>(0), 0x3F80);
  EXPECT_EQ(y.Get<uint16_t>(1), 0x3F82);
  EXPECT_EQ(y.Value(2), INFINITY);
  EXPECT_TRUE(std::isnan(y.Value(3)));
}

TEST(Tensor, WorksInPlaceEvenAcrossTypes) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 60; ++trial) {
    Tensor x(trial % 2 ? kS32 : kF32, RandomShape(random, trial < 4 ? 200000 : 5000));
    x.Scramble(random, false);
    x.Fill(random);
    Tensor y = x;
    y.type = kF32;
    ASSERT_EQ(ef_apply_tensor(EF_OP_ABS, EF_ACCURACY_STANDARD, x.View(), y.View(), Pool()), EF_OK);
    DLTensor same = *x.View();
    same.dtype = kF32;
    ASSERT_EQ(ef_apply_tensor(EF_OP_ABS, EF_ACCURACY_STANDARD, x.View(), &same, Pool()), EF_OK);
    ASSERT_TRUE(x.memory == y.memory) << "trial " << trial;
  }
}

TEST(Tensor, WorkersAdoptTheCallersModeForOneCall) {
  Tensor x(kF32, {1 << 21});
  const float tiny = 0x1.2345p-70F;
  for (int i = 0; i < x.Count(); ++i) std::memcpy(x.At(i), &tiny, 4);
  const auto square = [&](pthreadpool_t pool) {
    Tensor y(kF32, x.shape);
    EXPECT_EQ(ef_apply_tensor(EF_OP_SQUARE, EF_ACCURACY_STANDARD, x.View(), y.View(), pool), EF_OK);
    return y.memory;
  };
  const auto usual = square(Pool());
  std::fenv_t saved;
  std::fegetenv(&saved);
#if defined(__x86_64__)
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#else
  asm volatile("msr fpcr, %0" : : "r"(uint64_t{1} << 24));
#endif
  const auto alone = square(nullptr);
  const auto together = square(Pool());
  std::fesetenv(&saved);
  EXPECT_TRUE(alone != usual);
  EXPECT_TRUE(alone == together);
  EXPECT_TRUE(square(Pool()) == usual);
}

TEST(Tensor, RefusesBeforeWriting) {
  const auto refusal = [](const std::function<void(DLTensor&, DLTensor&)>& spoil) {
    Tensor x(kF32, {4, 6});
    Tensor y(kF32, {4, 6});
    x.strides = y.strides = {6, 1};
    DLTensor from = *x.View();
    DLTensor to = *y.View();
    spoil(from, to);
    const ef_status status = Sigmoid(&from, &to);
    EXPECT_TRUE(x.memory == y.memory && y.memory == std::vector<uint8_t>(96));
    return status;
  };
#define EXPECT_REFUSAL(status, change)                                                           \
  EXPECT_EQ(refusal([]([[maybe_unused]] DLTensor& x, [[maybe_unused]] DLTensor& y) { change; }), \
            status)
  EXPECT_REFUSAL(EF_ERROR_INTEGER_OUTPUT, y.dtype = kS32);
  EXPECT_REFUSAL(EF_ERROR_DTYPE, x.dtype.code = kDLComplex);
  EXPECT_REFUSAL(EF_ERROR_SHAPE_MISMATCH, y.shape[1] = 5);
  EXPECT_REFUSAL(EF_ERROR_SHAPE_MISMATCH, y.ndim = 1);
  EXPECT_REFUSAL(EF_ERROR_DEVICE, y.device.device_type = kDLCUDA);
  EXPECT_REFUSAL(EF_ERROR_LANES, x.dtype.lanes = 4);
  EXPECT_REFUSAL(EF_ERROR_RANK, x.ndim = 17);
  EXPECT_REFUSAL(EF_ERROR_NEGATIVE_SIZE, x.shape[0] = y.shape[0] = -1);
  EXPECT_REFUSAL(EF_ERROR_SIZE_OVERFLOW, x.shape[0] = y.shape[0] = INT64_MAX / 2);
  EXPECT_REFUSAL(EF_ERROR_SIZE_OVERFLOW, x.strides[0] = INT64_MIN);
  EXPECT_REFUSAL(EF_ERROR_SIZE_OVERFLOW, y.byte_offset = UINT64_MAX);
  EXPECT_REFUSAL(EF_ERROR_NULL_DATA, x.data = nullptr);
  EXPECT_REFUSAL(EF_ERROR_MISALIGNED, x.byte_offset = 2);
  EXPECT_REFUSAL(EF_ERROR_SELF_OVERLAP, y.strides[0] = 0);
  EXPECT_REFUSAL(EF_ERROR_SELF_OVERLAP, y.strides[0] = 5);
  EXPECT_REFUSAL(EF_ERROR_OVERLAP, (y.data = x.data, y.byte_offset = 92));
  EXPECT_REFUSAL(EF_ERROR_OVERLAP, (y.data = x.data, y.strides[0] = 1, y.strides[1] = 4));
  EXPECT_REFUSAL(EF_ERROR_OVERLAP, (y.data = x.data, y.dtype = kF16));
  EXPECT_REFUSAL(EF_OK, (x.shape[0] = y.shape[0] = 0, x.data = y.data = nullptr));
  EXPECT_EQ(Sigmoid(nullptr, nullptr), EF_ERROR_INVALID_ARGUMENT);
}

TEST(Tensor, ResizeKeepsRankOrderAndCapacity) {
  Tensor y(kF32, {2, 3, 4, 5});
  y.strides = {60, 1, 15, 3};  // Channels last.
  const auto resize = [&](const Shape& shape, const uint8_t* order = nullptr) {
    return ef_tensor_resize(y.View(), static_cast<int32_t>(shape.size()), shape.data(), 120, order);
  };
  EXPECT_EQ(resize({11, 11, 1, 1}), EF_ERROR_CAPACITY);
  EXPECT_EQ(resize({120}), EF_ERROR_SHAPE_MISMATCH);
  EXPECT_EQ(resize({-1, 1, 1, 1}), EF_ERROR_NEGATIVE_SIZE);
  EXPECT_EQ(y.shape, (Shape{2, 3, 4, 5}));
  ASSERT_EQ(resize({2, 1, 2, 2}), EF_OK);
  ASSERT_EQ(resize({1, 6, 5, 4}), EF_OK);
  EXPECT_EQ(y.strides, (Shape{120, 1, 24, 6}));
  ASSERT_EQ(resize({1, 1, 1, 1}), EF_OK);
  const uint8_t repeated[] = {0, 2, 2, 1};
  const uint8_t channels_last[] = {0, 2, 3, 1};
  EXPECT_EQ(resize({2, 3, 4, 5}, repeated), EF_ERROR_INVALID_ARGUMENT);
  ASSERT_EQ(resize({2, 3, 4, 5}, channels_last), EF_OK);
  EXPECT_EQ(y.strides, (Shape{60, 1, 15, 3}));
}

TEST(Tensor, QuantizedPlansMatchArraysAndNameTheFirstBadIndex) {
  std::mt19937 random(4);
  for (const auto& [type, codes] : {std::pair(EF_TYPE_S8, kS8), {EF_TYPE_S16, kS16}}) {
    const ef_quantized_spec spec = {EF_OP_SQRT, type, {0.5F, 0}, {0.1F, 0}};
    ef_quantized_plan* plan = nullptr;
    ASSERT_EQ(ef_quantized_create(&spec, &plan), EF_OK);
    for (int trial = 0; trial < 60; ++trial) {
      Tensor x(codes, RandomShape(random, trial < 12 ? 300000 : 3000));
      Tensor y(codes, x.shape);
      Tensor dense(codes, x.shape);
      x.Scramble(random, true);
      y.Scramble(random, false);
      for (uint8_t& byte : x.memory) byte = random() % 128;
      for (int i = 0; i < trial % 2 * 5; ++i) {
        x.At(static_cast<int64_t>(random()) % x.Count())[x.Size() - 1] = 0x80;
      }
      for (int64_t i = 0; i < x.Count(); ++i) std::memcpy(dense.At(i), x.At(i), x.Size());
      size_t expected_index = 0;
      size_t index = 0;
      const ef_status status =
          ef_quantized_run(plan, x.Count(), dense.At(0), dense.At(0), &expected_index);
      Tensor expected = y;
      for (int64_t i = 0; status == EF_OK && i < x.Count(); ++i) {
        std::memcpy(expected.At(i), dense.At(i), x.Size());
      }
      EXPECT_EQ(status, trial % 2 ? EF_ERROR_DOMAIN : EF_OK);
      EXPECT_EQ(ef_quantized_run_tensor(plan, x.View(), y.View(), Pool(), &index), status);
      EXPECT_EQ(index, expected_index);
      EXPECT_TRUE(y.memory == expected.memory) << "trial " << trial;
    }
    Tensor floats(kF32, {2});
    EXPECT_EQ(ef_quantized_run_tensor(plan, floats.View(), floats.View(), nullptr, nullptr),
              EF_ERROR_DTYPE);
    ef_quantized_destroy(plan);
  }
}

TEST(Tensor, HasMoreThanFourBillionElements) {
  if (!std::getenv("EVERYFLOAT_EXHAUSTIVE")) GTEST_SKIP() << "needs 4 GB; use --config=exhaustive";
  Tensor x(kS8, {(int64_t{1} << 32) + 77});
  const ef_quantized_spec spec = {EF_OP_LOGICAL_NOT, EF_TYPE_S8, {1, 0}, {1, 0}};
  ef_quantized_plan* plan = nullptr;
  ASSERT_EQ(ef_quantized_create(&spec, &plan), EF_OK);
  x.memory.back() = 5;
  EXPECT_EQ(ef_quantized_run_tensor(plan, x.View(), x.View(), Pool(), nullptr), EF_OK);
  ef_quantized_destroy(plan);
  EXPECT_EQ(std::ranges::count(x.memory, 1), x.Count() - 1);
  EXPECT_EQ(x.memory.back(), 0);
}

}  // namespace
}  // namespace everyfloat::test
