// Two tensors of one shape, reduced to the fewest loops that pair their elements.
#pragma once

#include <cstddef>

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

// Pairs a valid x with an imaginary y, in which an element's offset is its row-major index.
Layout PairWithIndices(const DLTensor& x);

// The number of elements, or why the shape has none.
ef_status CountElements(int32_t rank, const int64_t* shape, ptrdiff_t& count);

}  // namespace everyfloat::tensor
