/* Verdicts on a backtest from elsewhere: uneven cutoffs, blank forecasts and quantiles. */
#include "support/walks.h"

enum { SERIES_COUNT = 30, LENGTH = 200, CUTOFFS = 10, HORIZON = 4, EACH = CUTOFFS * HORIZON };

/* The last window lies half past the end. The last series has no cutoff. */
static const int64_t cutoffs[CUTOFFS] = {120, 123, 131, 140, 147, 160, 171, 180, 190, 198};
enum { JUDGED = SERIES_COUNT - 1, CELLS = JUDGED * EACH, SCORED = JUDGED * (EACH - 2) };

static double values[SERIES_COUNT][LENGTH];
static double forecasts[CELLS];
static double bounds[2][CELLS];
static const double probabilities[] = {0.1, 0.9};

static double actual_of(int64_t cell) {
    const int64_t time = cutoffs[cell % EACH / HORIZON] + cell % HORIZON;
    return time < LENGTH ? values[cell / EACH][time] : NAN;
}

/* The model's errors have a deviation of 0.5, and its 80% bounds are `width` times the right ones.
 */
static void make_backtest(double width) {
    uint64_t seed = 1;
    for (int64_t i = 0; i < SERIES_COUNT; i++) {
        for (int64_t t = 0; t < LENGTH; t++) {
            values[i][t] = (t == 0 ? 100 : values[i][t - 1]) + random_normal(&seed);
        }
    }
    for (int64_t cell = 0; cell < CELLS; cell++) {
        forecasts[cell] = (isnan(actual_of(cell)) ? 0 : actual_of(cell)) + random_normal(&seed) / 2;
        bounds[0][cell] = forecasts[cell] - width * 0.6408;
        bounds[1][cell] = forecasts[cell] + width * 0.6408;
    }
}

static basecast_summary *compare(basecast_options *options, int has_bounds) {
    int64_t offsets[SERIES_COUNT + 1];
    int64_t origin_offsets[SERIES_COUNT + 1];
    int64_t origins[JUDGED * CUTOFFS];
    for (int64_t i = 0; i <= SERIES_COUNT; i++) {
        offsets[i] = i * LENGTH;
        origin_offsets[i] = (i < JUDGED ? i : JUDGED) * CUTOFFS;
    }
    for (int64_t i = 0; i < COUNT(origins); i++) {
        origins[i] = cutoffs[i % CUTOFFS];
    }
    const basecast_model model = {.size = sizeof model,
                                  .name = "mine",
                                  .forecasts = forecasts,
                                  .forecast_count = CELLS,
                                  .quantiles = has_bounds ? *bounds : NULL,
                                  .probabilities = has_bounds ? probabilities : NULL,
                                  .probability_count = has_bounds ? 2 : 0};
    basecast_options all = *options;
    all.methods = "naive,drift";
    all.horizon = HORIZON;
    all.origins = origins;
    all.origin_offsets = origin_offsets;
    all.models = (const basecast_model *[]){&model};
    all.model_count = 1;
    all.keep = BASECAST_KEEP_STEP_VERDICTS;
    basecast_result *result = NULL;
    assert_ok(basecast_compare_panel(*values, offsets, SERIES_COUNT, &all, &result, ERR));
    return summary_from(result);
}

TEST(uneven_cutoffs_get_a_verdict_that_says_what_it_covers) {
    make_backtest(1);
    double volumes[2] = {0};
    for (int64_t i = 0; i < SERIES_COUNT * LENGTH; i++) {
        volumes[i / LENGTH == JUDGED] += fabs(values[i / LENGTH][i % LENGTH]);
    }
    basecast_summary *summary = compare(OPTIONS(.period = 1), 0);
    const basecast_verdict verdict = verdict_in(summary);
    assert_int_equal(verdict.outcome, BASECAST_VERDICT_BEATS);
    assert_int_equal(verdict.tests, BASECAST_TESTED_OVER_TIME | BASECAST_TESTED_ACROSS_SERIES);
    assert_true(verdict.count == JUDGED && verdict.left_out == 1);
    assert_int_equal(verdict.forecast_count, SCORED);
    assert_close(overview_of(summary).volume_share, volumes[0] / (volumes[0] + volumes[1]), 1e-12);
    assert_says(sentence_in(summary), "lead times 1 to 4 from up to 10 origins over a span of 79 "
                                      "points, on 29 of 30 series with 96.");
    basecast_summary_destroy(summary);
}

TEST(more_than_a_twentieth_of_blanks_rules_out_a_win) {
    make_backtest(1);
    for (int64_t blanks = 1; blanks <= SCORED / 20 + 1; blanks++) {
        forecasts[blanks * HORIZON] = NAN;
        if (blanks < SCORED / 20) {
            continue;
        }
        basecast_summary *summary = compare(OPTIONS(.period = 1), 0);
        const basecast_verdict verdict = verdict_in(summary);
        assert_int_equal(verdict.filled_count, blanks);
        assert_int_equal(verdict.outcome == BASECAST_VERDICT_BEATS, blanks == SCORED / 20);
        assert_int_equal(verdict.reason, blanks == SCORED / 20 ? BASECAST_OK : BASECAST_FAILED);
        basecast_verdict row = {.size = sizeof row};
        for (int64_t step = 0; step < 2; step++) {
            assert_ok(basecast_summary_breakdown(summary, BASECAST_BY_STEP, step, 0, &row, ERR));
            assert_int_equal(row.filled_count, step == 0 ? blanks : 0);
        }
        char text[BASECAST_TEXT_CAPACITY];
        assert_ok(basecast_summary_warning(summary, 0, text, sizeof text, ERR));
        assert_says(text, "mine left out 5");
        basecast_summary_destroy(summary);
    }
}

/* A model with `ratio` times the RMSE of `naive`, whose worst forecasts are blank. */
static basecast_verdict judge_one_series(double ratio, int64_t blanks, char *text) {
    enum { ORIGINS = 400, HISTORY = 20 };
    double walk[HISTORY + ORIGINS] = {0};
    double given[ORIGINS];
    int64_t origins[ORIGINS];
    uint64_t seed = 3;
    for (int64_t t = 1; t < COUNT(walk); t++) {
        walk[t] = walk[t - 1] + random_normal(&seed);
    }
    for (int64_t i = 0; i < ORIGINS; i++) {
        origins[i] = HISTORY + i;
        given[i] = walk[HISTORY + i] + ratio * random_normal(&seed);
    }
    for (; blanks > 0; blanks--) {
        int64_t worst = 0;
        double largest = 0;
        for (int64_t i = 0; i < ORIGINS; i++) {
            const double error = fabs(given[i] - walk[HISTORY + i]);
            worst = error > largest ? i : worst;
            largest = fmax(largest, error);
        }
        given[worst] = NAN;
    }
    const basecast_model model = {
        .size = sizeof model, .name = "mine", .forecasts = given, .forecast_count = ORIGINS};
    basecast_result *result = NULL;
    assert_ok(basecast_compare(walk, COUNT(walk),
                               OPTIONS(.methods = "naive", .origins = origins,
                                       .origin_offsets = (int64_t[]){0, ORIGINS}, MODELS(&model)),
                               &result, ERR));
    basecast_summary *summary = summary_from(result);
    const basecast_verdict verdict = verdict_in(summary);
    assert_ok(basecast_summary_sentence(summary, 0, text, BASECAST_TEXT_CAPACITY, ERR));
    basecast_summary_destroy(summary);
    return verdict;
}

TEST(blanking_the_worst_forecasts_of_one_series_wins_nothing) {
    char text[BASECAST_TEXT_CAPACITY];
    assert_int_equal(judge_one_series(1, 0, text).outcome, BASECAST_VERDICT_INCONCLUSIVE);
    const basecast_verdict verdict = judge_one_series(1, 20, text);
    assert_int_equal(verdict.outcome, BASECAST_VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict.reason, BASECAST_FAILED);
    assert_says(text, "if the forecasts that it left out were its worst");
    assert_int_equal(judge_one_series(0.6, 20, text).outcome, BASECAST_VERDICT_BEATS);
}

TEST(a_blank_bound_does_not_cover) {
    make_backtest(1);
    double covered = 0;
    for (int64_t cell = 0; cell < CELLS; cell++) {
        const int covers = bounds[0][cell] <= actual_of(cell) && actual_of(cell) <= bounds[1][cell];
        covered += covers;
        bounds[cell % 2][cell] = covers ? bounds[cell % 2][cell] : NAN;
    }
    basecast_summary *summary = compare(OPTIONS(.metrics = "rmse,coverage:80"), 1);
    double pooled[3];
    assert_ok(basecast_summary_pooled(summary, 1, pooled, 3, ERR));
    assert_close(pooled[2], covered / SCORED, 1e-12);
    basecast_summary_destroy(summary);
}

TEST(bounds_are_judged_by_their_pinball_loss) {
    const double level = 80;
    const basecast_options ways[] = {
        {.loss = BASECAST_LOSS_PINBALL},
        {.loss = BASECAST_LOSS_PINBALL, .metrics = "rmse"},
        {.metrics = "crps"},
        {.metrics = "coverage:80,rmse"},
        {.metrics = "pinball", .levels = &level, .level_count = 1},
    };
    for (int64_t i = 0; i < 2 * COUNT(ways); i++) {
        const int is_far_too_wide = i % 2 == 1;
        make_backtest(is_far_too_wide ? 20 : 1);
        double loss = 0;
        for (int64_t k = 0; k < 2 * CELLS; k++) {
            const double error = actual_of(k / 2) - bounds[k % 2][k / 2];
            loss += isnan(error) ? 0 : error * (probabilities[k % 2] - (error < 0)) / (2 * SCORED);
        }
        basecast_options options = ways[i / 2];
        options.size = sizeof options;
        options.weighting = BASECAST_WEIGHTS_VOLUME;
        basecast_summary *summary = compare(&options, 1);
        assert_close(verdict_in(summary).score, loss, 1e-12);
        assert_int_equal(verdict_in(summary).outcome,
                         is_far_too_wide ? BASECAST_VERDICT_LOSES : BASECAST_VERDICT_BEATS);
        assert_int_equal(standing_in(summary, 2).own_intervals, 1);
        assert_says(sentence_in(summary), "pooled pinball loss");
        basecast_summary_destroy(summary);
    }
}

TEST(blank_bounds_are_counted_in_the_sentence_and_the_warning) {
    make_backtest(1);
    for (int64_t cell = 0; cell < CELLS; cell += EACH) {
        bounds[0][cell] = bounds[1][cell] = NAN;
    }
    basecast_summary *summary = compare(OPTIONS(.metrics = "rmse,coverage:80"), 1);
    char text[BASECAST_TEXT_CAPACITY];
    assert_int_equal(verdict_in(summary).filled_count, JUDGED);
    assert_says(sentence_in(summary), "A baseline stood in for 29 of its 1102 forecasts");
    assert_ok(basecast_summary_warning(summary, 0, text, sizeof text, ERR));
    assert_says(text, "in its coverage");
    basecast_summary_destroy(summary);
}

TEST(a_series_too_short_for_quantiles_is_left_out_with_a_warning) {
    make_backtest(1);
    for (int64_t t = 0; t < cutoffs[0] - 1; t++) {
        values[0][t] = NAN;
    }
    basecast_summary *summary = compare(OPTIONS(.loss = BASECAST_LOSS_PINBALL), 1);
    char text[BASECAST_TEXT_CAPACITY];
    assert_int_equal(verdict_in(summary).count, JUDGED - 1);
    assert_ok(basecast_summary_warning(summary, 0, text, sizeof text, ERR));
    assert_says(text, "1 series with forecasts is left out");
    basecast_summary_destroy(summary);
}

TEST(a_model_without_quantiles_is_told_apart) {
    make_backtest(1);
    basecast_summary *summary = compare(OPTIONS(.loss = BASECAST_LOSS_PINBALL), 0);
    char text[BASECAST_TEXT_CAPACITY];
    assert_int_equal(standing_in(summary, 2).own_intervals, 0);
    assert_ok(basecast_summary_warning(summary, 0, text, sizeof text, ERR));
    assert_says(text, "mine");
    assert_int_equal(verdict_in(summary).outcome, BASECAST_VERDICT_FAILED);
    assert_says(sentence_in(summary), "no quantiles");
    basecast_summary_destroy(summary);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uneven_cutoffs_get_a_verdict_that_says_what_it_covers),
        cmocka_unit_test(more_than_a_twentieth_of_blanks_rules_out_a_win),
        cmocka_unit_test(blanking_the_worst_forecasts_of_one_series_wins_nothing),
        cmocka_unit_test(a_blank_bound_does_not_cover),
        cmocka_unit_test(bounds_are_judged_by_their_pinball_loss),
        cmocka_unit_test(blank_bounds_are_counted_in_the_sentence_and_the_warning),
        cmocka_unit_test(a_series_too_short_for_quantiles_is_left_out_with_a_warning),
        cmocka_unit_test(a_model_without_quantiles_is_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
