#pragma once

#include <chrono>

namespace everyfloat {

// Work of a known length. A busy machine can only add to it, which a race must see through.
inline void Spin(double microseconds) {
  using Clock = std::chrono::steady_clock;
  const auto end = Clock::now() + std::chrono::duration<double, std::micro>(microseconds);
  while (Clock::now() < end) {
  }
}

}  // namespace everyfloat
