/* The functions of everyfloat.h on DLPack tensors: any element type, any strides, all cores.
 *
 *   ef_apply_tensor(EF_OP_SIGMOID, EF_ACCURACY_STANDARD, &x, &y, pool);
 *
 * A null pool means the calling thread. A call that fails has written nothing. docs/tensor.md lists
 * the types, the layouts and the refusals. */
#ifndef EVERYFLOAT_TENSOR_H_
#define EVERYFLOAT_TENSOR_H_

#include <dlpack/dlpack.h>
#include <pthreadpool.h>
#include <stddef.h>
#include <stdint.h>

#include "everyfloat.h"
#include "everyfloat/quantized.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { EF_TENSOR_MAX_RANK = 16 };

/* Sets each element of y to op of the same element of x. x may be bool, u8, s8, s16, s32, s64, f16,
 * bf16, f32 or f64, and y any of the last four. y may be x, and must not otherwise overlap it. */
EF_API ef_status ef_apply_tensor(ef_op op, ef_accuracy accuracy, const DLTensor* x, DLTensor* y,
                                 pthreadpool_t pool);

/* ef_quantized_run, on tensors of the plan's type. *bad_index counts in row-major order of the
 * shape, whatever the strides. */
EF_API ef_status ef_quantized_run_tensor(const ef_quantized_plan* plan, const DLTensor* x,
                                         DLTensor* y, pthreadpool_t pool, size_t* bad_index);

/* Gives a dynamic output a new shape of the same rank, and dense strides to match, in its own
 * arrays. `capacity` is the number of elements that its memory holds.
 *
 * `dim_order` lists the dimensions from outermost to innermost. If it is null, the order is read
 * from the strides. These cannot order neighbouring dimensions that both have size 0 or 1, so pass
 * it if the tensor may have shrunk that far. A tensor with null strides stays row-major. */
EF_API ef_status ef_tensor_resize(DLTensor* tensor, int32_t rank, const int64_t* shape,
                                  size_t capacity, const uint8_t* dim_order);

#ifdef __cplusplus
}
#endif

#endif /* EVERYFLOAT_TENSOR_H_ */
