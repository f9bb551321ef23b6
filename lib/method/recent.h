/* The latest `window` values of a series, side by side in room for twice as many. */
#ifndef BC_METHOD_RECENT_H
#define BC_METHOD_RECENT_H

#include "base/memory.h"

#include <string.h>

/* Appends to the `length` values in `room`, and returns the new length. */
static inline int64_t bc_recent_append(double *room, int64_t length, int64_t window,
                                       const double *values, int64_t count) {
    const int64_t taken = bc_min(count, window);
    if (taken < count || length + taken > 2 * window) {
        const int64_t kept = window - taken;
        memmove(room, room + length - kept, (size_t)kept * sizeof *room);
        length = kept;
    }
    if (taken > 0) {
        memcpy(room + length, values + count - taken, (size_t)taken * sizeof *room);
    }
    return length + taken;
}

#endif
