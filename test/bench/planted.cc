// Foreign kernels for the bench to load.
#include <cstddef>
#include <cstdlib>

extern "C" void halve(size_t n, const float* x, float* y) {
  for (size_t i = 0; i < n; ++i) y[i] = x[i] / 2;
}

extern "C" void give_up(size_t /*n*/, const float* /*x*/, float* /*y*/) { std::abort(); }
