#include "inference/mean_test.h"

#include "base/error.h"
#include "base/memory.h"
#include "stats/distributions.h"
#include "stats/select.h"

#include <math.h>

/* More cosines would add almost no power. The slowest 32 barely change within one of 128 blocks,
 * so a long sequence is summed into blocks first, and the cost stays linear. */
enum { MAX_COSINES = 32, MAX_BLOCKS = 128, COSINES_AT_ONCE = 8 };

#define WINDFALL_SHARE 0.75
#define HALF_TURN 3.14159265358979323846

bc_mean_test basecast__serial_test(int64_t count, int64_t overlap) {
    bc_mean_test test = {count, overlap, 0, 1};
    if (count >= bc_min_serial_count(overlap)) {
        const int64_t usual = (int64_t)(0.4 * cbrt((double)count * (double)count) + 1e-9);
        test.freedom = bc_min(bc_min(bc_max(5, usual), MAX_COSINES), count - 1);
        test.freedom = bc_min(test.freedom, count / overlap);
    }
    return test;
}

bc_mean_test basecast__independent_test(int64_t count) {
    return (bc_mean_test){count, 1, count >= BC_MIN_TEST_VALUES ? count - 1 : 0, 0};
}

typedef struct central_moments {
    double mean, squares, cubes; /* the last two are sums, about the mean */
    int64_t block_count;
    double blocks[MAX_BLOCKS]; /* sums of neighbouring values, about the mean */
} central_moments;

static void find_moments(const double *values, int64_t count, central_moments *moments) {
    double sums[4] = {0};
    for (int64_t t = 0; t < count; t++) {
        sums[t % 4] += values[t];
    }
    const double mean = (sums[0] + sums[1] + sums[2] + sums[3]) / (double)count;
    const int is_short = count <= MAX_BLOCKS;
    double squares = 0;
    double cubes = 0;
    moments->block_count = is_short ? count : MAX_BLOCKS;
    for (int64_t block = 0, t = 0; block < moments->block_count; block++) {
        const int64_t end = is_short ? block + 1 : (block + 1) * count / MAX_BLOCKS;
        double sum = 0;
        for (; t < end; t++) {
            const double deviation = values[t] - mean;
            sum += deviation;
            squares += deviation * deviation;
            cubes += deviation * deviation * deviation;
        }
        moments->blocks[block] = sum;
    }
    moments->mean = mean;
    moments->squares = squares;
    moments->cubes = cubes;
}

/* The sum over j from 1 to `cosines` of (sum of x[t] cos(pi j (t + 1/2) / n))^2. By Goertzel's
 * recurrence s[t] = x[t] + 2 cos(w) s[t - 1] - s[t - 2], with w = pi j / n, each inner sum is
 * cos(w / 2) (s[n - 1] - s[n - 2]), but for its sign. */
static double cosine_squares(const double *x, int64_t n, int64_t cosines) {
    const double slowest = 2 * cos(HALF_TURN / (double)n);
    double factor = slowest; /* 2 cos(w) */
    double factor_before = 2;
    double total = 0;
    for (int64_t first = 0; first < cosines; first += COSINES_AT_ONCE) {
        double factors[COSINES_AT_ONCE];
        for (int j = 0; j < COSINES_AT_ONCE; j++) {
            factors[j] = factor;
            factor = slowest * factor - factor_before;
            factor_before = factors[j];
        }
        double last[COSINES_AT_ONCE] = {0};
        double before[COSINES_AT_ONCE] = {0};
        for (int64_t t = 0; t < n; t++) {
#pragma GCC unroll 8
            for (int j = 0; j < COSINES_AT_ONCE; j++) {
                const double next = (x[t] - before[j]) + factors[j] * last[j];
                before[j] = last[j];
                last[j] = next;
            }
        }
        for (int j = 0; j < COSINES_AT_ONCE && first + j < cosines; j++) {
            total += (2 + factors[j]) / 4 * (last[j] - before[j]) * (last[j] - before[j]);
        }
    }
    return total;
}

/* For serial values, the equal-weighted cosine variance of Lazarus, Lewis, Stock and Watson. */
static double error_of_mean(const bc_mean_test *test, const central_moments *moments) {
    const double count = (double)test->count;
    const double squares =
        test->is_serial
            ? 2 / count * cosine_squares(moments->blocks, moments->block_count, test->freedom)
            : moments->squares;
    return sqrt(squares / (double)test->freedom / count);
}

double basecast__mean_error(const bc_mean_test *test, const double *values) {
    central_moments moments;
    find_moments(values, test->count, &moments);
    return error_of_mean(test, &moments);
}

/* Writes sign * values with the `raised` lowest lifted to the next lowest, which it returns. */
static double raise_lowest(const double *values, int64_t count, double sign, int64_t raised,
                           double *out) {
    double next = INFINITY;
    if (raised == 1) {
        double lowest = INFINITY;
        for (int64_t t = 0; t < count; t++) {
            const double value = sign * values[t];
            const double higher = value < lowest ? lowest : value;
            next = higher < next ? higher : next;
            lowest = value < lowest ? value : lowest;
        }
    } else {
        for (int64_t t = 0; t < count; t++) {
            out[t] = sign * values[t];
        }
        next = basecast__select_rank(out, count, raised);
    }
    for (int64_t t = 0; t < count; t++) {
        out[t] = sign * values[t] < next ? next : sign * values[t];
    }
    return next;
}

/* One huge error on the other side would swell the variance and hide a steady lead. Cutting the
 * lead at the values which it reaches down to the next best can only understate the mean lead. A
 * spike misleads a baseline twice, on the way up and on the way down: if the values that were cut
 * still make most of the variance, twice as many are. */
static void moments_without_windfall(const bc_mean_test *test, const double *values, double sign,
                                     double *scratch, central_moments *moments) {
    const int64_t overlap = test->overlap;
    const double lowest = raise_lowest(values, test->count, sign, overlap, scratch);
    find_moments(scratch, test->count, moments);
    const double theirs =
        (double)(2 * overlap) * (lowest - moments->mean) * (lowest - moments->mean);
    if (test->count >= 10 * overlap && theirs > WINDFALL_SHARE * moments->squares) {
        raise_lowest(values, test->count, sign, 2 * overlap, scratch);
        find_moments(scratch, test->count, moments);
    }
}

double basecast__mean_statistic(const bc_mean_test *test, const double *values, double sign,
                                double noise, double *scratch) {
    if (test->freedom == 0) {
        return bc_undefined(BASECAST_TOO_FEW_POINTS);
    }
    const double count = (double)test->count;
    central_moments moments;
    moments_without_windfall(test, values, sign, scratch, &moments);
    const double deviation = sqrt(moments.squares / count);
    if (!(deviation > noise + 1e-14 * fabs(moments.mean))) {
        return bc_undefined(BASECAST_NO_VARIANCE);
    }
    /* A pattern that repeats exactly can leave the slow cosines empty. */
    const double t = moments.mean / fmax(error_of_mean(test, &moments), 1e-6 * deviation / count);
    /* Hall's correction, only where rare large losses make the claim harder. */
    const double skewness = moments.cubes / moments.squares / deviation;
    const double g = fmax(0, skewness) / sqrt(count);
    return fmax(t, t + g * t * t / 3 + g * g * t * t * t / 27 + g / 6);
}

double basecast__statistic_p_value(const bc_mean_test *test, double statistic) {
    return isnan(statistic) ? statistic : basecast__student_tail(-statistic, (double)test->freedom);
}
