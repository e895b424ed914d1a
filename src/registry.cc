// The one table of kernels. Each file's rows stand beside its algorithms.
#include <cstring>

#include "everyfloat.h"
#include "src/kernel_list.h"
#include "src/quantized/tables.h"

namespace everyfloat {

extern const KernelList kSigmoidKernels, kTanhKernels, kSiluKernels, kGeluKernels, kExpKernels,
    kLogKernels, kSinCosKernels, kRootKernels, kExactKernels;

constexpr const KernelList* kRegistry[] = {
    &kSigmoidKernels, &kTanhKernels,   &kSiluKernels,          &kGeluKernels,
    &kExpKernels,     &kLogKernels,    &kSinCosKernels,        &kRootKernels,
    &kExactKernels,   &kLookupKernels, &kInterpolationKernels, &kRequantizeKernels,
};

}  // namespace everyfloat

using namespace everyfloat;

size_t ef_kernel_count() {
  size_t count = 0;
  for (const KernelList* list : kRegistry) count += list->size();
  return count;
}

const ef_kernel* ef_kernel_at(size_t index) {
  for (const KernelList* list : kRegistry) {
    if (index < list->size()) return &(*list)[index];
    index -= list->size();
  }
  return nullptr;
}

ef_status ef_kernel_from_name(const char* name, const ef_kernel** kernel) {
  if (name == nullptr || kernel == nullptr) return EF_ERROR_INVALID_ARGUMENT;
  for (const KernelList* list : kRegistry) {
    for (const ef_kernel& row : *list) {
      if (std::strcmp(row.name, name) != 0) continue;
      *kernel = &row;
      return EF_OK;
    }
  }
  return EF_ERROR_UNKNOWN_NAME;
}
