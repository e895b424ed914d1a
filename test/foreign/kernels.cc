// Squares, declared in every way that the loader knows.
#include <xmmintrin.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>

using Four = float __attribute__((vector_size(16)));

extern "C" {

void square_nxy(size_t n, const float* x, float* y) {
  for (size_t i = 0; i < n; ++i) y[i] = x[i] * x[i];
}
void square_yxn(float* y, const float* x, int n) { square_nxy(n, x, y); }
void square_xny(const float* x, unsigned n, float* y) { square_nxy(n, x, y); }
float square_scalar(float x) { return x * x; }
_Float16 square_half(_Float16 x) { return x * x; }
int8_t square_code(int8_t x) { return static_cast<int8_t>(x * x); }
Four square_four(Four x) { return x * x; }

void fill_params(int* params) { *params = 42; }
void square_xnnpack(size_t bytes, const float* x, float* y, const int* params) {
  if (*params == 42) square_nxy(bytes / sizeof(float), x, y);
}
}

namespace {

__attribute__((constructor)) void OnLoad() {
  if (std::getenv("CRASH_ON_LOAD") != nullptr) std::abort();
  if (std::getenv("FLUSH_ON_LOAD") != nullptr) _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
}

}  // namespace
