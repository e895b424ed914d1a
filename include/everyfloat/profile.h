/* Tuning profiles: the kernels that `everyfloat tune` found fastest, for each model of CPU. */
#ifndef EVERYFLOAT_PROFILE_H_
#define EVERYFLOAT_PROFILE_H_

#include "everyfloat.h"

#ifdef __cplusplus
extern "C" {
#endif

/* This CPU's name in a profile: vendor, family, model and best ISA, such as "amd-25-1-avx2". */
EF_API const char* ef_cpu_key(void);

#ifdef __cplusplus
}
#endif

#endif /* EVERYFLOAT_PROFILE_H_ */
