/* The choice among the builds of a kernel.
 *
 * A file named *_kernel.c is compiled once for each instruction set. It exports one table of
 * functions, `const T BC_KERNEL(name) = {...}`, which its header announces with
 * BC_DECLARE_KERNELS(T, name). Callers reach it with BC_KERNELS(name, host->instruction_set). */
#ifndef BC_BASE_CPU_H
#define BC_BASE_CPU_H

#include <basecast.h>

/* The most doubles that any instruction set holds in one vector. */
enum { BC_MAX_LANES = 8 };

#define BC_JOIN_(name, isa) name##_##isa
#define BC_JOIN(name, isa) BC_JOIN_(name, isa)
#define BC_KERNEL(name) BC_JOIN(name, BC_ISA)

#define BC_DECLARE_KERNELS(type, name) extern const type name##_baseline, name##_avx2, name##_avx512

#ifdef BC_WIDE_KERNELS
#define BC_KERNELS(name, isa)                                                                      \
    ((isa) == BASECAST_ISA_AVX512 ? &name##_avx512                                                 \
     : (isa) == BASECAST_ISA_AVX2 ? &name##_avx2                                                   \
                                  : &name##_baseline)
#else
#define BC_KERNELS(name, isa) ((void)(isa), &name##_baseline)
#endif

/* The widest BASECAST_ISA_* that both this build and this processor have. */
static inline int bc_best_instruction_set(void) {
#ifdef BC_WIDE_KERNELS
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")) {
        const int has_512 =
            __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
            __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
        return has_512 ? BASECAST_ISA_AVX512 : BASECAST_ISA_AVX2;
    }
#endif
    return BASECAST_ISA_BASELINE;
}

#endif
