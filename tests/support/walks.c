#include "support/walks.h"

walks walks_make(uint64_t seed, int64_t count, int64_t length, int64_t test, int64_t horizon,
                 double (*share)(int64_t series, int64_t step)) {
    const int64_t origins = test - horizon + 1;
    const walks made = {count,
                        length,
                        test,
                        horizon,
                        origins,
                        calloc((size_t)(count * length), sizeof(double)),
                        calloc((size_t)(count * origins * horizon), sizeof(double))};
    double *forecast = made.forecasts;
    for (int64_t i = 0; i < count; i++) {
        double *values = made.values + i * length;
        const double size = (double)(1 + i % 7);
        for (int64_t t = 0; t < length; t++) {
            values[t] = (t == 0 ? 100 * size : values[t - 1]) + size * random_normal(&seed);
        }
        for (int64_t origin = length - test; origin + horizon <= length; origin++) {
            for (int64_t step = 0; step < horizon; step++) {
                const double actual = values[origin + step];
                *forecast++ = actual - share(i, step) * (actual - values[origin - 1]) +
                              0.1 * size * random_normal(&seed);
            }
        }
    }
    return made;
}

void walks_free(const walks *panel) {
    free(panel->values);
    free(panel->forecasts);
}

basecast_summary *summary_from(basecast_result *result) {
    basecast_summary *summary = NULL;
    assert_ok(basecast_summary_create(result, NULL, &summary, ERR));
    basecast_result_destroy(result);
    return summary;
}

basecast_summary *walks_compare(const walks *panel, int64_t first, int64_t count,
                                const basecast_options *options) {
    const int64_t each = panel->origins * panel->horizon;
    int64_t *offsets = calloc((size_t)count + 1, sizeof *offsets);
    for (int64_t i = 0; offsets != NULL && i <= count; i++) {
        offsets[i] = (first + i) * panel->length;
    }
    const basecast_model model = {.size = sizeof model,
                                  .name = "mine",
                                  .forecasts = panel->forecasts + first * each,
                                  .forecast_count = count * each};
    basecast_options all = *options;
    all.test = panel->test;
    all.horizon = panel->horizon;
    all.models = (const basecast_model *[]){&model};
    all.model_count = 1;
    all.weights = all.weights == NULL ? NULL : all.weights + first;
    all.scales = all.scales == NULL ? NULL : all.scales + first;
    all.starts = all.starts == NULL ? NULL : all.starts + first;
    all.segments = all.segments == NULL ? NULL : all.segments + first;
    all.series_numbers = all.series_numbers == NULL ? NULL : all.series_numbers + first;
    basecast_result *result = NULL;
    assert_ok(basecast_compare_panel(panel->values, offsets, count, &all, &result, ERR));
    free(offsets);
    return summary_from(result);
}

basecast_verdict verdict_in(const basecast_summary *summary) {
    basecast_verdict verdict = {.size = sizeof verdict};
    assert_ok(basecast_summary_verdict(summary, 0, &verdict, ERR));
    return verdict;
}

basecast_overview overview_of(const basecast_summary *summary) {
    basecast_overview overview = {.size = sizeof overview};
    assert_ok(basecast_summary_describe(summary, &overview, ERR));
    return overview;
}

basecast_standing standing_in(const basecast_summary *summary, int64_t method) {
    basecast_standing standing = {.size = sizeof standing};
    assert_ok(basecast_summary_standing(summary, method, &standing, ERR));
    return standing;
}

const char *sentence_in(const basecast_summary *summary) {
    static char text[BASECAST_TEXT_CAPACITY];
    assert_ok(basecast_summary_sentence(summary, 0, text, sizeof text, ERR));
    return text;
}
