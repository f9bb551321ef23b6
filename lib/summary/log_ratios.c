#include "summary/log_ratios.h"

#include "base/error.h"
#include "stats/distributions.h"
#include "stats/random.h"
#include "stats/select.h"

enum { SKILL_RESAMPLES = 1999, FEWEST_IN_TAIL = 10, COARSE_BITS = 20, FINE_BITS = 44 };

/* The logarithms of two doubles differ by less than this. */
#define WIDEST_LOG_RATIO INT64_C(1500)

void basecast__log_ratios_merge(bc_log_ratios *ratios, const bc_log_ratios *other) {
    ratios->wins.count += other->wins.count;
    ratios->wins.net += other->wins.net;
    ratios->failed_count += other->failed_count;
    ratios->remainder += other->remainder;
    for (int i = 0; i < BC_LOG_RATIO_BUCKETS; i++) {
        ratios->buckets[i].count += other->buckets[i].count;
        ratios->buckets[i].sum += other->buckets[i].sum;
    }
}

void basecast__log_ratios_serialize(bc_codec *codec, bc_log_ratios *ratios, int64_t series_count) {
    basecast__codec_integer(codec, &ratios->wins.count, 0, series_count);
    int64_t left = ratios->wins.count;
    basecast__codec_integer(codec, &ratios->wins.net, -left, left);
    basecast__codec_integer(codec, &ratios->failed_count, 0, series_count - left);
    const int64_t most_dropped = left << (FINE_BITS - COARSE_BITS);
    basecast__codec_integer(codec, &ratios->remainder, -most_dropped, most_dropped);
    for (int i = 0; i < BC_LOG_RATIO_BUCKETS; i++) {
        bc_log_bucket *bucket = &ratios->buckets[i];
        basecast__codec_integer(codec, &bucket->count, 0, left);
        const int64_t most = bucket->count * (WIDEST_LOG_RATIO << COARSE_BITS);
        basecast__codec_integer(codec, &bucket->sum, -most, most);
        left -= bucket->count;
    }
}

static bc_log_bucket all_buckets(const bc_log_ratios *ratios) {
    bc_log_bucket all = {0};
    for (int i = 0; i < BC_LOG_RATIO_BUCKETS; i++) {
        all.count += ratios->buckets[i].count;
        all.sum += ratios->buckets[i].sum;
    }
    return all;
}

int64_t basecast__log_ratios_count(const bc_log_ratios *ratios) {
    return all_buckets(ratios).count;
}

double basecast__log_ratios_mean(const bc_log_ratios *ratios) {
    const bc_log_bucket all = all_buckets(ratios);
    if (all.count == 0) {
        return bc_undefined(ratios->wins.count > 0 ? BASECAST_ZERO_SCALE : BASECAST_EMPTY);
    }
    return (ldexp((double)all.sum, -COARSE_BITS) + ldexp((double)ratios->remainder, -FINE_BITS)) /
           (double)all.count;
}

static double skill_of_log(double log_ratio) {
    return isnan(log_ratio) ? log_ratio : bc_in_range(0 - expm1(log_ratio));
}

/* Percentiles of few buckets are too close together, so they are moved apart as Student's t is from
 * the normal (Hesterberg, 2015). The same step reaches levels beyond what the resamples resolve. */
bc_skill basecast__log_ratios_skill(const bc_log_ratios *ratios, double significance,
                                    uint64_t seed) {
    const bc_log_bucket all = all_buckets(ratios);
    const double mean = basecast__log_ratios_mean(ratios);
    double deviations[BC_LOG_RATIO_BUCKETS];
    int64_t counts[BC_LOG_RATIO_BUCKETS];
    int used = 0;
    for (int i = 0; i < BC_LOG_RATIO_BUCKETS; i++) {
        const bc_log_bucket *bucket = &ratios->buckets[i];
        if (bucket->count > 0) {
            const double expected = (double)bucket->count * ((double)all.sum / (double)all.count);
            deviations[used] = ldexp((double)bucket->sum - expected, -COARSE_BITS);
            counts[used++] = bucket->count;
        }
    }
    if (used < 2) {
        const double none = used == 0 ? mean : bc_undefined(BASECAST_TOO_FEW_POINTS);
        return (bc_skill){skill_of_log(mean), none, none};
    }
    double shifts[SKILL_RESAMPLES];
    for (int r = 0; r < SKILL_RESAMPLES; r++) {
        double sum = 0;
        int64_t count = 0;
        for (int i = 0; i < used; i++) {
            const int64_t drawn = bc_random_below(&seed, used);
            sum += deviations[drawn];
            count += counts[drawn];
        }
        shifts[r] = sum / (double)count;
    }
    const double tail = significance / 2;
    const int64_t rank = bc_min(
        SKILL_RESAMPLES / 4, bc_max(FEWEST_IN_TAIL, (int64_t)(tail * (SKILL_RESAMPLES + 1) + 0.5)));
    const double widening =
        basecast__student_quantile(tail, basecast__normal_quantile(tail), used - 1) /
        basecast__normal_quantile((double)rank / (SKILL_RESAMPLES + 1)) * sqrt(used / (used - 1.0));
    const double below = basecast__select_rank(shifts, SKILL_RESAMPLES, rank - 1);
    const double above = basecast__select_rank(shifts, SKILL_RESAMPLES, SKILL_RESAMPLES - rank);
    return (bc_skill){skill_of_log(mean), skill_of_log(mean + widening * fmax(above, 0)),
                      skill_of_log(mean + widening * fmin(below, 0))};
}
