#include "backtest/profile.h"

#include "backtest/result.h"
#include "base/error.h"
#include "method/history.h"
#include "metrics/changes.h"
#include "metrics/score.h"
#include "stats/period.h"
#include "stats/random.h"
#include "stats/scale.h"

#include <float.h>
#include <math.h>

/* A profile reads about this many points on each side of the test span's start. */
enum { PROFILE_POINTS = 1024, MIN_TEST_MOVES = 5 };

/* An evaluation of fewer methods would be slowed by a search for a season. */
enum { MIN_METHODS_FOR_SEARCH = 16 };

/* A series that outgrows its history counts for at most this many times its scale. */
#define MAX_GROWTH 5.0

const int16_t basecast__usual_periods[BC_USUAL_PERIOD_COUNT] = {4,  5,  6,   7,   12,  24, 48,
                                                                52, 96, 144, 168, 288, 365};

/* The changes at some lag that end at the points from `first` up to `end`. */
typedef struct lagged_changes {
    double size; /* 0 if there are none */
    int64_t count;
    int64_t moves; /* those that are not zero; counted only if `count_all` asks */
} lagged_changes;

__attribute__((always_inline)) static inline lagged_changes changes_in(const bc_series_run *run,
                                                                       int64_t first, int64_t end,
                                                                       int64_t lag, int power,
                                                                       int count_all) {
    const double *values = run->series.values;
    const int has_holes = run->series.scan.missing > 0;
    first = bc_max(first, lag);
    if (first >= end) {
        return (lagged_changes){0};
    }
    const bc_change_sums sums =
        BC_KERNELS(basecast__changes, run->work->host->instruction_set)
            ->sum(values + first - lag, values + first, end - first, has_holes);
    lagged_changes found = {0, sums.count, 0};
    if (bc_changes_are_in_range(&sums)) {
        const double mean = (power == 2 ? sums.squares : sums.absolute) / (double)sums.count;
        found.size = power == 2 ? sqrt(mean) : mean;
    } else if (sums.absolute != 0) {
        const bc_scale scale = basecast__scale_of(run->work->host, values + first - lag,
                                                  end - first + lag, lag, has_holes);
        const double size = power == 2 ? scale.root_square : scale.absolute;
        found.size = isfinite(size) ? size : 0;
    }
    for (int64_t t = first; count_all && t < end; t++) {
        found.moves += islessgreater(values[t], values[t - lag]);
    }
    return found;
}

/* The scale comes from the history. A short or quiet history could make it tiny by chance, and give
 * one new item the weight of the whole panel, so the test span sets a floor: the fewer the changes
 * behind the scale, the higher. A flat history leaves only the test span, which must then move
 * often: to take in a sparse item only when it sells would favour high forecasts. */
static void find_scales(const bc_series_run *run, int power, bc_series_profile *profile) {
    const int64_t start = run->series.length - run->plan.test;
    const int64_t first = start - bc_max(PROFILE_POINTS, run->job->options.period);
    const int64_t end = bc_min(run->series.length, start + PROFILE_POINTS);
    int64_t lag = run->job->options.period;
    lagged_changes history = changes_in(run, first, start, lag, power, 0);
    if (lag > 1 && (history.size == 0 || history.count < MIN_TEST_MOVES)) {
        lag = 1;
        history = changes_in(run, first, start, lag, power, 0);
    }
    const lagged_changes test = changes_in(run, start, end, lag, power, history.size == 0);
    profile->history_scale = history.size;
    if (history.size == 0) {
        profile->scale = test.moves >= bc_min(MIN_TEST_MOVES, test.count) ? test.size : 0;
    } else if (test.size <= MAX_GROWTH * history.size &&
               (double)history.count >= MAX_GROWTH * MAX_GROWTH) {
        profile->scale = history.size;
    } else {
        const double count = (double)history.count;
        const double least =
            test.size / (count < MAX_GROWTH * MAX_GROWTH ? sqrt(count) : MAX_GROWTH);
        profile->scale = history.size < least ? least : history.size;
    }
}

/* A share of a series' largest value, coarse enough that rounding does not change it. The offset
 * keeps simple fractions away from the edges. */
static inline uint64_t coarse_share(double value, double largest) {
    return (uint64_t)(int64_t)(value / largest * (1 << 20) + 0.3183);
}

/* A hash of the last `most` values that is the same for copies of a series, in any units. The
 * directions of the changes tell apart series that hardly move beside their size. */
static uint32_t hash_of(const bc_series *series, int64_t most, double scale) {
    const double largest = series->scan.largest > 0 ? series->scan.largest : 1;
    uint64_t hash = coarse_share(scale < largest ? scale : largest, largest);
    double last = 0;
    for (int64_t t = bc_max(0, series->length - most); t < series->length; t++) {
        const double value = series->values[t];
        uint64_t code = 3;
        if (!isnan(value)) {
            code = 4 * coarse_share(value, largest) + (value > last) + (value >= last);
            last = value;
        }
        hash = (hash + code) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return (uint32_t)bc_scramble(hash);
}

static basecast_status look_for_season(const bc_series_run *run, bc_series_profile *profile) {
    const bc_series *series = &run->series;
    bc_arena *arena = run->work->arena;
    const int64_t count = bc_min(series->length, 2 * PROFILE_POINTS);
    const bc_arena_mark mark = bc_arena_here(arena);
    const double *scaled = basecast__scaled_copy(series->values + series->length - count, count,
                                                 bc_scale_for(series->scan.largest), arena);
    int64_t season = 0;
    if (scaled == NULL ||
        !basecast__find_cycle(scaled, count, 1, &season, arena, run->work->host)) {
        return BC_NO_MEMORY(run->work->error);
    }
    bc_arena_rewind(arena, mark);
    profile->season = (int16_t)season;
    return BASECAST_OK;
}

static double volume_of(const bc_series_run *run) {
    const basecast_plan *plan = &run->plan;
    const double scale = bc_scale_for(run->series.scan.largest);
    double sum = 0;
    int64_t count = 0;
    for (int64_t origin = 0; origin < plan->origin_count; origin++) {
        for (int64_t step = 0; step < plan->horizon; step++) {
            const double actual = bc_actual_at(&run->series, plan, origin, step);
            sum += isnan(actual) ? 0 : fabs(actual) * scale;
            count += !isnan(actual);
        }
    }
    return count == 0 ? 0 : sum / (double)count / scale;
}

/* That of 1 / bc_scale_for(largest). */
static int16_t exponent_of(double largest) {
    const double scale = bc_scale_for(largest);
    uint64_t bits = 0;
    memcpy(&bits, &scale, sizeof bits);
    return (int16_t)(largest == 0 ? 0 : DBL_MAX_EXP - 1 - (int)(bits >> 52));
}

basecast_status basecast__series_profile(const bc_series_run *run) {
    const bc_job *job = run->job;
    const basecast_options *options = &job->options;
    if (job->metric_count == 0) {
        return BASECAST_OK;
    }
    bc_series_profile *profile = &run->result->profiles[run->index];
    *profile =
        (bc_series_profile){.weight = options->weights == NULL ? 1 : options->weights[run->index],
                            .exponent = exponent_of(run->series.scan.largest)};
    if (options->scales != NULL && options->scales[run->index] > 0) {
        profile->scale = profile->history_scale = options->scales[run->index];
    } else {
        find_scales(run, bc_ranking_power(job->purpose, options->loss, job->metrics), profile);
    }

    /* A run of a few cheap methods takes less time than the rest would. */
    const int is_thorough = job->purpose == BC_COMPARE || (job->traits & BC_ESTIMATES);
    profile->hash = is_thorough ? hash_of(&run->series, PROFILE_POINTS, 0)
                                : hash_of(&run->series, 4, profile->scale);
    if (is_thorough && options->period == 1 &&
        (job->purpose == BC_COMPARE || job->method_count >= MIN_METHODS_FOR_SEARCH)) {
        BC_TRY(look_for_season(run, profile));
    }
    if (job->needs_volume) {
        profile->volume = volume_of(run);
    }
    return BASECAST_OK;
}
