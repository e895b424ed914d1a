// The quantized kernels' rows of the registry, and the tables that they read.
#pragma once

#include <array>
#include <cstdint>

#include "everyfloat/quantized.h"
#include "src/kernel_list.h"

namespace everyfloat {

extern const KernelList kLookupKernels;         // Their table is a ByteTable or a WordTable.
extern const KernelList kInterpolationKernels;  // An Interpolation.
extern const KernelList kRequantizeKernels;     // An ef_requantization.

namespace quantized {

// A byte shuffle looks up a slice of 16 entries. Four slices make a chain.
inline constexpr size_t kSlice = 16;
inline constexpr size_t kChain = 4 * kSlice;

using Bytes = std::array<uint8_t, 256>;

// Xors each slice with the one before it in its chain. An entry is then the xor of its slice and
// all the earlier ones, and shuffles, which give 0 for a negative index, sum those unaided.
constexpr Bytes Chained(const Bytes& entries) {
  Bytes chained = entries;
  for (size_t chain = 0; chain < entries.size(); chain += kChain) {
    for (size_t i = chain + kSlice; i < chain + kChain; ++i) chained[i] ^= entries[i - kSlice];
  }
  return chained;
}

struct ByteTable {
  Bytes outputs;  // By the code's byte.
  // The outputs are constant up to one code and from another on, and only the window between them
  // need be looked up: the index is (byte ^ sign_bit) - first, clamped to [0, span]. A window that
  // needs all four chains is the whole of `outputs`, and its index is the byte.
  Bytes chained_window;
  uint8_t sign_bit;
  uint8_t first;
  uint8_t span;
};

struct WordTable {
  int16_t outputs[65536];  // By the code + 32768.
  int16_t padding;         // A gather loads four bytes.
};

// The vector kernels multiply in 16-bit lanes. A larger multiplier leaves at most nine codes
// unsaturated, and is left to a WordTable.
inline constexpr int32_t kMaxInterpolationMultiplier = INT16_MAX;

constexpr ef_kernel Row(ef_type type, std::string_view subject, ef_isa isa,
                        std::string_view variant, ef_table_kernel_fn run, bool is_default) {
  return Named({.op = EF_OP_ANY,
                .type = type,
                .isa = isa,
                .meets = kEveryTier,
                .default_for = is_default ? kEveryTier : 0,
                .run_table = run},
               subject, variant);
}

// The default row for the type, of the best available ISA that has one; or null.
inline const ef_kernel* DefaultKernel(KernelList list, ef_type type) {
  const ef_kernel* best = nullptr;
  for (const ef_kernel& row : list) {
    if (row.type != type || row.default_for == 0 || (best && best->isa > row.isa)) continue;
    if (ef_isa_available(row.isa)) best = &row;
  }
  return best;
}

// Whether a kernel that the caller chose is a row of the list, for the type and this CPU.
inline bool CanRun(KernelList list, ef_type type, const ef_kernel* kernel) {
  return std::ranges::any_of(list, [&](const ef_kernel& row) { return &row == kernel; }) &&
         kernel->type == type && ef_isa_supported(kernel->isa);
}

}  // namespace quantized
}  // namespace everyfloat
