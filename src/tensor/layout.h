// Two tensors of one shape, reduced to the fewest loops that pair their elements.
#pragma once

#include <cstddef>
#include <cstdint>

#include "everyfloat/tensor.h"

namespace everyfloat::tensor {

// Strides and offsets are in bytes.
struct Dimension {
  ptrdiff_t size;
  ptrdiff_t x_stride;
  ptrdiff_t y_stride;
};

struct Layout {
  const std::byte* x;
  std::byte* y;
  ptrdiff_t x_size;  // Of an element.
  ptrdiff_t y_size;
  ptrdiff_t count;  // If it is 0, nothing else has meaning.
  int rank;         // At least 1.
  // In ascending order of y_stride, which is positive.
  Dimension dimensions[EF_TENSOR_MAX_RANK];
};

// Makes every refusal that does not concern the element types, which must be valid.
ef_status Pair(const DLTensor& x, const DLTensor& y, Layout& layout);

// A shortcut for the commonest case, where Pair would cost more than the kernel. If the tensors are
// sound, row-major and not empty, gives their length. Otherwise gives 0.
inline size_t LengthIfPlain(const DLTensor& x, const DLTensor& y) {
  if (x.device.device_type != kDLCPU || y.device.device_type != kDLCPU || x.dtype.lanes != 1 ||
      y.dtype.lanes != 1 || x.ndim != y.ndim || x.ndim < 0 || x.ndim > EF_TENSOR_MAX_RANK ||
      !x.shape || !y.shape || !x.data || !y.data) {
    return 0;
  }
  constexpr uint64_t kSmall = uint64_t{1} << 31;  // Nothing below can then overflow.
  uint64_t length = 1;
  for (int i = x.ndim - 1; i >= 0; --i) {
    const auto stride = static_cast<int64_t>(length);
    length *= x.shape[i];
    if (x.shape[i] != y.shape[i] || (x.shape[i] | length) >= kSmall ||
        (x.strides && x.strides[i] != stride) || (y.strides && y.strides[i] != stride)) {
      return 0;
    }
  }
  const uintptr_t x_size = x.dtype.bits / 8;
  const uintptr_t y_size = y.dtype.bits / 8;
  const uintptr_t from = reinterpret_cast<uintptr_t>(x.data) + x.byte_offset;
  const uintptr_t to = reinterpret_cast<uintptr_t>(y.data) + y.byte_offset;
  const bool apart = to - from >= length * x_size && from - to >= length * y_size;
  const bool aligned = ((from & (x_size - 1)) | (to & (y_size - 1))) == 0;
  const bool sound = aligned && (x.byte_offset | y.byte_offset) < kSmall;
  return sound && (apart || (from == to && x_size == y_size)) ? length : 0;
}

// Pairs a valid x with an imaginary y, in which an element's offset is its row-major index.
Layout PairWithIndices(const DLTensor& x);

// The number of elements, or why the shape has none.
ef_status CountElements(int32_t rank, const int64_t* shape, ptrdiff_t& count);

}  // namespace everyfloat::tensor
