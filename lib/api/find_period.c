/* The entry points of the period search. */
#include "backtest/options.h"
#include "backtest/plan.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/traps.h"
#include "compose/auto/zeros.h"
#include "stats/period.h"
#include "stats/scale.h"
#include "stats/scan.h"

enum { MAX_SAMPLED_SERIES = 256, MAX_SEARCH_ROUNDS = 4 };

typedef struct period_job {
    const double *values;
    const int64_t *offsets;
    int64_t series_count;
    int32_t span;
    basecast_options options;
    basecast_host host;
    bc_arena arena;
    int64_t tried[MAX_SEARCH_ROUNDS]; /* periods whose test spans the search must not see */
    int round;
} period_job;

/* How many of a series' values the search may see. A default test span depends on the period, and
 * may be longer in a comparison. */
static int64_t visible_length(const period_job *job, int64_t series) {
    const int64_t length = job->offsets[series + 1] - job->offsets[series];
    basecast_options options = job->options;
    if (job->span == BASECAST_SEARCH_ALL) {
        return length;
    }
    if (options.origins != NULL) {
        const int64_t *listed = options.origin_offsets + series;
        return listed[0] >= 0 && listed[0] < listed[1] ? bc_min(options.origins[listed[0]], length)
                                                       : 0;
    }
    const int64_t own = options.tests == NULL ? 0 : options.tests[series];
    int64_t test = own > 0 ? own : options.test;
    for (int i = 0, is_default = test == 0; is_default && i <= job->round; i++) {
        options.period = job->tried[i];
        test = bc_max(test, basecast__test_for_verdict(&options, length));
    }
    return length - test;
}

/* Sets `*count` to the points that were searched, and `*found` to their period or 0. This and the
 * next two return 0 for lack of memory. */
static int search_series(period_job *job, int64_t series, int64_t *count, int64_t *found) {
    const double *values = job->values + job->offsets[series];
    int64_t from = 0, to = 0;
    basecast__observed_span(values, bc_max(visible_length(job, series), 0), BC_SEARCHED_POINTS,
                            &from, &to);
    from += basecast__launch(values + from, to - from);
    const double largest = bc_scan_values(&job->host, values + from, to - from).largest;
    *count = isinf(largest) ? 0 : to - from;
    *found = 0;
    const bc_arena_mark mark = bc_arena_here(&job->arena);
    const double *scaled =
        basecast__scaled_copy(values + from, *count, bc_scale_for(largest), &job->arena);
    const int has_memory =
        scaled != NULL && basecast__find_cycle(scaled, *count, 1, found, &job->arena, &job->host);
    bc_arena_rewind(&job->arena, mark);
    return has_memory;
}

/* The period that most series show, the shortest in a tie. It needs a sixth of the series that are
 * two cycles long; else it is 1. */
static int vote_on_period(period_job *job, int64_t *period) {
    const int64_t sampled = bc_min(job->series_count, MAX_SAMPLED_SERIES);
    int64_t counts[MAX_SAMPLED_SERIES], found[MAX_SAMPLED_SERIES], most = 0, long_enough = 0;
    for (int64_t i = 0; i < sampled; i++) {
        if (!search_series(job, i * job->series_count / sampled, &counts[i], &found[i])) {
            return 0;
        }
    }
    *period = 1;
    for (int64_t i = 0; i < sampled; i++) {
        int64_t votes = 0;
        for (int64_t k = i; found[i] > 0 && k < sampled; k++) {
            votes += found[k] == found[i];
        }
        *period =
            votes > most || (votes == most && votes > 0 && found[i] < *period) ? found[i] : *period;
        most = bc_max(most, votes);
    }
    for (int64_t i = 0; i < sampled; i++) {
        long_enough += counts[i] >= 2 * *period;
    }
    *period = 6 * most >= long_enough ? *period : 1;
    return 1;
}

/* Searches again while the period that it finds would test values that it saw. */
static int search_panel(period_job *job, int64_t *period) {
    const int depends_on_period = job->span != BASECAST_SEARCH_ALL && job->options.test == 0;
    job->tried[0] = 1;
    for (job->round = 0; job->round < MAX_SEARCH_ROUNDS; job->round++) {
        if (!vote_on_period(job, period)) {
            return 0;
        }
        int is_settled = !depends_on_period;
        for (int i = 0; i <= job->round; i++) {
            is_settled |= job->tried[i] == *period;
        }
        if (is_settled) {
            return 1;
        }
        job->tried[bc_min(job->round + 1, MAX_SEARCH_ROUNDS - 1)] = *period;
    }
    *period = 1;
    return 1;
}

static basecast_status check_searched_panel(const period_job *job, basecast_error *error) {
    const int64_t *offsets = job->offsets;
    BC_NEED(offsets, error);
    if (job->span != BASECAST_SEARCH_ALL && job->span != BASECAST_SEARCH_BEFORE_TEST) {
        return BC_INVALID(error, "span is not one of BASECAST_SEARCH_*");
    }
    if (job->series_count < 0 || job->series_count > INT32_MAX) {
        return BC_INVALID(error, "series_count is negative or above %d", INT32_MAX);
    }
    for (int64_t i = 0; i <= job->series_count; i++) {
        if (offsets[i] < (i == 0 ? 0 : offsets[i - 1]) || offsets[i] > BC_MAX_POINTS) {
            return BC_INVALID(error, "offsets must rise from 0 or more, to at most 2^40");
        }
    }
    if (job->values == NULL && offsets[job->series_count] > 0) {
        return BC_INVALID(error, "values is NULL");
    }
    if (job->options.origins != NULL && job->options.origin_offsets == NULL) {
        return BC_INVALID(error, "origin_offsets is NULL");
    }
    return BASECAST_OK;
}

basecast_status basecast_find_period_panel(const double *values, const int64_t *offsets,
                                           int64_t series_count, int32_t span,
                                           const basecast_options *options, int64_t *period,
                                           basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(period, error);
    period_job job = {
        .values = values, .offsets = offsets, .series_count = series_count, .span = span};
    BC_TRY(basecast__options_read(options, &job.options, &job.host, error));
    BC_TRY(check_searched_panel(&job, error));
    int64_t found = 1;
    job.arena = basecast__arena_open(&job.host, NULL, 0);
    const int has_memory = values == NULL || search_panel(&job, &found);
    basecast__arena_close(&job.arena);
    if (!has_memory) {
        return BC_NO_MEMORY(error);
    }
    *period = found;
    return BASECAST_OK;
}

basecast_status basecast_find_period(const double *values, int64_t length, int32_t span,
                                     const basecast_options *options, int64_t *period,
                                     basecast_error *error) {
    BC_HOLD_TRAPS;
    basecast_options read;
    basecast_host host;
    bc_scan scan;
    BC_TRY(basecast__options_read(options, &read, &host, error));
    BC_TRY(basecast__scan_argument(&host, values, length, "values", &scan, error));
    return basecast_find_period_panel(values, (int64_t[]){0, length}, 1, span, options, period,
                                      error);
}
