/* The fixed-point steps of integer-only inference, with the results of gemmlowp and TFLite wherever
 * those do not overflow. The inline functions are freestanding C99, and defined for every argument.
 */
#ifndef EVERYFLOAT_FIXED_POINT_H_
#define EVERYFLOAT_FIXED_POINT_H_

#include <stddef.h>
#include <stdint.h>

#include "everyfloat.h"
#include "everyfloat/quantized.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The real number mantissa * 2^(shift - 31). */
typedef struct ef_multiplier {
  int32_t mantissa;
  int32_t shift;
} ef_multiplier;

typedef enum ef_rounding EF_INT {
  EF_ROUNDING_DOUBLE = 0, /* after the product and again after the shift, as gemmlowp does */
  EF_ROUNDING_SINGLE,     /* once, with ties toward +infinity */
} ef_rounding;

static inline int32_t ef_saturate_int32(int64_t x) {
  return x < INT32_MIN ? INT32_MIN : x > INT32_MAX ? INT32_MAX : (int32_t)x;
}

/* x * 2^exponent, saturated. An exponent below 0 counts as 0. */
static inline int32_t ef_saturating_shift_left(int32_t x, int64_t exponent) {
  if (exponent <= 0) return x;
  return ef_saturate_int32(x * (INT64_C(1) << (exponent < 31 ? exponent : 31)));
}

/* a * b / 2^31, rounded with ties toward +infinity, and saturated. */
static inline int32_t ef_saturating_rounding_doubling_high_mul(int32_t a, int32_t b) {
  return ef_saturate_int32(((int64_t)a * b + (INT64_C(1) << 30)) >> 31);
}

/* x / 2^exponent, rounded with ties away from zero. An exponent below 0 counts as 0. */
static inline int32_t ef_rounding_divide_by_pot(int32_t x, int64_t exponent) {
  if (exponent <= 0) return x;
  if (exponent > 32) return 0;
  return (int32_t)((x + (INT64_C(1) << (exponent - 1)) - (x < 0)) >> exponent);
}

/* x * multiplier, rounded as asked, and saturated. */
static inline int32_t ef_multiply_by_quantized_multiplier(int32_t x, ef_multiplier multiplier,
                                                          ef_rounding rounding) {
  const int64_t shift = multiplier.shift;
  const int64_t product = (int64_t)x * multiplier.mantissa;
  if (rounding == EF_ROUNDING_DOUBLE) {
    const int32_t shifted = ef_saturating_shift_left(x, shift);
    return ef_rounding_divide_by_pot(
        ef_saturating_rounding_doubling_high_mul(shifted, multiplier.mantissa), -shift);
  }
  if (shift < -32) return 0;
  if (shift > 30) return ef_saturating_shift_left(ef_saturate_int32(product), shift - 31);
  return ef_saturate_int32(((product >> (30 - shift)) + 1) >> 1);
}

/* The multiplier nearest to `real`, with 2^30 <= |mantissa| <= 2^31; or {0, 0} if its shift would
 * be below -31. EF_ERROR_SCALE if `real` is not finite. */
EF_API ef_status ef_quantize_multiplier(double real, ef_multiplier* multiplier);

/* How int32 accumulators become codes. The fields after `zero_point` may be left zero. */
typedef struct ef_requantization {
  ef_type type; /* of the codes: EF_TYPE_S8, EF_TYPE_U8 or EF_TYPE_S16 */
  ef_multiplier multiplier;
  int32_t zero_point;
  ef_rounding rounding;
  int has_activation;       /* whether to clamp the outputs to... */
  ef_code_range activation; /* ...those codes of this range that the type has */
  const ef_kernel* kernel;  /* a row of the registry, or null for this CPU's default */
} ef_requantization;

/* Sets y[i] to ef_multiply_by_quantized_multiplier(x[i]) + zero_point, clamped, for each i < n.
 * y may start where x does, and must not otherwise overlap it. */
EF_API ef_status ef_requantize(const ef_requantization* requantization, size_t n, const int32_t* x,
                               void* y);

#ifdef __cplusplus
}
#endif

#endif /* EVERYFLOAT_FIXED_POINT_H_ */
