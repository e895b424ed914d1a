#include <algorithm>
#include <cstdint>
#include <numeric>
#include <tuple>

#include "everyfloat/tensor.h"
#include "src/tensor/layout.h"

namespace {

// Outermost first. Of two dense dimensions with the same stride, the inner has size 1.
void ReadOrder(const DLTensor& tensor, uint8_t* order) {
  std::iota(order, order + tensor.ndim, uint8_t{0});
  if (tensor.strides == nullptr) return;
  const auto key = [&](int i) {
    const auto stride = static_cast<uint64_t>(tensor.strides[i]);
    return std::tuple(tensor.strides[i] < 0 ? -stride : stride, tensor.shape[i] > 1, -i);
  };
  std::ranges::sort(order, order + tensor.ndim, std::greater(), key);
}

}  // namespace

ef_status ef_tensor_resize(DLTensor* tensor, int32_t rank, const int64_t* shape, size_t capacity,
                           const uint8_t* dim_order) {
  if (tensor == nullptr) return EF_ERROR_INVALID_ARGUMENT;
  ptrdiff_t count = 0;
  if (const ef_status status = everyfloat::tensor::CountElements(rank, shape, count)) return status;
  if (rank != tensor->ndim) return EF_ERROR_SHAPE_MISMATCH;
  if (rank > 0 && tensor->shape == nullptr) return EF_ERROR_INVALID_ARGUMENT;
  if (static_cast<size_t>(count) > capacity) return EF_ERROR_CAPACITY;

  uint8_t order[EF_TENSOR_MAX_RANK];
  ReadOrder(*tensor, order);
  if (dim_order != nullptr) {
    if (tensor->strides == nullptr ? !std::equal(order, order + rank, dim_order)
                                   : !std::is_permutation(order, order + rank, dim_order)) {
      return EF_ERROR_INVALID_ARGUMENT;
    }
    std::copy_n(dim_order, rank, order);
  }
  int64_t stride = 1;
  for (int i = rank - 1; i >= 0; --i) {
    const int dimension = order[i];
    tensor->shape[dimension] = shape[dimension];
    if (tensor->strides != nullptr) tensor->strides[dimension] = stride;
    stride *= std::max<int64_t>(shape[dimension], 1);
  }
  return EF_OK;
}
