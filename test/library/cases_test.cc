// Inputs that other libraries got wrong in public bug reports, with right values from mpmath.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "test/library/support.h"

namespace everyfloat {
namespace {

constexpr double kInf = std::numeric_limits<double>::infinity();

enum Check { kExact, kBound };

struct Case {
  const char* op;
  const char* type;
  double input;
  double right;
  Check check;
  const char* fault_seen_elsewhere;
};

constexpr Case kCases[] = {
    {"sigmoid", "f32", -18.0, 1.5229979512760348944e-8, kBound, "result came out negative"},
    {"sigmoid", "f32", -90.0, 8.1940126239905154304e-40, kBound,
     "NaN from an overflowing exponential"},
    {"sigmoid", "f32", -100.0, 3.720075976020835963e-44, kBound,
     "subnormal result flushed to zero"},
    {"sigmoid", "f32", NAN, NAN, kExact, "NaN turned into a number"},
    {"sigmoid", "f32", kInf, 1, kExact, "limit missed"},
    {"sigmoid", "f32", -kInf, 0, kExact, "limit missed"},
    {"sigmoid", "f32", 0, 0.5, kExact, "exact point missed"},
    {"sigmoid", "bf16", 5.5, 0.99592986228410387267, kBound, "fell as the input rose to 5.75"},
    {"sigmoid", "bf16", 5.75, 0.9968273171575148105, kBound, "fell below the result for 5.5"},
    {"tanh", "f32", 8.510890007019043, 0.99999991898511016024, kBound, "result above 1"},
    {"tanh", "f32", 3.0, 0.99505475368673045133, kBound, "last element differed from the others"},
    {"tanh", "f32", -0.0, -0.0, kExact, "sign of zero lost"},
    {"tanh", "f16", 9.0, 0.99999996954004097448, kBound, "result above 1"},
    {"exp", "f32", NAN, NAN, kExact, "NaN turned into 0"},
    {"exp", "f32", 88.5, 2.7230878250681116121e+38, kBound, "overflowed too early"},
    {"log", "f32", 9.99994610111476e-41, -92.103409109664876904, kBound, "subnormal input misread"},
    {"log", "f32", 0.9999997615814209, -2.3841860752327644791e-7, kBound,
     "no relative accuracy near 1"},
    {"log", "f32", kInf, kInf, kExact, "finite result"},
    {"cos", "f32", 10000000000.0, 0.87311962267685600118, kBound, "result far outside [-1, 1]"},
    {"cos", "f64", 0, 1, kExact, "exact point missed"},
    {"sqrt", "f32", kInf, kInf, kExact, "NaN from x * rsqrt(x)"},
    {"sqrt", "f32", -0.0, -0.0, kExact, "treated as negative"},
    {"rsqrt", "f32", 9.99994610111476e-41, 1.0000026949551561567e+20, kBound,
     "subnormal input read as zero"},
    {"gelu", "f32", -5.5, -1.0444259356238245661e-7, kBound, "negative tail lost to cancellation"},
    {"gelu", "f32", kInf, kInf, kExact, "NaN"},
    {"gelu", "f32", -kInf, -0.0, kExact, "NaN from infinity times zero"},
    {"gelu", "f16", 32768.0, 32768.0, kBound, "overflow in the vector body only"},
    {"round", "f32", 2.5, 3, kExact, "tie rule"},
    {"round-even", "f32", 2.5, 2, kExact, "tie rule"},
    {"round-even", "f32", -0.5, -0.0, kExact, "sign of zero lost"},
};

// Runs an array long enough to reach the unrolled loop and the tail, which must agree.
double Result(const ef_kernel& kernel, double input) {
  constexpr size_t kCount = 263;
  const size_t size = ef_type_size(kernel.type);
  const uint64_t bits = Encode(kernel.type, input);
  Bytes inputs(kCount * size);
  for (size_t i = 0; i < kCount; ++i) std::memcpy(&inputs[i * size], &bits, size);
  const Bytes outputs = Outputs(kernel, inputs);
  EXPECT_EQ(FirstDifference(kernel.type, kCount - 1, &outputs[0], &outputs[size]), kCount - 1);
  return Decode(kernel.type, ElementAt(kernel.type, outputs.data(), 0));
}

double Ulp(ef_type type, double value) {
  const auto [digits, min_exponent] = type == EF_TYPE_F16    ? std::pair(11, -14)
                                      : type == EF_TYPE_BF16 ? std::pair(8, -126)
                                                             : std::pair(24, -126);
  return std::ldexp(1, std::max(std::ilogb(value), min_exponent) - digits + 1);
}

std::vector<const ef_kernel*> KernelsFor(const char* op_name, const char* type_name) {
  std::vector<const ef_kernel*> kernels = RunnableKernels();
  std::erase_if(kernels, [&](const ef_kernel* kernel) {
    return std::strcmp(ef_op_name(kernel->op), op_name) != 0 ||
           std::strcmp(ef_type_name(kernel->type), type_name) != 0;
  });
  EXPECT_FALSE(kernels.empty());
  return kernels;
}

TEST(Cases, EveryKernelGetsThemRight) {
  for (const Case& c : kCases) {
    for (const ef_kernel* kernel : KernelsFor(c.op, c.type)) {
      SCOPED_TRACE(testing::Message() << kernel->name << " at " << c.input << "; elsewhere, "
                                      << c.fault_seen_elsewhere);
      const double result = Result(*kernel, c.input);
      if (std::isnan(c.right)) {
        EXPECT_TRUE(std::isnan(result));
      } else if (c.check == kExact) {
        EXPECT_EQ(Encode(kernel->type, result), Encode(kernel->type, c.right));
      } else {
        EXPECT_NEAR(result, c.right, kernel->max_ulp * Ulp(kernel->type, c.right));
        EXPECT_EQ(std::signbit(result), std::signbit(c.right));
        if (std::abs(c.right) <= 1) {
          EXPECT_LE(std::abs(result), 1);
        }
      }
    }
  }
}

TEST(Cases, Bf16SigmoidDoesNotFall) {
  for (const ef_kernel* kernel : KernelsFor("sigmoid", "bf16")) {
    EXPECT_LE(Result(*kernel, 5.5), Result(*kernel, 5.75)) << kernel->name;
  }
}

}  // namespace
}  // namespace everyfloat
