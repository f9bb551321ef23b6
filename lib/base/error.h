/* Reporting failures, and undefined numbers that carry their reason. */
#ifndef BC_BASE_ERROR_H
#define BC_BASE_ERROR_H

#include <basecast.h>
#include <math.h>
#include <string.h>

/* Formats must not use %f, %g or %e, which follow the locale: see base/text.h. */
void basecast__describe(basecast_error *error, basecast_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

/* Fills `error`, which may be NULL, and yields `status`: return BC_FAIL(error, status, "..."). */
#define BC_FAIL(error, status, ...) (basecast__describe((error), (status), __VA_ARGS__), (status))
#define BC_INVALID(error, ...) BC_FAIL((error), BASECAST_INVALID_ARGUMENT, __VA_ARGS__)
#define BC_NO_MEMORY(error) BC_FAIL((error), BASECAST_NO_MEMORY, "out of memory")

/* Returns from the caller when `call` fails. */
#define BC_TRY(call)                                                                               \
    do {                                                                                           \
        const basecast_status tried_ = (call);                                                     \
        if (tried_ != BASECAST_OK) {                                                               \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

/* Refuses a NULL argument by its name. */
#define BC_NEED(pointer, error)                                                                    \
    do {                                                                                           \
        if ((pointer) == NULL) {                                                                   \
            return BC_INVALID((error), "%s is NULL", #pointer);                                    \
        }                                                                                          \
    } while (0)

/* A quiet NaN with a mark in its payload; the low byte is the reason. */
#define BC_UNDEFINED_BITS UINT64_C(0x7FF80000BA5ECA00)

static inline double bc_undefined(basecast_status reason) {
    const uint64_t bits = BC_UNDEFINED_BITS | (uint64_t)reason;
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double bc_in_range(double value) {
    return isfinite(value) ? value : bc_undefined(BASECAST_OUT_OF_RANGE);
}

/* Arithmetic on values above this can overflow, and so give NaN. */
#define BC_HUGE 1e150

/* An infinity becomes undefined, and a NaN that has no reason gets `if_none`. */
static inline double bc_with_reason(double value, basecast_status if_none) {
    if (__builtin_expect(isfinite(value), 1)) {
        return value;
    }
    const basecast_status reason = isinf(value) ? BASECAST_OUT_OF_RANGE : basecast_reason(value);
    return bc_undefined(reason == BASECAST_EMPTY ? if_none : reason);
}

#endif
