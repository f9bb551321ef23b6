/* The harness against slow twins, on random series, plans and sweeps. */
#include "support/runs.h"
#include "support/twin.h"

enum { MAX_TWINS = 48 };

static const char all_metrics[] = "me,mae,mse,rmse,mdae,mpe,mape,smape,wape,mase,rmsse,r2,theil_u";

typedef struct trial {
    double *values;
    int64_t length;
    twin twins[MAX_TWINS];
    int64_t count;
    char names[MAX_TWINS * TWIN_NAME_ROOM];
    basecast_options options;
} trial;

static void add_twin(trial *made, twin method) {
    char name[TWIN_NAME_ROOM + 2] = ",";
    twin_name(method, name + 1);
    const size_t length = strlen(name);
    name[length] = ',';
    if (made->count < MAX_TWINS && strstr(made->names, name) == NULL) {
        memcpy(made->names + strlen(made->names), name + 1, length + 1);
        made->twins[made->count++] = method;
    }
}

/* Runs of rising windows, so that sweeps share their work, with leaps between some. */
static void choose_twins(uint64_t *seed, trial *made, int64_t widest) {
    made->names[0] = ',';
    for (int64_t runs = random_between(seed, 1, 5); runs > 0; runs--) {
        twin method = {(twin_kind)random_between(seed, 0, TWIN_KINDS - 1), 1, 1};
        if (method.kind <= TWIN_MEDIAN) {
            const int64_t longest = random_uniform(seed) < 0.3 ? widest : 13;
            method.period = random_uniform(seed) < 0.5 ? 1 : random_between(seed, 2, longest);
            method.count = random_between(seed, 1, 1 + widest / method.period);
        } else if (method.kind == TWIN_DRIFT && random_uniform(seed) < 0.5) {
            method.period = made->options.period;
        }
        for (int64_t i = random_between(seed, 1, 9); i > 0; i--) {
            add_twin(made, method);
            method.period += method.kind == TWIN_LAG;
            method.count += random_uniform(seed) < 0.8 ? 1 : random_between(seed, 2, 20);
        }
    }
}

static trial make_trial(uint64_t *seed, int64_t longest, int64_t widest) {
    trial made = {.length = random_between(seed, longest / 8 + 12, longest)};
    made.values = malloc((size_t)made.length * sizeof(double));
    const double shares[] = {0, 0, 0.02, 0.3, 0.7};
    random_series(seed, made.values, made.length, shares[random_between(seed, 0, 4)]);
    made.values[made.length / 2] = 3;
    basecast_options *options = &made.options;
    *options = *OPTIONS(.period = random_between(seed, 1, 7), .horizon = 1, .step = 1);
    if (random_uniform(seed) < 0.6) {
        options->horizon = random_between(seed, 1, 7);
        options->gap = random_uniform(seed) < 0.4 ? random_between(seed, 1, 4) : 0;
        options->step = random_uniform(seed) < 0.4 ? random_between(seed, 2, 9) : 1;
    }
    options->test = random_between(seed, options->gap + options->horizon, made.length - 1);
    options->window = random_uniform(seed) < 0.2 ? random_between(seed, 2, 2 * widest) : 0;
    choose_twins(seed, &made, widest);
    return made;
}

typedef struct cells {
    double *actual, *forecast, *previous;
    int64_t count;
} cells;

/* Every `stride`-th cell from `first`. */
static double score_cells(const trial *run, const char *metric, const cells *all, int64_t first,
                          int64_t stride) {
    const int64_t count = all->count / stride;
    double *some = malloc(3 * (size_t)(count + 1) * sizeof *some);
    for (int64_t i = 0; i < count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): all `count` cells are filled
        some[i + 1] = all->actual[first + i * stride];
        some[count + i + 2] = all->forecast[first + i * stride];
        some[2 * count + i + 3] = all->previous[first + i * stride];
    }
    /* Theil's U leaves out only the very first point; a missing one in front takes that place. */
    some[0] = NAN;
    const int64_t skip = first == 0;
    const double score = twin_score(metric, some + skip, some + count + 1 + skip,
                                    some + 2 * count + 2 + skip, count + 1 - skip, run->values,
                                    run->length - run->options.test, run->options.period);
    free(some);
    return score;
}

static void check_scores(const trial *run, const basecast_result *result, int64_t m,
                         const cells *all) {
    const int64_t horizon = run->options.horizon;
    for (int64_t k = 0; k < basecast_result_metric_count(result); k++) {
        const char *metric = basecast_result_metric_name(result, k);
        const double pooled = score_cells(run, metric, all, 0, 1);
        assert_near_or_nan(basecast_result_scores(result, k)[m], pooled, 1e-9 * (1 + fabs(pooled)));
        const double *by_step = basecast_result_step_scores(result, k);
        if (by_step != NULL) {
            const int64_t s = (m + k) % horizon;
            const double one = score_cells(run, metric, all, s, horizon);
            assert_near_or_nan(by_step[m * horizon + s], one, 1e-9 * (1 + fabs(one)));
        }
    }
}

/* Returns whether the method had forecasts to check. */
static int check_method(const trial *run, const basecast_result *result, int64_t m,
                        int64_t sample) {
    basecast_plan plan = {.size = sizeof plan};
    assert_ok(basecast_result_plan(result, 0, &plan, ERR));
    const basecast_status status = basecast_result_statuses(result)[m];
    if (!twin_has_history(run->twins[m], plan.first_origin, run->options.window)) {
        assert_int_equal(status, BASECAST_TOO_SHORT);
        return 0;
    }
    cells all = {.count = plan.origin_count * plan.horizon};
    all.actual = malloc(2 * (size_t)all.count * sizeof(double));
    all.previous = all.actual + all.count;
    all.forecast = (double *)basecast_result_forecasts(result, m);
    int64_t observed = 0;
    int lacks = 0;
    for (int64_t i = 0; i < all.count; i++) {
        const int64_t origin = plan.first_origin + i / plan.horizon * plan.step;
        const int64_t step = plan.gap + i % plan.horizon;
        all.actual[i] = run->values[origin + step];
        all.previous[i] = run->values[origin + step - 1];
        observed += !isnan(all.actual[i]);
        if (status == BASECAST_OK ? i % sample == m % sample : !lacks) {
            const double want =
                twin_forecast(run->twins[m], run->values, origin, run->options.window, step);
            lacks |= isnan(want) && !isnan(all.actual[i]);
            if (status == BASECAST_OK) {
                assert_near_or_nan(all.forecast[i], want, 1e-12 * (100 + fabs(want)));
                assert_near_or_nan(basecast_result_errors(result, m)[i],
                                   all.actual[i] - all.forecast[i], 0);
            }
        }
    }
    assert_int_equal(status, lacks           ? BASECAST_TOO_SHORT
                             : observed == 0 ? BASECAST_EMPTY
                                             : BASECAST_OK);
    if (status == BASECAST_OK) {
        assert_int_equal(basecast_result_counts(result)[0], observed);
        check_scores(run, result, m, &all);
    }
    free(all.actual);
    return status == BASECAST_OK;
}

static void check_trials(uint64_t seed, int trials, int64_t longest, int64_t widest,
                         const char *metrics, int64_t sample) {
    int64_t checked = 0;
    FOR_EACH_INSTRUCTION_SET(host) {
        for (int i = 0; i < trials; i++) {
            trial run = make_trial(&seed, longest, widest);
            run.options.methods = run.names;
            run.options.metrics = i % 3 == 0 ? "rmse,mae" : metrics;
            run.options.host = &host;
            basecast_result *bare = evaluated(run.values, run.length, &run.options);
            run.options.keep = EVERYTHING;
            basecast_result *result = evaluated(run.values, run.length, &run.options);
            assert_int_equal(basecast_result_method_count(result), run.count);
            for (int64_t m = 0; m < run.count; m++) {
                checked += check_method(&run, result, m, sample);
            }
            for (int64_t k = 0; k < basecast_result_metric_count(result); k++) {
                assert_same(basecast_result_scores(bare, k), basecast_result_scores(result, k),
                            run.count);
            }
            basecast_result_destroy(bare);
            basecast_result_destroy(result);
            free(run.values);
        }
    }
    assert_true(checked > trials);
}

TEST(short_series_equal_their_twins) {
    check_trials(1, 120, 90, 14, all_metrics, 1);
}

TEST(wide_windows_equal_their_twins) {
    check_trials(2, 15, 900, 150, "rmse", 7);
}

TEST(series_of_many_blocks_equal_their_twins) {
    check_trials(3, 3, 6000, 1300, "smape", 97);
}

TEST(metrics_on_arrays_equal_their_twins) {
    uint64_t seed = 4;
    FOR_EACH_INSTRUCTION_SET(host) {
        for (int i = 0; i < 60; i++) {
            static double values[2][4200];
            const int64_t count = i % 20 == 0 ? 4200 : random_between(&seed, 3, 70);
            random_series(&seed, values[0], count, i % 2 ? 0.2 : 0);
            random_series(&seed, values[1], count, 0);
            values[0][1] = 2;
            const basecast_score_options options = {.size = sizeof options,
                                                    .history = values[0],
                                                    .history_length = count,
                                                    .period = 2,
                                                    .host = &host};
            char metrics[sizeof all_metrics];
            memcpy(metrics, all_metrics, sizeof metrics);
            for (const char *metric = strtok(metrics, ","); metric != NULL;
                 metric = strtok(NULL, ",")) {
                double previous[4200] = {0};
                memcpy(previous + 1, values[0], (size_t)(count - 1) * sizeof(double));
                const double want =
                    twin_score(metric, values[0], values[1], previous, count, values[0], count, 2);
                double score = 0;
                assert_ok(
                    basecast_score(metric, values[0], values[1], count, &options, &score, ERR));
                assert_near_or_nan(score, want, 1e-11 * (1 + fabs(want)));
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_series_equal_their_twins),
        cmocka_unit_test(wide_windows_equal_their_twins),
        cmocka_unit_test(series_of_many_blocks_equal_their_twins),
        cmocka_unit_test(metrics_on_arrays_equal_their_twins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
