#include "eval/quantized/reference.h"

#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "src/quantized/codes.h"

namespace everyfloat::quantized {
namespace {

// Enough to show the first term that parts f from its tangent at the smallest x.
constexpr mpfr_prec_t kPrecision = 384;

// Replaces x with f(x), every step rounded so that the magnitude can only fall short. Ties round
// away from zero, so a value that hugs a tie from inside, as on an asymptote, is never mistaken for
// it, and one that is exactly a tie stays so.
void EvaluateTowardZero(ef_op op, mpfr_ptr x) {
  MPFR_DECL_INIT(factor, kPrecision);
  switch (op) {
    case EF_OP_SIGMOID:
      mpfr_neg(x, x, MPFR_RNDN);
      mpfr_exp(x, x, MPFR_RNDU);
      mpfr_add_ui(x, x, 1, MPFR_RNDU);
      mpfr_ui_div(x, 1, x, MPFR_RNDZ);
      return;
    case EF_OP_SILU:
      mpfr_set(factor, x, MPFR_RNDN);
      EvaluateTowardZero(EF_OP_SIGMOID, factor);
      break;
    case EF_OP_GELU:
      mpfr_sqr(factor, x, MPFR_RNDN);
      mpfr_div_2ui(factor, factor, 1, MPFR_RNDN);
      mpfr_sqrt(factor, factor, mpfr_signbit(x) ? MPFR_RNDU : MPFR_RNDD);
      mpfr_setsign(factor, factor, !mpfr_signbit(x), MPFR_RNDN);
      mpfr_erfc(factor, factor, MPFR_RNDZ);
      mpfr_div_2ui(factor, factor, 1, MPFR_RNDZ);
      break;
    case EF_OP_TANH:
    case EF_OP_EXP:
    case EF_OP_LOG:
      (op == EF_OP_TANH ? mpfr_tanh : op == EF_OP_EXP ? mpfr_exp : mpfr_log)(x, x, MPFR_RNDZ);
      return;
    case EF_OP_SIN:
    case EF_OP_COS:
      (op == EF_OP_SIN ? mpfr_sin : mpfr_cos)(x, x, MPFR_RNDZ);
      return;
    case EF_OP_SQRT:
    case EF_OP_RSQRT:
      (op == EF_OP_SQRT ? mpfr_sqrt : mpfr_rec_sqrt)(x, x, MPFR_RNDZ);
      return;
    default:  // These are exact in any format with twice a float's bits.
      mpfr_set_ld(x, ApproximateValue(op, mpfr_get_flt(x, MPFR_RNDN)), MPFR_RNDN);
      return;
  }
  if (mpfr_zero_p(factor)) mpfr_set_zero(x, -1);  // Also the limit at -infinity.
  mpfr_mul(x, x, factor, MPFR_RNDZ);
}

}  // namespace

float RealValue(ef_quantization quantization, int32_t code) {
  return static_cast<float>(double{quantization.scale} * (code - quantization.zero_point));
}

long double ApproximateValue(ef_op op, float x) {
  using Real = long double;
  using Definition = Real (*)(Real);
  static constexpr Definition kDefinitions[EF_OP_COUNT] = {
      [](Real t) { return 1 / (1 + std::exp(-t)); },
      [](Real t) { return std::tanh(t); },
      [](Real t) { return t == -INFINITY ? 0 : t / (1 + std::exp(-t)); },
      [](Real t) {
        return t == -INFINITY ? 0 : t / 2 * std::erfc(-t / std::numbers::sqrt2_v<Real>);
      },
      [](Real t) { return std::exp(t); },
      [](Real t) { return std::log(t); },
      [](Real t) { return std::sin(t); },
      [](Real t) { return std::cos(t); },
      [](Real t) { return std::sqrt(t); },
      [](Real t) { return 1 / std::sqrt(t); },
      [](Real t) { return std::fabs(t); },
      [](Real t) { return t * t; },
      [](Real t) { return std::floor(t); },
      [](Real t) { return std::ceil(t); },
      [](Real t) { return std::round(t); },
      [](Real t) { return std::nearbyint(t); },
      [](Real t) { return static_cast<Real>(t == 0); }};
  return kDefinitions[op](x);
}

std::optional<int32_t> NearestCode(const ef_quantized_spec& spec, int32_t code) {
  MPFR_DECL_INIT(y, kPrecision);
  mpfr_set_flt(y, RealValue(spec.input, code), MPFR_RNDN);
  EvaluateTowardZero(spec.op, y);
  if (mpfr_nan_p(y)) return std::nullopt;
  mpfr_div_d(y, y, spec.output.scale, MPFR_RNDZ);
  mpfr_round(y, y);
  const ef_code_range range = OutputRange(spec);
  return static_cast<int32_t>(
      std::clamp<double>(mpfr_get_d(y, MPFR_RNDN) + spec.output.zero_point, range.min, range.max));
}

}  // namespace everyfloat::quantized
