#include <math.h>
#include <stddef.h>

void textbook_sigmoid(size_t n, const float* x, float* y) {
  for (size_t i = 0; i < n; ++i) y[i] = 1 / (1 + expf(-x[i]));
}
