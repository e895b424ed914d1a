#include "src/tensor/tiles.h"

#include <fenv.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace everyfloat::tensor {
namespace {

constexpr ptrdiff_t kCacheLine = 64;
constexpr ptrdiff_t kTaskElements = 1 << 15;
// A row this long is worth a tile of its own, which spares it the copying.
constexpr ptrdiff_t kLongRow = 128;

ptrdiff_t DivideUp(ptrdiff_t a, ptrdiff_t b) { return a <= b ? 1 : (a - 1) / b + 1; }

// Columns run along the first dimension, and rows along the second.
class Tiling {
 public:
  explicit Tiling(const Layout& layout) : rank_(std::max(layout.rank, 2)) {
    dimensions_[1] = {1, 0, 0};
    std::copy_n(layout.dimensions, layout.rank, dimensions_);
    // If x is packed closer along another dimension than y is, this is a transpose. A tile must
    // then span both, to use the whole of each cache line that it touches.
    int closest = 0;
    for (int i = 1; i < layout.rank; ++i) {
      const ptrdiff_t stride = std::abs(dimensions_[i].x_stride);
      if (stride != 0 && stride < std::abs(dimensions_[closest].x_stride)) closest = i;
    }
    if (closest != 0) std::swap(dimensions_[1], dimensions_[closest]);
    const ptrdiff_t least_rows =
        closest == 0 ? 1 : std::min(dimensions_[1].size, kCacheLine / layout.x_size);

    columns_ = std::min(dimensions_[0].size, kTileElements / least_rows);
    rows_ = closest == 0 && columns_ >= kLongRow
                ? 1
                : std::min(dimensions_[1].size, kTileElements / columns_);
    for (int i = 0; i < rank_; ++i) count_ *= Steps(i);
  }

  ptrdiff_t count() const { return count_; }
  ptrdiff_t TilesPerTask() const { return kTaskElements / (columns_ * rows_); }

  void Visit(ptrdiff_t first, ptrdiff_t count, TileFunction visit, const void* context) const {
    ptrdiff_t index[EF_TENSOR_MAX_RANK];
    for (int i = 0; i < rank_; ++i) {
      index[i] = first == 0 ? 0 : first % Steps(i) * Step(i);
      if (first != 0) first /= Steps(i);
    }
    const Dimension& across = dimensions_[0];
    const Dimension& down = dimensions_[1];
    for (; count > 0; --count) {
      Tile tile{std::min(columns_, across.size - index[0]),
                std::min(rows_, down.size - index[1]),
                {0, across.x_stride, down.x_stride},
                {0, across.y_stride, down.y_stride}};
      for (int i = 0; i < rank_; ++i) {
        tile.x.offset += index[i] * dimensions_[i].x_stride;
        tile.y.offset += index[i] * dimensions_[i].y_stride;
      }
      visit(context, tile);
      for (int i = 0; i < rank_ && (index[i] += Step(i)) >= dimensions_[i].size; ++i) index[i] = 0;
    }
  }

 private:
  ptrdiff_t Step(int i) const { return i == 0 ? columns_ : i == 1 ? rows_ : 1; }
  ptrdiff_t Steps(int i) const { return DivideUp(dimensions_[i].size, Step(i)); }

  int rank_;
  Dimension dimensions_[EF_TENSOR_MAX_RANK];
  ptrdiff_t columns_;
  ptrdiff_t rows_;
  ptrdiff_t count_ = 1;
};

struct Job {
  const Tiling& tiling;
  TileFunction visit;
  const void* context;
  femode_t mode;
  // The pool orders its tasks after the call and before the return, but out of a sanitizer's sight.
  std::atomic<int> start;
  std::atomic<int> finish;
};

void RunTask(void* argument, size_t first, size_t count) {
  Job& job = *static_cast<Job*>(argument);
  (void)job.start.load(std::memory_order_acquire);
  femode_t own_mode;
  fegetmode(&own_mode);
  fesetmode(&job.mode);
  job.tiling.Visit(static_cast<ptrdiff_t>(first), static_cast<ptrdiff_t>(count), job.visit,
                   job.context);
  fesetmode(&own_mode);
  job.finish.fetch_or(1, std::memory_order_release);
}

bool IsDense(const Tile& tile, const Placement& placement, ptrdiff_t size) {
  return placement.column_stride == size &&
         (tile.rows == 1 || placement.row_stride == tile.columns * size);
}

template <ptrdiff_t kSize>
void CopyElements(ptrdiff_t columns, ptrdiff_t rows, const std::byte* from, Placement source,
                  std::byte* to, Placement target) {
  const bool whole_rows = source.column_stride == kSize && target.column_stride == kSize &&
                          columns * kSize >= kCacheLine / 2;
  // The inner loop should be long, and in a transpose should finish with each line that it reads.
  const bool transposes =
      source.row_stride != 0 && std::abs(source.row_stride) < std::abs(source.column_stride);
  if (!whole_rows && (transposes ? rows >= 8 : columns < 8 && rows > columns)) {
    std::swap(columns, rows);
    std::swap(source.column_stride, source.row_stride);
    std::swap(target.column_stride, target.row_stride);
  }
  for (ptrdiff_t row = 0; row < rows; ++row) {
    const std::byte* in = from + source.offset + row * source.row_stride;
    std::byte* out = to + target.offset + row * target.row_stride;
    if (whole_rows) {
      std::memcpy(out, in, columns * kSize);
      continue;
    }
#pragma GCC unroll 8
    for (ptrdiff_t i = 0; i < columns; ++i) {
      std::memcpy(out + i * target.column_stride, in + i * source.column_stride, kSize);
    }
  }
}

auto* CopierFor(ptrdiff_t size) {
  return size == 1   ? CopyElements<1>
         : size == 2 ? CopyElements<2>
         : size == 4 ? CopyElements<4>
                     : CopyElements<8>;
}

}  // namespace

void ForEachTile(const Layout& layout, pthreadpool_t pool, TileFunction visit,
                 const void* context) {
  const Tiling tiling(layout);
  if (pool == nullptr || layout.count < kMinParallelElements) {
    return tiling.Visit(0, tiling.count(), visit, context);
  }
  Job job{tiling, visit, context};
  fegetmode(&job.mode);
  job.start.store(1, std::memory_order_release);
  pthreadpool_parallelize_1d_tile_1d(pool, RunTask, &job, tiling.count(), tiling.TilesPerTask(), 0);
  (void)job.finish.load(std::memory_order_acquire);
}

const void* Gather(const Layout& layout, const Tile& tile, Block& block) {
  const ptrdiff_t size = layout.x_size;
  if (IsDense(tile, tile.x, size)) return layout.x + tile.x.offset;
  CopierFor(size)(tile.columns, tile.rows, layout.x, tile.x, block.bytes,
                  {0, size, tile.columns * size});
  return block.bytes;
}

void* Destination(const Layout& layout, const Tile& tile, Block& block) {
  return IsDense(tile, tile.y, layout.y_size) ? layout.y + tile.y.offset : block.bytes;
}

void Scatter(const Layout& layout, const Tile& tile, const void* outputs) {
  const ptrdiff_t size = layout.y_size;
  if (IsDense(tile, tile.y, size)) return;
  CopierFor(size)(tile.columns, tile.rows, static_cast<const std::byte*>(outputs),
                  {0, size, tile.columns * size}, layout.y, tile.y);
}

}  // namespace everyfloat::tensor
