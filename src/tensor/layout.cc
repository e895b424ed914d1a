#include "src/tensor/layout.h"

#include <cstdint>

namespace everyfloat::tensor {
namespace {

// The addresses that a tensor spans: [low, high).
struct Extent {
  uintptr_t first;  // Of the element whose indices are all 0.
  uintptr_t low;
  uintptr_t high;
};

// Finds the extent, and the stride of each dimension whose size is more than 1.
[[gnu::always_inline]] inline ef_status Measure(const DLTensor& tensor, ptrdiff_t* strides,
                                                Extent& extent) {
  if (tensor.data == nullptr) return EF_ERROR_NULL_DATA;
  const ptrdiff_t element = tensor.dtype.bits / 8;
  bool overflow = __builtin_add_overflow(reinterpret_cast<uintptr_t>(tensor.data),
                                         tensor.byte_offset, &extent.first);
  extent.low = extent.first;
  overflow |= __builtin_add_overflow(extent.first, element, &extent.high);
  ptrdiff_t dense = 1;
  for (int i = tensor.ndim - 1; i >= 0; --i) {
    if (tensor.shape[i] == 1) continue;
    ptrdiff_t reach = 0;
    overflow |=
        __builtin_mul_overflow(tensor.strides ? tensor.strides[i] : dense, element, &strides[i]);
    overflow |= __builtin_mul_overflow(strides[i], tensor.shape[i] - 1, &reach);
    overflow |= reach < 0 ? __builtin_add_overflow(extent.low, reach, &extent.low)
                          : __builtin_add_overflow(extent.high, reach, &extent.high);
    dense *= tensor.shape[i];
  }
  if (overflow || extent.high - extent.low > PTRDIFF_MAX) return EF_ERROR_SIZE_OVERFLOW;
  return (extent.first & (element - 1)) == 0 ? EF_OK : EF_ERROR_MISALIGNED;
}

// Adds a dimension in its place, turned so that y ascends along it.
void Insert(Dimension dimension, Layout& layout) {
  if (dimension.y_stride < 0) {
    layout.x += dimension.x_stride * (dimension.size - 1);
    layout.y += dimension.y_stride * (dimension.size - 1);
    dimension = {dimension.size, -dimension.x_stride, -dimension.y_stride};
  }
  int at = layout.rank++;
  for (; at > 0 && layout.dimensions[at - 1].y_stride > dimension.y_stride; --at) {
    layout.dimensions[at] = layout.dimensions[at - 1];
  }
  layout.dimensions[at] = dimension;
}

// Conservative: each step must clear all that the lesser dimensions span.
bool OutputMayOverlapItself(const Layout& layout) {
  ptrdiff_t span = layout.y_size;
  for (int i = 0; i < layout.rank; ++i) {
    if (layout.dimensions[i].y_stride < span) return true;
    span += layout.dimensions[i].y_stride * (layout.dimensions[i].size - 1);
  }
  return false;
}

// Joins each dimension to the one before, where it continues that one on both sides.
void Merge(Layout& layout) {
  if (layout.rank == 0) layout.dimensions[0] = {1, layout.x_size, layout.y_size};
  int last = 0;
  for (int i = 1; i < layout.rank; ++i) {
    Dimension& inner = layout.dimensions[last];
    const Dimension& outer = layout.dimensions[i];
    const auto continues = [&](ptrdiff_t inner_stride, ptrdiff_t outer_stride) {
      ptrdiff_t next = 0;
      return !__builtin_mul_overflow(inner_stride, inner.size, &next) && next == outer_stride;
    };
    if (continues(inner.x_stride, outer.x_stride) && continues(inner.y_stride, outer.y_stride)) {
      inner.size *= outer.size;
    } else {
      layout.dimensions[++last] = outer;
    }
  }
  layout.rank = last + 1;
}

}  // namespace

ef_status CountElements(int32_t rank, const int64_t* shape, ptrdiff_t& count) {
  if (rank < 0 || rank > EF_TENSOR_MAX_RANK) return EF_ERROR_RANK;
  if (rank > 0 && shape == nullptr) return EF_ERROR_INVALID_ARGUMENT;
  bool overflow = false;
  bool empty = false;
  ptrdiff_t product = 1;
  for (int i = 0; i < rank; ++i) {
    if (shape[i] < 0) return EF_ERROR_NEGATIVE_SIZE;
    empty |= shape[i] == 0;
    overflow |= __builtin_mul_overflow(product, shape[i] == 0 ? 1 : shape[i], &product);
  }
  count = empty ? 0 : product;
  return overflow ? EF_ERROR_SIZE_OVERFLOW : EF_OK;
}

ef_status Pair(const DLTensor& x, const DLTensor& y, Layout& layout) {
  if (x.device.device_type != kDLCPU || y.device.device_type != kDLCPU) return EF_ERROR_DEVICE;
  if (x.dtype.lanes != 1 || y.dtype.lanes != 1) return EF_ERROR_LANES;
  if (const ef_status status = CountElements(x.ndim, x.shape, layout.count)) return status;
  if (const ef_status status = CountElements(y.ndim, y.shape, layout.count)) return status;
  if (x.ndim != y.ndim) return EF_ERROR_SHAPE_MISMATCH;
  for (int i = 0; i < x.ndim; ++i) {
    if (x.shape[i] != y.shape[i]) return EF_ERROR_SHAPE_MISMATCH;
  }
  if (layout.count == 0) return EF_OK;

  ptrdiff_t x_strides[EF_TENSOR_MAX_RANK];
  ptrdiff_t y_strides[EF_TENSOR_MAX_RANK];
  Extent from;
  Extent to;
  if (const ef_status status = Measure(x, x_strides, from)) return status;
  if (const ef_status status = Measure(y, y_strides, to)) return status;
  layout.x = static_cast<const std::byte*>(x.data) + x.byte_offset;
  layout.y = static_cast<std::byte*>(y.data) + y.byte_offset;
  layout.x_size = x.dtype.bits / 8;
  layout.y_size = y.dtype.bits / 8;
  layout.rank = 0;
  bool in_place = from.first == to.first && layout.x_size == layout.y_size;
  for (int i = x.ndim - 1; i >= 0; --i) {
    if (x.shape[i] == 1) continue;
    in_place &= x_strides[i] == y_strides[i];
    Insert({x.shape[i], x_strides[i], y_strides[i]}, layout);
  }
  if (OutputMayOverlapItself(layout)) return EF_ERROR_SELF_OVERLAP;
  if (!in_place && from.low < to.high && to.low < from.high) return EF_ERROR_OVERLAP;
  Merge(layout);
  return EF_OK;
}

Layout PairWithIndices(const DLTensor& x) {
  ptrdiff_t strides[EF_TENSOR_MAX_RANK] = {};
  Extent extent;
  Measure(x, strides, extent);
  Layout layout{.x = static_cast<const std::byte*>(x.data) + x.byte_offset,
                .x_size = x.dtype.bits / 8,
                .y_size = 1,
                .count = 1};
  for (int i = x.ndim - 1; i >= 0; --i) {
    if (x.shape[i] > 1) Insert({x.shape[i], strides[i], layout.count}, layout);
    layout.count *= x.shape[i];
  }
  Merge(layout);
  return layout;
}

}  // namespace everyfloat::tensor
