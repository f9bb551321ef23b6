/* Is the mean of some differences in loss below zero? This is the test behind every verdict, and
 * docs/verdict-statistics.md gives its formulas. Nothing here allocates. */
#ifndef BC_INFERENCE_MEAN_TEST_H
#define BC_INFERENCE_MEAN_TEST_H

#include <stdint.h>

/* With fewer values, even winning every time happens by chance more often than once in twenty. */
enum { BC_MIN_TEST_VALUES = 5 };

typedef struct bc_mean_test {
    int64_t count;
    int64_t overlap; /* one surprise reaches this many neighbouring values */
    int64_t freedom; /* Student's degrees of freedom; 0 if there are too few values for a test */
    int is_serial;
    double slowest; /* twice the cosine of the slowest frequency, if it is serial */
} bc_mean_test;

static inline int64_t bc_min_serial_count(int64_t overlap) {
    return 2 * overlap > BC_MIN_TEST_VALUES ? 2 * overlap : BC_MIN_TEST_VALUES;
}

/* Four sums at a time do not wait for each other. */
static inline double bc_plain_total(const double *values, int64_t count) {
    double sums[4] = {0};
    int64_t t = 0;
    for (; t + 4 <= count; t += 4) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            sums[i] += values[t + i];
        }
    }
    for (; t < count; t++) {
        sums[0] += values[t];
    }
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

/* For values in order of time, which may be correlated beyond their overlap. */
bc_mean_test basecast__serial_test(int64_t count, int64_t overlap);

bc_mean_test basecast__independent_test(int64_t count);

/* The standard error of the values' mean. The test's freedom is not 0. */
double basecast__mean_error(const bc_mean_test *test, const double *values);

/* By Bessel's inequality, that error is at most this many standard deviations of serial values. */
double basecast__most_error(const bc_mean_test *test);

/* A t statistic that is low when the mean of sign * values is below zero, with `sign` 1 or -1. It
 * is undefined with too few values, or if they vary by no more than `noise`. The cubes of the
 * values must be finite. `scratch` holds `count` other numbers. */
double basecast__mean_statistic(const bc_mean_test *test, const double *values, double sign,
                                double noise, double *scratch);

/* The one-sided p-value of such a statistic. An undefined statistic is passed on. */
double basecast__statistic_p_value(const bc_mean_test *test, double statistic);

#endif
