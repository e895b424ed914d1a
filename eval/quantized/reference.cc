#include "eval/quantized/reference.h"

#include <mpfr.h>

#include <algorithm>

#include "eval/reference.h"
#include "src/quantized/codes.h"

namespace everyfloat::quantized {

float RealValue(ef_quantization quantization, int32_t code) {
  return static_cast<float>(double{quantization.scale} * (code - quantization.zero_point));
}

long double ApproximateValue(ef_op op, float x) { return ReferenceOf(op).approximate.wide(x); }

// Every step rounds toward zero, and ties go away from it. So a value that hugs a tie from inside,
// as on an asymptote, is never mistaken for the tie, and one that is exactly a tie stays so.
std::optional<int32_t> NearestCode(const ef_quantized_spec& spec, int32_t code) {
  // Enough to show the first term that parts f from its tangent at the smallest x.
  constexpr mpfr_prec_t kPrecision = 384;
  MPFR_DECL_INIT(x, kPrecision);
  MPFR_DECL_INIT(y, kPrecision);
  mpfr_set_flt(x, RealValue(spec.input, code), MPFR_RNDN);
  ReferenceOf(spec.op).exact(y, x);
  if (mpfr_nan_p(y)) return std::nullopt;
  mpfr_div_d(y, y, spec.output.scale, MPFR_RNDZ);
  mpfr_round(y, y);
  const ef_code_range range = OutputRange(spec);
  return static_cast<int32_t>(
      std::clamp<double>(mpfr_get_d(y, MPFR_RNDN) + spec.output.zero_point, range.min, range.max));
}

}  // namespace everyfloat::quantized
