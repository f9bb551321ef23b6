/* The latest observed value of each time's phase, which stands in wherever data is missing. */
#ifndef BC_METHOD_LATEST_H
#define BC_METHOD_LATEST_H

#include "base/cpu.h"
#include "base/error.h"
#include "method/method.h"

#include <math.h>

typedef struct bc_latest_kernels {
    /* row[i] is for time first + i, which is at least `period`; the `period` items before `row`
     * must hold the times before. It may write BC_MAX_LANES past the end. */
    void (*fill)(const double *values, int64_t first, int64_t length, int64_t period, double *row);
    /* Writes what bc_look_back() gives for each of the `period` times from `first`. */
    void (*look_back)(const double *values, int64_t first, int64_t period, double *row);
    /* Replaces each NaN of `row` from `latest`, in whole vectors. Returns whether it found any. */
    int (*patch)(double *row, const double *latest, int64_t length);
} bc_latest_kernels;
BC_DECLARE_KERNELS(bc_latest_kernels, basecast__latests);

/* The last of values[time], values[time - period], ... that is observed. */
static inline double bc_look_back(const double *values, int64_t time, int64_t period) {
    while (time >= 0 && isnan(values[time])) {
        time -= period;
    }
    return time < 0 ? bc_undefined(BASECAST_TOO_SHORT) : values[time];
}

/* Follows a series block by block, so that a long hole is never searched twice. */
typedef struct bc_latest {
    const double *values;
    int64_t period;
    int64_t first; /* the time of row[0] */
    int64_t end;   /* of the times that were filled */
    double *row;
} bc_latest;

/* For blocks of at most `length` times. */
basecast_status basecast__latest_open(bc_latest *latest, const double *values, int64_t period,
                                      int64_t length, bc_work *work);

/* Fills the row for a later block. Unless that starts within the last or just after it, each phase
 * is searched back to its latest value. */
void basecast__latest_fill(bc_latest *latest, int64_t first, int64_t length,
                           const basecast_host *host);

#endif
