/* everyfloat: elementwise SIMD kernels whose error is measured on every input.
 *
 *   ef_apply(EF_OP_SIGMOID, EF_TYPE_F32, EF_ACCURACY_STANDARD, n, x, y);
 *
 * Every function may be called from any thread. docs/api.md states what a result promises. */
#ifndef EVERYFLOAT_H_
#define EVERYFLOAT_H_

#include <stddef.h>

#define EF_VERSION "0.1.0"
#define EF_API __attribute__((visibility("default")))

/* C lets a caller pass any int as an enumeration, so C++ must too, if we are to refuse it. */
#ifdef __cplusplus
#define EF_INT : int
extern "C" {
#else
#define EF_INT
#endif

typedef enum ef_status EF_INT {
  EF_OK = 0,
  EF_ERROR_INVALID_ARGUMENT, /* a null pointer, or a value outside its enumeration */
  EF_ERROR_UNSUPPORTED,      /* no kernel for this function, type and accuracy */
  EF_ERROR_UNKNOWN_NAME,
  EF_ERROR_OVERLAP, /* the output overlaps the input without being it */

  /* everyfloat/profile.h */
  EF_ERROR_PROFILE_UNREADABLE,
  EF_ERROR_PROFILE_DAMAGED,
  EF_ERROR_PROFILE_VERSION,
  EF_ERROR_PROFILE_OTHER_CPU,
  EF_ERROR_PROFILE_UNKNOWN_KERNEL,
  EF_ERROR_PROFILE_UNFIT_KERNEL,

  /* everyfloat/quantized.h */
  EF_ERROR_SCALE,
  EF_ERROR_ZERO_POINT,
  EF_ERROR_ACTIVATION_RANGE,
  EF_ERROR_OUTPUT_QUANTIZATION,
  EF_ERROR_PLAN_MEMORY,
  EF_ERROR_DOMAIN,

  /* everyfloat/tensor.h */
  EF_ERROR_DTYPE,
  EF_ERROR_INTEGER_OUTPUT,
  EF_ERROR_SHAPE_MISMATCH,
  EF_ERROR_DEVICE,
  EF_ERROR_LANES,
  EF_ERROR_RANK,
  EF_ERROR_NEGATIVE_SIZE,
  EF_ERROR_SIZE_OVERFLOW,
  EF_ERROR_NULL_DATA,
  EF_ERROR_MISALIGNED,
  EF_ERROR_SELF_OVERLAP,
  EF_ERROR_CAPACITY,
} ef_status;

typedef enum ef_op EF_INT {
  EF_OP_ANY = -1, /* only in the registry: a quantized kernel applies any function's table */
  EF_OP_SIGMOID = 0,
  EF_OP_TANH,
  EF_OP_SILU,
  EF_OP_GELU, /* the erf form */
  EF_OP_EXP,
  EF_OP_LOG,
  EF_OP_SIN,
  EF_OP_COS,
  EF_OP_SQRT,
  EF_OP_RSQRT,
  EF_OP_ABS,
  EF_OP_SQUARE,
  EF_OP_FLOOR,
  EF_OP_CEIL,
  EF_OP_ROUND, /* ties away from zero */
  EF_OP_ROUND_EVEN,
  EF_OP_LOGICAL_NOT,
  EF_OP_COUNT,
} ef_op;

typedef enum ef_type EF_INT {
  EF_TYPE_F32 = 0,
  EF_TYPE_F16,
  EF_TYPE_BF16,
  EF_TYPE_F64,
  EF_TYPE_S8, /* quantized codes, which everyfloat/quantized.h runs */
  EF_TYPE_U8,
  EF_TYPE_S16,
  EF_TYPE_COUNT,
} ef_type;

/* A ceiling on the error. The bounds given here are for f32. */
typedef enum ef_accuracy EF_INT {
  EF_ACCURACY_STANDARD = 0, /* 3.5 ULP; sigmoid 2.5 on a CPU with FMA */
  EF_ACCURACY_PRECISE,      /* 1 ULP */
  EF_ACCURACY_FAST,         /* 4096 ULP, and results under 2^-100 may be zero */
  EF_ACCURACY_CUSTOM,       /* the budget of a tuning profile; unsupported without one */
  EF_ACCURACY_COUNT,
} ef_accuracy;

/* Within an architecture, a later ISA is preferred. */
typedef enum ef_isa EF_INT {
  EF_ISA_SCALAR = 0,
  EF_ISA_SSE2,
  EF_ISA_SSE4,
  EF_ISA_AVX2,
  EF_ISA_AVX512,
  EF_ISA_NEONFMA,
  EF_ISA_SVE,
  EF_ISA_COUNT,
} ef_isa;

/* Sets y[i] = op(x[i]) for each i < n. y may be x, and must not otherwise overlap it. */
EF_API ef_status ef_apply(ef_op op, ef_type type, ef_accuracy accuracy, size_t n, const void* x,
                          void* y);

/* Kernels */

enum {
  EF_KERNEL_USES_ESTIMATE = 1, /* a hardware estimate, which differs from vendor to vendor */
  EF_KERNEL_FLUSHES_TINY = 2,  /* results under 2^-100 may be zero */
};

/* ef_apply without its checks and its choice of kernel. */
typedef void (*ef_kernel_fn)(size_t n, const void* x, void* y);
typedef void (*ef_table_kernel_fn)(size_t n, const void* x, void* y, const void* table);

/* A row of the registry. Rows are constant, and last as long as the library. */
typedef struct ef_kernel {
  char name[48]; /* "<type>-<op>/<isa>/<variant>" */
  ef_op op;
  ef_type type;
  ef_isa isa;
  unsigned flags;               /* EF_KERNEL_* */
  unsigned meets;               /* bit a is set if the kernel keeps the promise of accuracy a */
  unsigned default_for;         /* bit a is set if it is its ISA's default for accuracy a */
  double max_ulp;               /* the declared bound, over every input */
  ef_kernel_fn run;             /* null for a quantized type */
  ef_table_kernel_fn run_table; /* null for a floating-point type */
} ef_kernel;

/* The kernel that ef_apply runs. */
EF_API ef_status ef_kernel_select(ef_op op, ef_type type, ef_accuracy accuracy,
                                  const ef_kernel** kernel);

/* Every kernel in this build. Run only those whose ISA is available. */
EF_API size_t ef_kernel_count(void);
EF_API const ef_kernel* ef_kernel_at(size_t index); /* null past the end */
EF_API ef_status ef_kernel_from_name(const char* name, const ef_kernel** kernel);

/* Whether this CPU can run the ISA. */
EF_API int ef_isa_supported(ef_isa isa);
/* Whether it is also within the cap set by the environment variable EVERYFLOAT_MAX_ISA. */
EF_API int ef_isa_available(ef_isa isa);
/* EF_ERROR_UNKNOWN_NAME if that variable names no ISA of this architecture. It then caps nothing.
 */
EF_API ef_status ef_max_isa_status(void);

/* Names: "sigmoid", "round-even", "bf16", "precise", "avx2". A value without one gives null. */

EF_API const char* ef_op_name(ef_op op);
EF_API const char* ef_type_name(ef_type type);
EF_API const char* ef_accuracy_name(ef_accuracy accuracy);
EF_API const char* ef_isa_name(ef_isa isa);

/* Letter case is ignored. */
EF_API ef_status ef_op_from_name(const char* name, ef_op* op);
EF_API ef_status ef_type_from_name(const char* name, ef_type* type);
EF_API ef_status ef_accuracy_from_name(const char* name, ef_accuracy* accuracy);
EF_API ef_status ef_isa_from_name(const char* name, ef_isa* isa);

EF_API size_t ef_type_size(ef_type type);               /* in bytes; 0 if there is no such type */
EF_API const char* ef_status_message(ef_status status); /* never null */

#ifdef __cplusplus
}
#endif

#endif /* EVERYFLOAT_H_ */
