#include "series.h"

#include <stdio.h>
#include <stdlib.h>

void require(int condition, const char *message) {
    if (!condition) {
        (void)fprintf(stderr, "%s\n", message);
        exit(EXIT_FAILURE);
    }
}

/* The first double is the count of those that follow. */
series series_read(void) {
    double count = 0;
    require(fread(&count, sizeof count, 1, stdin) == 1 && count >= 1, "no series on the input");
    const series read = {malloc((size_t)count * sizeof(double)), (int64_t)count};
    require(read.values != NULL, "out of memory");
    require(fread(read.values, sizeof(double), (size_t)count, stdin) == (size_t)count,
            "the series is cut short");
    return read;
}

void series_write(const double *values, int64_t count) {
    require(fwrite(values, sizeof *values, (size_t)count, stdout) == (size_t)count,
            "cannot write the output");
}
