// Every quantized row of the registry that this CPU can run, against the scalar definitions.
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <cmath>
#include <cstring>
#include <random>

#include "everyfloat/fixed_point.h"
#include "src/quantized/arithmetic.h"
#include "src/quantized/tables.h"
#include "test/quantized/plans.h"

namespace everyfloat::quantized {
namespace {

// Memory between two pages that fault when touched.
class Fenced {
 public:
  Fenced() { mprotect(begin<char>(), kSize, PROT_READ | PROT_WRITE); }
  ~Fenced() { munmap(mapping_, 3 * kSize); }
  template <class T>
  T* begin() {
    return reinterpret_cast<T*>(static_cast<char*>(mapping_) + kSize);
  }
  template <class T>
  T* end() {
    return begin<T>() + kSize / sizeof(T);
  }

 private:
  static constexpr size_t kSize = 65536;
  void* mapping_ = mmap(nullptr, 3 * kSize, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
};

std::vector<const ef_kernel*> Runnable(KernelList list) {
  std::vector<const ef_kernel*> kernels;
  for (const ef_kernel& row : list) {
    const ef_kernel* registered = nullptr;
    EXPECT_EQ(ef_kernel_from_name(row.name, &registered), EF_OK);
    EXPECT_EQ(registered, &row);
    if (ef_isa_supported(row.isa)) kernels.push_back(&row);
  }
  EXPECT_FALSE(kernels.empty());
  return kernels;
}

std::vector<int> Defined(const ef_quantized_spec& spec) {
  std::vector<int16_t> outputs(Count(CodesOf(spec.type)));
  ComputeOutputs(spec, outputs.data());
  return {outputs.begin(), outputs.end()};
}

template <class T>
void CheckEveryLength(const ef_quantized_spec& spec) {
  const OwnedPlan plan = Create(spec);
  ASSERT_EQ(ef_quantized_plan_kernel(plan.get()), spec.kernel);
  const std::vector<int> table = Defined(spec);
  std::mt19937 random(1);
  Fenced from, to;
  for (size_t n = 0; n <= 300; ++n) {
    for (T* x : {from.begin<T>(), from.end<T>() - n}) {
      for (T* y : {to.begin<T>(), to.end<T>() - n, x}) {
        std::vector<T> expected(n);
        for (size_t i = 0; i < n; ++i) {
          x[i] = static_cast<T>(random());
          expected[i] = static_cast<T>(table[x[i] - CodesOf(spec.type).min]);
        }
        ASSERT_EQ(ef_quantized_run(plan.get(), n, x, y, nullptr), EF_OK);
        ASSERT_EQ(std::vector<T>(y, y + n), expected) << Describe(spec) << " n " << n;
      }
    }
  }
}

TEST(Kernels, KeepInsideTheirArraysAtEveryLengthAndInPlace) {
  for (const ef_kernel* kernel : Runnable(kLookupKernels)) {
    ef_quantized_spec spec = {EF_OP_SIN, kernel->type, {0.7f, 3}, {0.008f, 100}};
    spec.kernel = kernel;
    WithType(spec.type, [&]<class T>(T) { CheckEveryLength<T>(spec); });
  }
  for (const ef_kernel* kernel : Runnable(kInterpolationKernels)) {
    ef_quantized_spec spec = TfliteSpec(EF_OP_SIGMOID, EF_TYPE_S16, {0.0003f, 0});
    spec.kernel = kernel;
    CheckEveryLength<int16_t>(spec);
  }
}

TEST(Kernels, LookUpEveryCodeThroughWindowsOfEveryWidth) {
  for (const ef_kernel* kernel : Runnable(kLookupKernels)) {
    const ef_code_range codes = CodesOf(kernel->type);
    const int32_t middle = codes.min + Count(codes) / 2;
    // The identity, so that the activation range is the window.
    ef_quantized_spec spec = {EF_OP_FLOOR, kernel->type, {1, middle}, {1, middle}};
    spec.kernel = kernel;
    spec.has_activation = 1;
    const int32_t step = Count(codes) == 256 ? 1 : 65535;
    for (int32_t span = 0; span < Count(codes); span += step) {
      for (const int32_t first : {codes.min, middle - (span + 1) / 2, codes.max - span}) {
        spec.activation = {first, first + span};
        std::vector<int> expected;
        for (int32_t code = codes.min; code <= codes.max; ++code) {
          expected.push_back(std::clamp(code, first, first + span));
        }
        ASSERT_TRUE(Outputs(spec, codes) == expected) << Describe(spec) << first << ' ' << span;
      }
    }
  }
}

TEST(Kernels, InterpolateEveryCodeAtEveryShift) {
  std::mt19937 random(2);
  std::vector<float> scales = {0x1p-12f, 0x1p-11f, 0x1p-149f, 2.6666f};
  for (int exponent = -34; exponent <= 0; ++exponent) {
    scales.push_back(std::ldexp(std::uniform_real_distribution<float>(1, 2)(random), exponent));
  }
  for (size_t i = 0; i < scales.size(); ++i) {
    for (const ef_op op : {EF_OP_SIGMOID, EF_OP_TANH}) {
      ef_quantized_spec spec = TfliteSpec(op, EF_TYPE_S16, {scales[i], 0});
      spec.has_activation = i % 3 == 2;
      spec.activation = i % 2 ? ef_code_range{-20000, 30000} : ef_code_range{-40000, -5};
      const std::vector<int> expected = Defined(spec);
      for (const ef_kernel* kernel : Runnable(kInterpolationKernels)) {
        spec.kernel = kernel;
        ASSERT_TRUE(Outputs(spec, CodesOf(EF_TYPE_S16)) == expected) << Describe(spec);
      }
    }
  }
}

template <class T>
void CheckRequantize(const ef_requantization& spec, const std::vector<int32_t>& accumulators) {
  const size_t n = accumulators.size();
  const ef_code_range range = OutputRange(spec);
  std::vector<T> expected(n);
  for (size_t i = 0; i < n; ++i) {
    const int64_t steps =
        ef_multiply_by_quantized_multiplier(accumulators[i], spec.multiplier, spec.rounding);
    expected[i] =
        static_cast<T>(std::clamp<int64_t>(steps + spec.zero_point, range.min, range.max));
  }
  static Fenced from, to;
  int32_t* x = from.end<int32_t>() - n;
  std::ranges::copy(accumulators, x);
  for (void* y : {static_cast<void*>(to.end<T>() - n), static_cast<void*>(x)}) {
    ASSERT_EQ(ef_requantize(&spec, n, x, y), EF_OK);
    ASSERT_TRUE(n == 0 || std::memcmp(y, expected.data(), n * sizeof(T)) == 0)
        << spec.kernel->name << " mantissa " << spec.multiplier.mantissa << " shift "
        << spec.multiplier.shift << " rounding " << spec.rounding;
  }
}

TEST(Kernels, RequantizeAsTheScalarPrimitivesDo) {
  std::mt19937 random(3);
  const auto any = [&] { return static_cast<int32_t>(random()); };
  for (const ef_kernel* kernel : Runnable(kRequantizeKernels)) {
    const ef_code_range codes = CodesOf(kernel->type);
    std::uniform_int_distribution<int32_t> code(codes.min, codes.max);
    for (int32_t shift = -34; shift <= 34; ++shift) {
      for (const int32_t mantissa : {0, 3, 1 << 30, -(1 << 30), INT32_MAX, INT32_MIN, any(),
                                     (any() & INT32_MAX) | 1 << 30}) {
        std::vector<int32_t> x = {INT32_MIN, INT32_MAX, INT32_MIN + 1, 0, 1, -1};
        for (size_t i = random() % 200; i > 0; --i) {
          // Odd multiples of a power of two make ties.
          const int32_t value = any() >> random() % 32;
          x.push_back(i % 2 ? value : (value % 64 | 1) << std::clamp(-shift, 0, 24));
        }
        for (const ef_rounding rounding : {EF_ROUNDING_DOUBLE, EF_ROUNDING_SINGLE}) {
          const auto [low, high] = std::minmax({code(random), code(random)});
          const ef_requantization spec = {kernel->type,   {mantissa, shift}, code(random), rounding,
                                          any() % 4 == 0, {low, high},       kernel};
          WithType(spec.type, [&]<class T>(T) { CheckRequantize<T>(spec, x); });
          if (HasFatalFailure()) return;
        }
      }
    }
  }
}

// Plans

constexpr ef_quantized_spec kValid = {EF_OP_SIGMOID, EF_TYPE_S8, {0.1f, 0}, {0x1p-8f, -128}};

template <class Change>
ef_status StatusAfter(Change change) {
  ef_quantized_spec spec = kValid;
  change(spec);
  ef_quantized_plan* plan = nullptr;
  const ef_status status = ef_quantized_create(&spec, &plan);
  EXPECT_EQ(plan != nullptr, status == EF_OK);
  ef_quantized_destroy(plan);
  return status;
}
#define STATUS_AFTER(...) StatusAfter([&](ef_quantized_spec& spec) { __VA_ARGS__; })

TEST(Plan, RefusesABadSpecByItsCause) {
  for (const float scale : {0.0f, -0.0f, -1.0f, INFINITY, NAN}) {
    EXPECT_EQ(STATUS_AFTER(spec.input.scale = scale), EF_ERROR_SCALE);
    EXPECT_EQ(STATUS_AFTER(spec.output.scale = scale), EF_ERROR_SCALE);
  }
  EXPECT_EQ(STATUS_AFTER(spec.input.zero_point = 128), EF_ERROR_ZERO_POINT);
  EXPECT_EQ(STATUS_AFTER(spec.output.zero_point = -129), EF_ERROR_ZERO_POINT);
  EXPECT_EQ(STATUS_AFTER(spec.type = EF_TYPE_U8), EF_ERROR_ZERO_POINT);
  for (const ef_code_range range : {ef_code_range{1, 0}, {128, 300}, {INT32_MAX, INT32_MIN}}) {
    EXPECT_EQ(STATUS_AFTER(spec.has_activation = 1, spec.activation = range),
              EF_ERROR_ACTIVATION_RANGE);
  }
  EXPECT_EQ(STATUS_AFTER(spec.type = EF_TYPE_F32), EF_ERROR_UNSUPPORTED);
  EXPECT_EQ(STATUS_AFTER(spec.op = EF_OP_ANY), EF_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(STATUS_AFTER(spec.arithmetic = EF_ARITHMETIC_COUNT), EF_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(STATUS_AFTER(spec.arithmetic = EF_ARITHMETIC_NNACL), EF_ERROR_UNSUPPORTED);
  EXPECT_EQ(STATUS_AFTER(spec = TfliteSpec(EF_OP_EXP, EF_TYPE_S8, {1, 0})), EF_ERROR_UNSUPPORTED);
  EXPECT_EQ(STATUS_AFTER(spec.arithmetic = EF_ARITHMETIC_TFLITE, spec.output.zero_point = 0),
            EF_ERROR_OUTPUT_QUANTIZATION);
  EXPECT_EQ(STATUS_AFTER(spec.arithmetic = EF_ARITHMETIC_TFLITE, spec.output.scale = 1 / 255.0f),
            EF_ERROR_OUTPUT_QUANTIZATION);
  EXPECT_EQ(STATUS_AFTER(spec = TfliteSpec(EF_OP_TANH, EF_TYPE_S16, {0.001f, 1})),
            EF_ERROR_OUTPUT_QUANTIZATION);
  EXPECT_EQ(STATUS_AFTER(spec.kernel = &kRequantizeKernels[0]), EF_ERROR_UNSUPPORTED);
  EXPECT_EQ(STATUS_AFTER(spec.kernel = &kInterpolationKernels[0]), EF_ERROR_UNSUPPORTED);
}

TEST(Plan, StaysInsideTheCallersMemory) {
  for (const ef_quantized_spec& spec : {kValid, TfliteSpec(EF_OP_TANH, EF_TYPE_S16, {0.001f, 0}),
                                        TfliteSpec(EF_OP_TANH, EF_TYPE_S16, {6, 0})}) {
    size_t size = 0;
    ASSERT_EQ(ef_quantized_plan_size(&spec, &size), EF_OK);
    std::vector<uint8_t> memory(size + 64, 0xA5);
    ef_quantized_plan* plan = nullptr;
    EXPECT_EQ(ef_quantized_prepare(&spec, memory.data(), size - 1, &plan), EF_ERROR_PLAN_MEMORY);
    EXPECT_EQ(ef_quantized_prepare(&spec, &memory[8], size, &plan), EF_ERROR_PLAN_MEMORY);
    EXPECT_EQ(ef_quantized_prepare(&spec, nullptr, size, &plan), EF_ERROR_PLAN_MEMORY);
    EXPECT_EQ(std::ranges::count(memory, 0xA5), memory.size());
    ASSERT_EQ(ef_quantized_prepare(&spec, memory.data(), size, &plan), EF_OK);
    EXPECT_EQ(std::count(memory.end() - 64, memory.end(), 0xA5), 64);
    WithType(spec.type, [&]<class T>(T) {
      T code = 7;
      ASSERT_EQ(ef_quantized_run(plan, 1, &code, &code, nullptr), EF_OK);
      EXPECT_EQ(code, Output(spec, 7));
    });
  }
}

TEST(Plan, NamesTheFirstCodeOutsideTheDomainAndWritesNothing) {
  for (const ef_type type : kTypes) {
    WithType(type, [&]<class T>(T) {
      const OwnedPlan plan = Create({EF_OP_SQRT, type, {0.5f, 9}, {0.1f, 0}});
      for (size_t first = 0; first < 600; ++first) {
        std::vector<T> x(600, static_cast<T>(first % 2 ? 9 : CodesOf(type).max));
        x.back() = x[first] = static_cast<T>(first % 3 ? 8 : CodesOf(type).min);
        std::vector<T> y(x.size(), 77);
        size_t index = 1000;
        ASSERT_EQ(ef_quantized_run(plan.get(), x.size(), x.data(), y.data(), &index),
                  EF_ERROR_DOMAIN);
        ASSERT_EQ(index, first);
        ASSERT_EQ(std::ranges::count(y, 77), y.size());
        ASSERT_EQ(ef_quantized_run(plan.get(), first, x.data(), y.data(), nullptr), EF_OK);
      }
    });
  }
}

TEST(Plan, MayHaveAnEmptyDomain) {
  const OwnedPlan plan = Create({EF_OP_RSQRT, EF_TYPE_S8, {1, 127}, {1, 0}, EF_ARITHMETIC_NNACL});
  int8_t code = 127;
  EXPECT_EQ(ef_quantized_run(plan.get(), 1, &code, &code, nullptr), EF_ERROR_DOMAIN);
  EXPECT_EQ(ef_quantized_run(plan.get(), 0, &code, &code, nullptr), EF_OK);
}

TEST(Plan, RefusesNullAndOverlappingArrays) {
  const OwnedPlan plan = Create(kValid);
  int32_t words[4] = {};
  auto* bytes = reinterpret_cast<int8_t*>(words);
  EXPECT_EQ(ef_quantized_run(plan.get(), 0, nullptr, nullptr, nullptr), EF_OK);
  EXPECT_EQ(ef_quantized_run(plan.get(), 1, bytes, nullptr, nullptr), EF_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(ef_quantized_run(nullptr, 1, bytes, bytes, nullptr), EF_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(ef_quantized_run(plan.get(), 4, bytes, bytes + 3, nullptr), EF_ERROR_OVERLAP);
  EXPECT_EQ(ef_quantized_run(plan.get(), 4, bytes + 4, bytes, nullptr), EF_OK);
  ef_requantization spec = {EF_TYPE_S8, {1 << 30, 0}};
  EXPECT_EQ(ef_requantize(&spec, 2, words, bytes + 7), EF_ERROR_OVERLAP);
  EXPECT_EQ(ef_requantize(&spec, 2, words, bytes + 8), EF_OK);
  spec.zero_point = 128;
  EXPECT_EQ(ef_requantize(&spec, 2, words, bytes + 8), EF_ERROR_ZERO_POINT);
}

}  // namespace
}  // namespace everyfloat::quantized
