/* Any function of everyfloat.h on s8, u8 and s16 codes. Prepare a plan once, then run it from any
 * thread, any number of times:
 *
 *   ef_quantized_spec spec = {EF_OP_SIGMOID, EF_TYPE_S8, {0.1f, 0}, {1 / 256.0f, -128}};
 *   ef_quantized_plan* plan;
 *   ef_quantized_create(&spec, &plan);
 *   ef_quantized_run(plan, n, x, y, NULL);
 *   ef_quantized_destroy(plan);
 *
 * docs/quantized-arithmetic.md defines every output. */
#ifndef EVERYFLOAT_QUANTIZED_H_
#define EVERYFLOAT_QUANTIZED_H_

#include <stddef.h>
#include <stdint.h>

#include "everyfloat.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ef_arithmetic EF_INT {
  EF_ARITHMETIC_NEAREST = 0, /* the code nearest to the true value; every function and type */
  EF_ARITHMETIC_TFLITE,      /* as TFLite's reference kernels; sigmoid and tanh */
  EF_ARITHMETIC_NNACL,       /* as MindSpore Lite; eleven functions on s8 */
  EF_ARITHMETIC_COUNT,
} ef_arithmetic;

/* The code q stands for scale * (q - zero_point). */
typedef struct ef_quantization {
  float scale;
  int32_t zero_point;
} ef_quantization;

/* The codes from min to max, both included. */
typedef struct ef_code_range {
  int32_t min;
  int32_t max;
} ef_code_range;

/* What a plan computes. The fields after `output` may be left zero. */
typedef struct ef_quantized_spec {
  ef_op op;
  ef_type type; /* EF_TYPE_S8, EF_TYPE_U8 or EF_TYPE_S16, of both input and output */
  ef_quantization input;
  ef_quantization output;
  ef_arithmetic arithmetic;
  int has_activation;       /* whether to clamp the outputs to... */
  ef_code_range activation; /* ...those codes of this range that the type has */
  const ef_kernel* kernel;  /* a row of the registry, or null for this CPU's default */
} ef_quantized_spec;

/* Immutable. It does not refer to its spec. */
typedef struct ef_quantized_plan ef_quantized_plan;

/* Preparation refuses a spec with:
 *   EF_ERROR_SCALE, EF_ERROR_ZERO_POINT or EF_ERROR_ACTIVATION_RANGE;
 *   EF_ERROR_OUTPUT_QUANTIZATION  if the arithmetic fixes a scale or zero point at another value;
 *   EF_ERROR_UNSUPPORTED          if the arithmetic lacks the function or the type, or spec->kernel
 *                                 cannot run this plan on this CPU.
 * It sets *plan to null when it fails. */

/* A plan on the heap. Destroying null does nothing. */
EF_API ef_status ef_quantized_create(const ef_quantized_spec* spec, ef_quantized_plan** plan);
EF_API void ef_quantized_destroy(ef_quantized_plan* plan);

enum {
  EF_QUANTIZED_PLAN_ALIGNMENT = 16,
  EF_QUANTIZED_PLAN_MAX_SIZE_8 = 576,     /* bytes enough for any s8 or u8 plan */
  EF_QUANTIZED_PLAN_MAX_SIZE_16 = 131136, /* and for any s16 plan */
};

/* A plan in the caller's memory, which must be aligned to EF_QUANTIZED_PLAN_ALIGNMENT and hold the
 * bytes that ef_quantized_plan_size asks for. The plan lasts as long as the memory: do not destroy
 * it. A failure leaves the memory untouched. */
EF_API ef_status ef_quantized_plan_size(const ef_quantized_spec* spec, size_t* size);
EF_API ef_status ef_quantized_prepare(const ef_quantized_spec* spec, void* memory, size_t size,
                                      ef_quantized_plan** plan);

/* Maps the n codes of x to y. y may be x, and must not otherwise overlap it. Allocates nothing.
 * If a code is outside the plan's domain, returns EF_ERROR_DOMAIN, leaves y untouched and sets
 * *bad_index, unless that is null, to the first such index. */
EF_API ef_status ef_quantized_run(const ef_quantized_plan* plan, size_t n, const void* x, void* y,
                                  size_t* bad_index);

/* The codes that the plan accepts. If min > max there are none. */
EF_API ef_code_range ef_quantized_plan_domain(const ef_quantized_plan* plan);
EF_API const ef_kernel* ef_quantized_plan_kernel(const ef_quantized_plan* plan);

/* The output quantization that runtimes use for sigmoid and tanh, and that EF_ARITHMETIC_TFLITE
 * requires. EF_ERROR_UNSUPPORTED for any other function. */
EF_API ef_status ef_quantized_usual_output(ef_op op, ef_type type, ef_quantization* output);

/* "nearest", "tflite", "nnacl". As for the other names, letter case is ignored. */
EF_API const char* ef_arithmetic_name(ef_arithmetic arithmetic);
EF_API ef_status ef_arithmetic_from_name(const char* name, ef_arithmetic* arithmetic);

#ifdef __cplusplus
}
#endif

#endif /* EVERYFLOAT_QUANTIZED_H_ */
