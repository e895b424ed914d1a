// Users' kernels for f32-sigmoid, good and bad.
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <cstdlib>

extern "C" {

int table[4] = {1};

float good_scalar(float x) {
  return static_cast<float>(1 / (1 + std::exp(-static_cast<double>(x))));
}
float formula(float x) { return 1 / (1 + expf(-x)); }

void good(size_t n, const float* x, float* y) {
  for (size_t i = 0; i < n; ++i) y[i] = good_scalar(x[i]);
}
void reordered(float* y, const float* x, int n) { good(n, x, y); }
void set_gain(float* params) { *params = 1; }
void xnnpack(size_t bytes, const float* x, float* y, const float* gain) {
  for (size_t i = 0; i < bytes / sizeof *x; ++i) y[i] = *gain * good_scalar(x[i]);
}

using Four = float __attribute__((vector_size(16)));
Four four(Four x) {
  return Four{good_scalar(x[0]), good_scalar(x[1]), good_scalar(x[2]), good_scalar(x[3])};
}

float aborts(float x) {
  if (x == 1.25F) std::abort();
  return good_scalar(x);
}
float exits(float x) {
  if (x == 1.25F) std::_Exit(0);
  return good_scalar(x);
}
float hangs(float x) {
  for (volatile float stuck = x; stuck == 1.25F;) continue;
  return good_scalar(x);
}
float chatters(float x) {
  std::puts("hello");
  return good_scalar(x);
}
__attribute__((no_sanitize("address"))) void runs_away(size_t, const float*, float* y) {
  for (volatile float* next = y;; ++next) *next = 0;
}
}
