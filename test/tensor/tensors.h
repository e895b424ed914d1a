// Tensors with random layouts, and their elements one at a time.
#pragma once

#include <fp16.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

#include "everyfloat/tensor.h"

namespace everyfloat::test {

inline constexpr DLDataType kF32 = {kDLFloat, 32, 1}, kF16 = {kDLFloat, 16, 1},
                            kBf16 = {kDLBfloat, 16, 1}, kF64 = {kDLFloat, 64, 1},
                            kBool = {kDLBool, 8, 1}, kU8 = {kDLUInt, 8, 1}, kS8 = {kDLInt, 8, 1},
                            kS16 = {kDLInt, 16, 1}, kS32 = {kDLInt, 32, 1}, kS64 = {kDLInt, 64, 1};
// The first four are the outputs, in the order of ef_type.
inline constexpr DLDataType kTypes[] = {kF32, kF16, kBf16, kF64, kBool, kU8, kS8, kS16, kS32, kS64};

using Shape = std::vector<int64_t>;

struct Tensor {
  // Dense, row-major and zero.
  Tensor(DLDataType element, Shape sizes) : type(element), shape(std::move(sizes)) {
    memory.resize(Count() * Size());
  }

  // Dimensions in any order and direction, with gaps, and repeated if `may_broadcast`.
  void Scramble(std::mt19937& random, bool may_broadcast) {
    std::vector<size_t> order(shape.size());
    std::iota(order.rbegin(), order.rend(), 0);
    if (random() % 2) std::shuffle(order.begin(), order.end(), random);
    strides.assign(shape.size(), 0);
    int64_t span = 1;
    first = static_cast<int64_t>(random() % 3);
    const int64_t lead = first;
    for (const size_t i : order) {
      if (shape[i] <= 1) strides[i] = static_cast<int64_t>(random());  // Must not matter.
      if (shape[i] <= 1 || (may_broadcast && random() % 8 == 0)) continue;
      strides[i] = span + (random() % 4 == 0 ? 1 : 0);
      span = strides[i] * shape[i];
      if (random() % 5 != 0) continue;
      first += strides[i] * (shape[i] - 1);
      strides[i] = -strides[i];
    }
    memory.resize((lead + span) * Size());
  }

  void Fill(std::mt19937& random) {
    for (uint8_t& byte : memory) byte = static_cast<uint8_t>(random());
  }

  int64_t Size() const { return type.bits / 8; }
  int64_t Count() const {
    return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
  }

  uint8_t* At(int64_t row_major) {
    if (strides.empty()) return &memory[(first + row_major) * Size()];
    int64_t offset = first;
    for (size_t i = shape.size(); i-- > 0; row_major /= shape[i]) {
      offset += row_major % shape[i] * strides[i];
    }
    return &memory[offset * Size()];
  }

  template <class T>
  T Get(int64_t i) {
    T value;
    std::memcpy(&value, At(i), sizeof value);
    return value;
  }

  double Value(int64_t i) {
    if (type.code == kDLBool) return Get<uint8_t>(i) != 0;
    if (type.code == kDLUInt) return Get<uint8_t>(i);
    if (type.code == kDLBfloat) return std::bit_cast<float>(uint32_t{Get<uint16_t>(i)} << 16);
    if (type.code == kDLFloat) {
      if (type.bits == 16) return fp16_ieee_to_fp32_value(Get<uint16_t>(i));
      return type.bits == 32 ? Get<float>(i) : Get<double>(i);
    }
    if (type.bits == 64) return static_cast<double>(Get<int64_t>(i));
    return type.bits == 8 ? Get<int8_t>(i) : type.bits == 16 ? Get<int16_t>(i) : Get<int32_t>(i);
  }

  DLTensor* View() {
    view = {memory.data(),
            {kDLCPU, 0},
            static_cast<int32_t>(shape.size()),
            type,
            shape.data(),
            strides.empty() ? nullptr : strides.data(),
            static_cast<uint64_t>(first * Size())};
    return &view;
  }

  DLDataType type;
  Shape shape;
  Shape strides;
  int64_t first = 0;
  std::vector<uint8_t> memory;
  DLTensor view{};
};

// Of any rank, and about `limit` elements or fewer.
inline Shape RandomShape(std::mt19937& random, int64_t limit) {
  Shape shape(random() % 4 == 0 ? random() % 17 : 1 + random() % 4);
  for (size_t i = 0; i < shape.size(); ++i) {
    const double share = std::pow(limit, 1.0 / static_cast<double>(shape.size() - i));
    shape[i] = 1 + static_cast<int64_t>(random() % (random() % 4 ? std::lround(2 * share) : 3));
    limit = std::max<int64_t>(1, limit / shape[i]);
  }
  std::shuffle(shape.begin(), shape.end(), random);
  return shape;
}

}  // namespace everyfloat::test
