/* Random ragged backtests: against sums over their rows, in batches and parts, and short of memory.
 */
#include "support/runs.h"
#include "support/text_frame.h"
#include <stdbool.h>

enum { SERIES_COUNT = 6, TIMES = 40, MAX_LEAD = 5, PERIOD = 4, ROOM = 40000 };
enum { NAIVE, SEASONAL, MODEL, METHODS };

typedef struct row {
    int series, cutoff, time, forecast;
    bool is_absent; /* from the file, so that it counts as a blank forecast */
} row;

/* The last series has no history. */
static struct {
    double values[SERIES_COUNT + 1][TIMES + MAX_LEAD]; /* NaN outside a series' life */
    row rows[(SERIES_COUNT + 1) * TIMES * MAX_LEAD];
    int count;
} drawn;

static void draw(uint64_t seed) {
    drawn.count = 0;
    for (int series = 0; series <= SERIES_COUNT; series++) {
        const int64_t first = random_between(&seed, 0, 15);
        const int64_t end = series < SERIES_COUNT ? random_between(&seed, 25, TIMES) : 0;
        const int64_t furthest = random_between(&seed, 1, MAX_LEAD);
        for (int time = 0; time < TIMES + MAX_LEAD; time++) {
            drawn.values[series][time] =
                time >= first && time < end ? (double)random_between(&seed, 0, 99) : NAN;
        }
        for (int cutoff = (int)random_between(&seed, 10, 20); cutoff < TIMES;
             cutoff += (int)random_between(&seed, 1, 4)) {
            for (int lead = 1; lead <= furthest; lead++) {
                const int64_t place = random_between(&seed, 0, drawn.count);
                const bool is_inside = lead > 1 && lead < furthest && cutoff + furthest < end;
                drawn.rows[drawn.count++] = drawn.rows[place];
                drawn.rows[place] =
                    (row){series, cutoff, cutoff + lead, (int)random_between(&seed, 0, 99),
                          is_inside && random_uniform(&seed) < 0.2};
            }
        }
    }
}

typedef struct part {
    basecast_table *history;
    basecast_backtest *backtest;
} part;

static void close_part(part opened) {
    basecast_backtest_destroy(opened.backtest);
    basecast_table_destroy(opened.history);
}

/* The series from `first` up to `end`, with cutoffs or else with lags from 0. */
static basecast_status open_part(int first, int end, int has_cutoffs,
                                 basecast_backtest_options options, const basecast_host *host,
                                 part *opened) {
    static char text[ROOM];
    char *at = text + snprintf(text, 20, "id,t,y\n");
    for (int series = first; series < end; series++) {
        for (int time = 0; time < TIMES; time++) {
            if (!isnan(drawn.values[series][time])) {
                at += snprintf(at, 30, "s%d,%d,%g\n", series, time, drawn.values[series][time]);
            }
        }
    }
    *opened = (part){0};
    basecast_frame *frame = NULL;
    const basecast_table_options columns = {.size = sizeof columns,
                                            .ids = (const char *[]){"id"},
                                            .id_count = 1,
                                            .time = "t",
                                            .values = (const char *[]){"y"},
                                            .value_count = 1};
    basecast_status status = text_frame(text, host, &frame, ERR);
    status = status == BASECAST_OK ? basecast_table_create(frame, &columns, &opened->history, ERR)
                                   : status;
    at = text + snprintf(text, 40, "unique_id,t,%s,y,m,m_p90\n", has_cutoffs ? "cutoff" : "lag");
    for (const row *own = drawn.rows; own < drawn.rows + drawn.count; own++) {
        if (own->series >= first && own->series < end && !own->is_absent) {
            at += snprintf(at, 40, "s%d,%d,%d,%g,%d,99\n", own->series, own->time,
                           has_cutoffs ? own->cutoff : own->time - own->cutoff - 1,
                           drawn.values[own->series][own->time], own->forecast);
        }
    }
    status = status == BASECAST_OK ? text_frame(text, host, &frame, ERR) : status;
    options.size = sizeof options;
    return status == BASECAST_OK
               ? basecast_backtest_create(opened->history, frame, &options, &opened->backtest, ERR)
               : status;
}

static basecast_result *compared(part opened, int64_t first, int64_t count) {
    basecast_options options =
        *OPTIONS(.methods = "naive,seasonal_naive", .metrics = "mae", .period = PERIOD);
    basecast_table_info panel = {.size = sizeof panel};
    basecast_result *result = NULL;
    assert_ok(basecast_table_describe(opened.history, &panel, ERR));
    assert_ok(basecast_backtest_apply(opened.backtest, first, &options, ERR));
    assert_ok(
        basecast_compare_panel(panel.values, panel.offsets + first, count, &options, &result, ERR));
    return result;
}

static bool has_actuals(const row *own) {
    const double *y = drawn.values[own->series];
    return !isnan(y[own->time]) && !isnan(y[own->cutoff]);
}

/* An absent row is not scored if its lead time has under an eighth of the rows of the first. */
static bool is_scored(const row *asked) {
    int counts[MAX_LEAD + 1] = {0};
    for (const row *own = drawn.rows; own < drawn.rows + drawn.count; own++) {
        counts[own->time - own->cutoff] += has_actuals(own) && !own->is_absent;
    }
    return has_actuals(asked) &&
           (!asked->is_absent || 8 * counts[asked->time - asked->cutoff] >= counts[1]);
}

/* The result's series are those from `first` on. */
static void check_scores(basecast_result *result, int first) {
    for (int i = 0; i < basecast_result_series_count(result); i++) {
        const double *y = drawn.values[first + i];
        double sums[METHODS] = {0};
        int count = 0, blanks = 0;
        int has_seasons = 1;
        for (const row *own = drawn.rows; own < drawn.rows + drawn.count; own++) {
            if (own->series == first + i && is_scored(own)) {
                const int seasons = (own->time - own->cutoff + PERIOD - 1) / PERIOD;
                sums[NAIVE] += fabs(y[own->time] - y[own->cutoff]);
                const double seasonal = y[own->time - seasons * PERIOD];
                const bool has_season = !isnan(y[own->cutoff - PERIOD + 1]);
                const double stand_in = has_season ? seasonal : y[own->cutoff];
                sums[SEASONAL] += fabs(y[own->time] - seasonal);
                sums[MODEL] += fabs(y[own->time] - (own->is_absent ? stand_in : own->forecast));
                has_seasons &= has_season;
                blanks += own->is_absent;
                count++;
            }
        }
        assert_int_equal(basecast_result_counts(result)[i], count);
        assert_int_equal(basecast_result_blanks(result)[i], blanks);
        for (int method = 0; method < METHODS && count > 0; method++) {
            if (method != SEASONAL || has_seasons) {
                assert_close(basecast_result_scores(result, 0)[i * METHODS + method],
                             sums[method] / count, 1e-12);
            }
        }
    }
    basecast_result_destroy(result);
}

TEST(scores_are_sums_over_the_rows_in_any_batch) {
    for (uint64_t seed = 1; seed <= 40; seed++) {
        part whole;
        draw(seed);
        assert_ok(open_part(0, SERIES_COUNT + 1, (int)(seed % 2), (basecast_backtest_options){0},
                            NULL, &whole));
        check_scores(compared(whole, 0, SERIES_COUNT), 0);
        check_scores(compared(whole, 2, 3), 2);
        close_part(whole);
    }
}

static basecast_summary *summarised(part opened, int64_t count) {
    basecast_result *result = compared(opened, 0, count);
    basecast_summary *summary = NULL;
    assert_ok(basecast_summary_create(result, NULL, &summary, ERR));
    basecast_result_destroy(result);
    close_part(opened);
    return summary;
}

TEST(parts_give_the_verdict_of_the_whole) {
    for (uint64_t seed = 1; seed <= 10; seed++) {
        const int has_cutoffs = (int)(seed % 2);
        basecast_backtest_options options = {.is_part = 1};
        int64_t leads[2] = {INT64_MAX, 0};
        int64_t row_counts[BASECAST_ROW_COUNTS + MAX_LEAD] = {0};
        part opened;
        draw(seed);
        for (int series = 0; series <= SERIES_COUNT; series++) {
            basecast_backtest_info info = {.size = sizeof info};
            assert_ok(open_part(series, series + 1, has_cutoffs, options, NULL, &opened));
            assert_ok(basecast_backtest_describe(opened.backtest, &info, ERR));
            leads[0] = info.min_lead < leads[0] ? info.min_lead : leads[0];
            leads[1] = info.max_lead > leads[1] ? info.max_lead : leads[1];
            for (int64_t i = 0; i < BASECAST_ROW_COUNTS + info.max_lead; i++) {
                row_counts[i] += info.row_counts[i];
            }
            close_part(opened);
        }
        options.min_lead = leads[0];
        options.max_lead = leads[1];
        options.row_counts = row_counts;
        assert_ok(open_part(0, SERIES_COUNT + 1, has_cutoffs, (basecast_backtest_options){0}, NULL,
                            &opened));
        basecast_summary *summaries[2] = {summarised(opened, SERIES_COUNT), NULL};
        for (int series = 0; series <= SERIES_COUNT; series++) {
            assert_ok(open_part(series, series + 1, has_cutoffs, options, NULL, &opened));
            basecast_summary *own = summarised(opened, series < SERIES_COUNT);
            if (series == 0) {
                summaries[1] = own;
            } else {
                assert_ok(basecast_summary_merge(summaries[1], own, ERR));
                basecast_summary_destroy(own);
            }
        }
        basecast_verdict verdicts[2] = {{.size = sizeof *verdicts}, {.size = sizeof *verdicts}};
        for (int i = 0; i < 2; i++) {
            assert_ok(basecast_summary_verdict(summaries[i], 0, &verdicts[i], ERR));
            basecast_summary_destroy(summaries[i]);
        }
        assert_true(verdicts[0].forecast_count > 0);
        assert_same(&verdicts[0], &verdicts[1], 1);
    }
}

typedef struct budget {
    int left, held;
} budget;

static void *allocate_within(void *context, size_t bytes) {
    budget *own = context;
    if (own->left-- == 0) {
        return NULL;
    }
    own->held++;
    return malloc(bytes);
}

static void release_within(void *context, void *memory) {
    ((budget *)context)->held -= memory != NULL;
    free(memory);
}

TEST(every_allocation_may_fail) {
    draw(1);
    basecast_status status = BASECAST_NO_MEMORY;
    for (int allowed = 0; status != BASECAST_OK; allowed++) {
        budget own = {allowed, 0};
        const basecast_host host = {sizeof host, .context = &own, allocate_within, release_within};
        part opened;
        status = open_part(0, SERIES_COUNT + 1, 1, (basecast_backtest_options){0}, &host, &opened);
        if (status == BASECAST_OK) {
            status = basecast_backtest_apply(opened.backtest, 0, OPTIONS(.period = 1), ERR);
        }
        if (status == BASECAST_OK) {
            basecast_backtest_destroy(opened.backtest);
            status = basecast_backtest_from_columns(
                opened.history,
                &(basecast_backtest_options){sizeof(basecast_backtest_options),
                                             .models = (const char *[]){"t"}, .model_count = 1,
                                             .horizon = 2},
                &opened.backtest, ERR);
        }
        close_part(opened);
        assert_true(status == BASECAST_OK || status == BASECAST_NO_MEMORY);
        assert_int_equal(own.held, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_are_sums_over_the_rows_in_any_batch),
        cmocka_unit_test(parts_give_the_verdict_of_the_whole),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
