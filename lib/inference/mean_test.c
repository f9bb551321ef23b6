#include "inference/mean_test.h"

#include "base/error.h"
#include "base/memory.h"
#include "stats/distributions.h"
#include "stats/select.h"

#include <math.h>

/* More cosines would add almost no power. The slowest 32 barely change within one of 128 blocks,
 * so a long sequence is summed into blocks first, and the cost stays linear. */
enum { MAX_COSINES = 32, MAX_BLOCKS = 128, PAIRS_AT_ONCE = 3 };

/* Every instruction set has these, so all give the same bits. */
typedef double two_doubles __attribute__((vector_size(2 * sizeof(double))));

#define WINDFALL_SHARE 0.75
#define HALF_TURN 3.14159265358979323846

bc_mean_test basecast__serial_test(int64_t count, int64_t overlap) {
    bc_mean_test test = {count, overlap, 0, 1, 0};
    if (count >= bc_min_serial_count(overlap)) {
        const int64_t usual = (int64_t)(0.4 * cbrt((double)count * (double)count) + 1e-9);
        test.freedom = bc_min(bc_min(bc_max(5, usual), MAX_COSINES), count - 1);
        test.freedom = bc_min(test.freedom, count / overlap);
        test.slowest = 2 * cos(HALF_TURN / (double)bc_min(count, MAX_BLOCKS));
    }
    return test;
}

bc_mean_test basecast__independent_test(int64_t count) {
    return (bc_mean_test){count, 1, count >= BC_MIN_TEST_VALUES ? count - 1 : 0, 0, 0};
}

typedef struct central_moments {
    double mean, squares, cubes; /* the last two are sums, about the mean */
} central_moments;

static central_moments find_moments(const double *values, int64_t count) {
    const double mean = bc_plain_total(values, count) / (double)count;
    const two_doubles centre = {mean, mean};
    two_doubles squares = {0};
    two_doubles cubes = {0};
    for (int64_t t = 0; t < count; t += 2) {
        const two_doubles deviations =
            (two_doubles){values[t], t + 1 < count ? values[t + 1] : mean} - centre;
        squares += deviations * deviations;
        cubes += deviations * deviations * deviations;
    }
    return (central_moments){mean, squares[0] + squares[1], cubes[0] + cubes[1]};
}

/* The sum over j from 1 to the freedom of (sum of (x[t] - mean) cos(w (t + 1/2)))^2, with
 * w = pi j / n. The second half of a cosine mirrors the first, with the other sign if j is odd, so
 * x is folded in two. By Clenshaw's recurrence s[t] = x[t] + 2 cos(w) s[t + 1] - s[t + 2], each
 * inner sum is cos(w / 2) (s[0] - s[1]). */
static double cosine_squares(const bc_mean_test *test, const double *x, int64_t n, double mean) {
    double factor = test->slowest; /* 2 cos(w) */
    double factor_before = 2;
    double total = 0;
    for (int64_t first = 0; first < test->freedom; first += 2 * PAIRS_AT_ONCE) {
        two_doubles factors[PAIRS_AT_ONCE];
        two_doubles last[PAIRS_AT_ONCE];
        two_doubles before[PAIRS_AT_ONCE] = {{0}};
#pragma GCC unroll 3
        for (int i = 0; i < PAIRS_AT_ONCE; i++) {
            factor_before = test->slowest * factor - factor_before;
            factors[i] = (two_doubles){factor, factor_before};
            factor = test->slowest * factor_before - factor;
            last[i] = (two_doubles){0, n % 2 ? x[n / 2] - mean : 0};
        }
        for (int64_t t = n / 2 - 1; t >= 0; t--) {
            const two_doubles folded = {x[t] - x[n - 1 - t], (x[t] - mean) + (x[n - 1 - t] - mean)};
#pragma GCC unroll 3
            for (int i = 0; i < PAIRS_AT_ONCE; i++) {
                const two_doubles next = (folded - before[i]) + factors[i] * last[i];
                before[i] = last[i];
                last[i] = next;
            }
        }
#pragma GCC unroll 3
        for (int i = 0; i < PAIRS_AT_ONCE; i++) {
            const two_doubles squares =
                (2 + factors[i]) * (last[i] - before[i]) * (last[i] - before[i]);
            const int64_t left = test->freedom - first - 2 * i;
            total += (left > 0 ? squares[0] : 0) + (left > 1 ? squares[1] : 0);
        }
    }
    return total / 4;
}

/* For serial values, the equal-weighted cosine variance of Lazarus, Lewis, Stock and Watson. */
static double error_of_mean(const bc_mean_test *test, const double *values,
                            const central_moments *moments) {
    const int64_t count = test->count;
    const double share =
        (test->is_serial ? 2 / (double)count : 1) / (double)(test->freedom * count);
    double squares = moments->squares;
    if (test->is_serial && count <= MAX_BLOCKS) {
        squares = cosine_squares(test, values, count, moments->mean);
    } else if (test->is_serial) {
        double blocks[MAX_BLOCKS];
        for (int64_t block = 0; block < MAX_BLOCKS; block++) {
            const int64_t start = block * count / MAX_BLOCKS;
            const int64_t length = (block + 1) * count / MAX_BLOCKS - start;
            blocks[block] = bc_plain_total(values + start, length) - (double)length * moments->mean;
        }
        squares = cosine_squares(test, blocks, MAX_BLOCKS, 0);
    }
    return sqrt(squares * share);
}

double basecast__mean_error(const bc_mean_test *test, const double *values) {
    const central_moments moments = find_moments(values, test->count);
    return error_of_mean(test, values, &moments);
}

double basecast__most_error(const bc_mean_test *test) {
    const int64_t padded =
        test->count <= MAX_BLOCKS ? test->count : bc_round_up(test->count, MAX_BLOCKS);
    return sqrt((double)padded / (double)(test->count * test->freedom));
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
    *moments = find_moments(scratch, test->count);
    const double theirs =
        (double)(2 * overlap) * (lowest - moments->mean) * (lowest - moments->mean);
    if (test->count >= 10 * overlap && theirs > WINDFALL_SHARE * moments->squares) {
        raise_lowest(values, test->count, sign, 2 * overlap, scratch);
        *moments = find_moments(scratch, test->count);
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
    const double error = error_of_mean(test, scratch, &moments);
    const double least = 1e-6 * deviation / count;
    const double t = moments.mean / (error > least ? error : least);
    /* Hall's correction, only where rare large losses make the claim harder. */
    if (moments.cubes <= 0) {
        return t;
    }
    const double g = moments.cubes / moments.squares / (deviation * sqrt(count));
    const double correction = g * (t * t * (9 + g * t) + 4.5) * (1.0 / 27);
    return correction > 0 ? t + correction : t;
}

double basecast__statistic_p_value(const bc_mean_test *test, double statistic) {
    return isnan(statistic) ? statistic : basecast__student_tail(-statistic, (double)test->freedom);
}
