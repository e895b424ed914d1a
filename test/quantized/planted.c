/* The s8 abs at equal scales, with one fault each, for the evaluator to find. */
#include <fenv.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

void right(size_t n, const int8_t* x, int8_t* y) {
  for (size_t i = 0; i < n; ++i) y[i] = (int8_t)(x[i] == -128 ? 127 : abs(x[i]));
}

void wraps(size_t n, const int8_t* x, int8_t* y) {
  for (size_t i = 0; i < n; ++i) y[i] = (int8_t)abs(x[i]);
}

void skips(size_t n, const int8_t* x, int8_t* y) { right(n - 1, x, y); }

void overruns(size_t n, const int8_t* x, int8_t* y) { right(n + 1, x, y); }

void changes_mode(size_t n, const int8_t* x, int8_t* y) {
  right(n, x, y);
  fesetround(FE_UPWARD);
}

void crashes(size_t n, const int8_t* x, int8_t* y) {
  right(n, x, y);
  abort();
}
