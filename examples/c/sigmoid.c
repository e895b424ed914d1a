#include <everyfloat.h>
#include <stdio.h>

int main(void) {
  const float x[] = {-100, -18, 0, 3};
  float y[4];
  const ef_status status = ef_apply(EF_OP_SIGMOID, EF_TYPE_F32, EF_ACCURACY_STANDARD, 4, x, y);
  if (status != EF_OK) {
    fprintf(stderr, "%s\n", ef_status_message(status));
    return 1;
  }
  for (int i = 0; i < 4; ++i) printf("sigmoid(%g) = %g\n", x[i], y[i]);

  const ef_kernel* kernel;
  if (ef_kernel_select(EF_OP_SIGMOID, EF_TYPE_F32, EF_ACCURACY_STANDARD, &kernel) != EF_OK)
    return 1;
  printf("by %s, within %g ULP\n", kernel->name, kernel->max_ulp);
  return 0;
}
