/* The ways in which real series are untidy. */
#ifndef SUPPORT_SPOIL_H
#define SUPPORT_SPOIL_H

#include <stdint.h>

typedef enum flaw {
    RANDOM_HOLES, /* 10% to 90% */
    CLOSURES,     /* the same part of every day or week is missing */
    OUTAGE,
    FINAL_OUTAGE,
    LAUNCH_ZEROS,
    SPIKES,
    LEVEL_SHIFT,
    VERY_SHORT,
    CONSTANT,
    FLAWS
} flaw;

/* Changes the values, and returns their new length. */
int64_t spoil(uint64_t *seed, flaw kind, double *values, int64_t length, int64_t period);

#endif
