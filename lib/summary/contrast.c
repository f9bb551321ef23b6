#include "summary/contrast.h"

#include "base/error.h"
#include "base/memory.h"
#include "inference/loss.h"
#include "stats/distributions.h"
#include "stats/random.h"
#include "stats/select.h"
#include "verdict/decision.h"

#include <math.h>

enum { RESAMPLES = 1999, FEWEST_IN_TAIL = 10 };

#define LOG_UNIT (1 / (double)(INT64_C(1) << BC_LOG_BITS))
#define COARSE_UNIT (1 / (double)(INT64_C(1) << BC_COARSE_BITS))

/* The logarithms of two doubles differ by less than this. */
#define WIDEST_LOG_RATIO INT64_C(1500)

int64_t basecast__log_score(double badness) {
    if (badness > 0 && !isinf(badness)) {
        const double places = log(badness) / LOG_UNIT;
        return (int64_t)(places + copysign(0.5, places));
    }
    return badness == 0 ? BC_LOG_OF_ZERO : BC_NO_LOG;
}

void basecast__contrast_merge(bc_contrast *contrast, const bc_contrast *other) {
    contrast->contests += other->contests;
    contrast->margin += other->margin;
    contrast->forfeits += other->forfeits;
    contrast->remainder += other->remainder;
    for (int i = 0; i < BC_BUCKETS; i++) {
        contrast->buckets[i].count += other->buckets[i].count;
        contrast->buckets[i].sum += other->buckets[i].sum;
    }
}

void basecast__contrast_serialize(bc_codec *codec, bc_contrast *contrast, int64_t series_count) {
    basecast__codec_integer(codec, &contrast->contests, 0, series_count);
    int64_t left = contrast->contests;
    basecast__codec_integer(codec, &contrast->margin, -left, left);
    basecast__codec_integer(codec, &contrast->forfeits, 0, series_count - left);
    const int64_t most_dropped = left << (BC_LOG_BITS - BC_COARSE_BITS);
    basecast__codec_integer(codec, &contrast->remainder, -most_dropped, most_dropped);
    for (int i = 0; i < BC_BUCKETS; i++) {
        bc_bucket *bucket = &contrast->buckets[i];
        basecast__codec_integer(codec, &bucket->count, 0, left);
        const int64_t most = bucket->count * (WIDEST_LOG_RATIO << BC_COARSE_BITS);
        basecast__codec_integer(codec, &bucket->sum, -most, most);
        left -= bucket->count;
    }
}

void basecast__contrast_read(const bc_contrast *contrast, bc_ratios *ratios) {
    ratios->count = 0;
    ratios->used = 0;
    int64_t sum = 0;
    for (int i = 0; i < BC_BUCKETS; i++) {
        if (contrast->buckets[i].count > 0) {
            ratios->buckets[ratios->used++] = contrast->buckets[i];
            ratios->count += contrast->buckets[i].count;
            sum += contrast->buckets[i].sum;
        }
    }
    const double total = (double)sum * COARSE_UNIT + (double)contrast->remainder * LOG_UNIT;
    ratios->mean = ratios->count > 0 ? total / (double)ratios->count
                                     : bc_undefined(contrast->contests > 0 ? BASECAST_ZERO_SCALE
                                                                           : BASECAST_EMPTY);
}

/* Writes each bucket's sum of deviations from the mean. */
static void centre(const bc_ratios *ratios, double *deviations) {
    int64_t sum = 0;
    for (int i = 0; i < ratios->used; i++) {
        sum += ratios->buckets[i].sum;
    }
    const double mean = (double)sum / (double)ratios->count;
    for (int i = 0; i < ratios->used; i++) {
        const bc_bucket *bucket = &ratios->buckets[i];
        deviations[i] = ((double)bucket->sum - (double)bucket->count * mean) * COARSE_UNIT;
    }
}

/* Student's t with the jackknife's variance, which stays safe when buckets differ in size. With one
 * series in each bucket it is the paired t-test. */
double basecast__ratios_test(const bc_ratios *ratios, int side) {
    if (ratios->used < 2) {
        return ratios->used == 0 ? ratios->mean : bc_undefined(BASECAST_TOO_FEW_POINTS);
    }
    double deviations[BC_BUCKETS];
    centre(ratios, deviations);
    double squares = 0;
    for (int i = 0; i < ratios->used; i++) {
        const double pull = deviations[i] / (double)(ratios->count - ratios->buckets[i].count);
        squares += pull * pull;
    }
    const double error = sqrt(squares * (ratios->used - 1) / ratios->used);
    if (fabs(ratios->mean) <= BC_SAME_LOSS && error <= BC_SAME_LOSS) {
        return bc_undefined(BASECAST_SAME_LOSSES);
    }
    if (error * sqrt(ratios->used) <= COARSE_UNIT) {
        /* The same ratio everywhere leaves no variance, but the sign test needs none. */
        return side * ratios->mean > 0 ? ldexp(1, -ratios->used) : 1;
    }
    return basecast__student_tail(side * ratios->mean / error, ratios->used - 1);
}

/* Percentiles of few buckets are too close together, so they are moved apart as Student's t is from
 * the normal (Hesterberg, 2015). The same step reaches levels beyond what the resamples resolve. */
void basecast__ratios_skill(const bc_ratios *ratios, double significance, uint64_t seed,
                            double *skill, double *low, double *high) {
    const int used = ratios->used;
    if (used < 2) {
        const double none = used == 0 ? ratios->mean : bc_undefined(BASECAST_TOO_FEW_POINTS);
        basecast__set_skill(ratios->mean, none, none, skill, low, high);
        return;
    }
    double deviations[BC_BUCKETS];
    centre(ratios, deviations);
    double shifts[RESAMPLES];
    for (int r = 0; r < RESAMPLES; r++) {
        double sum = 0;
        int64_t count = 0;
        for (int i = 0; i < used; i++) {
            const int64_t drawn = bc_random_below(&seed, used);
            sum += deviations[drawn];
            count += ratios->buckets[drawn].count;
        }
        shifts[r] = sum / (double)count;
    }
    const double tail = significance / 2;
    const int64_t rank =
        bc_min(RESAMPLES / 4, bc_max(FEWEST_IN_TAIL, (int64_t)(tail * (RESAMPLES + 1) + 0.5)));
    const double widening =
        basecast__student_quantile(tail, basecast__normal_quantile(tail), used - 1) /
        basecast__normal_quantile((double)rank / (RESAMPLES + 1)) * sqrt(used / (used - 1.0));
    const double below = basecast__select_rank(shifts, RESAMPLES, rank - 1);
    const double above = basecast__select_rank(shifts, RESAMPLES, RESAMPLES - rank);
    basecast__set_skill(ratios->mean, ratios->mean + widening * fmin(below, 0),
                        ratios->mean + widening * fmax(above, 0), skill, low, high);
}
