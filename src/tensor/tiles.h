// A layout, cut into rectangles that fit in the first-level cache, and shared among threads.
#pragma once

#include <cstddef>

#include "src/tensor/layout.h"

namespace everyfloat::tensor {

inline constexpr ptrdiff_t kTileElements = 2048;
// Fewer elements than this are done sooner than another thread can be woken.
inline constexpr ptrdiff_t kMinParallelElements = 1 << 16;

// Room for a tile of any type.
struct alignas(64) Block {
  std::byte bytes[kTileElements * 8];
};

// Where a tile lies in one tensor. Offset and strides are in bytes.
struct Placement {
  ptrdiff_t offset;
  ptrdiff_t column_stride;
  ptrdiff_t row_stride;
};

struct Tile {
  ptrdiff_t columns;
  ptrdiff_t rows;
  Placement x;
  Placement y;

  size_t Count() const { return columns * rows; }
};

using TileFunction = void (*)(const void* context, const Tile& tile);

// The tiles do not depend on the pool, and its threads work in the caller's floating-point mode.
void ForEachTile(const Layout& layout, pthreadpool_t pool, TileFunction visit, const void* context);

template <class Visit>
void ForEachTile(const Layout& layout, pthreadpool_t pool, const Visit& visit) {
  const auto call = [](const void* context, const Tile& tile) {
    (*static_cast<const Visit*>(context))(tile);
  };
  ForEachTile(layout, pool, call, &visit);
}

// The tile's inputs, row after row: where they lie if they are so already, or else in `block`.
const void* Gather(const Layout& layout, const Tile& tile, Block& block);
// Where to put its outputs, likewise. Scatter then moves them into place, if they are not.
void* Destination(const Layout& layout, const Tile& tile, Block& block);
void Scatter(const Layout& layout, const Tile& tile, const void* outputs);

}  // namespace everyfloat::tensor
