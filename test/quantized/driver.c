/* Runs an exported kernel, named `kernel`, on the codes of standard input. Writes the outputs, or
 * the index that it refused. */
#include <stdint.h>
#include <stdio.h>

#ifndef CODE
#define CODE int8_t
#endif

size_t kernel(size_t n, const CODE* x, CODE* y);

int main(void) {
  static CODE codes[65536];
  const size_t n = fread(codes, sizeof(CODE), 65536, stdin);
  const size_t done = kernel(n, codes, codes);
  if (done != n) return printf("refused %zu\n", done) < 0;
  return fwrite(codes, sizeof(CODE), n, stdout) != n;
}
