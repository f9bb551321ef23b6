/* The stated limits. docs/limits.md lists them for users. */
#ifndef BC_BASE_LIMITS_H
#define BC_BASE_LIMITS_H

#include <stdint.h>

#define BC_MAX_POINTS (INT64_C(1) << 40) /* in a series or a panel */
#define BC_MAX_SEEN (INT64_C(1) << 60)   /* by a stream, in a snapshot */

enum {
    BC_MAX_WINDOW = 100000000, /* a window, a period, a lag, or a period times a count */
    BC_MAX_HORIZON = 1000000,  /* gap plus horizon */
    BC_MAX_EMPIRICAL_HORIZON = 10000,
    BC_MAX_METHODS = 4096, /* after sweeps and suites are expanded, with the models */
    BC_MAX_METRICS = 256,
    BC_MAX_PROBABILITIES = 1000, /* levels or quantiles */
    BC_MAX_THREADS = 1024,
    BC_MAX_LAGS = 10000, /* of autocorrelations */
    BC_MAX_RESAMPLES = 1000000,
    BC_MAX_SUMMARISED = 2000000000, /* series */
    BC_MAX_PAIRS = 100000,          /* of a model and a baseline, in a summary */
    BC_MAX_SEGMENTS = 1000,
    BC_MAX_ROW_METHODS = 250000, /* the rows of breakdowns times the methods */
    BC_MAX_ABSENT = 100000,      /* slots of a grid that no row fills, or else */
    BC_MAX_ABSENT_PER_ROW = 4,   /* this many for each row */
    BC_MAX_NAME = 127            /* bytes in the name of a method, a metric or a model */
};

#endif
