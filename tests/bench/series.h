/* What the benchmark's programs share. They read and write raw doubles. */
#ifndef BENCH_SERIES_H
#define BENCH_SERIES_H

#include <basecast.h>

typedef struct series {
    double *values;
    int64_t length;
} series;

/* These three end the program on a failure. */
series series_read(void);
void series_write(const double *values, int64_t count);
void require(int condition, const char *message);

#endif
