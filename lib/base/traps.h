/* NaN is an ordinary value here, and comparing one is an invalid operation. A host may have asked
 * for a signal on those, so each entry point that computes starts with BC_HOLD_TRAPS, which turns
 * the traps off until the function returns. */
#ifndef BC_BASE_TRAPS_H
#define BC_BASE_TRAPS_H

#ifdef __SSE2__
/* Reading the control register is many times faster than feholdexcept(). */
enum { BC_ALL_TRAPS_MASKED = 0x1F80 };
typedef unsigned bc_traps;

static inline bc_traps bc_hold_traps(void) {
    const bc_traps before = __builtin_ia32_stmxcsr();
    if ((before & BC_ALL_TRAPS_MASKED) != BC_ALL_TRAPS_MASKED) {
        __builtin_ia32_ldmxcsr(before | BC_ALL_TRAPS_MASKED);
    }
    return before;
}

static inline void bc_restore_traps(const bc_traps *before) {
    if ((*before & BC_ALL_TRAPS_MASKED) != BC_ALL_TRAPS_MASKED) {
        __builtin_ia32_ldmxcsr(*before);
    }
}
#else
#include <fenv.h>

typedef fenv_t bc_traps;

static inline bc_traps bc_hold_traps(void) {
    bc_traps before;
    (void)feholdexcept(&before);
    return before;
}

static inline void bc_restore_traps(const bc_traps *before) {
    (void)fesetenv(before);
}
#endif

#define BC_HOLD_TRAPS                                                                              \
    __attribute__((cleanup(bc_restore_traps), unused)) const bc_traps traps_ = bc_hold_traps()

#endif
