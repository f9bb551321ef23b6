/* The test behind a verdict, written straight from docs/verdict-statistics.md. */
#ifndef SUPPORT_SLOW_MEAN_TEST_H
#define SUPPORT_SLOW_MEAN_TEST_H

#include <stdint.h>

/* The standard error of the mean, from `cosines` cosines; 0 stands for the ordinary variance. */
double slow_cosine_error(const double *values, int64_t count, int64_t cosines);

double slow_mean_statistic(const double *values, int64_t count, int64_t overlap, int64_t cosines);

#endif
