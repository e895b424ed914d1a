#include "bench/quantized/peers.h"

#include <algorithm>
#include <cmath>
#include <memory>

#ifdef EF_WITH_XNNPACK
#include <xnnpack.h>
#endif

#include "common/error.h"
#include "eval/quantized/plan.h"
#include "eval/quantized/settings.h"
#include "src/quantized/codes.h"
#include "src/quantized/interpolation.h"

namespace everyfloat::quantized {
namespace {

using Formula = float (*)(float);

constexpr Formula kFormulas[EF_OP_COUNT] = {
    [](float x) { return 1 / (1 + std::exp(-x)); },
    tanhf,
    [](float x) { return x / (1 + std::exp(-x)); },
    [](float x) { return x / 2 * (1 + std::erf(x * 0.70710678f)); },
    expf,
    logf,
    sinf,
    cosf,
    sqrtf,
    [](float x) { return 1 / std::sqrt(x); },
    fabsf,
    [](float x) { return x * x; },
    floorf,
    ceilf,
    roundf,
    rintf,
    [](float x) { return static_cast<float>(x == 0); }};

// Dequantizes, calls libm and requantizes.
template <class T>
void ThroughFloat(const ef_quantized_spec& spec, size_t n, const void* x, void* y) {
  const Formula f = kFormulas[spec.op];
  const ef_quantization in = spec.input;
  const float inverse_scale = 1 / spec.output.scale;
  const int32_t zero_point = spec.output.zero_point;
  const auto fewest = static_cast<float>(OutputRange(spec).min - zero_point);
  const auto most = static_cast<float>(OutputRange(spec).max - zero_point);
  for (size_t i = 0; i < n; ++i) {
    const float real =
        f(in.scale * static_cast<float>(static_cast<const T*>(x)[i] - in.zero_point));
    const float steps = std::min(most, std::max(fewest, real * inverse_scale));
    static_cast<T*>(y)[i] = static_cast<T>(std::lrint(steps) + zero_point);
  }
}

// TFLite's 16-bit formulas at their scalar best: 32 bits, no clamp, and no branch to mispredict.
template <ef_op kOp>
void TfliteLoop(int32_t multiplier, int32_t shift, size_t n, const int16_t* x, int16_t* y) {
  constexpr int kBits = kFractionBits<kOp>;
  const auto half = static_cast<int32_t>((int64_t{1} << shift) / 2);
  for (size_t i = 0; i < n; ++i) {
    const int32_t position = (x[i] * multiplier + half) >> shift;
    const int32_t distance = std::min(std::abs(position), (255 << kBits) - 1);
    const int32_t low = kSigmoidKnots[distance >> kBits];
    const int32_t high = kSigmoidKnots[(distance >> kBits) + 1];
    const int32_t sum = (low << kBits) + (distance & ((1 << kBits) - 1)) * (high - low);
    const int32_t p = kOp == EF_OP_SIGMOID ? (sum + 512) >> 10 : ((sum + 128) >> 8) - 32768;
    y[i] = static_cast<int16_t>(position >= 0 ? p : (kOp == EF_OP_SIGMOID ? 32768 : 0) - p);
  }
}

#ifdef EF_WITH_XNNPACK
void Check(xnn_status status) {
  if (status != xnn_status_success)
    throw Error("XNNPACK refused this plan: status {}", int{status});
}

// Set-up is outside the timing.
template <class T>
auto Xnnpack(const ef_quantized_spec& spec, auto create, auto setup) {
  return [=](size_t n, const void* x, void* y) {
    const ef_code_range range = OutputRange(spec);
    xnn_operator_t created = nullptr;
    Check(xnn_initialize(nullptr));
    Check(create(1, 1, 1, static_cast<T>(spec.input.zero_point), spec.input.scale,
                 static_cast<T>(spec.output.zero_point), spec.output.scale,
                 static_cast<T>(range.min), static_cast<T>(range.max), 0, &created));
    const std::shared_ptr<xnn_operator> op(created, xnn_delete_operator);
    Check(setup(created, n, static_cast<const T*>(x), static_cast<T*>(y), nullptr));
    return Repeatedly([op] { xnn_run_operator(op.get(), nullptr); });
  };
}
#endif

}  // namespace

std::vector<Entrant> PeersOf(const ef_quantized_spec& spec) {
  const std::string prefix = Function{spec.type, spec.op}.Name() + "/peer/";
  const auto through_float = spec.type == EF_TYPE_S8   ? ThroughFloat<int8_t>
                             : spec.type == EF_TYPE_U8 ? ThroughFloat<uint8_t>
                                                       : ThroughFloat<int16_t>;
  std::vector<Entrant> peers = {
      SubjectEntrant({.name = prefix + "libm", .run = [=](size_t n, const void* x, void* y) {
                        through_float(spec, n, x, y);
                      }})};
  if (StatusOf(With(EF_ARITHMETIC_TFLITE, spec)) != EF_OK) return peers;

  if (spec.type == EF_TYPE_S16) {
    const Interpolation plan = Interpolation::Of(spec);
    const auto loop = spec.op == EF_OP_SIGMOID ? TfliteLoop<EF_OP_SIGMOID> : TfliteLoop<EF_OP_TANH>;
    const auto run = [=](size_t n, const void* x, void* y) {
      loop(plan.multiplier, plan.shift, n, static_cast<const int16_t*>(x),
           static_cast<int16_t*>(y));
    };
    if (plan.multiplier <= INT16_MAX) {
      peers.push_back(SubjectEntrant({.name = prefix + "tflite-loop", .run = run}));
    }
  }
#ifdef EF_WITH_XNNPACK
  if (spec.op == EF_OP_SIGMOID && spec.type == EF_TYPE_S8) {
    peers.push_back({prefix + "xnnpack",
                     Xnnpack<int8_t>(spec, xnn_create_sigmoid_nc_qs8, xnn_setup_sigmoid_nc_qs8)});
  } else if (spec.op == EF_OP_SIGMOID && spec.type == EF_TYPE_U8) {
    peers.push_back({prefix + "xnnpack",
                     Xnnpack<uint8_t>(spec, xnn_create_sigmoid_nc_qu8, xnn_setup_sigmoid_nc_qu8)});
  }
#endif
  return peers;
}

}  // namespace everyfloat::quantized
