#include "support/slow_mean_test.h"

#include "support/check.h"

/* The mean of (value - about)^power. */
static double moment(const double *values, int64_t count, double about, int power) {
    double sum = 0;
    for (int64_t t = 0; t < count; t++) {
        sum += pow(values[t] - about, power);
    }
    return sum / (double)count;
}

double slow_cosine_error(const double *values, int64_t count, int64_t cosines) {
    const double n = (double)count;
    if (cosines == 0) {
        return sqrt(moment(values, count, moment(values, count, 0, 1), 2) / (n - 1));
    }
    double squares = 0;
    for (int64_t j = 1; j <= cosines; j++) {
        double sum = 0;
        for (int64_t t = 0; t < count; t++) {
            sum += values[t] * cos(acos(-1) * (double)j * ((double)t + 0.5) / n);
        }
        squares += 2 / n * sum * sum;
    }
    return sqrt(squares / (double)cosines / n);
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double raise_to_rank(const double *values, int64_t count, int64_t rank, double *raised) {
    memcpy(raised, values, (size_t)count * sizeof *raised);
    qsort(raised, (size_t)count, sizeof *raised, by_value);
    const double lowest = raised[rank];
    for (int64_t t = 0; t < count; t++) {
        raised[t] = fmax(values[t], lowest);
    }
    return lowest;
}

double slow_mean_statistic(const double *values, int64_t count, int64_t overlap, int64_t cosines) {
    double *raised = calloc((size_t)count, sizeof *raised);
    assert_non_null(raised);
    const double lowest = raise_to_rank(values, count, overlap, raised);
    double mean = moment(raised, count, 0, 1);
    if (count >= 10 * overlap && 2 * (double)overlap * pow(lowest - mean, 2) >
                                     0.75 * (double)count * moment(raised, count, mean, 2)) {
        raise_to_rank(values, count, 2 * overlap, raised);
        mean = moment(raised, count, 0, 1);
    }
    const double t = mean / slow_cosine_error(raised, count, cosines);
    const double skewness =
        moment(raised, count, mean, 3) / pow(moment(raised, count, mean, 2), 1.5);
    const double g = fmax(0, skewness) / sqrt((double)count);
    free(raised);
    return fmax(t, t + g * t * t / 3 + g * g * t * t * t / 27 + g / 6);
}
