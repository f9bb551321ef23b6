/* The threads of one call, its progress, and its cancellation. */
#ifndef BC_BASE_WORKERS_H
#define BC_BASE_WORKERS_H

#include "base/memory.h"

#include <stdatomic.h>

/* What the members of a call share. */
typedef struct bc_progress {
    int32_t (*report)(void *context, double done); /* may be NULL */
    void *context;
    _Atomic int32_t done; /* in units of 2^-30 */
    _Atomic int32_t stop; /* the status that ends the call */
    atomic_flag is_reporting;
} bc_progress;

/* One thread's part in a call. */
typedef struct bc_worker {
    bc_progress *progress;
    int64_t threads; /* that it may share its work with, itself included */
    int reports;
    double share;   /* done since it last checked in */
    int64_t effort; /* likewise, in rough nanoseconds */
} bc_worker;

enum { BC_EFFORT_BETWEEN_CHECKS = 1 << 22 };

/* Passes on what was done, and returns the status that ends the call, if there is one. */
basecast_status basecast__report_progress(bc_worker *worker, basecast_error *error);

static inline basecast_status bc_count_progress(bc_worker *worker, double share, int64_t effort,
                                                basecast_error *error) {
    worker->share += share;
    worker->effort += effort;
    return worker->effort < BC_EFFORT_BETWEEN_CHECKS ? BASECAST_OK
                                                     : basecast__report_progress(worker, error);
}

/* One item of shared work. The arena and the error belong to the thread that it runs on. */
typedef basecast_status bc_task(void *argument, int64_t item, bc_worker *worker, bc_arena *arena,
                                basecast_error *error);

/* Does every item once, on up to `threads` threads, and returns the first failure. A thread that
 * cannot be started leaves its items to the others. */
basecast_status basecast__share_tasks(bc_worker *worker, int64_t threads, int64_t items,
                                      bc_task *task, void *argument, bc_arena *arena,
                                      basecast_error *error);

#endif
