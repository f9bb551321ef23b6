/* Baselines on the new items and the dense items of a panel, where a copy of one must only tie. */
#include "support/walks.h"

enum { ITEMS = 40, LENGTH = 120, PERIOD = 7, HORIZON = 7, ORIGINS = 12, EACH = ORIGINS * HORIZON };

static double values[ITEMS * LENGTH];
static int64_t offsets[ITEMS + 1], origins[ITEMS * ORIGINS], origin_offsets[ITEMS + 1];
static double forecasts[3][ITEMS * EACH]; /* the points, then two quantiles */
static const double probabilities[] = {0.1, 0.9};

/* Weekly cutoffs. Two items in three have 3 to 6 days of history at the first, and some of those
 * miss a day. */
static basecast_options make_launches(uint64_t seed) {
    for (int64_t i = 0; i < ITEMS; i++) {
        const int64_t history = i % 3 == 0 ? LENGTH - EACH : random_between(&seed, 3, 6);
        offsets[i + 1] = offsets[i] + history + EACH;
        origin_offsets[i + 1] = (i + 1) * ORIGINS;
        for (int64_t t = 0; t < history + EACH; t++) {
            values[offsets[i] + t] =
                i % 6 == 1 && t == 1 ? NAN : 20 + 5 * (double)(t % PERIOD) + random_normal(&seed);
        }
        for (int64_t k = 0; k < ORIGINS; k++) {
            origins[i * ORIGINS + k] = history + k * HORIZON;
        }
    }
    return *OPTIONS(.period = PERIOD, .horizon = HORIZON, .origins = origins,
                    .origin_offsets = origin_offsets, .refit = 1);
}

/* Forecasts from each history alone, with naive's numbers where the method gives none. */
static void copy_baseline(const char *method, int64_t quantile_count) {
    char methods[64];
    (void)snprintf(methods, sizeof methods, "%s,naive", method);
    for (int64_t run = 0; run < ITEMS * ORIGINS; run++) {
        basecast_result *alone =
            forecasted(values + offsets[run / ORIGINS], origins[run],
                       OPTIONS(.methods = methods, .period = PERIOD, .horizon = HORIZON,
                               .quantiles = probabilities, .quantile_count = quantile_count));
        for (int64_t row = 0; row <= quantile_count; row++) {
            for (int64_t m = basecast_result_method_count(alone) - 1; m >= 0; m--) {
                const double *own = row == 0 ? basecast_result_forecasts(alone, m)
                                             : basecast_result_quantile(alone, m, row - 1);
                for (int64_t s = 0; s < HORIZON; s++) {
                    double *cell = &forecasts[row][run * HORIZON + s];
                    *cell = isnan(own[s]) ? *cell : own[s];
                }
            }
        }
        basecast_result_destroy(alone);
    }
}

static basecast_summary *compare_copy(basecast_options options, int64_t quantile_count) {
    const basecast_model model = {.size = sizeof model,
                                  .name = "copy",
                                  .forecasts = forecasts[0],
                                  .forecast_count = ITEMS * EACH,
                                  .quantiles = quantile_count > 0 ? forecasts[1] : NULL,
                                  .probabilities = probabilities,
                                  .probability_count = quantile_count};
    options.models = (const basecast_model *[]){&model};
    options.model_count = 1;
    basecast_result *result = NULL;
    assert_ok(basecast_compare_panel(values, offsets, ITEMS, &options, &result, ERR));
    return summary_from(result);
}

static void assert_tie(basecast_summary *summary) {
    const basecast_verdict verdict = verdict_in(summary);
    assert_int_equal(verdict.outcome, BASECAST_VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict.reason, BASECAST_SAME_LOSSES);
    assert_true(fabs(verdict.skill) < 1e-9);
    basecast_summary_destroy(summary);
}

TEST(naive_stands_in_only_until_a_baseline_can_start) {
    basecast_options options = make_launches(1);
    options.keep = BASECAST_KEEP_FORECASTS;
    for (int64_t m = 0; m < every_method_count; m++) {
        options.methods = every_method[m];
        copy_baseline(options.methods, 0);
        basecast_result *result = NULL;
        assert_ok(basecast_evaluate_panel(values, offsets, ITEMS, &options, &result, ERR));
        for (int64_t cell = 0; cell < ITEMS * EACH; cell++) {
            assert_near(basecast_result_forecasts(result, 0)[cell], forecasts[0][cell], 1e-10);
        }
        basecast_result_destroy(result);
    }
}

TEST(a_copy_of_a_baseline_ties_on_items_that_launch_late) {
    basecast_options options = make_launches(2);
    static const char *const copied[] = {"seasonal_naive", "seasonal_mean:7:3", "holt_winters"};
    for (int64_t i = 0; i < COUNT(copied); i++) {
        options.methods = copied[i];
        copy_baseline(copied[i], 0);
        assert_tie(compare_copy(options, 0));
    }
    options.methods = NULL;
    copy_baseline("seasonal_ewma:7:0.3", 0);
    basecast_summary *summary = compare_copy(options, 0);
    assert_int_not_equal(verdict_in(summary).outcome, BASECAST_VERDICT_BEATS);
    basecast_summary_destroy(summary);
}

TEST(so_does_a_copy_of_its_quantiles) {
    basecast_options options = make_launches(3);
    options.methods = "seasonal_naive";
    options.metrics = "pinball";
    options.quantiles = probabilities;
    options.quantile_count = 2;
    for (int64_t i = 0; i < ITEMS; i += 3) { /* enough for its points, but not for its quantiles */
        origins[i * ORIGINS] = PERIOD;
    }
    copy_baseline(options.methods, 2);
    assert_tie(compare_copy(options, 2));
}

/* One item in four sells every day, and the rest seldom. */
static basecast_options make_mixed_demand(uint64_t seed) {
    for (int64_t i = 0; i < ITEMS; i++) {
        offsets[i + 1] = (i + 1) * LENGTH;
        for (int64_t t = 0; t < LENGTH; t++) {
            const int sells = i % 4 == 0 || random_uniform(&seed) < 0.2;
            values[i * LENGTH + t] = sells ? (double)random_between(&seed, 1, 9) : 0;
        }
    }
    return *OPTIONS(.test = EACH, .loss = BASECAST_LOSS_ABSOLUTE, .metrics = "mae");
}

static double pooled_score(const basecast_result *result, const char *method) {
    basecast_summary *summary = NULL;
    double pooled[128];
    assert_ok(basecast_summary_create(result, NULL, &summary, ERR));
    assert_ok(basecast_summary_pooled(summary, 0, pooled, COUNT(pooled), ERR));
    basecast_summary_destroy(summary);
    return pooled[method_index(result, method)];
}

TEST(the_methods_for_sparse_demand_have_their_own_scores_on_a_mixed_panel) {
    basecast_options options = make_mixed_demand(4);
    basecast_result *suite = NULL;
    basecast_result *named = NULL;
    assert_ok(basecast_evaluate_panel(values, offsets, ITEMS, &options, &suite, ERR));
    options.methods = "constant:0,croston,tsb:0.1:0.1";
    assert_ok(basecast_evaluate_panel(values, offsets, ITEMS, &options, &named, ERR));
    assert_int_equal(basecast_result_statuses(suite)[method_index(suite, "croston")],
                     BASECAST_NOT_SUITED);
    for (int64_t m = 0; m < 3; m++) {
        const char *name = basecast_result_method_name(named, m);
        assert_near(pooled_score(suite, name), pooled_score(named, name), 1e-10);
    }
    basecast_result_destroy(suite);
    basecast_result_destroy(named);
}

TEST(copies_of_them_have_the_scores_of_the_baselines_in_a_comparison) {
    static const char *const copied[] = {"constant:0", "croston"};
    for (int64_t i = 0; i < COUNT(copied); i++) {
        const basecast_options options = make_mixed_demand(5);
        basecast_result *own = NULL;
        assert_ok(basecast_evaluate_panel(
            values, offsets, ITEMS,
            OPTIONS(.methods = copied[i], .test = EACH, .keep = BASECAST_KEEP_FORECASTS), &own,
            ERR));
        memcpy(forecasts[0], basecast_result_forecasts(own, 0), sizeof forecasts[0]);
        basecast_result_destroy(own);
        basecast_summary *summary = compare_copy(options, 0);
        int64_t baseline = 0;
        while (strcmp(basecast_summary_method_name(summary, baseline), copied[i]) != 0) {
            baseline++;
        }
        const basecast_verdict verdict = verdict_in(summary);
        assert_near(verdict.score, standing_in(summary, baseline).score, 1e-9);
        assert_int_not_equal(verdict.outcome, BASECAST_VERDICT_BEATS);
        basecast_summary_destroy(summary);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(naive_stands_in_only_until_a_baseline_can_start),
        cmocka_unit_test(a_copy_of_a_baseline_ties_on_items_that_launch_late),
        cmocka_unit_test(so_does_a_copy_of_its_quantiles),
        cmocka_unit_test(the_methods_for_sparse_demand_have_their_own_scores_on_a_mixed_panel),
        cmocka_unit_test(copies_of_them_have_the_scores_of_the_baselines_in_a_comparison),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
